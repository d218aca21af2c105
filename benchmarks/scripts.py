"""A check of two scripts on a large table, beside the two run one after the other."""

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measuring import lone_row, shown
from benchmarks.memory import LSQPORT, measured

ROWS = 1_000_000
R_CODE = """d <- read.csv("d.csv")
d$z <- (d$x - mean(d$x)) / sd(d$x)
d$w <- d$z * d$y
kept <- d[d$y > 0.2, ]
means <- tapply(kept$w, kept$g, mean)
print(means)
"""
PYTHON_CODE = """import pandas as pd
d = pd.read_csv("d.csv")
d["z"] = (d["x"] - d["x"].mean()) / d["x"].std()
d["w"] = d["z"] * d["y"]
kept = d[d["y"] > 0.2]
means = kept.groupby("g")["w"].mean()
print(means)
"""
CASES = [
    ("passing", PYTHON_CODE, "agree", 1.0),
    ("failing", PYTHON_CODE.replace('* d["y"]', '+ d["y"]'), "differ", 1.5),
]
"""A name, the port, its verdict, and the time allowed as a multiple of the two scripts' own."""


def rows() -> Iterator[str]:
    """Memory may be twice what the two scripts need."""
    rng = np.random.default_rng(1)
    table = {"x": rng.normal(size=ROWS), "y": rng.random(ROWS), "g": rng.choice([*"abcde"], ROWS)}
    with tempfile.TemporaryDirectory() as folder:
        pd.DataFrame(table).round(6).to_csv(Path(folder, "d.csv"), index=False)
        Path(folder, "a.R").write_text(R_CODE)
        for name, code, status, factor in CASES:
            Path(folder, "a.py").write_text(code)
            r = measured(["Rscript", "a.R"], folder)
            python = measured([sys.executable, "a.py"], folder)
            run = measured([LSQPORT, "compare", "a.R", "a.py", "--json"], folder)
            assert json.loads(run.output)["status"] == status
            seconds = r.seconds + python.seconds
            allowed = 2 * (r.megabytes + python.megabytes)
            verdict = "met" if run.megabytes < allowed else "**missed**"
            title = (
                f"a {name} check of scripts that take {shown(seconds)} on {ROWS:,} rows, "
                f"in {run.megabytes:.0f} MB (under {allowed:.0f}: {verdict})"
            )
            yield lone_row(title, run.seconds, factor * seconds)
