"""One run on the page: the form's settings, and the whole trace that they lead to."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from port.errors import (
    ConvergenceError,
    IllConditionedError,
    InputError,
    StepTooLargeError,
    UnreachableToleranceError,
)
from port.numerics import checks
from port.numerics.checks import Floats
from port.numerics.iteration import path_of, shown_below
from port.numerics.problem import Problem
from port.post import as_trace, error, grad_desc
from port.random.generator import RRandom
from port.solvers.descent import Setting
from port.solvers.minibatch import Shuffled, safe_rate
from port.solvers.normal_equations import newton
from port.solvers.simple_regression import Line
from port.tables import numerals

MAX_EPOCHS = 1_000_000
SHUFFLED_EPOCHS, SHUFFLED_ROWS = 2000, 4_000_000
SHOWN_GROWTH = 10  # a diverging run is shown until its error has grown this many times
SEED = 1


@dataclass(frozen=True, eq=False)
class Run:
    """The step is the post's: it multiplies AᵀAw − Aᵀb, half the gradient. `start` is in the descent's coordinates."""

    line: Line
    method: str
    step: float
    tolerance: float
    start: Floats
    batch_size: int

    @classmethod
    def of(cls, line: Line, form: Mapping[str, Any]) -> "Run":
        line, method = (
            replace(line, standardised=bool(form.get("standardise"))),
            form.get("method", "batch"),
        )
        if method not in ("batch", "minibatch", "newton"):
            raise InputError(f"There is no method {method!r}. Choose batch, minibatch or newton.")
        guess = line.in_data_units(*line.good_start())
        start = line.in_descent_units(
            _field(form, "intercept", guess[0]), _field(form, "slope", guess[1])
        )
        if np.abs(start).max() > 1e70:
            raise InputError("The start is too far away to draw. Bring it nearer the data.")
        size = checks.whole(
            "The batch size", _field(form, "batch", max(1, len(line.b) // 5)), least=1
        )
        step = checks.number("The step", _field(form, "step", line.good_step()), above=0)
        tolerance = checks.number(
            "The tolerance", _field(form, "tolerance", line.good_tolerance()), least=0
        )
        return cls(line, method, step, tolerance, start, min(size, len(line.b)))

    @cached_property
    def step_limit(self) -> float:
        if self.method == "minibatch":
            return 2 * safe_rate(self.line.A, self.batch_size, self.line.curvature[0][1])
        return self.line.step_limit

    @cached_property
    def _result(self) -> tuple[pd.DataFrame, type[ConvergenceError] | None]:
        """The whole trace, and what ended it early, if anything did."""
        A, b = self.line.A, self.line.b
        if self.method == "minibatch":
            cap, setting = (
                min(SHUFFLED_EPOCHS, SHUFFLED_ROWS // len(b)),
                Setting(Problem.of(A, b), self.start, False),
            )
            shuffled = Shuffled(self.step / 2, 0, self.batch_size)
            run = shuffled.run(setting, cap, self.tolerance, RRandom(SEED))
            return run.trace(), StepTooLargeError if shuffled.blew_up(setting, run, cap) else None
        try:
            if self.method == "newton":
                return as_trace(A, b, newton(A, b, start=self.start).path), None
            return grad_desc(
                A, b, self.step, self.tolerance, self.start, max_epochs=MAX_EPOCHS
            ), None
        except ConvergenceError as stop:
            return stop.trace, type(stop)
        except IllConditionedError:
            raise InputError(
                "x is too far from zero for Newton's method to keep any digits. Standardise."
            ) from None

    @cached_property
    def trace(self) -> pd.DataFrame:
        whole = self._result[0]
        blown = np.flatnonzero(whole["error_new"] > SHOWN_GROWTH * self.first_error)
        return whole[: blown[0] + 1] if self.diverges and len(blown) else whole

    @cached_property
    def first_error(self) -> float:
        return error(self.line.A, self.start, self.line.b)

    @property
    def diverges(self) -> bool:
        return self._result[1] is StepTooLargeError

    @cached_property
    def path(self) -> Floats:
        return path_of(self.start, self.trace)

    @cached_property
    def errors(self) -> Floats:
        return np.append(self.first_error, self.trace["error_new"])

    @cached_property
    def losses(self) -> Floats:
        return self.line.bowl.loss(self.path)

    @cached_property
    def shuffles(self) -> Any:
        return RRandom(SEED).shuffles(len(self.line.b), len(self.trace))

    def verdict(self) -> str:
        epochs = f"{len(self.trace):,} epoch{'s' * (len(self.trace) != 1)}"
        if self.diverges:
            return (
                f"The step {self.step:g} is too large: each move overshoots by more than it corrects, and the path "
                f"flies apart. Steps up to {shown_below(self.step_limit)} work."
            )
        if self.method == "newton":
            return "Newton's method uses the surface's curvature too, and so reaches the bottom in one step."
        if self.errors[-1] <= self.tolerance:
            return f"Meets the tolerance after {epochs}."
        if self.method == "minibatch" and np.mean(np.diff(self.losses[-100:]) > 0) > 0.2:
            return f"Stopped after {epochs}. Each batch pulls its own way, so with a fixed step the path never rests."
        if self._result[1] is UnreachableToleranceError:
            return f"After {epochs}, rounding keeps the error from falling further. Raise the tolerance, or standardise."
        return f"Still short of the tolerance after {epochs}. Try a larger step, or standardise the data."


def _field(form: Mapping[str, Any], name: str, default: float) -> float:
    text = str(form.get(name, "")).strip()
    if not text:
        return float(default)
    value = (
        None
        if numerals.is_ambiguous(text) and "," in text
        else next((v for mark in ".," if (v := numerals.value(text, mark)) is not None), None)
    )
    if value is None or not math.isfinite(value):
        raise InputError(
            f"The {name} {text[:40]!r} is not a plain number. Write one like 0.001, or clear the field."
        )
    return value
