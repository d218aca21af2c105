"""The lecture's worked example and its three exercises, each as a table."""

import warnings

import numpy as np
import pandas as pd

from port.errors import ConvergenceWarning, IllConditionedError
from port.numerics.checks import Floats
from port.numerics.squared_loss import SquaredLoss
from port.random.generator import RRandom
from port.solvers.descent import gradient_descent
from port.solvers.minibatch import minibatch_descent
from port.solvers.normal_equations import normal_equations
from port.solvers.pca import prcomp
from port.solvers.ridge import ridge
from port.solvers.svd import svd_solve

EXAMPLE_X = (1.0, 2.0, 3.0)
EXAMPLE_Y = (1.0, 2.0, 2.0)


def worked_example(*, repeat_column: bool = False) -> pd.DataFrame:
    """Three points, fitted by three methods. NaN marks a method that refused."""
    columns = pd.DataFrame({"intercept": 1.0, "x": EXAMPLE_X})
    if repeat_column:
        columns["x again"] = EXAMPLE_X
    X = columns.to_numpy()
    y = np.array(EXAMPLE_Y)
    rows = {
        "normal equations": _normal_or_nan(X, y),
        "ridge, λ = 0.001": ridge(X, y, 1e-3).coefficients,
        "pseudoinverse": svd_solve(X, y).coefficients,
    }
    return pd.DataFrame(list(rows.values()), list(rows), columns.columns)


def collinear_features(seed: int = 1) -> pd.DataFrame:
    """Exercise 1: y = a + b + noise on 100 rows, as b closes in on a."""
    rng = RRandom(seed)
    a = rng.rnorm(100)
    apart = rng.rnorm(100)
    noise = rng.rnorm(100)
    rows = []
    for gap in 10.0 ** -np.arange(9):
        X = np.column_stack([a, a + gap * apart])
        y = X.sum(axis=1) + 0.1 * noise
        rows.append((gap, "normal equations", *_normal_or_nan(X, y)))
        rows.append((gap, "ridge", *ridge(X, y, 1).coefficients))
        rows.append((gap, "truncated SVD", *svd_solve(X, y, rank=1).coefficients))
    return pd.DataFrame(rows, columns=["gap", "method", "a", "b"])


def batch_sizes(seed: int = 1) -> pd.DataFrame:
    """Exercise 2: the loss above its least, by epoch, for five correlated features."""
    n = 10_000
    rng = RRandom(seed)
    shared = rng.rnorm(n)
    features = [shared + rng.rnorm(n) for _ in range(5)]
    X = np.column_stack([np.ones(n), *features])
    y = X @ np.arange(1.0, 7) + rng.rnorm(n)
    # Stopping early is the point.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fits = {"full batch": gradient_descent(X, y, epochs=60)}
        for size in (32, 1):
            fit = minibatch_descent(X, y, epochs=60, batch_size=size, rng=rng)
            fits[f"batches of {size}"] = fit
    loss = SquaredLoss(X, y)
    excess = {name: loss.excess(fit.path) for name, fit in fits.items()}
    return pd.DataFrame(excess).rename_axis("epoch")


def reconstruction(seed: int = 1) -> pd.DataFrame:
    """Exercise 3: the error against k, for 200 rows of ten features that three causes drive."""
    rng = RRandom(seed)
    causes = rng.rnorm(600).reshape(200, 3)
    loadings = rng.rnorm(30).reshape(3, 10)
    noise = rng.rnorm(2000, 0, 0.3).reshape(200, 10)
    errors = prcomp(causes @ loadings + noise).reconstruction_errors()
    return pd.DataFrame({"squared error": errors, "share left": errors / errors[0]})


def _normal_or_nan(X: Floats, y: Floats) -> Floats:
    try:
        return np.asarray(normal_equations(X, y).coefficients)
    except IllConditionedError:
        return np.full(X.shape[1], np.nan)
