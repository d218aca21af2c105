"""The ways in which two drawings differ."""

import difflib
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from port.harness.comparison.plots import colours, marks, rows
from port.harness.comparison.plots.drawing import (
    Axis,
    Component,
    Coordinates,
    Drawing,
    Facets,
    Layer,
    Palette,
)
from port.harness.comparison.plots.marks import FLIPPED
from port.harness.comparison.printed import numbers_in
from port.harness.comparison.wording import counted

TRANSFORMS = {
    "log-10": "log10",
    "log-2": "log2",
    "log-2.718282": "log",
    "date": "time",
    "datetime": "time",
}
SECONDS_IN_A_DAY = 86400
PLAIN_COORDINATES = {"cartesian", "fixed", "equal", "flip"}


class Difference(NamedTuple):
    """One difference, and the part of each plot that makes it."""

    part: str
    text: str
    r: Component
    python: Component
    is_in_the_data: bool = False
    """Whether the plot may only be drawing data that were already wrong."""


@dataclass
class PlotComparison:
    """Two plots, and what holding them against each other showed."""

    r: Drawing
    python: Drawing
    precision: float = 0.0
    """The user's relative tolerance, which may widen the usual one."""
    differences: list[Difference] = field(default_factory=list)
    uncompared: list[str] = field(default_factory=list)
    lacking: list[str] = field(default_factory=list)
    """The layers whose marks could not be compared."""

    def __post_init__(self) -> None:
        r = upright(self.r, is_r=True)
        python = upright(self.python, is_r=False)
        self.uncompared += r.uncompared
        self.differences += _frame_differences(r, python)
        if not self.differences:  # on other scales, every position would differ too
            self._compare_layers(r, python)

    def _compare_layers(self, r: Drawing, python: Drawing) -> None:
        theirs = [layer for layer in r.layers if layer.geom != "blank"]
        ours = [layer for layer in python.layers if layer.geom != "blank"]
        for number, one, other in _paired(theirs, ours):
            if one is not None and other is not None:
                self._compare_layer(f"layer {number} ({one.title})", one, other, r, python)
            elif one is not None and marks.family_of(one) is None:
                self.lacking.append(f"layer {number} ({one.title})")
            elif one is not None:
                part = f"layer {number} ({one.title})"
                self.differences.append(Difference(part, "Only R draws it", one, python))
            elif other is not None:
                part = f"Python's layer {number} ({other.title})"
                self.differences.append(Difference(part, "Only Python draws it", r, other))

    def _compare_layer(
        self, part: str, one: Layer, other: Layer, r: Drawing, python: Drawing
    ) -> None:
        family = marks.family_of(one)
        other_family = marks.family_of(other)
        if family is None or other_family is None or one.stat in marks.ESTIMATED_OTHERWISE:
            self.lacking.append(part)
            return
        if text := _kind_difference(one, other, family.noun == other_family.noun):
            self.differences.append(Difference(part, text, one, other))
            return
        if moved := [axis for axis in "xy" if axis in one.jittered and axis in other.jittered]:
            one = _unjittered(one, moved, r)
            other = _unjittered(other, moved, python)
            for axis in moved:
                if not r.axes[axis].levels:
                    self.lacking.append(f"{axis} in {part}, which is jittered at random")

        chosen = colours.chosen(one, other, r, python)
        is_regridded = one.stat == other.stat == "smooth" and len(one.data) != len(other.data)
        if is_regridded:
            self.uncompared.append(f"{part} beyond 1%, since its grid is another")
        theirs = marks.marks(one, family, chosen, is_regridded=is_regridded)
        ours = marks.marks(other, other_family, chosen, is_regridded=is_regridded)
        if found := rows.difference(theirs, ours, family, self.precision, self.uncompared):
            column, text = found
            self.differences.append(_blamed(part, column, text, (one, other), (r, python)))


def _unjittered(layer: Layer, axes: list[str], plot: Drawing) -> Layer:
    """A jittered mark stays nearest to its own level. On a scale of numbers, nothing is known."""
    places = {axis: layer.data[axis].round() if plot.axes[axis].levels else 0.0 for axis in axes}
    return replace(layer, data=layer.data.assign(**places))


def _kind_difference(r: Layer, python: Layer, is_one_family: bool) -> str | None:
    if not is_one_family:
        return f"R draws {r.title} and Python {python.title}"
    for name, theirs in r.options.items():
        if theirs != python.options[name]:
            return f"R has {theirs} for {name.replace('_', ' ')}, and Python {python.options[name]}"
    return None


def _paired(
    r: list[Layer], python: list[Layer]
) -> Iterator[tuple[int, Layer | None, Layer | None]]:
    """Layers pair up in order. If one side has more, those of one family do."""
    nouns = [[getattr(marks.family_of(each), "noun", "") for each in side] for side in (r, python)]
    if len(r) == len(python):
        nouns[1] = nouns[0]
    for _, start, stop, other_start, other_stop in difflib.SequenceMatcher(
        None, nouns[0], nouns[1]
    ).get_opcodes():
        for i in range(max(stop - start, other_stop - other_start)):
            one = r[start + i] if start + i < stop else None
            other = python[other_start + i] if other_start + i < other_stop else None
            yield (start if one else other_start) + i + 1, one, other


