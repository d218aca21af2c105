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
from port.figures.backdrops import end_labels, loss_surface
from port.figures.study import Study, post_study
from port.figures.surface import surface_around
from port.figures.thinning import visible_epochs
from port.numerics.checks import Floats
from port.random.generator import RRandom
from port.solvers.minibatch import minibatch_descent, safe_rate
from port.solvers.normal_equations import newton

PATH_COLOURS = {"descent": "#ffff00", "mini-batch": "#ff5fa2", "Newton": "#40e0ff"}
LINE_COLOURS = ["#d55e00", "#0072b2", "#009e73"]


def figure5(study: Study | None = None) -> ggplot:
    """Draw the paths of descent, mini-batch descent and Newton's method, from one start.

    Parameters
    ----------
    study : Study, optional
        By default it is the post's own.

    Returns
    -------
    plotnine.ggplot

    Notes
    -----
    The post has no such figure. Mini-batch descent takes five batches in each epoch.

    Examples
    --------
    >>> from port.figures import figure5
    >>> figure5().save("figure5.png", verbose=False)
    """
    study = study or post_study()
    line = study.line
    paths = {
        "descent": study.path(study.trace),
        "mini-batch": _minibatch_path(study),
        "Newton": newton(line.A, line.b, start=study.start).path,
    }
    pieces = []
    for method, path in paths.items():
        shown = pd.DataFrame(path[visible_epochs(len(path))], columns=["x", "y"])
        pieces.append(shown.assign(method=method))
    points = pd.concat(pieces)
    points["method"] = pd.Categorical(points["method"], list(paths))

    surface = study.surface
    if not study.is_published:
        surface = surface_around(line, study.start, list(paths.values()))
    return (
        loss_surface(line, surface, as_in_post=study.generated)
        + geom_path(aes(color="method"), points, size=style.LINE)
        + scale_color_manual(PATH_COLOURS)
        + guides(color=guide_legend(order=2))
        + end_labels(surface)
    )


def exercise1(seed: int = 1) -> ggplot:
    """Draw how far each method's coefficients stray as two features close in on each other.

    Parameters
    ----------
    seed : int
        For the data.

    Returns
    -------
    plotnine.ggplot

    Notes
    -----
    The lecture sets this exercise and gives no R for it. The data come from R's random stream.

    Examples
    --------
    >>> from port.figures import exercise1
    >>> exercise1().save("exercise1.png", verbose=False)
    """
    table = lecture.collinear_features(seed).dropna()
    distances = np.hypot(table["a"] - 1, table["b"] - 1)
    return (
        _curves(table.assign(x=table["gap"], y=distances))
        + geom_point(size=style.POINT, stroke=0)
        + scale_x_log10(breaks=[1e-8, 1e-6, 1e-4, 1e-2, 1], minor_breaks=[])
        + labs(
            x="gap between the features (normal equations refuse the smallest)",
            y="distance from the true coefficients",
        )
    )


def exercise2(seed: int = 1) -> ggplot:
    """Draw how fast full-batch and mini-batch descent approach the least loss.

    Parameters
    ----------
    seed : int
        For the data.

    Returns
    -------
    plotnine.ggplot

    Notes
    -----
    The lecture sets this exercise and gives no R for it. The data come from R's random stream.

    Examples
    --------
    >>> from port.figures import exercise2
    >>> exercise2().save("exercise2.png", verbose=False)
    """
    wide = lecture.batch_sizes(seed).reset_index()
    table = wide.melt("epoch", var_name="method", value_name="y")
    return _curves(table.assign(x=table["epoch"])) + labs(x="epoch", y="loss above its least")


def exercise3(seed: int = 1) -> ggplot:
    """Draw the error of reconstructing data from their top k principal components.

    Parameters
    ----------
    seed : int
        For the data.

    Returns
    -------
    plotnine.ggplot

    Notes
    -----
    The lecture sets this exercise and gives no R for it. The data come from R's random stream.

    Examples
    --------
    >>> from port.figures import exercise3
    >>> exercise3().save("exercise3.png", verbose=False)
    """
    table = lecture.reconstruction(seed).reset_index()
    return (
        ggplot(table, aes("k", "share left"))
        + geom_line(color="red", size=2 * style.LINE)
        + geom_point(size=style.POINT)
        + scale_x_continuous(breaks=table["k"].tolist())
        + labs(x="components kept, k", y="squared error, as a share of the total")
        + style.theme_post()
    )


def _minibatch_path(study: Study) -> Floats:
    line = study.line
    size = max(1, len(line.b) // 5)
    rate = min(study.small_step / 2, safe_rate(line.A, size, line.loss))
    epochs = min(len(study.small_trace), 10**8 // line.A.size)
    # It does not converge, and its wandering is what the figure shows.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fit = minibatch_descent(
            line.A, line.b, rate, epochs, batch_size=size, rng=RRandom(1), start=study.start
        )
    return fit.path


def _curves(table: pd.DataFrame) -> ggplot:
    return (
        ggplot(table, aes("x", "y", color="method"))
        + geom_line(size=1.5 * style.LINE)
        + scale_y_log10(minor_breaks=[])
        + scale_color_manual(LINE_COLOURS)
        + style.theme_post()
    )
