"""Each kind of check, small and large, as a whole process through each of its interfaces."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.measuring import seconds_for, shown
from port.harness import RSession

HEADER = (
    "| check | rows | Python script | command | pytest | pytest, replayed | R and Python alone |"
)
SMALL = 100

READING_R = 'd <- read.csv("d.csv")\n'
READING = 'import numpy as np\nimport pandas as pd\nd = pd.read_csv("d.csv")\n'
FUNCTION_R = "f <- function(x) {\n  centred <- x - mean(x)\n  centred / sd(x)\n}\n"
FUNCTION = "def f(x):\n    centred = x - x.mean()\n    return centred / x.std(ddof={})\n"


class Case(NamedTuple):
    """A pair to check. One that is not a pair of scripts has a function f of the column x."""

    name: str
    r_code: str
    code: str
    large: int
    are_scripts: bool = True
    agrees: bool = True


CASES = [
    Case("a function that agrees", FUNCTION_R, FUNCTION.format(1), 10**6, False),
    Case("a function with a slip", FUNCTION_R, FUNCTION.format(0), 10**6, False, False),
    Case(
        "scripts that write a table",
        READING_R + 'd$z <- d$x * d$y\nwrite.csv(d, "out.csv", row.names = FALSE)',
        READING + 'd["z"] = d.x * d.y\nd.to_csv("out.csv", index=False)',
        10**6,
    ),
    Case(
        "scripts with a slip",
        READING_R + "spread <- sd(d$x)\nscaled <- d$y / spread",
        READING + "spread = np.std(d.x)\nscaled = d.y / spread",
        10**6,
        agrees=False,
    ),
    Case(
        "`lm` against statsmodels",
        READING_R + "fit <- lm(y ~ x + g, d)",
        READING + 'import statsmodels.formula.api as smf\nfit = smf.ols("y ~ x + g", d).fit()',
        10**6,
    ),
    Case(
        "a plot with a smooth",
        READING_R + "library(ggplot2)\nggplot(d, aes(x, y, colour = g)) + geom_point() + "
        'geom_smooth(method = "lm")',
        READING + 'from plotnine import *\n(ggplot(d, aes("x", "y", color="g")) + geom_point() + '
        'geom_smooth(method="lm")).draw()',
        10**5,
    ),
    Case(
        "seeded draws",
        READING_R + "set.seed(1)\ncounts <- rpois(nrow(d), rgamma(nrow(d), 2))",
        READING + "import port\nrng = port.RRandom(1)\n"
        "counts = rng.rpois(len(d), rng.rgamma(len(d), 2))",
        10**6,
    ),
]


def table(_: RSession) -> Iterator[str]:
    """A row for each case and size."""
    yield HEADER
    yield "|---|" + "--:|" * 6
    for case in CASES:
        for rows in (SMALL, case.large):
            with tempfile.TemporaryDirectory() as folder:
                yield f"| {case.name} | {rows:,} | {' | '.join(_times(case, rows, Path(folder)))} |"


def write_case(case: Case, rows: int, folder: Path) -> None:
    """Write the data, the pair, and a script and a test that check it."""
    rng = np.random.default_rng(1)
    cells = zip(rng.random(rows), rng.random(rows), rng.choice(list("abc"), rows), strict=True)
    lines = ["x,y,g", *(f"{x:.6f},{y:.6f},{g}" for x, y, g in cells)]
    suffix = "_script" if case.are_scripts else ""
    start = "" if case.are_scripts else READING + "from b import f\n"
    arguments = '"a.R", "b.py"' if case.are_scripts else '"a.R:f", f, d.x.to_numpy()'
    files = {
        "d.csv": "\n".join(lines),
        "a.R": case.r_code,
        "b.py": case.code,
        "checking.py": f"{start}from port.harness import check{suffix}\n"
        f"raise SystemExit(not check{suffix}({arguments}).ok)",
        "test_it.py": f"{start}def test_it(r_check{suffix}):\n    r_check{suffix}({arguments})",
    }
    for name, text in files.items():
        (folder / name).write_text(text + "\n", encoding="utf-8")


def _times(case: Case, rows: int, folder: Path) -> Iterator[str]:
    def best(*command: str, status: int = int(not case.agrees)) -> float:
        def run() -> None:
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            assert done.returncode == status, done.stdout + done.stderr

        return min(seconds_for(run) for _ in range(3 if rows == SMALL else 1))

    write_case(case, rows, folder)
    pair = ["a.R", "b.py"] if case.are_scripts else ["a.R:f", "b.py:f", "@d.csv:x"]
    pytest = [sys.executable, "-m", "pytest", "-q", "-p", "lsqport", "--disable-plugin-autoload"]
    yield shown(best(sys.executable, "checking.py"))
    yield shown(best(sys.executable, "-m", "port", "compare", *pair))
    yield shown(best(*pytest, "--r-mode=record"))
    yield shown(best(*pytest, "--r-mode=replay"))
    if case.are_scripts:
        alone = (best("Rscript", "a.R", status=0), best(sys.executable, "b.py", status=0))
        yield " and ".join(map(shown, alone))
    else:
        yield ""