def _blamed(
    part: str, column: str, text: str, layers: tuple[Layer, Layer], plots: tuple[Drawing, Drawing]
) -> Difference:
    """Go by the two mappings to the line that makes the difference."""
    one, other = layers
    if column in ("colour", "fill"):
        is_mapped = column in one.mapping or f"mapped.{column}" in one.data
        scales = [plot.palettes.get(column) if is_mapped else None for plot in plots]
        return Difference(part, text, scales[0] or one, scales[1] or other)
    first = column.removeprefix("mapped.")
    for name in [first, first[:1], *one.mapping, *other.mapping]:
        theirs = one.mapping.get(name)
        ours = other.mapping.get("size" if name == "linewidth" else name)
        is_named_otherwise = name == "size" and "linewidth" in one.mapping
        if _variables(theirs) == _variables(ours) or is_named_otherwise or one.stat == "contour":
            continue
        theirs, shown = (textwrap.shorten(each or "nothing", 60) for each in (theirs, ours))
        text += f". R maps {name} to {theirs}, and Python to {shown}"
        is_inherited = name in (one if ours is None else other).inherited
        r_part = plots[0] if name in one.inherited else one
        return Difference(part, text, r_part, plots[1] if is_inherited else other)
    if one.stat == other.stat == "bin" and column[:1] in ("x", "g"):
        text += ". The two libraries' bins are alike only if both get binwidth and boundary"
    return Difference(part, text, one, other, is_in_the_data=True)


def _variables(mapping: str | None) -> list[str]:
    """The names and numbers in a mapping, without those of the functions that it calls."""
    return re.findall(r"\w+\b(?!\()", (mapping or "").replace("np.", "").replace(".", "_"))


def upright(plot: Drawing, *, is_r: bool) -> Drawing:
    """The plot with any flip of its axes carried out, and with times counted in days."""
    layers = [replace(layer, data=layer.data.copy()) for layer in plot.layers]
    axes = {}
    for name, axis in plot.axes.items():
        unit = SECONDS_IN_A_DAY if is_r and axis.transform == "time" else 1
        transform = TRANSFORMS.get(axis.transform, axis.transform)
        axes[name] = replace(
            axis, transform=transform, limits=[each / unit for each in axis.limits]
        )
        for layer in layers:
            columns = [
                each for each in layer.data.columns if each.startswith(name) and each in FLIPPED
            ]
            layer.data[columns] /= unit
    plot = replace(plot, layers=layers, axes=axes)
    if plot.coordinates is None or plot.coordinates.kind != "flip":
        return plot
    for layer in layers:
        layer.data = layer.data.rename(columns=FLIPPED)
        layer.mapping = {FLIPPED.get(name, name): each for name, each in layer.mapping.items()}
        layer.inherited = [FLIPPED.get(name, name) for name in layer.inherited]
        layer.jittered = [FLIPPED[name] for name in layer.jittered]
    limits = {FLIPPED[name]: each for name, each in plot.coordinates.limits.items()}
    plot.axes = {FLIPPED[name]: axis for name, axis in axes.items()}
    plot.coordinates = replace(plot.coordinates, limits=limits)
    return plot


def _frame_differences(r: Drawing, python: Drawing) -> Iterator[Difference]:
    """Those of the facets, the coordinates and the scales."""
    assert r.facets and python.facets and r.coordinates and python.coordinates
    if text := _facets_difference(r.facets, python.facets):
        yield Difference("the facets", text, r.facets, python.facets)
        return
    kinds = [r.coordinates.kind, python.coordinates.kind]
    is_turned = kinds.count("flip") == 1 and any(
        one.mapping.get("x") and _variables(one.mapping["x"]) == _variables(other.mapping.get("y"))
        for one, other in zip(r.layers, python.layers, strict=False)
    )
    if is_turned or (kinds[0] != kinds[1] and not PLAIN_COORDINATES.issuperset(kinds)):
        text = f"R has coord_{kinds[0]} and Python coord_{kinds[1]}"
        yield Difference("the coordinates", text, r.coordinates, python.coordinates)
        return
    if r.coordinates.ratio != python.coordinates.ratio:
        ratios = [plot.ratio or "free" for plot in (r.coordinates, python.coordinates)]
        text = f"R's ratio is {ratios[0]} and Python's is {ratios[1]}"
        yield Difference("the coordinates", text, r.coordinates, python.coordinates)
    for name in "xy":
        if text := _view_difference(name, r.coordinates, python.coordinates):
            yield Difference(f"the view of {name}", text, r.coordinates, python.coordinates)
    is_widened = any(
        layer.geom == "blank" for layer in [*r.layers, *python.layers]
    )  # expand_limits
    for name in "xy":
        if text := _limits_difference(r.coordinates.limits[name], python.coordinates.limits[name]):
            yield Difference(f"the view of {name}", text, r.coordinates, python.coordinates)
        if name not in r.axes or name not in python.axes:
            continue
        axes = (r.axes[name], python.axes[name])
        if text := _axis_difference(*axes, is_widened):
            is_in_the_data = any(axis.levels for axis in axes)
            yield Difference(f"the {name} scale", text, *axes, is_in_the_data)
    for name in r.palettes.keys() & python.palettes.keys():
        palettes = (r.palettes[name], python.palettes[name])
        if text := colours.gradient_difference(*palettes) or _labels_difference(*palettes):
            yield Difference(f"the {name} scale", text, *palettes)


