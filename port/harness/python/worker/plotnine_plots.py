"""Note the plotnine plots that a script makes. This is the only file that touches their inside."""

import ast
import copy
import dis
import io
import itertools
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import to_hex
from plotnine import ggplot
from plotnine.scales.scales import Scales

from port.harness.comparison.labels import spell
from port.harness.comparison.plots.drawing import Axis, Coordinates, Drawing, Facets, Layer, Palette
from port.harness.comparison.plots.marks import POSITIONS

BINARY_OP = dis.opmap["BINARY_OP"]
MAPPED = ("color", "fill", "alpha", "size", "shape", "linetype")
DEFAULT_PALETTES = ("_discrete", "_continuous", "_hue")


def mute() -> None:
    """Have no plot shown or saved from now on."""
    for name in ("show", "save"):
        setattr(ggplot, name, lambda *_, **__: None)


class PlotLog:
    """Has plotnine report each plot that is shown or saved, and the line of each part of it."""

    def __init__(self, file: str, tree: ast.Module, *, pictures: bool) -> None:
        self.file = file
        self.pictures = pictures
        self.drawn: list[tuple[ggplot | None, Drawing]] = []
        self._is_busy = False
        self._added_at: dict[object, int] = {}
        for node in ast.walk(tree):
            if isinstance(node, ast.BinOp):
                self._added_at[node.end_lineno, node.end_col_offset] = node.right.lineno
        self._patch()

    def note(self, value: object) -> None:
        """Note a plot that is shown, unless it has been already."""
        is_new = all(value is not plot for plot, _ in self.drawn)
        if isinstance(value, ggplot) and is_new and not self._is_busy:
            self.drawn.append((value, self._drawing(value)))

    def drawings(self, variables: Mapping[str, object]) -> list[Drawing]:
        """The plots that were drawn, and then those that only have a name."""
        found = list(self.drawn)
        for name, value in variables.items():
            if not isinstance(value, ggplot):
                continue
            same = [each for plot, each in found if plot is value and each.name is None]
            if not same:
                same = [self._drawing(value)]
                same[0].is_drawn = False
                found.append((value, same[0]))
            same[0].name = name
        return [drawing for _, drawing in found]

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
            for position, (drawn, drawing) in enumerate(recorder.drawn):
                if drawn is plot:
                    recorder.drawn[position] = (None, drawing)
            return plot

        def keeping_values(scales: Scales, data: pd.DataFrame) -> pd.DataFrame:
            before = {f"mapped.{name}": data[name].copy() for name in MAPPED if name in data}
            data = map_aesthetics(scales, data)
            for name, values in before.items() if recorder._is_busy else []:
                data[name] = values
            return data

        patches = {"__init__": started, "__iadd__": added, "show": lambda plot: self.note(plot)}
        patches |= {name: self._noting(getattr(ggplot, name)) for name in ("draw", "save")}
        for name, function in patches.items():
            setattr(ggplot, name, function)
        Scales.map_df = keeping_values  # type: ignore[method-assign, assignment]

    def _noting(self, method: Callable[..., Any]) -> Callable[..., Any]:
        def noted(plot: ggplot, *arguments: Any, **keywords: Any) -> Any:
            self.note(plot)
            target = arguments[0] if arguments else keywords.get("filename")
            for drawn, drawing in self.drawn:
                if drawn is plot and isinstance(target, str | Path):
                    drawing.file = Path(target).name
            keywords.pop("show", None)
            was_busy = self._is_busy
            self._is_busy = True  # save draws a copy
            try:
                return method(copy.deepcopy(plot), *arguments, **keywords)
            finally:
                self._is_busy = was_busy

        return noted

    def _line(self) -> int | None:
        """The script's line that is running. In a sum of many lines, it is the last term's."""
        frame: Any = sys._getframe()
        while frame is not None and frame.f_code.co_filename != self.file:
            frame = frame.f_back
        if frame is None:
            return None
        positions = itertools.islice(frame.f_code.co_positions(), frame.f_lasti // 2, None)
        _, last_line, _, last_column = next(positions)
        is_adding = frame.f_code.co_code[frame.f_lasti] == BINARY_OP
        return self._added_at.get((last_line, last_column) if is_adding else None, frame.f_lineno)

    def _drawing(self, plot: Any) -> Drawing:
        self._is_busy = True
        try:
            built = copy.deepcopy(plot)
            built.labels.add_defaults(built.mapping.labels)
            built._build()
            drawing = _described(plot, built)
            if self.pictures:
                picture = io.BytesIO()
                plot.save(picture, "png", width=6, height=4, dpi=100, verbose=False)
                drawing.picture = picture.getvalue()
        except Exception as problem:
            drawing = Drawing(problem=f"{type(problem).__name__}: {problem}")
        finally:
            self._is_busy = False
        drawing.line = plot.added_at["plot"]
        return drawing


def _described(plot: Any, built: Any) -> Drawing:
    lines = plot.added_at
    layers = [
        _layer(each, plot.layers, i) for i, each in enumerate(built.layers[: len(plot.layers)])
    ]
    drawing = Drawing(layers=layers, facets=_facets(built))
    for number, layer in enumerate(layers):
        layer.line = lines.get(number)
    for name, scales in (("x", built.layout.panel_scales_x), ("y", built.layout.panel_scales_y)):
        drawing.axes[name] = _axis(scales)
        drawing.axes[name].line = lines.get(name)
    for name in ("color", "fill"):
        if (scale := built.scales.get_scales(name)) is not None:
            palette = _palette(scale, is_given=plot.scales.get_scales(name) is not None)
            palette.line = lines.get(name)
            drawing.palettes[_in_r(name)] = palette
    assert drawing.facets is not None
    drawing.facets.line = lines.get("facets")
    limits = {name: list(getattr(built.coordinates.limits, name) or []) for name in "xy"}
    drawing.coordinates = Coordinates(
        kind=_kind(built.coordinates), limits=limits, line=lines.get("coords")
    )
    drawing.coordinates.ratio = getattr(built.coordinates, "ratio", None)
    return drawing


def _kind(part: object) -> str:
    """geom_point is "point"."""
    return type(part).__name__.partition("_")[2].replace("_", "")


def _in_r(aesthetic: str) -> str:
    return aesthetic.replace("color", "colour")


def _hex(colour: Any) -> str:
    if colour is None or colour != colour or str(colour).lower() in ("none", ""):
        return "none"
    return to_hex(colour).upper()


def _layer(layer: Any, given: list[Any], number: int) -> Layer:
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
            table[_in_r(name)] = column.astype(object).map(spell)
    mapping = {_in_r(name): str(value) for name, value in layer.mapping.items()}
    options = layer.geom.params
    own = set(map(_in_r, given[number].mapping))
    return Layer(
        geom=_kind(layer.geom),
        stat=_kind(layer.stat),
        position=_kind(layer.position),
        data=pd.DataFrame(table).reset_index(drop=True),
        mapping=mapping,
        inherited=[name for name in mapping if name not in own],
        constants=list(map(_in_r, layer.geom.aes_params)),
        options={
            "direction": options.get("direction"),
            "sides": options.get("sides"),
            "notch": options.get("notch", False),
            "hidden_outliers": options.get("outlier_shape", "o") in ("", "None", "none", None),
        },
    )


def _transform(scale: Any) -> str:
    return type(scale._trans).__name__.removesuffix("_trans")


def _new_labels(scale: Any) -> list[str]:
    is_renamed = scale.labels is not True and scale.labels and not hasattr(scale, "_trans")
    return list(map(str, scale.get_labels())) if is_renamed else []


def _axis(scales: list[Any]) -> Axis:
    scale = scales[0]
    if not hasattr(scale, "_trans"):
        levels = [spell(level) for each in scales for level in each.final_limits]
        return Axis(transform="discrete", levels=levels, labels=_new_labels(scale))
    limits = [float(each) for each in scale.final_limits]
    return Axis(transform=_transform(scale), limits=limits, is_limited=scale.limits is not None)


def _palette(scale: Any, *, is_given: bool) -> Palette:
    name = type(scale).__name__
    palette = Palette(is_chosen=is_given and not name.endswith(DEFAULT_PALETTES))
    palette.labels = _new_labels(scale)
    if hasattr(scale, "_trans") and not name.endswith("_identity"):
        palette.transform = _transform(scale)
        palette.ends = [_hex(each) for each in scale.palette([0.0, 1.0])]
        limits = np.array(scale.final_limits, float)
        palette.span = [*limits, *scale.rescaler(limits, _from=limits)]
    return palette


def _facets(built: Any) -> Facets:
    facet = built.facet
    panels = built.layout.layout
    variables = [
        *getattr(facet, "vars", []),
        *getattr(facet, "rows", []),
        *getattr(facet, "cols", []),
    ]
    sizes = [getattr(facet, name, None) for name in ("_nrow", "_ncol")]
    return Facets(
        kind=_kind(facet),
        labels=[[spell(panels[name].iloc[i]) for name in variables] for i in range(len(panels))],
        rows=int(panels["ROW"].max()),
        columns=int(panels["COL"].max()),
        is_arranged=_kind(facet) == "grid" or any(sizes),
        x_scales=int(panels["SCALE_X"].max()),
        y_scales=int(panels["SCALE_Y"].max()),
    )
