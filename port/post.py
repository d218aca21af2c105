"""The post's three functions. Read them beside `r_reference/post.R`."""

import math

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from port.numerics import checks
from port.numerics.checks import Floats
from port.numerics.compiling import helper, hot
from port.numerics.iteration import normal_system, record, tabulate
from port.numerics.qr import lengths
from port.random.generator import RRandom


def generate_data(
    N: int, slope: float, intercept: float, mean: float, sd: float, *, rng: RRandom | None = None
) -> Floats:
    """N noisy points on a line, as an (N, 2) array. `rng=RRandom(1)` stands for `set.seed(1)`."""
    N, sd = checks.whole("N", N), checks.number("sd", sd, least=0)
    slope, intercept, mean = map(
        checks.number, ("slope", "intercept", "mean"), (slope, intercept, mean)
    )
    rng = RRandom.given(rng)

    inputs = rng.runif(N, 0, 10)
    noise = rng.rnorm(N, mean, sd)
    return np.column_stack([inputs, intercept + slope * inputs + noise])


def error(A: ArrayLike, x: ArrayLike, b: ArrayLike) -> float:
    """The length of (AᵀA)x − Aᵀb, which is half the gradient of the loss ‖Ax − b‖²."""
    AtA, Atb, x = normal_system(A, b, x)
    gradient = np.empty(len(x))
    return float(_error_alone.for_work(AtA.size)(AtA, Atb, x, gradient))


def grad_desc(
    A: ArrayLike,
    b: ArrayLike,
    eps: float,
    delta: float,
    x: ArrayLike,
    *,
    max_epochs: int | None = None,
) -> pd.DataFrame:
    """Descend from x in steps of size eps until the error is at most delta. One row an epoch.

    The columns are R's, with `_` for `.`. Unlike R, this records coefficients past the second
    (`x3_old`, `x3_new` and so on), and where R would overflow or loop for ever it raises a
    `ConvergenceError` that holds the trace so far. So does passing `max_epochs`, which is ten
    million unless the trace would outgrow memory first.
    """
    AtA, Atb, x = normal_system(A, b, x)
    eps, delta = (
        checks.number("The step eps", eps, above=0),
        checks.number("The tolerance delta", delta),
    )
    return record(descend, AtA, Atb, eps, delta, x, max_epochs).finished_trace()


def as_trace(A: ArrayLike, b: ArrayLike, path: ArrayLike) -> pd.DataFrame:
    """Any method's iterates, one a row from the start, in the form of `grad_desc`'s trace."""
    path = checks.matrix("path", path)
    AtA, Atb, _ = normal_system(A, b, path[0])
    return tabulate(path.T.copy(), lengths((path @ AtA - Atb).T))


@hot(seconds_per_unit=6e-7)
def descend(
    AtA: Floats, Atb: Floats, eps: float, delta: float, x: Floats, path: Floats, errors: Floats
) -> int:
    """Step until the error is at most delta, or overflows, or `path` is full. Return the steps taken."""
    gradient = np.empty(len(x))
    epoch = 0
    errors[epoch] = _error(AtA, Atb, x, gradient)
    while delta < errors[epoch] < math.inf and epoch + 1 < len(errors):
        epoch += 1
        for j in range(len(x)):
            x[j] = path[j, epoch] = x[j] - eps * gradient[j]
        errors[epoch] = _error(AtA, Atb, x, gradient)
    return epoch


@helper
def _error(AtA: Floats, Atb: Floats, x: Floats, gradient: Floats) -> float:
    """Put (AᵀA)x − Aᵀb into `gradient`, and return its length."""
    for i in range(len(x)):
        gradient[i] = AtA[0, i] * x[0]
    for j in range(1, len(x)):
        for i in range(len(x)):
            gradient[i] += AtA[j, i] * x[j]
    squares = 0.0
    for i in range(len(x)):
        gradient[i] -= Atb[i]
        squares += gradient[i] * gradient[i]
    if 1e-280 < squares < 1e280:
        return math.sqrt(squares)
    length = 0.0  # the squares overflowed or underflowed, which R's norm() survives
    for i in range(len(x)):
        length = np.hypot(length, gradient[i])
    return length


_error_alone = hot(seconds_per_unit=6e-7)(_error)
