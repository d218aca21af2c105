"""Hand over a report as the options ask."""

import argparse
import json

from port.errors import InputError
from port.files import write_files
from port.harness.reports.report import EXIT_STATUS, Report


def deliver(report: Report, text: str, arguments: argparse.Namespace) -> int:
    print(json.dumps(report.as_json(), indent=2) if arguments.json else text)
    if arguments.report:
        if arguments.report.suffix.lower() not in (
            ".html",
            ".htm",
        ):  # or a slip could replace an input
            raise InputError(
                f"The report is a web page, and was not written to {arguments.report}. End its name in .html."
            )
        write_files({arguments.report: report.as_html().encode()})
    return EXIT_STATUS[report.status]
