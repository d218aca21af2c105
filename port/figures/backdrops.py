"""The two backdrops that figures are drawn on: the points, and the loss surface."""

from typing import Any

import numpy as np
import pandas as pd
from mizani.breaks import breaks_extended
from plotnine import (
    aes,
    coord_cartesian,
    geom_label,
    geom_path,
    geom_point,
    geom_raster,
    ggplot,
    labs,
    scale_fill_cmap,
    scale_x_continuous,
    scale_y_continuous,
)

from port.figures import style
from port.figures.date_axis import date_marks
from port.figures.surface import Surface
from port.figures.thinning import MOST_POINTS, visible_points
from port.numerics.checks import Floats
from port.solvers.simple_regression import SimpleRegression


def scatter(line: SimpleRegression, x_title: str, y_title: str) -> ggplot:
    """The points, which shrink as there are more of them."""
    points = visible_points(line.x, line.y)
    size = style.POINT * min(1, max(0.45, (500 / len(points)) ** 0.5))
    dots = geom_point(size=size, stroke=0.25 * size, raster=len(points) > MOST_POINTS)
    plot = _canvas(points, x_title, y_title)
    plot += dots
    if line.x_unit:
        marks, labels = date_marks((line.x.min(), line.x.max()), line.x_unit)
        scale: Any = plot.scales.get_scales("x")
        scale.breaks = list(marks)
        scale.labels = labels
    return plot


def loss_surface(line: SimpleRegression, surface: Surface, *, as_in_post: bool) -> ggplot:
    """The loss in colour, with its contours and a cross at the optimum."""
    legend = "error.vector" if as_in_post else "Sum of\nsquares"
    across, up = ("X_1: intercept", "X_2: slope") if as_in_post else ("Intercept", "Slope")
    units = " (standardised data)" if line.standardised else ""
    curves = surface.contours()
    contours = _points(np.vstack([np.empty((0, 2)), *curves]))
    contours["curve"] = np.repeat(np.arange(len(curves)), [len(curve) for curve in curves])
    optimum = _points(np.array([line.optimum]))
    breaks = list(breaks_extended(n=5)(surface.fill_limits))
    fill = style.blended(
        scale_fill_cmap, "viridis", name=legend, limits=surface.fill_limits, breaks=breaks
    )
    plot = _canvas(surface.cells(), across + units, up + units)
    plot += geom_raster(aes(fill="loss"), interpolation="bilinear")
    plot += geom_path(aes(group="curve"), contours, color="white", size=style.LINE)
    plot += geom_point(data=optimum, shape="x", color="white", size=style.POINT * 1.1, stroke=0.28)
    plot += fill
    plot += coord_cartesian(xlim=surface.x_limits)
    return plot


def end_labels(surface: Surface) -> geom_label:
    """The boxed labels at the start and at the optimum."""
    places = _points(np.array([surface.start_label, surface.optimum_label]))
    places["label"] = ["initial guess", "optimal solution"]
    return geom_label(
        aes(label="label"),
        places,
        size=style.TEXT,
        family=style.fonts()[0],
        label_size=0.45,
        label_padding=0.25,
        label_r=0.2,
        lineheight=0.85,
    )


def _canvas(data: pd.DataFrame, x_title: str, y_title: str) -> ggplot:
    plot = ggplot(data, aes("x", "y"))
    plot += scale_x_continuous(labels=style.numerals)  # + would copy the whole plot each time
    plot += scale_y_continuous(labels=style.numerals)
    plot += labs(x=style.as_title(x_title, 90), y=style.as_title(y_title))
    plot += style.theme_post()
    return plot


def _points(rows: Floats) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=["x", "y"])
