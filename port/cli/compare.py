"""`lsqport compare`"""

import argparse
import contextlib
import sys
import warnings
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

from port.cli.reporting import deliver, reporting_failure
from port.cli.values import parse_values
from port.errors import InputError
from port.harness import Comparison, PackageComparison, check, check_script, documents
from port.harness.names import split_target
from port.harness.reports.report import Outcome, Report
from port.numerics import checks

Kind = Literal["function", "script", "package"]

OWN_OPTIONS: dict[str, Kind] = {
    "arguments": "function",
    "seed": "function",
    "twin": "function",
    "both_fail": "function",
    "definitions_only": "function",
    "probe": "function",
    "budget": "package",
    "record": "package",
    "replay": "package",
}
"""The options that not every kind of check takes."""
HOW_TO_NAME = {
    "function": "name the functions, as in FILE.R:FUNCTION",
    "package": "name a package, or pass --functions",
}


def run(arguments: argparse.Namespace) -> int:
    """Check a Python script, function or package against its R original."""
    name = f"{arguments.original} against {arguments.port}"
    report: Report | PackageComparison
    with reporting_failure(name, arguments), _printing_to_stderr():
        kind = _kind_of(arguments)
        _refuse_other_options(arguments, kind)
        options = {
            "tolerance": {"rtol": arguments.rtol, "atol": arguments.atol, "ulps": arguments.ulps},
            "ignore_order": arguments.ignore_order,
            "ignore_labels": arguments.ignore_labels,
            "only": arguments.only,
            "ignore": arguments.ignore,
            "rename": _renamed(arguments.rename or []),
            "locate": not arguments.no_locate,
            "python": arguments.python,
            "allow_write": arguments.allow_write,
        }
        if arguments.timeout is not None:
            options["timeout"] = checks.number("--timeout", arguments.timeout, above=0)
        if kind == "package" or arguments.probe:
            from port.cli.compare_packages import compare_package  # the others need none of it

            report = compare_package(arguments, options)
            report.versions["lsqport"] = version("lsqport")
            text = str(report)
        else:
            result = (_check_scripts if kind == "script" else _check_functions)(arguments, options)
            report = Report([Outcome.of(name, result)], _versions(result))
            text = str(result)
    return deliver(report, text, arguments)


def _kind_of(arguments: argparse.Namespace) -> Kind:
    """Where neither side names a function, R's side is a script or else a package."""
    if any(split_target(each)[0] for each in (arguments.original, arguments.port)):
        return "function"
    if Path(arguments.port).suffix.lower() == ".r":
        raise InputError(f"{arguments.port} is R code. Give R's side first, and then the port.")
    is_a_script = Path(arguments.original).suffix.lower() in documents.R_SCRIPTS
    if arguments.functions or not (
        is_a_script or "::" in arguments.original or arguments.arguments
    ):
        return "package"
    is_ported = Path(arguments.port).suffix.lower() in documents.PYTHON_SCRIPTS
    return "script" if is_a_script and is_ported else "function"


def _refuse_other_options(arguments: argparse.Namespace, kind: Kind) -> None:
    for option, own in OWN_OPTIONS.items():
        value = getattr(arguments, option)
        is_given = value is not None and value is not False and value != []
        is_for_a_probe = arguments.probe and own == "package"
        if is_given and kind != own and not is_for_a_probe:
            what = "Values" if option == "arguments" else f"--{option.replace('_', '-')}"
            raise InputError(
                f"{what} can only go to a {own}, and this is a check of a {kind}. "
                f"Leave that out, or {HOW_TO_NAME[own]}."
            )


def _check_functions(arguments: argparse.Namespace, options: dict[str, Any]) -> Comparison:
    positional, named = parse_values(arguments)
    return check(
        arguments.original,
        arguments.port,
        *positional,
        named=named,
        seed=arguments.seed,
        both_fail=arguments.both_fail,
        definitions_only=arguments.definitions_only,
        r_coverage=True,
        **options,
    )


def _check_scripts(arguments: argparse.Namespace, options: dict[str, Any]) -> Comparison:
    options |= {"pictures": arguments.report is not None, "keep_variables": False}
    return check_script(arguments.original, arguments.port, **options)


def _versions(result: Comparison) -> dict[str, str]:
    """R's, and then those of the Python that ran the port."""
    return {**result.versions, "lsqport": version("lsqport")}


def _renamed(pairs: list[str]) -> dict[str, str]:
    for pair in pairs:
        if pair.count("=") != 1:
            raise InputError(
                f"--rename takes R's name and then Python's, as in b=beta, not {pair}."
            )
    return dict(pair.split("=") for pair in pairs)


@contextlib.contextmanager
def _printing_to_stderr() -> Iterator[None]:
    """What either side prints must not mix with the report."""

    def show_warning(message: object, category: type, *_: object, **__: object) -> None:
        print(f"{category.__name__}: {message}", file=sys.stderr)

    with contextlib.redirect_stdout(sys.stderr), warnings.catch_warnings():
        warnings.showwarning = show_warning
        yield
