"""Compare any two plots: by layer if both are of the grammar of graphics, or else by panel."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from port.harness.comparison.labels import spell
from port.harness.comparison.plots import marks, panels, readings
from port.harness.comparison.plots.differences import Difference, PlotComparison, upright
from port.harness.comparison.plots.drawing import Component, Drawing, Layer
from port.harness.comparison.plots.panels import Panel
from port.harness.running.run import Output, Run

INVERSES: dict[str, Any] = {
    "log10": lambda x: 10**x,
    "log2": lambda x: 2**x,
    "log": np.exp,
    "sqrt": np.square,
    "reverse": np.negative,
}


class PlotVerdict(NamedTuple):
    """What holding one of R's plots against the port's showed."""

    differences: list[Difference]
    lacking: list[str]
    """The marks that could not be compared."""
    notes: list[str]
    partners: list[Output]


def compare_plots(r: Output, python: Output, others: list[Output], rtol: float) -> PlotVerdict:
    """`others` are the port's other plots, among which the rest of R's panels may be."""
    if isinstance(r.value, Drawing) and isinstance(python.value, Drawing):
        plots = PlotComparison(r.value, python.value, rtol)
        return PlotVerdict(plots.differences, plots.lacking, plots.uncompared, [python])

    theirs = _panels(r, is_r=True)
    free = [(python, panel) for panel in _panels(python, is_r=False)]
    if len(theirs) > 1:
        free += [(each, panel) for each in others for panel in _panels(each, is_r=False)]
    lacking = [what for panel in theirs for what in panel.unknown]
    verdict = PlotVerdict(
        [], lacking, ["the shapes of points, and which colours are used"], [python]
    )
    for number, panel in enumerate(theirs, start=1):
        texts = [_difference(panel, own, theirs) for _, own in free] or ["Only R draws it"]
        if None in texts:
            verdict.partners.append(free.pop(texts.index(None))[0])
        else:
            part = f"panel {number}" if len(theirs) > 1 else "the marks"
            places = (Component(line=r.line), Component(line=python.line))
            verdict.differences.append(
                Difference(part, str(texts[_nearest(panel, free)]), *places, True)
            )
            break
    return verdict


def _difference(r: Panel, python: Panel, all_of_rs: list[Panel]) -> str | None:
    return (
        panels.difference(r, python)
        or readings.misreading(r, python)
        or readings.title_of_another(r, python, all_of_rs)
    )


def _nearest(r: Panel, free: list[tuple[Output, Panel]]) -> int:
    """The first of the port's panels that has R's marks, or else the very first."""
    alike = (i for i, (_, own) in enumerate(free) if not panels.difference(r, own))
    return next(alike, 0)


def read_plots(run: Run, r_code: str | None) -> None:
    """Turn a run's plots into drawings, number those that have no name, and say their titles."""
    plots = run.made("drawn")
    for number, plot in enumerate(plots, start=1):
        plot.is_final = plot.name != "plot"
        plot.name = plot.name if plot.is_final else f"plot {number}"
        if plot.system != "ggplot":
            continue
        plot.value = Drawing.of(plot.value)
        plot.problem = plot.value.problem
        if r_code is not None:
            plot.value.find_lines(r_code, plot.last_line)
            title = Output(
                "said", "title", lambda: None, plot.line, text=plot.value.title, is_title=True
            )
            run.outputs.insert(run.outputs.index(plot) + 1, title)


def picture_of(plot: Output) -> bytes | None:
    """A plot as PNG, if it was asked for."""
    return plot.value.picture if isinstance(plot.value, Drawing) else plot.value.get("picture")


def _panels(plot: Output, *, is_r: bool) -> list[Panel]:
    if not isinstance(plot.value, Drawing):
        return [Panel.of(plot.value)]
    drawing = upright(plot.value, is_r=is_r)
    found = [Panel() for _ in (drawing.facets.labels if drawing.facets else [])]
    for number, panel in enumerate(found, start=1):
        panel.logs = {
            name for name, axis in drawing.axes.items() if axis.transform.startswith("log")
        }
        for name, axis in drawing.axes.items():
            panel.levels[name] = {
                str(level): at for at, level in enumerate(dict.fromkeys(axis.levels), 1)
            }
            panel.ranges[name] = _range(drawing, name)
        panel.title = " ".join(drawing.facets.labels[number - 1]) if drawing.facets else ""
        if drawing.coordinates and drawing.coordinates.kind in ("polar", "radial", "sf"):
            panel.unknown.append(f"coord_{drawing.coordinates.kind}")
            continue
        for layer in drawing.layers:
            if not layer.data.empty and layer.geom != "blank":
                data = _in_units(layer.data[layer.data["PANEL"] == number], drawing)
                _add_layer(panel, layer, data)
    return found


