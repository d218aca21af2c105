"""The post's four figures."""

import numpy as np
import pandas as pd
from mizani.breaks import breaks_extended
from plotnine import (
    aes,
    geom_abline,
    geom_line,
    geom_segment,
    ggplot,
    guide_legend,
    guides,
    scale_alpha_continuous,
    scale_color_cmap,
    scale_color_manual,
)

from port.figures import style
from port.figures.backdrops import end_labels, loss_surface, scatter
from port.figures.study import Study, post_study
from port.figures.thinning import visible_epochs

PARITY_COLOURS = {"EVEN": "#ffa500", "ODD": "#ffff00"}


def figure1(study: Study | None = None) -> ggplot:
    """Draw the points, and the line that `lm` finds.

    Parameters
    ----------
    study : Study, optional
        By default it is the post's own.

    Returns
    -------
    plotnine.ggplot

    Notes
    -----
    Unlike ggplot2, this leaves out points that others would hide, once there are over 5,000.

    Examples
    --------
    >>> from port.figures import figure1
    >>> figure1().save("figure1.png", verbose=False)
    """
    line = (study or post_study()).line
    intercept, slope = line.control
    ends = np.array([line.x.min(), line.x.max()])
    fitted = pd.DataFrame({"x": ends, "y": intercept + slope * ends})
    plot = scatter(line, line.x_name, line.y_name)
    plot += geom_line(data=fitted, color="red", size=2 * style.LINE)
    return plot


def figure2(study: Study | None = None) -> ggplot:
    """Draw the descent's path over the loss surface.

    Parameters
    ----------
    study : Study, optional
        By default it is the post's own.

    Returns
    -------
    plotnine.ggplot

    Notes
    -----
    plotnine has nothing like ggplot2's `geom_contour`, so the contours are a layer of paths.

    Examples
    --------
    >>> from port.figures import figure2, post_study
    >>> figure2(post_study(step=0.0008)).save("figure2.png", verbose=False)
    """
    study = study or post_study()
    return _path_on_surface(study, study.trace)


def figure3(study: Study | None = None) -> ggplot:
    """Draw each epoch's line over the points.

    Parameters
    ----------
    study : Study, optional
        By default it is the post's own.

    Returns
    -------
    plotnine.ggplot

    Notes
    -----
    Unlike the post's R, past 2,400 epochs this draws the early ones and a spread of the rest.

    Examples
    --------
    >>> from port.figures import figure3
    >>> figure3().save("figure3.png", verbose=False)
    """
    study = study or post_study()
    line = study.line
    plot = scatter(line, "X1", "X2") if study.generated else scatter(line, line.x_name, line.y_name)
    if study.trace.empty:
        return plot

    shown = study.trace.iloc[visible_epochs(len(study.trace))]
    coefficients = line.scaling.to_data_units(shown[["x_old", "y_old"]].to_numpy())
    lines = pd.DataFrame(coefficients, columns=["intercept", "slope"])
    lines["epoch"] = shown["epoch"].to_numpy()
    mapping = aes(intercept="intercept", slope="slope", color="epoch", alpha="1 / epoch")
    breaks = [mark for mark in breaks_extended(n=5)((1, len(study.trace))) if mark % 1 == 0]
    plot += geom_abline(mapping, lines, size=style.LINE)
    plot += style.blended(scale_color_cmap, "inferno", breaks=breaks)
    plot += scale_alpha_continuous(range=(0.1, 1))
    plot += guides(alpha="none")
    return plot


def figure4(study: Study | None = None) -> ggplot:
    """Draw Figure 2 with the smaller step.

    Parameters
    ----------
    study : Study, optional
        By default it is the post's own.

    Returns
    -------
    plotnine.ggplot

    Notes
    -----
    The post prints no R for this figure. It is drawn as published, with the step 0.0006.

    Examples
    --------
    >>> from port.figures import figure4, post_study
    >>> figure4(post_study(small_step=0.0005)).save("figure4.png", verbose=False)
    """
    study = study or post_study()
    return _path_on_surface(study, study.small_trace)


def _path_on_surface(study: Study, trace: pd.DataFrame) -> ggplot:
    plot = loss_surface(study.line, study.surface, as_in_post=study.generated)
    if not trace.empty:
        shown = visible_epochs(len(trace) + 1)
        corners = study.path(trace)[shown]
        ends = np.hstack([corners[:-1], corners[1:]])
        segments = pd.DataFrame(ends, columns=["x", "y", "xend", "yend"])
        segments["parity"] = trace["even_odd"].to_numpy()[shown[:-1]]
        # One group keeps the segments in the order of their epochs.
        mapping = aes(xend="xend", yend="yend", color="parity", group=1)
        plot += geom_segment(mapping, segments, size=style.LINE)
        if study.generated:
            plot += scale_color_manual(PARITY_COLOURS, name="even.odd")
        else:
            words = {"EVEN": "even", "ODD": "odd"}
            plot += scale_color_manual(PARITY_COLOURS, name="Epoch", labels=words)
        plot += guides(color=guide_legend(order=2))
    plot += end_labels(study.surface)
    return plot
