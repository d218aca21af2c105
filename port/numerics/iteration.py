"""Around the descent's loop: give it room, notice when it cannot finish, and tabulate its steps."""

import decimal
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from port.errors import (
    ConvergenceError,
    EpochLimitError,
    InputError,
    StepTooLargeError,
    UnreachableToleranceError,
)
from port.numerics import checks
from port.numerics.checks import Floats
from port.numerics.compiling import HotLoop

MAX_EPOCHS = 10_000_000
MAX_CELLS = 250_000_000  # numbers in one path: 2 GB
STRETCH = 4_000_000  # multiplications between two chances for Ctrl-C
LONGEST_CYCLE = 512
PARITY = pd.CategoricalDtype(["EVEN", "ODD"])

Progress = Callable[[int, float], None]
"""Hears the epoch and the error, every so often."""


def normal_system(A: ArrayLike, b: ArrayLike, x: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """AᵀA, Aᵀb and a copy of x, all checked."""
    checks.same_order(A, b=b)
    A = checks.design("A", A)
    b = checks.vector("b", b, A.shape[0], "rows in A")
    x = checks.finite("x", checks.vector("x", x, A.shape[1], "columns in A")).copy()
    with np.errstate(all="ignore"):
        AtA, Atb = A.T @ A, A.T @ b
        if not np.isfinite(AtA @ x - Atb).all():
            checks.finite("A", A)
            checks.finite("b", b)
            raise InputError("(AᵀA)x − Aᵀb overflows. Rescale the data to smaller units.")
    return AtA, Atb, x


def step_limit(AtA: Floats) -> float:
    """Descent converges for every step below 2 over the largest eigenvalue of AᵀA."""
    largest = float(np.linalg.eigvalsh(AtA)[-1])
    return 2 / largest if largest > 0 else math.inf


def shown_below(limit: float) -> str:
    """A limit to four digits, rounded down so that the number shown is itself within it."""
    context = decimal.Context(prec=4, rounding=decimal.ROUND_DOWN)
    return f"{float(context.create_decimal(limit * (1 - 1e-9))):.4g}"


@dataclass(frozen=True)
class Descent:
    """Every iterate of one run, the start included, whether or not it met its tolerance."""

    path: Floats
    """One row a coefficient, one column an iterate."""
    errors: Floats
    AtA: Floats
    eps: float
    delta: float
    repeats: bool = False

    @property
    def epochs(self) -> int:
        return len(self.errors) - 1

    @property
    def converged(self) -> bool:
        return bool(self.errors[-1] <= self.delta)

    def trace(self) -> pd.DataFrame:
        return tabulate(self.path, self.errors)

    def finished_trace(self) -> pd.DataFrame:
        if not self.converged:
            raise self.failure()
        return self.trace()

    def failure(self, *, eps_per_step: float = 1, blame_step: bool = True) -> ConvergenceError:
        """Why the run did not converge. The caller's own step may be a multiple of eps."""
        step, limit = self.eps / eps_per_step, step_limit(self.AtA) / eps_per_step
        problem: ConvergenceError
        if blame_step and step >= limit * (1 - 1e-12):
            problem = StepTooLargeError(
                f"The step {step:g} is too large for these data, so the descent does not settle. "
                f"The largest step that works is {shown_below(limit)}; try {0.9 * limit:.2g}."
            )
        elif self.repeats:
            remedy = f"Raise it to {self.errors.min() * 1.1:.2g} or more"
            problem = UnreachableToleranceError(
                f"The tolerance {self.delta:g} cannot be reached: after {self.epochs:,} epochs, rounding "
                f"has the descent repeat itself. {remedy}, or take a larger step (up to {shown_below(limit)})."
            )
        else:
            problem = EpochLimitError(
                f"After {self.epochs:,} epochs the error is still {self.errors[-1]:.3g}, above the tolerance "
                f"{self.delta:g}. Standardise the data, or raise the tolerance "
                f"or the step (up to {shown_below(limit)})."
            )
        problem.trace, problem.step_limit = self.trace(), limit
        return problem


def epoch_cap(asked: int | None, coefficients: int) -> int:
    most = MAX_CELLS // (coefficients + 1)
    return (
        min(MAX_EPOCHS, most)
        if asked is None
        else checks.whole("The number of epochs", asked, most=most)
    )


def record(
    loop: HotLoop,
    AtA: Floats,
    Atb: Floats,
    eps: float,
    delta: float,
    x: Floats,
    max_epochs: int | None,
    progress: Progress | None = None,
) -> Descent:
    """Run `loop` a stretch at a time, until it converges, overflows, repeats itself or meets the cap."""
    cap = epoch_cap(max_epochs, len(x))
    x, work = x.copy(), AtA.size + 4 * len(x)
    table = np.append(x, 0.0)[:, None]  # the path, and the errors as a last row
    done, stretch, repeats = 0, 1024, False
    while True:
        room = min(stretch, STRETCH // work + 1, cap - done)
        if (
            done + room >= table.shape[1]
        ):  # pages that are never written cost nothing, so grow boldly
            grown = np.empty((len(table), min(cap, max(room, 64 * done)) + done + 1))
            grown[:, : done + 1] = table[:, : done + 1]
            table = grown
        window = table[:, done : done + room + 1]
        taken = loop.for_work(room * work)(AtA, Atb, eps, delta, x, window[:-1], window[-1])
        done += taken
        if not np.isfinite(table[-1, done]):
            done -= 1
            break
        if table[-1, done] <= delta or done == cap:
            break
        recent = table[:-1, max(0, done - LONGEST_CYCLE) : done].T
        if repeats := delta > -math.inf and bool(
            (recent == x).all(axis=1).any()
        ):  # -inf asks for every epoch
            break
        if progress:
            progress(done, float(table[-1, done]))
        stretch *= 2
    return Descent(table[:-1, : done + 1], table[-1, : done + 1], AtA, eps, delta, repeats)


def path_of(start: ArrayLike, trace: pd.DataFrame) -> Floats:
    """The iterates of a trace with two coefficients, one a row, from the start."""
    return np.vstack([start, trace[["x_new", "y_new"]].to_numpy()])


def tabulate(path: Floats, errors: Floats) -> pd.DataFrame:
    """The post's table: each epoch's coefficients and error, before and after."""
    epochs = len(errors) - 1
    second = (
        path[1] if len(path) > 1 else np.full(epochs + 1, np.nan)
    )  # R reads NA past a vector's end
    parity = np.zeros(epochs, np.int8)
    parity[::2] = 1
    columns = [
        np.arange(1, epochs + 1),
        path[0, :-1],
        second[:-1],
        path[0, 1:].copy(),
        second[1:].copy(),
    ]
    columns += [
        errors[:-1],
        errors[1:].copy(),
        pd.Categorical.from_codes(parity, dtype=PARITY, validate=False),
    ]
    for row in path[2:]:
        columns += [row[:-1], row[1:].copy()]
    return pd.DataFrame(dict(zip(_column_names(len(path)), columns, strict=True)), copy=False)


@cache
def _column_names(coefficients: int) -> list[str]:
    further = [f"x{j}_{when}" for j in range(3, coefficients + 1) for when in ("old", "new")]
    return [
        "epoch",
        "x_old",
        "y_old",
        "x_new",
        "y_new",
        "error_old",
        "error_new",
        "even_odd",
        *further,
    ]
