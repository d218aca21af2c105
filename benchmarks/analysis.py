"""What an analysis asks of a linear model, against R and statsmodels."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm

import port
from benchmarks.data import as_table, problem
from benchmarks.measuring import InPython, InR, Job, share
from port.harness import RSession

NOISE_COLUMNS = 3


def analysis(r: RSession) -> Iterator[Job]:
    """`anova`, influence and `step`, on a tall table and on a wide one."""
    for n, p in [(1_000_000, 10), (100_000, 50)]:
        X, _ = problem(n, p)
        y = X[:, :-NOISE_COLUMNS].sum(axis=1) + np.random.default_rng(p).normal(size=n)
        yield from _jobs(r, as_table(X, y), f"{n:,} × {p}")


def _jobs(r: RSession, frame: pd.DataFrame, size: str) -> Iterator[Job]:
    formula = "y ~ " + " + ".join(frame.columns.drop("y"))
    k = np.log(len(frame))
    share(r, frame=frame, k=k)

    def our_influence() -> object:
        fit = port.lm(formula, frame)
        return np.asarray(fit.hatvalues()), np.asarray(fit.cooks_distance())

    def their_influence() -> object:
        influence = ols(formula, frame).fit().get_influence()
        return influence.hat_matrix_diag, np.asarray(influence.cooks_distance[0])

    def their_anova() -> object:
        return anova_lm(ols(formula, frame).fit())["sum_sq"].to_numpy()

    yield Job(
        f"`anova`, {size}",
        lambda: port.anova(port.lm(formula, frame))["Sum Sq"].to_numpy(),
        {"R": InR(r, "anova(lm(y ~ ., frame))[['Sum Sq']]"), "statsmodels": InPython(their_anova)},
        times=3,
        tolerance={"rtol": 1e-7},
    )
    in_r = """
    fit <- lm(y ~ ., frame)
    influence <- lm.influence(fit, do.coef = FALSE)
    list(unname(influence$hat), unname(cooks.distance(fit, influence)))
    """
    yield Job(
        f"leverages and Cook's distances, {size}",
        our_influence,
        {"R": InR(r, in_r), "statsmodels": InPython(their_influence)},
        times=3,
        tolerance={"rtol": 1e-6, "atol": 1e-15},
    )
    yield Job(
        f"`step`, {size}",
        lambda: port.step(port.lm(formula, frame), k=k).coefficients,
        {"R": InR(r, "coef(step(lm(y ~ ., frame), k = k, trace = 0))")},
        times=3,
    )
