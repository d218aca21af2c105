"""`lsqport verify`"""

import argparse

from port.cli.reporting import deliver
from port.fidelity.verify import verify


def run(arguments: argparse.Namespace) -> int:
    report = verify(reference=arguments.reference, replay=arguments.replay)
    return deliver(report, report.as_text(), arguments)
