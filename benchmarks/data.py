"""The problems that are timed."""

import numpy as np
import pandas as pd

from port.numerics.checks import Floats

LAMBDAS = np.geomspace(1e-2, 1e4, 30)


def problem(n: int, p: int) -> tuple[Floats, Floats]:
    """A column of ones, correlated columns away from zero, and a response."""
    rng = np.random.default_rng(n + p)
    X = rng.normal(size=(n, p)) + 0.5 * rng.normal(size=(n, 1)) + rng.uniform(-2, 2, p)
    X[:, 0] = 1
    return X, X @ rng.normal(size=p) + 3 * rng.normal(size=n)


def as_table(X: Floats, y: Floats) -> pd.DataFrame:
    """The same problem, for the formula y ~ ."""
    return pd.DataFrame(X[:, 1:]).add_prefix("x").assign(y=y)
