"""Figure 5, and a figure for each of the lecture's exercises."""

import warnings

import numpy as np
import pandas as pd
from plotnine import (
    aes,
    geom_line,
    geom_path,
    geom_point,
    ggplot,
    guide_legend,
    guides,
    labs,
    scale_color_manual,
    scale_x_continuous,
    scale_x_log10,
    scale_y_log10,
)

from port import lecture
from port.errors import ConvergenceWarning
from port.figures import style
from port.figures.layers import end_labels, loss_surface
from port.figures.study import Study, post_study
from port.figures.surface import surface_around
from port.figures.thinning import visible_epochs
from port.random.generator import RRandom
from port.solvers.minibatch import minibatch_descent, safe_rate
from port.solvers.normal_equations import newton

PATH_COLOURS = {"descent": "#ffff00", "mini-batch": "#ff5fa2", "Newton": "#40e0ff"}
LINE_COLOURS = ["#d55e00", "#0072b2", "#009e73"]


def figure5(study: Study | None = None) -> ggplot:
    """The paths of descent, mini-batch descent (five batches an epoch) and Newton's method, from one start."""
    study = study or post_study()
    line, size = study.line, max(1, len(study.line.b) // 5)
    rate = min(study.small_step / 2, safe_rate(line.A, size, line.curvature[0][1]))
    with warnings.catch_warnings(
        action="ignore", category=ConvergenceWarning
    ):  # its wandering is what is shown
        epochs = min(len(study.small_trace), 10**8 // line.A.size)
        shuffled = minibatch_descent(
            line.A, line.b, rate, epochs, batch_size=size, rng=RRandom(1), start=study.start
        )
    paths = [study.path(study.trace), shuffled.path, newton(line.A, line.b, start=study.start).path]
    points = pd.concat(
        pd.DataFrame(path[visible_epochs(len(path))], columns=["x", "y"]).assign(method=name)
        for name, path in zip(PATH_COLOURS, paths, strict=True)
    )
    points["method"] = pd.Categorical(points["method"], list(PATH_COLOURS))
    surface = study.surface if study.is_published else surface_around(line, study.start, paths)
    return (
        loss_surface(line, surface)
        + geom_path(aes(color="method"), points, size=style.LINE)
        + scale_color_manual(PATH_COLOURS)
        + guides(color=guide_legend(order=2))
        + end_labels(surface)
    )


def exercise1(seed: int = 1) -> ggplot:
    """How large each method's coefficients grow as two features close in on each other."""
    table = lecture.collinear_features(seed).dropna()
    return (
        _curves(table.assign(x=table["gap"], y=np.hypot(table["a"] - 1, table["b"] - 1)))
        + geom_point(size=style.POINT, stroke=0)
        + scale_x_log10(breaks=[1e-8, 1e-6, 1e-4, 1e-2, 1], minor_breaks=[])
        + labs(
            x="gap between the features (normal equations refuse the smallest)",
            y="distance from the true coefficients",
        )
    )


def exercise2(seed: int = 1) -> ggplot:
    """How fast full-batch and mini-batch descent approach the least loss."""
    table = lecture.batch_sizes(seed).reset_index().melt("epoch", var_name="method", value_name="y")
    return _curves(table.assign(x=table["epoch"])) + labs(x="epoch", y="loss above its least")


def exercise3(seed: int = 1) -> ggplot:
    """The error of reconstructing from the top k components."""
    table = lecture.reconstruction(seed).reset_index()
    return (
        ggplot(table, aes("k", "share left"))
        + geom_line(color="red", size=2 * style.LINE)
        + geom_point(size=style.POINT)
        + scale_x_continuous(breaks=table["k"].tolist())
        + labs(x="components kept, k", y="squared error, as a share of the total")
        + style.theme_post()
    )


def _curves(table: pd.DataFrame) -> ggplot:
    return (
        ggplot(table, aes("x", "y", color="method"))
        + geom_line(size=1.5 * style.LINE)
        + scale_y_log10(minor_breaks=[])
        + scale_color_manual(LINE_COLOURS)
        + style.theme_post()
    )
