"""Fitting a line by descent: the problem, and settings that suit it at any scale."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from port.errors import InputError
from port.models.lm_fit import lm_fit
from port.numerics import checks
from port.numerics.checks import Floats
from port.numerics.problem import Problem
from port.numerics.squared_loss import Bowl
from port.post import generate_data
from port.random.generator import RRandom

POST_DATA = {"N": 50, "slope": 2.0, "intercept": 10.0, "mean": 0.0, "sd": 3.0}
POST_SEED, POST_STEP, POST_TOLERANCE, POST_START = 1, 0.001, 0.1, (8.0, 0.5)

REASONABLE_EPOCHS = 50_000
CLOSENESS = 1e-5  # a derived tolerance stops this near the control's line, in spreads of y
SCALES = (1e-60, 1e60)  # the loss and its curvature multiply up to four values


@dataclass(frozen=True, eq=False)
class Line:
    """Points, and the coordinates in which to descend: the data's own, or standardised ones."""

    x: Floats
    y: Floats
    x_name: str = "x"
    y_name: str = "y"
    standardised: bool = False
    rows_dropped: int = 0

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike, x_name: str = "x", y_name: str = "y") -> "Line":
        """Check the points, dropping those with a missing value."""
        xs = checks.doubles(x_name, x).ravel()
        ys = checks.vector(y_name, y, len(xs), f"values of {x_name}")
        if len(xs) < 2:
            raise InputError(f"A line needs at least two points, not {len(xs)}. Add some.")
        for name, values in ((x_name, xs), (y_name, ys)):
            size = np.fmax.reduce(np.abs(checks.finite(name, values, allow_missing=True)))
            if size > SCALES[1] or 0 < size < SCALES[0]:
                raise InputError(
                    f"{name} reaches {size:g}. Change its units to lie within 1e-60 to 1e60."
                )
        problem = Problem.of(xs, ys)
        line = cls(problem.X[:, 0], problem.y, x_name, y_name, rows_dropped=problem.rows_dropped)
        if np.ptp(line.x) <= 1e-12 * np.abs(line.x).max():
            raise InputError(
                f"{x_name} is {line.x[0]:g} in every complete row, so there is no slope. Choose another."
            )
        return line

    @classmethod
    def generated(cls, seed: int = POST_SEED, **changes: float) -> "Line":
        """The post's data, or data like them with some of `generate_data`'s arguments changed."""
        data = generate_data(**POST_DATA | changes, rng=RRandom(seed))  # type: ignore[arg-type]
        return cls.of(data[:, 0], data[:, 1], "V1", "V2")

    @cached_property
    def units(self) -> tuple[float, float, float, float]:
        if not self.standardised:
            return 0, 1, 0, 1
        return self.x.mean(), self.x.std(ddof=1), self.y.mean(), _spread(self.y)

    @cached_property
    def A(self) -> Floats:
        return np.column_stack([np.ones(len(self.x)), (self.x - self.units[0]) / self.units[1]])

    @cached_property
    def b(self) -> Floats:
        return (self.y - self.units[2]) / self.units[3]

    @cached_property
    def control(self) -> Floats:
        """The intercept and slope that `lm` finds, in the data's own units."""
        return lm_fit(np.column_stack([np.ones(len(self.x)), self.x]), self.y).coefficients

    @cached_property
    def optimum(self) -> Floats:
        """The same line, in the coordinates of the descent."""
        return lm_fit(self.A, self.b).coefficients if self.standardised else self.control

    def in_data_units(self, intercept: ArrayLike, slope: ArrayLike) -> Floats:
        x_mean, x_sd, y_mean, y_sd = self.units
        slope = np.asarray(slope) * y_sd / x_sd
        return np.array([y_mean + np.asarray(intercept) * y_sd - slope * x_mean, slope])

    def for_export(self, trace: pd.DataFrame) -> pd.DataFrame:
        """A trace in standardised coordinates gains each epoch's line in the data's own units."""
        intercept, slope = self.in_data_units(trace["x_new"], trace["y_new"])
        return trace.assign(intercept=intercept, slope=slope) if self.standardised else trace

    def in_descent_units(self, intercept: float, slope: float) -> Floats:
        x_mean, x_sd, y_mean, y_sd = self.units
        return np.array([(intercept + slope * x_mean - y_mean) / y_sd, slope * x_sd / y_sd])

    @cached_property
    def bowl(self) -> Bowl:
        return Bowl(self.A, self.b)

    @cached_property
    def curvature(self) -> tuple[Floats, Floats]:
        """The eigenvalues of AᵀA, least first, and its eigenvectors as columns."""
        values, vectors = np.linalg.eigh(self.A.T @ self.A)
        values[0] = (
            len(self.x) ** 2 * self.A[:, 1].var() / values[1]
        )  # by the determinant, which cannot cancel
        return values, vectors

    @property
    def step_limit(self) -> float:
        return float(2 / self.curvature[0][1])

    @property
    def _is_valley(self) -> bool:
        least, greatest = self.curvature[0]
        return bool(greatest > 8 * least)

    def good_step(self) -> float:
        """In a valley, the post's share of the limit, which zigzags. In a round bowl, a gentle approach."""
        return float(f"{self.step_limit * (0.9 if self._is_valley else 0.15):.2g}")

    def good_tolerance(self) -> float:
        return float(
            f"{CLOSENESS * _spread(self.b) * math.sqrt(len(self.b) * self.curvature[0][0]):.1g}"
        )

    def good_start(self) -> Floats:
        """A line that is plainly wrong, both along the valley and across it."""
        values, vectors = self.curvature
        directions = vectors * np.where(vectors[[0, 1], [0, 1]] < 0, -1, 1)
        return self.optimum - directions @ (
            np.array([0.6, 1.5] if self._is_valley else [1, 1])
            * _spread(self.b)
            * np.sqrt(len(self.b) / values)
        )

    def settles(self, step: float, tolerance: float, start: ArrayLike) -> bool:
        """Whether descent meets the tolerance in reasonable time, and before rounding stalls it."""
        values, vectors = self.curvature
        if not 0 < step < self.step_limit:
            return False
        gradient = values * ((np.asarray(start) - self.optimum) @ vectors)
        left = math.hypot(*gradient * np.abs(1 - step * values) ** REASONABLE_EPOCHS)
        return bool(left + 100 * math.ulp(1) * np.abs(self.optimum).max() / step < tolerance)


def _spread(values: Floats) -> float:
    """The standard deviation, or some natural size if the values do not vary."""
    size = float(np.abs(values).max())
    return float(values.std(ddof=1)) if np.ptp(values) > 1e-14 * size else size or 1.0
