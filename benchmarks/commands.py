"""Whole processes, start-up included, and the playground in a browser."""

import json
import os
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.browser import playground, settle
from benchmarks.library import problem
from benchmarks.measuring import HERE, Job, lsqport, process, shown, verdict
from port.harness import RSession

SHORT_SCRIPT = """import numpy as np, pandas, time
start = time.perf_counter()
import port
data = port.generate_data(50, 2, 10, 0, 3, rng=port.RRandom(1))
assert len(port.grad_desc(np.column_stack([np.ones(50), data[:, 0]]), data[:, 1], 0.001, 0.1, [8, 0.5])) == 526
print(time.perf_counter() - start)"""
R_FIT = "s <- summary(lm(y ~ ., read.csv(commandArgs(TRUE)))); cat(sprintf('%.17g', coef(s)[, 1]))"

# From an event until the page has been changed and painted.
TIME_TO_SHOW = """const [id, done] = arguments, start = performance.now();
new MutationObserver((_, observer) => {
  observer.disconnect();
  requestAnimationFrame(() => setTimeout(() => done((performance.now() - start) / 1000)));
}).observe(document.getElementById("epoch"), { childList: true });
document.querySelector(id).click();"""


def commands(r: RSession) -> Iterator[Job | str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield Job("`lsqport --help`", lsqport("--help"), under=0.15)
        cold = process(
            sys.executable,
            "-c",
            SHORT_SCRIPT,
            read=float,
            env=os.environ | {"NUMBA_CACHE_DIR": name},
        )
        yield _measured(
            "the post's run in a script, past NumPy and pandas, no compile cache",
            min(cold.answer() for _ in range(5)),
            0.3,
        )

        def trace(_: str) -> pd.DataFrame:
            return pd.read_csv(folder / "trace.csv")

        lean = process("Rscript", HERE / "figures.R", folder, read=trace)
        yield Job(
            "`lsqport figures`",
            lsqport("figures", "--out", folder, read=trace),
            {"a lean ggplot2 script": lean},
            1.3,
        )
        for n, p in ((50, 2), (1_000_000, 10)):
            X, y = problem(n, p)
            pd.DataFrame(X[:, 1:]).add_prefix("x").assign(y=y).to_csv(
                file := folder / "table.csv", index=False, float_format="%.8g"
            )
            ours = lsqport(
                "fit",
                file,
                "y ~ .",
                "--json",
                read=lambda out: list(json.loads(out)["coefficients"].values()),
            )
            rscript = process(
                "Rscript", "-e", R_FIT, file, read=lambda out: list(map(float, out.split()))
            )
            yield Job(f"`lsqport fit`, {n:,} × {p}", ours, {"Rscript": rscript})
            yield Job(
                f"`lsqport fit --method all`, {n:,} × {p}",
                lsqport("fit", file, "y ~ .", "--method", "all"),
            )
            yield Job(
                f"`lsqport figures --data`, {n:,} rows",
                lsqport("figures", "--data", file, "--x", "x0", "--y", "y", "--out", folder),
            )
        yield Job("`lsqport lecture`", lsqport("lecture", "--out", folder))
        yield Job("`lsqport verify`", lsqport("verify"))
        yield Job("`lsqport verify --replay`", lsqport("verify", "--replay"))
        yield Job(
            "`lsqport compare`, one call", lsqport("compare", "median", "numpy:median", "[1, 2, 4]")
        )


def page(r: RSession) -> Iterator[str]:
    with playground() as browser:

        def seconds(*buttons: str) -> float:
            times = []
            for button in buttons:
                times.append(browser.execute_async_script(TIME_TO_SHOW, button))
                settle(browser)
            return statistics.median(times)

        yield _measured(
            "a step shows, the post's run (median of 20)", seconds(*["#forward"] * 20), 0.15
        )
        yield _measured(
            "a run of 1,000,000 epochs shows, the first time", seconds("[data-preset=scaled]"), None
        )
        seconds("#end")
        yield _measured(
            "a step shows, at the end of that run (median of 20)", seconds(*["#back"] * 20), 0.15
        )


def _measured(name: str, seconds: float, under: float | None) -> str:
    return f"| {name} | {shown(seconds)} | | | {f'under {shown(under)}: {verdict(seconds < under)}' if under else ''} |"
