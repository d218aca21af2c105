"""The loss over the plane of intercept and slope: its grid, its contours and the places of its labels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import contourpy
import numpy as np
import pandas as pd
from mizani.breaks import breaks_extended

from port.base.arithmetic import r_round, seq
from port.numerics.checks import Floats
from port.solvers.simple_regression import Line

CELLS = 80  # along each axis of a derived grid


@dataclass(frozen=True, eq=False)
class Surface:
    intercepts: Floats
    slopes: Floats
    loss: Floats
    """One row a slope, one column an intercept."""
    fill_limits: tuple[float, float]
    levels: Floats
    x_limits: tuple[float, float]
    start_label: tuple[float, float]
    optimum_label: tuple[float, float]

    def cells(self) -> pd.DataFrame:
        """The cells that lie whole within the limits: ggplot2 drops the others."""
        half = (self.intercepts[1] - self.intercepts[0]) / 2
        inside = self.intercepts + half <= self.x_limits[1] + half / 100
        x, y = np.meshgrid(self.intercepts[inside], self.slopes)
        return pd.DataFrame({"x": x.ravel(), "y": y.ravel(), "loss": self.loss[:, inside].ravel()})

    def contours(self) -> list[Floats]:
        tracer = contourpy.contour_generator(self.intercepts, self.slopes, self.loss)
        return [np.asarray(curve) for level in self.levels for curve in tracer.lines(level)]


def published_surface(line: Line, trace: pd.DataFrame) -> Surface:
    """The post's grid, with the limits, levels and label places that it chose by eye."""
    intercepts, slopes = (
        seq(r_round(old.min(), 1) - 1, r_round(old.max(), 1) + 1, 0.1)
        for old in (trace["x_old"], trace["y_old"])
    )
    loss, limits = _loss(line, intercepts, slopes), (7.75, 10.5)
    shown = (intercepts >= limits[0]) & (intercepts <= limits[1])
    fill, levels = (loss.min(), loss.max()), seq(2000, 14000, 2000)
    return Surface(
        intercepts[shown], slopes, loss[:, shown], fill, levels, limits, (8, 0.3), (10.15, 1.7)
    )


def surface_around(line: Line, start: Floats, paths: Sequence[Floats]) -> Surface:
    """A grid that holds the paths and the optimum, with room for both labels."""
    points = np.vstack([start, line.optimum, *paths])
    low, high = points.min(axis=0), points.max(axis=0)
    # A path that hardly moves along one axis still gets a stretch of it over which the loss changes.
    reach = np.abs(line.good_start() - line.optimum) / 4
    span = np.maximum.reduce([high - low, reach, 1e-11 * np.abs(high)])
    intercepts, slopes = (
        _axis((a + b) / 2, 1.5 * size) for a, b, size in zip(low, high, span, strict=True)
    )
    loss = _loss(line, intercepts, slopes)
    fill = (loss.min(), loss.max())
    levels = np.asarray(breaks_extended(n=8)(fill), np.float64)
    half = (intercepts[1] - intercepts[0]) / 2
    # Each label stands above or below its point, on the side that the path leaves free.
    first = paths[0][min(1, len(paths[0]) - 1)]
    lift = np.array([0, 0.065 * np.ptp(slopes)])
    start_side = -1 if first[1] >= start[1] else 1
    last = paths[0][np.argmax(np.abs((paths[0] - line.optimum) / span).max(axis=1) < 0.2)]
    optimum_side = -1 if last[1] > line.optimum[1] else 1
    if (np.abs(start - line.optimum) < 0.35 * span).all():
        start_side = -1 if start[1] <= line.optimum[1] else 1
        optimum_side = -start_side
    return Surface(
        intercepts,
        slopes,
        loss,
        fill,
        levels[(levels > fill[0] + 0.02 * (fill[1] - fill[0])) & (levels < fill[1])],
        (intercepts[0] - half, intercepts[-1] + half),
        tuple(start + start_side * lift),
        tuple(line.optimum + optimum_side * lift),
    )


def _axis(middle: float, span: float) -> Floats:
    """A grid whose spacing has few bits, so that it is exactly even at any scale."""
    fraction, exponent = math.frexp(span / CELLS)
    spacing = math.ldexp(math.ceil(fraction * 32), exponent - 5)
    return (
        round(middle / spacing) + np.arange(-CELLS // 2, CELLS // 2 + 1, dtype=np.float64)
    ) * spacing


def _loss(line: Line, intercepts: Floats, slopes: Floats) -> Floats:
    points = np.column_stack([each.ravel() for each in np.meshgrid(intercepts, slopes)])
    return line.bowl.loss(points).reshape(len(slopes), len(intercepts))