def _view_difference(axis: str, r: Coordinates, python: Coordinates) -> str | None:
    transforms = [each.transforms.get(axis, "identity") for each in (r, python)]
    transforms = [TRANSFORMS.get(each, each) for each in transforms]
    if r.transforms and transforms[0] != transforms[1]:
        return f"R's is {transforms[0]} and Python's is {transforms[1]}".replace(
            "identity", "linear"
        )
    backwards = []
    for each in (r, python):
        limits = np.array(each.limits[axis], float)
        backwards.append(
            (axis in each.reversed) != bool(len(limits) == 2 and limits[0] > limits[1])
        )
    if backwards[0] != backwards[1]:
        return f"It runs backwards only in {'R' if backwards[0] else 'Python'}"
    return None


def _facets_difference(r: Facets, python: Facets) -> str | None:
    if len(r.labels) != len(python.labels):
        return f"R has {counted(len(r.labels), 'panel')} and Python {len(python.labels):,}"
    for number, (theirs, ours) in enumerate(zip(r.labels, python.labels, strict=True), start=1):
        if len(r.labels) > 1 and _texts(theirs) != _texts(ours):
            return f"Panel {number} is {_texts(theirs)} in R and {_texts(ours)} in Python"
    if (r.is_arranged or python.is_arranged) and (r.rows, r.columns) != (
        python.rows,
        python.columns,
    ):
        return f"R has {r.rows} × {r.columns} panels and Python {python.rows} × {python.columns}"
    are_placed = r.places and (r.rows, r.columns) == (python.rows, python.columns)
    for number, (place, own) in enumerate(zip(r.places, python.places, strict=False), start=1):
        if are_placed and list(place) != list(own):
            return (
                f"Panel {number} is in row {place[0]}, column {place[1]} in R, "
                f"and in row {own[0]}, column {own[1]} in Python"
            )
    if r.titles and python.titles and _words(r.titles) != _words(python.titles):
        return f"R calls its panels {r.titles[:8]} and Python {python.titles[:8]}"
    if (r.x_scales, r.y_scales) != (python.x_scales, python.y_scales):
        return "The panels share their scales on one side, and have their own on the other"
    return None


def _words(titles: list[str]) -> list[list[str]]:
    return [re.findall(r"[^\W_]+", str(title)) for title in titles]


def _texts(labels: list[str]) -> list[str]:
    return [label if isinstance(label, str) else "<NA>" for label in labels]


def _axis_difference(r: Axis, python: Axis, is_widened: bool) -> str | None:
    if r.transform != python.transform:
        return f"R's is {r.transform} and Python's is {python.transform}".replace(
            "identity", "linear"
        )
    if _texts(r.levels) != _texts(python.levels):
        return f"R's has {_texts(r.levels)[:8]} and Python's {python.levels[:8]}"
    if text := _ticks_difference(r, python):
        return text
    if r.is_limited or python.is_limited or is_widened:
        return _limits_difference(r.limits, python.limits) or _labels_difference(r, python)
    return _labels_difference(r, python)


def _ticks_difference(r: Axis, python: Axis) -> str | None:
    """A label of the script's own must say what the other side says at that place."""
    sides = [
        {float(at): str(label) for label, at in (axis.ticks or {}).items()} for axis in (r, python)
    ]
    for at in sorted(sides[0].keys() | sides[1].keys()):
        labels = [side.get(at, f"{at:g}") for side in sides]
        numbers = [[each.value for each in numbers_in(label)] for label in labels]
        is_unlike = labels[0] != labels[1] and (numbers[0] != numbers[1] or not numbers[0])
        if is_unlike and (all(at in side for side in sides) or all(numbers)):
            return f"At {at:g}, R's reads {labels[0]} and Python's {labels[1]}"
    return None


def _labels_difference(r: Axis | Palette, python: Axis | Palette) -> str | None:
    """To leave the levels their own names misleads nobody, but to give them other ones may."""
    if r.labels and python.labels and r.labels != python.labels:
        return f"R calls its levels {r.labels[:8]} and Python {python.labels[:8]}"
    return None


def _limits_difference(r: list[float], python: list[float]) -> str | None:
    theirs, ours = (np.array(each, float) for each in (r, python))
    if not (np.isnan(theirs).any() or np.isnan(ours).any()):
        theirs = np.sort(theirs)
        ours = np.sort(ours)
    if theirs.shape == ours.shape and np.allclose(theirs, ours, marks.PRECISION, 0, equal_nan=True):
        return None
    shown = [" to ".join(f"{end:.6g}" for end in each) or "no limits" for each in (theirs, ours)]
    return f"R has {shown[0]} and Python {shown[1]}"
