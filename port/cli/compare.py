"""`lsqport compare`"""

import argparse
import contextlib
import sys
import warnings
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

from port.cli.reporting import deliver, reporting_failure
from port.cli.values import parse_values
from port.errors import InputError
from port.harness import Comparison, check, check_script, documents
from port.harness.reports.report import Outcome, Report
from port.numerics import checks

FOR_FUNCTIONS = ("arguments", "seed", "twin", "both_fail", "definitions_only")


def run(arguments: argparse.Namespace) -> int:
    """Check one Python script or function against its R original."""
    name = f"{arguments.original} against {arguments.port}"
    are_scripts = Path(arguments.port).suffix.lower() in documents.PYTHON_SCRIPTS
    are_scripts &= Path(arguments.original).suffix.lower() in documents.R_SCRIPTS
    with reporting_failure(name, arguments), _printing_to_stderr():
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
        result = (_check_scripts if are_scripts else _check_functions)(arguments, options)
        versions = _versions(result)
        text = str(result)
    return deliver(Report([Outcome.of(name, result)], versions), text, arguments)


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
    for option in FOR_FUNCTIONS:
        value = getattr(arguments, option)
        if value is not None and value is not False and value != []:
            what = "Values" if option == "arguments" else f"--{option.replace('_', '-')}"
            raise InputError(
                f"{what} can only go to a function, and scripts run as they stand. "
                "Leave that out, or name the functions, as in FILE.R:FUNCTION."
            )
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
