"""Run the benchmarks named, or all, and print Markdown. With --write, also put it into docs/performance.md."""

import argparse
import os
import platform
import re
import warnings
from importlib.metadata import version
from pathlib import Path

from benchmarks import commands, harness, library, nist, scaling
from benchmarks.measuring import HEADER, HERE, Job
from port import ConvergenceWarning
from port.files import write_files
from port.harness import RSession

PAGE = HERE.parent / "docs/performance.md"


def machine(r: RSession) -> list[str]:
    described = Path("/proc/cpuinfo").read_text() if Path("/proc/cpuinfo").exists() else ""
    [processor, *_] = [*re.findall(r"model name\s*: (.*)", described), platform.processor()]
    packages = ", ".join(
        f"{name} {version(name)}"
        for name in ("numpy", "pandas", "numba", "plotnine", "scikit-learn", "hea")
    )
    hardware = f"{processor}, {os.cpu_count()} cores, {platform.system()} on {platform.machine()}"
    return [f"{hardware}. Python {platform.python_version()}, {packages}; R {r.versions()['R']}."]


TIMINGS = [
    library.random,
    library.descent,
    library.linear_models,
    library.solvers,
    harness.harness,
    commands.commands,
    commands.page,
]
SECTIONS = {
    "machine": machine,
    **{each.__name__: each for each in TIMINGS},
    "scaling": scaling.table,
    "nist": nist.table,
}

parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
parser.add_argument(
    "names", nargs="*", choices=[*SECTIONS, []], metavar="NAME", help=", ".join(SECTIONS)
)
parser.add_argument("--write", action="store_true")
arguments = parser.parse_args()
warnings.simplefilter("ignore", ConvergenceWarning)  # fixed numbers of epochs are what is timed
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode

for name in arguments.names or SECTIONS:
    lines = [HEADER] if SECTIONS[name] in TIMINGS else []
    print(f"\n## {name}\n", *lines, sep="\n")
    with RSession(timeout=None) as session:
        session.source(HERE.parent / "r_reference/post.R")
        session.source(HERE / "peers.R")
        for job in SECTIONS[name](session):
            lines.append(job.row() if isinstance(job, Job) else job)
            print(lines[-1], flush=True)
    if arguments.write:
        before, rest = PAGE.read_text(encoding="utf-8").split(f"<!-- {name} -->\n")
        after = rest[rest.index("<!-- end -->") :]
        write_files({PAGE: "\n".join([f"{before}<!-- {name} -->", *lines, after]).encode()})
