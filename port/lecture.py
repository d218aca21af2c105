"""The lecture's worked example and its three exercises, each as a table."""

import warnings

import numpy as np
import pandas as pd

from port.errors import ConvergenceWarning, IllConditionedError
from port.numerics.checks import Floats
from port.numerics.squared_loss import Bowl
from port.random.generator import RRandom
from port.solvers.descent import gradient_descent
from port.solvers.minibatch import minibatch_descent
from port.solvers.normal_equations import normal_equations
from port.solvers.pca import prcomp
from port.solvers.ridge import ridge
from port.solvers.svd import svd_solve

EXAMPLE_X, EXAMPLE_Y = (1.0, 2.0, 3.0), (1.0, 2.0, 2.0)


def worked_example(*, repeat_column: bool = False) -> pd.DataFrame:
    """Three points by three methods. NaN marks a method that refused."""
    X = pd.DataFrame(
        {"intercept": 1.0, "x": EXAMPLE_X} | ({"x again": EXAMPLE_X} if repeat_column else {})
    )
    rows = {
        "normal equations": _normal(X.to_numpy(), np.array(EXAMPLE_Y)),
        "ridge, λ = 0.001": ridge(X, EXAMPLE_Y, 1e-3).coefficients.to_numpy(),
        "pseudoinverse": svd_solve(X, EXAMPLE_Y).coefficients.to_numpy(),
    }
    return pd.DataFrame.from_dict(rows, orient="index", columns=X.columns)


def collinear_features(seed: int = 1) -> pd.DataFrame:
    """Exercise 1: y = a + b + noise on 100 rows, as b closes in on a."""
    a, apart, noise = RRandom(seed).rnorm(300).reshape(3, 100)
    rows = []
    for gap in 10.0 ** -np.arange(9):
        X = np.column_stack([a, a + gap * apart])
        y = X.sum(axis=1) + 0.1 * noise
        fits = [_normal(X, y), ridge(X, y, 1).coefficients, svd_solve(X, y, rank=1).coefficients]
        rows += [
            (gap, name, *fit)
            for name, fit in zip(["normal equations", "ridge", "truncated SVD"], fits, strict=True)
        ]
    return pd.DataFrame(rows, columns=["gap", "method", "a", "b"])


def batch_sizes(seed: int = 1) -> pd.DataFrame:
    """Exercise 2: the loss above its least, by epoch, on 10,000 rows of five correlated features."""
    rng = RRandom(seed)
    shared, *own = rng.rnorm(60_000).reshape(6, -1)
    X = np.column_stack([np.ones(len(shared)), *(shared + each for each in own)])
    y = X @ np.arange(1.0, 7) + rng.rnorm(len(X))
    with warnings.catch_warnings(
        action="ignore", category=ConvergenceWarning
    ):  # stopping early is the point
        fits = {"full batch": gradient_descent(X, y, epochs=60)}
        fits |= {
            f"batches of {size}": minibatch_descent(X, y, epochs=60, batch_size=size, rng=rng)
            for size in (32, 1)
        }
    bowl = Bowl(X, y)
    return pd.DataFrame({name: bowl.excess(fit.path) for name, fit in fits.items()}).rename_axis(
        "epoch"
    )


def reconstruction(seed: int = 1) -> pd.DataFrame:
    """Exercise 3: the error against k, for 200 rows of ten features that three causes drive."""
    rng = RRandom(seed)
    X = rng.rnorm(600).reshape(200, 3) @ rng.rnorm(30).reshape(3, 10) + rng.rnorm(
        2000, 0, 0.3
    ).reshape(200, 10)
    errors = prcomp(X).reconstruction_errors()
    return pd.DataFrame({"squared error": errors, "share left": errors / errors[0]})


def _normal(X: Floats, y: Floats) -> Floats:
    try:
        return normal_equations(X, y).coefficients
    except IllConditionedError:
        return np.full(X.shape[1], np.nan)
