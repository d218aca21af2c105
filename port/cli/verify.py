"""`lsqport verify`"""

import argparse

from port.cli.reporting import deliver, reporting_failure
from port.fidelity.verify import verify


def run(arguments: argparse.Namespace) -> int:
    """Check this port against R."""
    with reporting_failure("lsqport verify", arguments):
        report = verify(reference=arguments.reference, replay=arguments.replay)
    return deliver(report, report.as_text(), arguments)
