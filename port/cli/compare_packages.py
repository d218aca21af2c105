"""`lsqport compare` on a package, and with --probe."""

import argparse
from pathlib import Path
from typing import Any

from port.cli.values import parse_values
from port.errors import InputError
from port.harness import PackageComparison, check_package
from port.harness.names import split_target
from port.harness.package import spelling
from port.harness.package.calls import as_arguments
from port.harness.python.function import Named
from port.harness.r.function import Original


def compare_package(arguments: argparse.Namespace, options: dict[str, Any]) -> PackageComparison:
    """`options` are those that every kind of check takes."""
    options = dict(options)
    if options.pop("allow_write"):
        raise InputError(
            "Varied calls may write nowhere but in their copy. Leave out --allow-write."
        )
    for name in ("ignore_order", "ignore_labels"):
        options["tolerance"][name] = options.pop(name)
    if arguments.budget is not None:
        options["budget"] = arguments.budget
    options |= {"record": arguments.record, "replay": arguments.replay}
    if arguments.probe:
        return _probe(arguments, options)
    return check_package(arguments.original, arguments.port, **options)


def _probe(arguments: argparse.Namespace, options: dict[str, Any]) -> PackageComparison:
    """It is a check of a package, with one function that has one call."""
    source, name = split_target(arguments.original)
    if source is None:
        source, _, name = name.rpartition("::")
    if source in ("", "base") or arguments.twin or options["only"]:
        raise InputError(
            "--probe takes FILE.R:FUNCTION, or PACKAGE::FUNCTION for a package other than base, "
            "and neither --twin nor --only."
        )
    port = Named.of(arguments.port)
    positional, named = parse_values(arguments)
    original = Original(
        arguments.original, positional, named, None, definitions_only=False, timeout=None
    )
    code = spelling.r_call(name, as_arguments(original.request.values), {})
    seeding = "" if arguments.seed is None else f"set.seed({arguments.seed}); "
    options |= {
        "only": [name],
        "ignore": [f"{name}${field}" for field in options["ignore"] or []],
        "rename": {f"{name}${old}": new for old, new in options["rename"].items()},
    }
    options["rename"][name] = port.name
    where = original.package or (Path(source) if original.files else source)
    return check_package(where, port.where, calls=[seeding + code], examples=False, **options)
