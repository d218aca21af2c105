"""The post's four figures. Each takes a `Study`, by default the post's own, and returns a plotnine plot."""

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
from port.figures.layers import end_labels, loss_surface, scatter
from port.figures.study import Study, post_study
from port.figures.thinning import visible_epochs

PARITY_COLOURS = {"EVEN": "#ffa500", "ODD": "#ffff00"}


def figure1(study: Study | None = None) -> ggplot:
    """The points and the `lm` line."""
    line = (study or post_study()).line
    ends = np.array([line.x.min(), line.x.max()])
    fitted = pd.DataFrame({"x": ends, "y": line.control[0] + line.control[1] * ends})
    return scatter(line, line.x_name, line.y_name) + geom_line(
        data=fitted, color="red", size=2 * style.LINE
    )


def figure2(study: Study | None = None) -> ggplot:
    """The descent's path over the loss surface."""
    study = study or post_study()
    return _descent(study, study.trace)


def figure3(study: Study | None = None) -> ggplot:
    """The points under each epoch's line."""
    study = study or post_study()
    line, trace = study.line, study.trace.iloc[visible_epochs(len(study.trace))]
    plot = scatter(line, *(("X1", "X2") if study.generated else (line.x_name, line.y_name)))
    if trace.empty:
        return plot
    intercept, slope = line.in_data_units(trace["x_old"], trace["y_old"])
    lines = pd.DataFrame(
        {"intercept": intercept, "slope": slope, "epoch": trace["epoch"].to_numpy()}
    )
    marks = [mark for mark in breaks_extended(n=5)((1, len(study.trace))) if mark % 1 == 0]
    return (
        plot
        + geom_abline(
            aes(intercept="intercept", slope="slope", color="epoch", alpha="1 / epoch"),
            lines,
            size=style.LINE,
        )
        + style.blended(scale_color_cmap, "inferno", breaks=marks)
        + scale_alpha_continuous(range=(0.1, 1))
        + guides(alpha="none")
    )


def figure4(study: Study | None = None) -> ggplot:
    """Figure 2 with the smaller step."""
    study = study or post_study()
    return _descent(study, study.small_trace)


def _descent(study: Study, trace: pd.DataFrame) -> ggplot:
    plot = loss_surface(study.line, study.surface)
    if len(trace):
        shown = visible_epochs(len(trace) + 1)
        corners = study.path(trace)[shown]
        steps = pd.DataFrame(
            np.hstack([corners[:-1], corners[1:]]), columns=["x", "y", "xend", "yend"]
        )
        steps["parity"] = trace["even_odd"].to_numpy()[shown[:-1]]
        # One group keeps the segments in the order of their epochs.
        plot += geom_segment(
            aes(xend="xend", yend="yend", color="parity", group=1), steps, size=style.LINE
        )
        plot += [
            scale_color_manual(PARITY_COLOURS, name="even.odd"),
            guides(color=guide_legend(order=2)),
        ]
    return plot + end_labels(study.surface)
