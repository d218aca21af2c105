"""Compare plots from unlike systems, by the points, lines, bars and boxes in each panel.

Base graphics and Matplotlib describe a panel as a dict. Its `marks` each have a `kind` and its
columns, `logs` names its logarithmic axes, and `x_levels` has the place of each name along x.
Marks may have a `colour` each. `legend` has the colour of each name, and `x_range` the ends of x.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from port.harness.comparison.plots import curves
from port.harness.comparison.plots.curves import Points
from port.harness.comparison.plots.marks import PRECISION
from port.harness.comparison.wording import counted

MOST_COLOURS = 50
FIVE_NUMBERS = ["low", "lower", "middle", "upper", "high"]
COLUMNS = {
    "points": ["x", "y"],
    "bars": ["xmin", "xmax", "ymin", "ymax"],
    "boxes": ["at", *FIVE_NUMBERS],
    "rules": ["intercept", "slope"],
}
BOX_PARTS = ["place", "lower whisker", "lower hinge", "median", "upper hinge", "upper whisker"]


@dataclass
class Panel:
    """What one pair of axes holds, in the data's own units."""

    tables: dict[str, list[Points]] = field(default_factory=lambda: defaultdict(list))
    """For each kind in `COLUMNS`, arrays with those columns."""
    lines: list[Points] = field(default_factory=list)
    levels: dict[str, dict[str, float]] = field(default_factory=dict)
    logs: set[str] = field(default_factory=set)
    unknown: list[str] = field(default_factory=list)
    """What it draws that cannot be compared."""
    title: str = ""
    axis_titles: dict[str, str] = field(default_factory=dict)
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)
    legend: dict[str, str] = field(default_factory=dict)
    texts: list[tuple[float, float, str]] = field(default_factory=list)
    coloured: list[tuple[str, str, Points]] = field(default_factory=list)
    """Its points and lines again, each with its colour and its kind."""
    fills: dict[str, list[Points]] = field(default_factory=lambda: defaultdict(list))
    """For each colour, the width and height of its bars, and the median of its boxes twice."""

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> Self:
        """The panel that a worker has described."""
        panel = cls(logs=set(fields.get("logs") or []))
        panel.levels = {name: dict(fields.get(f"{name}_levels") or {}) for name in "xy"}
        panel.title = fields.get("title") or ""
        panel.legend = dict(fields.get("legend") or {})
        for name in "xy":
            panel.axis_titles[name] = fields.get(f"{name}_title") or ""
            if (ends := fields.get(f"{name}_range")) is not None:
                panel.ranges[name] = (float(ends[0]), float(ends[1]))
        for marks in fields["marks"]:
            panel.add(marks["kind"], marks)
        return panel

    def add(self, kind: str, columns: Any) -> None:
        """Add marks of one kind."""
        if kind == "other":
            self.unknown.append("an image or a shape")
            return
        cells = np.column_stack(
            [np.asarray(columns[name], float).ravel() for name in COLUMNS.get(kind, "xy")]
        )
        if kind in ("points", "line") and "colour" in columns:
            self._note_colours(kind, cells, np.ravel(columns["colour"]))
        if kind in ("bars", "boxes") and "fill" in columns:
            sizes = cells[:, [3, 3]] if kind == "boxes" else np.abs(cells[:, 1::2] - cells[:, ::2])
            for colour, size in zip(np.ravel(columns["fill"]), sizes, strict=False):
                self.fills[str(colour)].append(size)
        if kind == "text":
            labels = map(str, np.ravel(columns["label"]))
            self.texts += [(x, y, label) for (x, y), label in zip(cells, labels, strict=False)]
        elif kind == "line":
            self.lines += curves.unbroken(cells)
        elif kind == "area":
            self.lines += curves.edges(cells)
        else:
            self.tables[kind].append(cells[~np.isnan(cells).any(axis=1)])

    def _note_colours(self, kind: str, cells: Points, colours: Any) -> None:
        codes, names = pd.factorize(np.resize(colours, len(cells)))
        for code, name in enumerate(names[:MOST_COLOURS]):
            self.coloured.append((str(name), kind, cells[codes == code]))

    def part(self, colour: str, kind: str) -> Panel:
        """Its points, or its lines, of one colour."""
        part = Panel(levels=self.levels, logs=self.logs)
        for own_colour, own_kind, cells in self.coloured:
            if (own_colour, own_kind) == (colour, kind):
                part.add(kind, {"x": cells[:, 0], "y": cells[:, 1]})
        return part

    def table(self, kind: str) -> Points:
        """All its marks of one kind."""
        return np.concatenate([np.empty((0, len(COLUMNS[kind]))), *self.tables[kind]])


def difference(r: Panel, python: Panel) -> str | None:
    """The first way in which the port's panel lacks what R's draws."""
    if r.logs != python.logs:
        axis = min(r.logs ^ python.logs)
        return f"Only {'R' if axis in r.logs else 'Python'} has a logarithmic {axis} axis"
    return next(_differences(r, python), None)


def _differences(r: Panel, python: Panel) -> Iterator[str]:
    places = _Places(r, python)
    if len(r.table("points")):
        points = [places.of_points(side, side.table("points")) for side in (r, python)]
        yield from _unlike(points[0], points[1], "point", ["x", "y"])
    if len(r.table("bars")):
        yield from _unlike(*_bars(r, python, places), "bar", ["place", "length"])
    if len(r.table("boxes")):
        yield from _unlike(*_boxes(r, python, places), "box", BOX_PARTS)
    lines = [[places.of_points(side, line) for line in side.lines] for side in (r, python)]
    if text := curves.difference(lines[0], r.table("rules"), lines[1], python.table("rules")):
        yield text


