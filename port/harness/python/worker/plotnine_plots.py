"""Note the plotnine plots that a script makes. This is the only file that touches their inside."""

from __future__ import annotations

import ast
import copy
import dis
import io
import itertools
import sys
import textwrap
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import to_hex
from plotnine import ggplot
from plotnine.scales.scales import Scales

from .encoding import dumps
from .outputs import Outputs

Fields = dict[str, Any]
"""Those of a class in comparison/plots/drawing.py."""

BINARY_OP = dis.opmap.get("BINARY_OP")
POSITIONS = {"x", "y", "xmin", "xmax", "ymin", "ymax", "xend", "yend", "xintercept", "yintercept"}
POSITIONS |= {"lower", "middle", "upper", "xlower", "xmiddle", "xupper"}
POSITIONS |= {"slope", "intercept", "violinwidth"}
MAPPED = ("color", "fill", "alpha", "size", "shape", "linetype")
DEFAULT_PALETTES = ("_discrete", "_continuous", "_hue")


class PlotLog:
    """Has plotnine report each plot that is shown or saved, and the line of each part of it."""

    def __init__(self, outputs: Outputs, statements: list[ast.stmt], *, pictures: bool) -> None:
        self.outputs = outputs
        self.statements = statements
        self.pictures = pictures
        self.drawn: list[tuple[ggplot | None, int]] = []
        """Each plot, and the number of its output."""
        self._is_busy = False
        self._patch()

    def note(self, value: Any) -> bool:
        """Note a plot that is shown, unless it has been already. Say whether it is a plot."""
        if type(value).__module__.startswith("plotnine.composition"):
            return all(list(map(self.note, value)))
        if not isinstance(value, ggplot):
            return False
        if not self._is_busy and all(value is not plot for plot, _ in self.drawn):
            fields = self._drawing(value)
            line = fields["line"] or 0
            number = self.outputs.add("drawn", "plot", dumps(fields), line=line, system="ggplot")
            self.drawn.append((value, number))
            self.outputs.add(
                "said", "title", text=fields.get("title", ""), line=line, is_title=True
            )
        return True

    def finish(self, variables: Mapping[str, object]) -> None:
        """A plot that is left in a variable counts too, and has that name."""
        for name, value in variables.items():
            if not name.startswith("_") and self.note(value):
                for plot, number in self.drawn:
                    if plot is value:
                        self.outputs.all[number]["name"] = name

    def _patch(self) -> None:
        recorder = self
        start = ggplot.__init__
        add = ggplot.__iadd__
        map_aesthetics = Scales.map_df

        def started(plot: Any, *arguments: Any, **keywords: Any) -> None:
            start(plot, *arguments, **keywords)
            plot.environment = type(plot.environment).capture(1)  # or it would be this function's
            plot.added_at = {"plot": recorder._line()}

        def added(plot: Any, other: Any) -> Any:
            layers = len(plot.layers)
            scales = list(plot.scales)
            add(plot, other)
            line = recorder._line()
            plot.added_at |= dict.fromkeys(range(layers, len(plot.layers)), line)
            for each in other if isinstance(other, list | tuple) else [other]:
                family = type(each).__module__.split(".")[1:2]
                plot.added_at |= dict.fromkeys(family, line)
            for scale in plot.scales:
                if all(scale is not old for old in scales):
                    plot.added_at |= dict.fromkeys(scale.aesthetics, line)
            # In place, p += ... makes another plot of one that may have been drawn.
            for position, (drawn, number) in enumerate(recorder.drawn):
                if drawn is plot:
                    recorder.drawn[position] = (None, number)
            return plot

        def keeping_values(scales: Scales, data: pd.DataFrame) -> pd.DataFrame:
            before = {f"mapped.{name}": data[name].copy() for name in MAPPED if name in data}
            data = map_aesthetics(scales, data)
            if recorder._is_busy:
                for name, values in before.items():
                    data[name] = values
            return data

        def show(plot: Any) -> None:
            self.note(plot)

        patches = {"__init__": started, "__iadd__": added, "show": show}
        patches |= {name: self._noting(getattr(ggplot, name)) for name in ("draw", "save")}
        for name, function in patches.items():
            setattr(ggplot, name, function)
        Scales.map_df = keeping_values  # type: ignore[method-assign, assignment]

    def _noting(self, method: Callable[..., Any]) -> Callable[..., Any]:
        def noted(plot: ggplot, *arguments: Any, **keywords: Any) -> Any:
            self.note(plot)
            keywords.pop("show", None)
            was_busy = self._is_busy
            self._is_busy = True  # save draws a copy
            try:
                # A composition lays out the very plots that it holds.
                is_a_part = "composition" in sys._getframe(1).f_globals.get("__name__", "")
                return method(plot if is_a_part else copy.deepcopy(plot), *arguments, **keywords)
            finally:
                self._is_busy = was_busy

        return noted

    def _line(self) -> int | None:
        """The script's line that is running. In a sum of many lines, it is the last term's."""
        frame: Any = sys._getframe()
        while frame is not None and frame.f_code.co_filename != self.outputs.script:
            frame = frame.f_back
        if frame is None:
            return None
        if BINARY_OP is None:  # before Python 3.11
            return int(frame.f_lineno)
        positions = itertools.islice(frame.f_code.co_positions(), frame.f_lasti // 2, None)
        _, last_line, _, last_column = next(positions)
        if frame.f_code.co_code[frame.f_lasti] == BINARY_OP:
            around = [
                each
                for each in self.statements
                if each.lineno <= last_line <= (each.end_lineno or 0)
            ]
            for node in (node for statement in around for node in ast.walk(statement)):
                if isinstance(node, ast.BinOp) and (node.end_lineno, node.end_col_offset) == (
                    last_line,
                    last_column,
                ):
                    return node.right.lineno
        return int(frame.f_lineno)

    def _drawing(self, plot: Any) -> Fields:
        self._is_busy = True
        try:
            built = copy.deepcopy(plot)
            built.labels.add_defaults(built.mapping.labels)
            built._build()
            drawing = _described(plot, built)
            if self.pictures:
                picture = io.BytesIO()
                plot.save(picture, "png", width=6, height=4, dpi=100, verbose=False)
                drawing["picture"] = picture.getvalue()
        except Exception as problem:
            drawing = {"problem": f"{type(problem).__name__}: {problem}"}
        finally:
            self._is_busy = False
        drawing["line"] = plot.added_at["plot"]
        return drawing


def _described(plot: Any, built: Any) -> Fields:
    lines = plot.added_at
    layers = []
    for number, layer in enumerate(built.layers[: len(plot.layers)]):
        layers.append(_layer(layer, plot.layers[number]) | {"line": lines.get(number)})
    axes = {}
    for name, scales in (("x", built.layout.panel_scales_x), ("y", built.layout.panel_scales_y)):
        axes[name] = _axis(scales) | {"line": lines.get(name)}
    palettes = {}
    for name in ("color", "fill"):
        if (scale := built.scales.get_scales(name)) is not None:
            palette = _palette(scale, is_given=plot.scales.get_scales(name) is not None)
            palettes[_in_r(name)] = palette | {"line": lines.get(name)}
    titles = [getattr(plot.labels, name, None) for name in ("title", "subtitle")]
    return {
        "layers": layers,
        "axes": axes,
        "palettes": palettes,
        "facets": _facets(built) | {"line": lines.get("facets")},
        "coordinates": _coordinates(built.coordinates) | {"line": lines.get("coords")},
        "title": "\n".join(filter(None, titles)),
    }


def _coordinates(system: Any) -> Fields:
    transforms = {}
    for name in "xy":
        if hasattr(system, f"trans_{name}"):
            transforms[name] = _transform(getattr(system, f"trans_{name}"))
    return {
        "kind": _kind(system),
        "limits": {name: list(getattr(system.limits, name) or []) for name in "xy"},
        "ratio": getattr(system, "ratio", None),
        "transforms": transforms,
    }


def _kind(part: object) -> str:
    """geom_point is "point"."""
    return type(part).__name__.partition("_")[2].replace("_", "")


def _in_r(aesthetic: str) -> str:
    return aesthetic.replace("color", "colour")


def _hex(colour: Any) -> str:
    if colour is None or colour != colour or str(colour).lower() in ("none", ""):
        return "none"
    return to_hex(colour).upper()


def _layer(layer: Any, given: Any) -> Fields:
    data = layer.data
    table = {}
    for name, column in data.items():
        if name == "group":
            table[name] = pd.factorize(column)[0]
        elif name in POSITIONS or name == "PANEL":
            table[name] = column.astype(float)
        elif name in ("color", "fill"):
            table[_in_r(name)] = column.map({each: _hex(each) for each in column.unique()})
        elif name == "outliers":
            table[name] = column.map(np.sum).astype(float)
        elif name.startswith("mapped.") and column.dtype.kind in "iuf":
            table[_in_r(name)] = column.astype(float)
        elif name == "label" or name.startswith("mapped."):
            table[_in_r(name)] = column.astype(object)
    mapping = {
        _in_r(name): textwrap.shorten(str(value), 200, placeholder=" …")
        for name, value in layer.mapping.items()
    }
    options = layer.geom.params
    own = set(map(_in_r, given.mapping))
    moves = getattr(layer.position, "params", {})
    amounts = {"x": moves.get("width"), "y": moves.get("height")}
    if _kind(layer.position) == "jitterdodge":
        amounts = {"x": moves.get("jitter_width"), "y": moves.get("jitter_height")}
    is_jittered = _kind(layer.position).startswith("jitter")
    return {
        "geom": _kind(layer.geom),
        "stat": _kind(layer.stat),
        "position": _kind(layer.position),
        "data": pd.DataFrame(table).reset_index(drop=True),
        "mapping": mapping,
        "inherited": [name for name in mapping if name not in own],
        "constants": list(map(_in_r, layer.geom.aes_params)),
        "jittered": [axis for axis, amount in amounts.items() if is_jittered and amount != 0],
        "options": {
            "direction": options.get("direction"),
            "sides": options.get("sides"),
            "notch": options.get("notch", False),
            "invisible": bool(len(data) and "alpha" in data and (data["alpha"] == 0).all()),
            "hidden_outliers": options.get("outlier_shape", "o") in ("", "None", "none", None),
        },
    }


def _transform(transform: Any) -> str:
    return type(transform).__name__.removesuffix("_trans")


def _new_labels(scale: Any) -> list[str]:
    is_renamed = scale.labels is not True and scale.labels and not hasattr(scale, "_trans")
    return list(map(str, scale.get_labels())) if is_renamed else []


def _axis(scales: list[Any]) -> Fields:
    scale = scales[0]
    if not hasattr(scale, "_trans"):
        levels = [level for each in scales for level in each.final_limits]
        return {"transform": "discrete", "levels": levels, "labels": _new_labels(scale)}
    axis = {
        "transform": _transform(scale._trans),
        "limits": [float(each) for each in scale.final_limits],
        "is_limited": scale.limits is not None,
    }
    if isinstance(scale.labels, list | tuple) and np.asarray(scale.breaks).dtype.kind in "iuf":
        axis["ticks"] = dict(zip(map(str, scale.labels), map(float, scale.breaks), strict=False))
    return axis


def _palette(scale: Any, *, is_given: bool) -> Fields:
    name = type(scale).__name__
    palette = {
        "is_chosen": is_given and not name.endswith(DEFAULT_PALETTES),
        "labels": _new_labels(scale),
    }
    if hasattr(scale, "_trans") and not name.endswith("_identity"):
        limits = np.array(scale.final_limits, float)
        palette["transform"] = _transform(scale._trans)
        palette["ends"] = [_hex(each) for each in scale.palette([0.0, 1.0])]
        palette["span"] = [*limits, *scale.rescaler(limits, _from=limits)]
        if name.endswith("gradient2"):
            palette["middle"] = _hex(scale.palette([0.5])[0])
    return palette


def _facets(built: Any) -> Fields:
    facet = built.facet
    panels = built.layout.layout
    variables = [name for part in ("vars", "rows", "cols") for name in getattr(facet, part, [])]
    sizes = [getattr(facet, name, None) for name in ("_nrow", "_ncol")]
    labels = [[panels[name].iloc[i] for name in variables] for i in range(len(panels))]
    return {
        "kind": _kind(facet),
        "labels": labels,
        "rows": int(panels["ROW"].max()),
        "columns": int(panels["COL"].max()),
        "is_arranged": _kind(facet) == "grid" or any(sizes),
        "x_scales": int(panels["SCALE_X"].max()),
        "y_scales": int(panels["SCALE_Y"].max()),
        "places": panels[["ROW", "COL"]].astype(int).to_numpy().tolist(),
        "titles": _facet_titles(facet, variables, labels),
    }


def _facet_titles(facet: Any, variables: list[str], labels: list[list[Any]]) -> list[str]:
    """What the strips say, if that is not simply their values."""
    from plotnine.iapi import strip_label_details

    titles = []
    if variables:
        for values in labels:
            details = strip_label_details(
                dict(zip(variables, map(str, values), strict=True)), {"dimension": "cols"}
            )
            titles.append(" ".join(map(str, facet.labeller(details).variables.values())))
    return [] if titles == [" ".join(map(str, values)) for values in labels] else titles
