"""Six runs of the post's own listing, whose printed numbers are in `listing/`.

The R in `r_reference/` is ours. These runs tie it, and the port, to the original.
"""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from port import RRandom, generate_data, grad_desc, lm_fit
from port.experiment import POST, Experiment, Sample
from port.fidelity.bounds import trace_tolerances
from port.harness import Comparison, Tolerance, compare
from port.numerics.checks import Floats
from port.numerics.exact_csv import read_csv

FOLDER = Path(__file__).with_name("listing")


class Implementation(NamedTuple):
    """The three things that a run needs done."""

    generate: Callable[[Experiment], Floats]
    descend: Callable[[Floats, Floats, float, float, Floats], pd.DataFrame]
    control: Callable[[Floats, Floats], object]


PORT = Implementation(
    generate=lambda experiment: generate_data(*experiment.sample, rng=RRandom(experiment.seed)),
    descend=grad_desc,
    control=lambda A, b: lm_fit(A, b).coefficients,
)


class ListingRun(NamedTuple):
    """One run's settings, and the line that `lm` found for its data."""

    name: str
    experiment: Experiment
    epochs: int
    control: tuple[float, float]

    def check(self, implementation: Implementation = PORT) -> Comparison:
        """Compare the data bit for bit, the trace cell by cell, and the control."""
        experiment = self.experiment
        data_name = "post" if experiment.seed == POST.seed else self.name
        data = _read(f"{data_name}_data.csv").to_numpy()
        trace = _read(f"{self.name}_trace.csv")
        printed = {"data": data, "trace": trace, "epochs": self.epochs, "control": self.control}

        A = np.column_stack([np.ones(len(data)), data[:, 0]])
        b = data[:, 1]
        start = np.array(experiment.start)
        computed_trace = implementation.descend(A, b, experiment.eps, experiment.delta, start)
        computed = {
            "data": implementation.generate(experiment),
            "trace": computed_trace,
            "epochs": len(computed_trace),
            "control": implementation.control(A, b),
        }
        path = np.vstack([start, trace[["x.new", "y.new"]]])
        columns = trace_tolerances(A, b, experiment.eps, path) | {"control": Tolerance(rtol=1e-13)}
        return compare(printed, computed, ulps=0, columns=columns)


def listing_runs() -> list[ListingRun]:
    """The runs that `listing/runs.csv` lists."""
    runs = []
    for row in _read("runs.csv").to_dict("records"):
        sample = Sample(*(row[name] for name in Sample._fields))
        start = (row["x1"], row["x2"])
        experiment = Experiment(row["seed"], sample, row["eps"], row["delta"], start)
        control = (row["lm_intercept"], row["lm_slope"])
        runs.append(ListingRun(row["run"], experiment, row["epochs"], control))
    return runs


def _read(name: str) -> pd.DataFrame:
    return read_csv(FOLDER / name)
