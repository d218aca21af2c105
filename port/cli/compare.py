"""`lsqport compare`"""

import argparse
import contextlib
import sys
import warnings
from collections.abc import Iterator

from port.cli.reporting import deliver, reporting_failure
from port.cli.users_code import load_function
from port.cli.values import parse_values
from port.harness import RSession, check
from port.harness.reports.report import Outcome, Report
from port.harness.reports.versions import python_versions
from port.numerics import checks


def run(arguments: argparse.Namespace) -> int:
    """Check one Python function against its R original."""
    name = f"{arguments.original} against {arguments.port}"
    with reporting_failure(name, arguments), _printing_to_stderr():
        positional, named = parse_values(arguments)
        port = load_function(arguments.port)
        with RSession(timeout=checks.number("--timeout", arguments.timeout, above=0)) as r:
            result = check(
                arguments.original,
                port,
                *positional,
                named=named,
                seed=arguments.seed,
                tolerance={"rtol": arguments.rtol, "atol": arguments.atol, "ulps": arguments.ulps},
                ignore_order=arguments.ignore_order,
                ignore_labels=arguments.ignore_labels,
                both_fail=arguments.both_fail,
                definitions_only=arguments.definitions_only,
                locate=not arguments.no_locate,
                session=r,
            )
            versions = r.versions() | python_versions()
        text = str(result)
    return deliver(Report([Outcome.of(name, result)], versions), text, arguments)


@contextlib.contextmanager
def _printing_to_stderr() -> Iterator[None]:
    """What either side prints must not mix with the report."""

    def show_warning(message: object, category: type, *_: object, **__: object) -> None:
        print(f"{category.__name__}: {message}", file=sys.stderr)

    with contextlib.redirect_stdout(sys.stderr), warnings.catch_warnings():
        warnings.showwarning = show_warning
        yield
