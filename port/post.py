"""The post's three functions, and its table. Read them beside `r_reference/post.R`.

R's `while` loop is `take_steps`. It and `half_gradient` are written out element by element so that
Numba can compile them, which `@hot` does once a run is long enough to repay it.
"""

from __future__ import annotations  # so that help() shows them as they are written

import math
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from port.numerics import checks
from port.numerics.checks import Floats
from port.numerics.compiling import helper, hot
from port.numerics.convergence import failure_to_converge
from port.numerics.iteration import Iterates, Progress, Stop, iterate
from port.numerics.squared_loss import step_limit
from port.random.generator import RRandom

EVEN_ODD = pd.CategoricalDtype(["EVEN", "ODD"])


def generate_data(
    N: int, slope: float, intercept: float, mean: float, sd: float, *, rng: RRandom | None = None
) -> Floats:
    """Draw noisy points on a line.

    Parameters
    ----------
    N : int
        How many points. Their inputs are uniform on 0 to 10.
    slope, intercept : float
        Of the true line.
    mean, sd : float
        Of the normal noise.
    rng : RRandom, optional

    Returns
    -------
    ndarray, shape (N, 2)
        The inputs, and then the responses.

    Notes
    -----
    R draws from one global stream. Here `rng=RRandom(1)` stands for `set.seed(1)`, and gives the
    same numbers, bit for bit.

    Examples
    --------
    >>> from port import RRandom, generate_data
    >>> generate_data(50, 2, 10, 0, 3, rng=RRandom(1))[0].round(4)
    array([ 2.6551, 15.1418])
    """
    N = checks.whole("N", N)
    slope = checks.number("slope", slope)
    intercept = checks.number("intercept", intercept)
    mean = checks.number("mean", mean)
    sd = checks.number("sd", sd, least=0)
    rng = RRandom.given(rng)

    inputs = rng.runif(N, 0, 10)
    noise = rng.rnorm(N, mean, sd)
    return np.column_stack([inputs, intercept + slope * inputs + noise])


def error(A: ArrayLike, x: ArrayLike, b: ArrayLike) -> float:
    """Return the length of (AᵀA)x − Aᵀb, which is half the gradient of the loss ‖Ax − b‖².

    Parameters
    ----------
    A : array_like, shape (n, p)
    x : array_like, shape (p,)
    b : array_like, shape (n,)

    Returns
    -------
    float

    Notes
    -----
    Like R's `norm`, it neither overflows nor underflows where a plain sum of squares would.

    Examples
    --------
    >>> from port import error
    >>> error([[1, 0], [0, 1]], [0, 0], [3, 4])
    5.0
    """
    AtA, Atb, x = checks.normal_system(A, b, x)
    gradient = np.empty(len(x))
    half_gradient(AtA, Atb, x, gradient)
    with np.errstate(all="ignore"):
        return float(norm(gradient))


def grad_desc(
    A: ArrayLike,
    b: ArrayLike,
    eps: float,
    delta: float,
    x: ArrayLike,
    *,
    max_epochs: int | None = None,
) -> pd.DataFrame:
    """Descend from x in steps of size eps, until the error is at most delta.

    Parameters
    ----------
    A : array_like, shape (n, p)
    b : array_like, shape (n,)
    eps : float
        Each step is x ← x − eps·((AᵀA)x − Aᵀb).
    delta : float
        The tolerance for `error`.
    x : array_like, shape (p,)
        The first guess.
    max_epochs : int, optional
        By default ten million, unless the trace would outgrow memory first.

    Returns
    -------
    DataFrame
        One row for each step, with R's columns, spelt with `_` for `.`.

    Notes
    -----
    Where R would overflow or loop for ever, this raises a `ConvergenceError` that holds the trace
    so far. Unlike R, it records coefficients past the second, as `x3_old`, `x3_new` and so on.

    Examples
    --------
    >>> from port import grad_desc
    >>> trace = grad_desc([[1, 0], [0, 1]], [4, 8], 0.5, 2, [0, 0])
    >>> trace[["epoch", "x_new", "y_new"]]
       epoch  x_new  y_new
    0      1    2.0    4.0
    1      2    3.0    6.0
    2      3    3.5    7.0
    """
    AtA, Atb, x = checks.normal_system(A, b, x)
    eps = checks.number("The step eps", eps, above=0)
    delta = checks.number("The tolerance delta", delta)

    run = descend(AtA, Atb, eps, delta, x, max_epochs)
    trace = trace_table(run.path, run.errors)
    if run.stop is not Stop.CONVERGED:
        raise failure_to_converge(run, trace, step=eps, step_limit=step_limit(AtA), tolerance=delta)
    return trace