def _range(drawing: Drawing, axis: str) -> tuple[float, float]:
    """The stretch of an axis that is in view. An end that the script leaves open is infinite."""
    low = -np.inf
    high = np.inf
    limits = drawing.coordinates.limits.get(axis, []) if drawing.coordinates else []
    if len(limits) == 2 and pd.notna(limits).all():
        low, high = sorted(pd.to_numeric(pd.Series(limits), errors="coerce"))
    return (high, low) if drawing.axes[axis].transform == "reverse" else (low, high)


def _in_units(data: pd.DataFrame, drawing: Drawing) -> pd.DataFrame:
    data = data.copy()
    for name, axis in drawing.axes.items():
        own = [
            each for each in marks.FLIPPED if each in data and each.startswith("x") == (name == "x")
        ]
        if axis.transform in INVERSES:
            data[own] = INVERSES[axis.transform](data[own])
    return data


def _add_layer(panel: Panel, layer: Layer, data: pd.DataFrame) -> None:
    family = marks.family_of(layer)
    noun = family.noun if family and layer.geom not in ("tile", "raster", "bin2d") else None
    groups = [group for _, group in data.groupby("group")] if "group" in data else [data]
    is_moved = any(not panel.levels.get(axis) for axis in layer.jittered)
    look = "fill" if noun in ("box", "boxplot") else "colour"
    if f"mapped.{look}" in data and look in data:
        keys = data.drop_duplicates(f"mapped.{look}").head(panels.MOST_COLOURS)
        panel.legend |= dict(zip(map(spell, keys[f"mapped.{look}"]), keys[look], strict=True))
    if noun == "point" and not is_moved:
        panel.add("points", data)
    elif noun == "box":
        panel.add("bars", data)
    elif noun == "boxplot":
        names = ["x", "ymin", "lower", "middle", "upper", "ymax"]
        if "xmiddle" in data:
            names = [marks.FLIPPED[name] for name in names]
        boxes = dict(zip(panels.COLUMNS["boxes"], (data[name] for name in names), strict=True))
        panel.add("boxes", boxes | {"fill": data.get("fill", [])})
    elif noun == "rule":
        intercepts = data[
            next(name for name in ("intercept", "yintercept", "xintercept") if name in data)
        ]
        slope = np.inf if "xintercept" in data else 0
        panel.add(
            "rules",
            {"intercept": intercepts, "slope": data.get("slope", np.full(len(data), slope))},
        )
    elif layer.geom == "segment":
        _add_segments(
            panel, data["x"], data["y"], data.get("xend", data["x"]), data.get("yend", data["y"])
        )
    elif noun in ("range", "point range"):
        if "xmin" in layer.mapping:
            _add_segments(panel, data["xmin"], data["y"], data["xmax"], data["y"])
        else:
            _add_segments(panel, data["x"], data["ymin"], data["x"], data["ymax"])
        if noun == "point range":
            panel.add("points", data)
    elif noun in ("line", "band", "step"):
        for group in groups:
            _add_curves(panel, layer, group)
    elif noun == "label":
        panel.add("text", data)
    elif noun != "rug":
        panel.unknown.append(layer.title)


def _add_segments(
    panel: Panel, x: pd.Series, y: pd.Series, x_end: pd.Series, y_end: pd.Series
) -> None:
    gaps = np.full(len(x), np.nan)
    panel.add(
        "line", {"x": np.column_stack([x, x_end, gaps]), "y": np.column_stack([y, y_end, gaps])}
    )


def _add_curves(panel: Panel, layer: Layer, group: pd.DataFrame) -> None:
    if layer.geom == "step":
        x, y = (group.sort_values("x", kind="stable")[name].to_numpy().repeat(2) for name in "xy")
        is_level_first = layer.options["direction"] == "hv"
        panel.add(
            "line", {"x": x[1:], "y": y[:-1]} if is_level_first else {"x": x[:-1], "y": y[1:]}
        )
        return
    names = ["ymin", "ymax"] if layer.geom in ("ribbon", "area") else ["y"]
    if layer.geom == "smooth":
        names += [name for name in ("ymin", "ymax") if name in group]
    for name in names:
        if group[name].any() or name == "y":
            colour = {"colour": group["colour"]} if name == "y" and "colour" in group else {}
            panel.add("line", {"x": group["x"], "y": group[name]} | colour)
