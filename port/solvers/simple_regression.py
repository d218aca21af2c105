"""Fitting a line to points by descent: the problem, and settings that suit it at any scale."""

from __future__ import annotations  # so that help() shows them as they are written

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from port.errors import InputError
from port.experiment import POST, Sample
from port.models.lm_fit import lm_fit
from port.numerics import checks, dates
from port.numerics.checks import Floats
from port.numerics.problem import Problem
from port.numerics.squared_loss import SquaredLoss
from port.numerics.standardising import Scaling
from port.post import generate_data
from port.random.generator import RRandom

REASONABLE_EPOCHS = 50_000
CLOSENESS = 1e-5  # a derived tolerance stops this near the control's line, in spreads of y
# The loss and its curvature multiply up to four values.
SMALLEST = 1e-60
LARGEST = 1e60


@dataclass(frozen=True, eq=False)
class SimpleRegression:
    """Points, and the coordinates in which to descend: the data's own, or standardised ones.

    `A` and `b`, the loss, and every step, tolerance and start are in those coordinates.

    Notes
    -----
    The post's R fixes its settings by eye. The `good_` methods here derive them from the data.

    Examples
    --------
    >>> from port import SimpleRegression
    >>> line = SimpleRegression.generated()
    >>> line.control.round(4), line.good_step()
    (array([10.1881,  2.0203]), 0.00099)
    """

    x: Floats
    y: Floats
    x_name: str = "x"
    y_name: str = "y"
    standardised: bool = False
    rows_dropped: int = 0
    x_unit: str | None = None
    """If x was dates or times, it now counts each "day" or "second" from 1970."""

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike, x_name: str = "x", y_name: str = "y") -> Self:
        """Check the points, and drop those with a missing value."""
        if dates.unit_of(y):
            raise InputError(f"{y_name} holds dates, which can only be x. Choose another y.")
        unit = dates.unit_of(x)
        if isinstance(x, pd.Series) and unit:
            x = dates.since_1970(x, unit)
        xs = checks.doubles(x_name, x).ravel()
        ys = checks.vector(y_name, y, len(xs), f"values of {x_name}")
        if len(xs) < 2:
            raise InputError(f"A line needs at least two points, not {len(xs)}. Add some.")
        _check_size(x_name, xs)
        _check_size(y_name, ys)
        complete = Problem.of(xs, ys)
        xs = complete.X[:, 0]
        if np.ptp(xs) <= 1e-12 * np.abs(xs).max():
            raise InputError(
                f"{x_name} is {xs[0]:g} in every complete row, so there is no slope. "
                "Choose another."
            )
        return cls(xs, complete.y, x_name, y_name, rows_dropped=complete.rows_dropped, x_unit=unit)

    @classmethod
    def generated(cls, seed: int = POST.seed, sample: Sample = POST.sample) -> Self:
        """The post's data, or others that `generate_data` draws."""
        data = generate_data(*sample, rng=RRandom(seed))
        return cls.of(data[:, 0], data[:, 1], "V1", "V2")

    @cached_property
    def _design(self) -> Floats:
        return np.column_stack([np.ones(len(self.x)), self.x])

    @cached_property
    def scaling(self) -> Scaling:
        """From the data's own units to the descent's, and back."""
        scaling = Scaling.of(self._design, self.standardised, ddof=1)
        return scaling.with_response(self.y, _spread(self.y))

    @cached_property
    def A(self) -> Floats:
        """A column of ones beside x."""
        return self.scaling.columns(self._design)

    @cached_property
    def b(self) -> Floats:
        """The response."""
        return np.ascontiguousarray(self.scaling.response(self.y))

    @cached_property
    def loss(self) -> SquaredLoss:
        """‖Aw − b‖²."""
        return SquaredLoss(self.A, self.b)

    @cached_property
    def control(self) -> Floats:
        """The intercept and slope that `lm` finds, in the data's own units."""
        return np.asarray(lm_fit(self._design, self.y).coefficients)

    @cached_property
    def optimum(self) -> Floats:
        """The same line, in the descent's coordinates."""
        if not self.standardised:
            return self.control
        return np.asarray(lm_fit(self.A, self.b).coefficients)

    def for_export(self, trace: pd.DataFrame) -> pd.DataFrame:
        """A trace in standardised coordinates gains each epoch's line in the data's own units."""
        if not self.standardised:
            return trace
        lines = self.scaling.to_data_units(trace[["x_new", "y_new"]].to_numpy())
        return trace.assign(intercept=lines[:, 0], slope=lines[:, 1])

    @property
    def _is_valley(self) -> bool:
        greatest, least = self.loss.curvature.values
        return bool(greatest > 8 * least)

    def good_step(self) -> float:
        """In a valley, the post's share of the limit, which zigzags. Otherwise a gentle step."""
        share = 0.9 if self._is_valley else 0.15
        return float(f"{share * self.loss.step_limit:.2g}")

    def good_tolerance(self) -> float:
        """One that stops near the control's line."""
        least = self.loss.curvature.values[1]
        return float(f"{CLOSENESS * _spread(self.b) * math.sqrt(len(self.b) * least):.1g}")

    def good_start(self) -> Floats:
        """A line that is plainly wrong, both across the valley and along it."""
        values, vectors = self.loss.curvature
        # An eigenvector's sign is arbitrary, so each is turned to make its larger part positive.
        larger_parts = vectors[np.abs(vectors).argmax(axis=0), [0, 1]]
        directions = vectors * np.sign(larger_parts)
        spreads = np.array([1.5, 0.6] if self._is_valley else [1.0, 1.0])
        distances = spreads * _spread(self.b) * np.sqrt(len(self.b) / values)
        return self.optimum - directions @ distances

    def settles(self, step: float, tolerance: float, start: ArrayLike) -> bool:
        """Whether descent meets the tolerance in reasonable time, and before rounding stalls it."""
        if not 0 < step < self.loss.step_limit:
            return False
        values, vectors = self.loss.curvature
        first_gradient = values * ((np.asarray(start) - self.optimum) @ vectors)
        last_gradient = first_gradient * np.abs(1 - step * values) ** REASONABLE_EPOCHS
        noise = 100 * math.ulp(1) * np.abs(self.optimum).max() / step
        return bool(math.hypot(*last_gradient) + noise < tolerance)


def _check_size(name: str, values: Floats) -> None:
    size = np.fmax.reduce(np.abs(checks.finite(name, values, allow_missing=True)))
    if size > LARGEST or 0 < size < SMALLEST:
        raise InputError(f"{name} reaches {size:g}. Change its units to lie within 1e-60 to 1e60.")


def _spread(values: Floats) -> float:
    """The standard deviation, or some natural size if the values do not vary."""
    size = float(np.abs(values).max())
    if np.ptp(values) > 1e-14 * size:
        return float(values.std(ddof=1))
    return size or 1.0
