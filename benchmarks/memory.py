"""The time of one command, and the most memory that it and its descendants held together."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

LSQPORT = str(Path(sys.executable).with_name("lsqport"))


class Measured(NamedTuple):
    """One run of a command."""

    seconds: float
    megabytes: float
    output: str


def measured(command: list[str], folder: str) -> Measured:
    """Run a command in a folder, and look at its memory twenty times a second."""
    start = time.perf_counter()
    megabytes = 0.0
    with tempfile.TemporaryFile("w+") as output:
        with subprocess.Popen(command, cwd=folder, stdout=output) as running:
            while running.poll() is None:
                megabytes = max(megabytes, _megabytes(running.pid))
                time.sleep(0.05)
        seconds = time.perf_counter() - start
        output.seek(0)
        return Measured(seconds, megabytes, output.read())


def _megabytes(pid: int) -> float:
    """A process's share of memory, with that of its descendants."""
    try:
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
        children = []
        for task in os.scandir(f"/proc/{pid}/task"):
            children += Path(task, "children").read_text().split()
    except OSError:  # it has just ended
        return 0
    own = sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024
    return own + sum(_megabytes(int(child)) for child in children)