class _Places:
    """Turns a place along an axis of names into a number that both sides give to that name."""

    def __init__(self, r: Panel, python: Panel) -> None:
        self.sides = (r, python)
        self._codes: dict[str, int] = {}

    def is_named(self, axis: str) -> bool:
        """Whether places along it can be told by their names, or by the numbers that those are."""
        levels = [side.levels.get(axis) for side in self.sides]
        are_numbers = all(np.isfinite(_as_number(name)) for each in levels for name in each or {})
        return all(levels) or (any(levels) and are_numbers)

    def along(self, panel: Panel, axis: str, positions: Points) -> Points:
        """The positions, or the numbers for the names that are nearest to them."""
        levels = panel.levels.get(axis)
        if not levels or all(_as_number(name) == at for name, at in levels.items()):
            is_discrete = any(_are_names(side.levels.get(axis)) for side in self.sides)
            return positions.round() if levels and is_discrete else positions
        nearest = np.abs(positions[:, None] - np.array([*levels.values()])).argmin(axis=1)
        numbers = [_as_number(name) for name in levels]
        if not np.isfinite(numbers).all():
            numbers = [
                self._codes.setdefault(name.lower(), len(self._codes) + 1) for name in levels
            ]
        return np.array(numbers, float)[nearest]

    def of_points(self, panel: Panel, points: Points) -> Points:
        """Both columns of some points."""
        return np.column_stack(
            [self.along(panel, axis, points[:, j]) for j, axis in enumerate("xy")]
        )


def _are_names(levels: dict[str, float] | None) -> bool:
    return any(_as_number(name) != at for name, at in (levels or {}).items())


def _as_number(name: str) -> float:
    return float(pd.to_numeric(name.replace("−", "-"), errors="coerce"))


class _Bars(NamedTuple):
    """A panel's bars, whichever way they lie."""

    axis: str
    """The one along which they stand side by side."""
    middles: Points
    lengths: Points
    do_touch: bool

    @classmethod
    def of(cls, panel: Panel) -> Self:
        bars = panel.table("bars")
        bars = bars[(bars[:, 1::2] != bars[:, ::2]).all(axis=1)]
        axis = "x"
        across = bars[:, :2]
        along = bars[:, 2:]
        if len(bars) > 1 and _are_as_wide(along) and not _are_as_wide(across):
            axis = "y"
            across, along = along, across
        lengths = np.ptp(along, axis=1) * np.sign(along.sum(axis=1))
        do_touch = bool(np.isclose(across[:, :1], across[:200, 1]).any())
        return cls(axis, across.mean(axis=1), lengths, do_touch)


def _are_as_wide(ends: Points) -> bool:
    widths = ends[:, 1] - ends[:, 0]
    return bool(np.allclose(widths, widths[0]))


def _bars(r: Panel, python: Panel, places: _Places) -> tuple[Points, Points]:
    """Each bar's place and length. Bars that stand apart and have no names go by their order."""
    theirs = _Bars.of(r)
    ours = _Bars.of(python)
    are_named = theirs.axis == ours.axis and places.is_named(theirs.axis)
    is_a_histogram = theirs.do_touch and not any(r.levels.values())
    tables = []
    for panel, bars in ((r, theirs), (python, ours)):
        where = _ranks(bars.middles)
        if are_named or is_a_histogram:
            where = places.along(panel, bars.axis, bars.middles)
        tables.append(np.column_stack([where, bars.lengths]))
    return tables[0], tables[1]


def _boxes(r: Panel, python: Panel, places: _Places) -> tuple[Points, Points]:
    axes = [next((axis for axis in "xy" if side.levels.get(axis)), None) for side in (r, python)]
    names = [set(side.levels[axis]) for side, axis in zip((r, python), axes, strict=True) if axis]
    is_named = len(names) == 2 and all(each - set(map(str, range(len(each) + 1))) for each in names)
    tables = []
    for panel, axis in zip((r, python), axes, strict=True):
        boxes = panel.table("boxes")
        where = places.along(panel, str(axis), boxes[:, 0]) if is_named else _ranks(boxes[:, 0])
        tables.append(np.column_stack([where, boxes[:, 1:]]))
    return tables[0], tables[1]


def _ranks(positions: Points) -> Points:
    return np.unique(positions.round(9), return_inverse=True)[1].astype(float) + 1


def _unlike(r: Points, python: Points, noun: str, columns: list[str]) -> Iterator[str]:
    """Hold two sets of marks against each other, in any order."""
    if len(r) != len(python):
        drawn = counted(len(r), noun).replace("boxs", "boxes")
        yield f"R draws {drawn} and Python {len(python):,}"
        return
    allowed = PRECISION * np.maximum(np.ptp(r, axis=0), 1e-6 * np.abs(r).max(axis=0)) + 1e-300
    if len(r) == 1:
        allowed = PRECISION * np.abs(r[0]) + 1e-300
    theirs = curves.in_order(r, allowed)
    ours = curves.in_order(python, allowed)
    rows, places = np.nonzero(~(np.abs(theirs - ours) <= allowed) & (theirs != ours))
    if len(rows):
        i, j = rows[0], places[0]
        yield (
            f"Where R's {noun} has {theirs[i, j]:.7g} for its {columns[j]}, "
            f"Python's has {ours[i, j]:.7g}"
        )
