"""Compare plots from unlike systems, by the points, lines, bars and boxes in each panel.

Base graphics and Matplotlib describe a panel as a dict. Its `marks` each have a `kind` and its
columns, `logs` names its logarithmic axes, and `x_levels` has the place of each name along x.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from port.harness.comparison.plots import curves
from port.harness.comparison.plots.curves import Points
from port.harness.comparison.plots.marks import PRECISION
from port.harness.comparison.wording import counted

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

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> Self:
        """The panel that a worker has described."""
        panel = cls(logs=set(fields.get("logs") or []))
        panel.levels = {name: dict(fields.get(f"{name}_levels") or {}) for name in "xy"}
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
        if kind == "line":
            self.lines += curves.unbroken(cells)
        elif kind == "area":
            self.lines += curves.edges(cells)
        else:
            self.tables[kind].append(cells[~np.isnan(cells).any(axis=1)])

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


def _bars(r: Panel, python: Panel, places: _Places) -> tuple[Points, Points]:
    """Each bar's place and length. Bars that stand apart and have no names go by their order."""
    sides = []
    for panel in (r, python):
        bars = panel.table("bars")
        sizes = bars[:, 1::2] - bars[:, ::2]
        bars = bars[sizes.all(axis=1)]
        sizes = sizes[sizes.all(axis=1)]
        is_lying = (
            len(bars) > 1
            and np.allclose(sizes[:, 1], sizes[0, 1])
            and not np.allclose(sizes[:, 0], sizes[0, 0])
        )
        across = int(is_lying)
        ends = bars[:, 2 - 2 * across : 4 - 2 * across]
        lengths = np.abs(sizes[:, 1 - across]) * np.sign(ends.sum(axis=1))
        middles = bars[:, 2 * across] + sizes[:, across] / 2
        touch = np.isclose(bars[:, 2 * across, None], bars[:200, 2 * across + 1]).any()
        sides.append((panel, "xy"[across], middles, lengths, touch))
    axis = sides[0][1]
    by_place = (axis == sides[1][1] and places.is_named(axis)) or (
        sides[0][4] and not any(r.levels.values())
    )
    tables = []
    for panel, own_axis, middles, lengths, _ in sides:
        where = places.along(panel, own_axis, middles) if by_place else _ranks(middles)
        tables.append(np.column_stack([where, lengths]))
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
