"""The loss over the plane of intercept and slope: its grid, its contours, and where labels go."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import contourpy
import numpy as np
import pandas as pd
from mizani.breaks import breaks_extended

from port.base.rounding import r_round
from port.base.seq import seq
from port.numerics.checks import Floats
from port.solvers.simple_regression import SimpleRegression

CELLS = 80  # along each axis of a derived grid
ABOVE = 1
BELOW = -1


@dataclass(frozen=True, eq=False)
class Surface:
    """The loss on a grid, and how to show it."""

    intercepts: Floats
    slopes: Floats
    loss: Floats
    """One row for each slope, and one column for each intercept."""
    fill_limits: tuple[float, float]
    levels: Floats
    x_limits: tuple[float, float]
    start_label: Floats
    optimum_label: Floats

    def cells(self) -> pd.DataFrame:
        """The cells that lie whole within the limits. ggplot2 drops the others."""
        half_width = (self.intercepts[1] - self.intercepts[0]) / 2
        inside = self.intercepts + half_width <= self.x_limits[1] + half_width / 100
        x, y = np.meshgrid(self.intercepts[inside], self.slopes)
        return pd.DataFrame({"x": x.ravel(), "y": y.ravel(), "loss": self.loss[:, inside].ravel()})

    def contours(self) -> list[Floats]:
        """Each curve's points, one in each row."""
        tracer = contourpy.contour_generator(self.intercepts, self.slopes, self.loss)
        return [np.asarray(curve) for level in self.levels for curve in tracer.lines(level)]

    def holds(self, point: Floats) -> bool:
        """Whether a point lies on the grid."""
        intercept, slope = point
        is_across = self.intercepts[0] <= intercept <= self.intercepts[-1]
        return bool(is_across and self.slopes[0] <= slope <= self.slopes[-1])


def published_surface(line: SimpleRegression, trace: pd.DataFrame) -> Surface:
    """The post's grid, with the limits, levels and label places that it chose by eye."""
    intercepts = _published_axis(trace["x_old"])
    slopes = _published_axis(trace["y_old"])
    loss = _loss_on_grid(line, intercepts, slopes)
    x_limits = (7.75, 10.5)
    shown = (intercepts >= x_limits[0]) & (intercepts <= x_limits[1])
    return Surface(
        intercepts=intercepts[shown],
        slopes=slopes,
        loss=loss[:, shown],
        fill_limits=(loss.min(), loss.max()),
        levels=seq(2000, 14000, 2000),
        x_limits=x_limits,
        start_label=np.array([8, 0.3]),
        optimum_label=np.array([10.15, 1.7]),
    )


def surface_around(line: SimpleRegression, start: Floats, paths: Sequence[Floats]) -> Surface:
    """A grid that holds the paths and the optimum, with room for both labels."""
    points = np.vstack([start, line.optimum, *paths])
    low = points.min(axis=0)
    high = points.max(axis=0)
    # A path that hardly moves along one axis still gets a stretch over which the loss changes.
    least_span = np.abs(line.good_start() - line.optimum) / 4
    span = np.maximum.reduce([high - low, least_span, 1e-11 * np.abs(high)])
    middle = (low + high) / 2
    intercepts = _even_axis(middle[0], 1.5 * span[0])
    slopes = _even_axis(middle[1], 1.5 * span[1])

    loss = _loss_on_grid(line, intercepts, slopes)
    least = loss.min()
    most = loss.max()
    levels = np.asarray(breaks_extended(n=8)((least, most)), np.float64)
    half_width = (intercepts[1] - intercepts[0]) / 2
    lift = np.array([0, 0.065 * np.ptp(slopes)])
    start_side, optimum_side = _free_sides(paths[0], start, line.optimum, span)
    return Surface(
        intercepts=intercepts,
        slopes=slopes,
        loss=loss,
        fill_limits=(least, most),
        levels=levels[(levels > least + 0.02 * (most - least)) & (levels < most)],
        x_limits=(intercepts[0] - half_width, intercepts[-1] + half_width),
        start_label=start + start_side * lift,
        optimum_label=line.optimum + optimum_side * lift,
    )


def _free_sides(path: Floats, start: Floats, optimum: Floats, span: Floats) -> tuple[int, int]:
    """Whether each label goes above or below its point, to keep off the path and the other."""
    if (np.abs(start - optimum) < 0.35 * span).all():
        return (BELOW, ABOVE) if start[1] <= optimum[1] else (ABOVE, BELOW)
    first_step = path[min(1, len(path) - 1)]
    is_near_the_end = np.abs((path - optimum) / span).max(axis=1) < 0.2
    approach = path[np.argmax(is_near_the_end)]
    start_side = BELOW if first_step[1] >= start[1] else ABOVE
    optimum_side = BELOW if approach[1] > optimum[1] else ABOVE
    return start_side, optimum_side


def _published_axis(coefficients: pd.Series) -> Floats:
    return seq(r_round(coefficients.min(), 1) - 1, r_round(coefficients.max(), 1) + 1, 0.1)


def _even_axis(middle: float, span: float) -> Floats:
    """A grid whose spacing has few bits, so that it is exactly even at any scale."""
    fraction, exponent = math.frexp(span / CELLS)
    spacing = math.ldexp(math.ceil(fraction * 32), exponent - 5)
    steps = np.arange(-CELLS // 2, CELLS // 2 + 1, dtype=np.float64)
    return (round(middle / spacing) + steps) * spacing


def _loss_on_grid(line: SimpleRegression, intercepts: Floats, slopes: Floats) -> Floats:
    x, y = np.meshgrid(intercepts, slopes)
    return line.loss.at(np.column_stack([x.ravel(), y.ravel()])).reshape(x.shape)