@hot(seconds_per_unit=1.8e-6, units=("AtA", "errors"))
def take_steps(
    AtA: Floats, Atb: Floats, eps: float, delta: float, path: Floats, errors: Floats
) -> int:
    """R's `while` loop. It also ends if the error overflows or `path` is full."""
    x = path[:, 0].copy()
    gradient = np.empty(len(x))
    epoch = 0
    half_gradient(AtA, Atb, x, gradient)
    errors[epoch] = norm(gradient)
    while delta < errors[epoch] < math.inf and epoch + 1 < len(errors):
        epoch += 1
        for j in range(len(x)):
            x[j] = x[j] - eps * gradient[j]
            path[j, epoch] = x[j]
        half_gradient(AtA, Atb, x, gradient)
        errors[epoch] = norm(gradient)
    return epoch


@hot(seconds_per_unit=6e-7, units=("AtA",))
def half_gradient(AtA: Floats, Atb: Floats, x: Floats, gradient: Floats) -> None:
    """Put (AᵀA)x − Aᵀb into `gradient`. AᵀA is symmetric, so its rows serve as its columns."""
    for i in range(len(x)):
        gradient[i] = AtA[0, i] * x[0]
    for j in range(1, len(x)):
        for i in range(len(x)):
            gradient[i] += AtA[j, i] * x[j]
    for i in range(len(x)):
        gradient[i] -= Atb[i]


@helper
def norm(vector: Floats) -> float:
    """R's `norm(vector, type = "2")`."""
    squares = 0.0
    for i in range(len(vector)):
        squares += vector[i] * vector[i]
    if 1e-280 < squares < 1e280:
        return math.sqrt(squares)
    length = 0.0  # the squares overflowed or underflowed, which R's norm survives
    for i in range(len(vector)):
        length = np.hypot(length, vector[i])
    return length


def trace_table(path: Floats, errors: Floats) -> pd.DataFrame:
    """The post's tibble: each epoch's coefficients and error, before and after its step."""
    epochs = len(errors) - 1
    first = path[0]
    second = path[1] if len(path) > 1 else np.full(epochs + 1, np.nan)  # as x[2] is NA in R
    is_odd = np.zeros(epochs, np.int8)
    is_odd[::2] = 1
    # The new values are copied, or editing one column would change another.
    columns = {
        "epoch": np.arange(1, epochs + 1),
        "x_old": first[:-1],
        "y_old": second[:-1],
        "x_new": first[1:].copy(),
        "y_new": second[1:].copy(),
        "error_old": errors[:-1],
        "error_new": errors[1:].copy(),
        "even_odd": pd.Categorical.from_codes(is_odd, dtype=EVEN_ODD, validate=False),
    }
    for number, further in enumerate(path[2:], start=3):
        columns[f"x{number}_old"] = further[:-1]
        columns[f"x{number}_new"] = further[1:].copy()
    return pd.DataFrame(columns, copy=False)


def descend(
    AtA: Floats,
    Atb: Floats,
    eps: float,
    delta: float,
    x: Floats,
    max_epochs: int | None,
    progress: Progress | None = None,
) -> Iterates:
    """Run `take_steps` for as long as it needs. The lecture's descent runs on this too."""
    return iterate(
        partial(take_steps, AtA, Atb, eps, delta),
        x,
        tolerance=delta,
        max_epochs=max_epochs,
        work_per_epoch=AtA.size + 4 * len(x),  # the product, and four passes over x
        progress=progress,
    )
