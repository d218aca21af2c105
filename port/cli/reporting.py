"""Hand over a report as the options ask."""

import argparse
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from port.cli.failures import explain
from port.errors import InputError
from port.files import write_files
from port.harness.package.verdict import PackageComparison
from port.harness.reports.report import EXIT_STATUS, Outcome, Report
from port.harness.reports.versions import python_versions


@contextmanager
def reporting_failure(name: str, arguments: argparse.Namespace) -> Iterator[None]:
    """If the checks cannot run, say so in the page and the JSON, so no old verdict is left."""
    if arguments.report and arguments.report.suffix.lower() not in (".html", ".htm"):
        # Or a slip of the hand could replace an input.
        raise InputError(
            f"The report is a web page, and cannot be {arguments.report}. End its name in .html."
        )
    try:
        yield
    except (Exception, KeyboardInterrupt) as problem:
        why = explain(problem) if isinstance(problem, Exception) else "It was interrupted."
        outcome = Outcome(name, "could not run", problem=why)
        report = Report([outcome], python_versions())
        with suppress(InputError, OSError):  # the first problem is the one to tell of
            deliver(report, None, arguments)
        raise


def deliver(
    report: Report | PackageComparison, text: str | None, arguments: argparse.Namespace
) -> int:
    """Write the page if one was asked for, print the JSON or the text, and return the status."""
    try:
        if arguments.report:
            from port.harness.reports import package_page, page  # Jinja takes a while to load

            html = (
                page.as_html(report) if isinstance(report, Report) else package_page.as_html(report)
            )
            write_files({arguments.report: html.encode()})
    finally:
        if arguments.json:
            print(json.dumps(report.as_json(), indent=2))
        elif text is not None:
            print(text)
    return EXIT_STATUS[report.status]
