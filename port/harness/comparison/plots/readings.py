"""Once two panels have the same marks: whether a reader would take them alike."""

from collections.abc import Iterator

import numpy as np

from port.harness.comparison import printed
from port.harness.comparison.plots.curves import Points
from port.harness.comparison.plots.panels import Panel, difference
from port.harness.comparison.wording import counted

MOST_GROUPS = 12
"""More colours than this are taken for a gradient."""


def misreading(r: Panel, python: Panel) -> str | None:
    """The first thing about the port's panel that gives its marks another meaning."""
    for check in (_axes, _hidden_points, _groups, _legend, _texts):
        for text in check(r, python):
            return text
    return None


def title_of_another(r: Panel, python: Panel, all_of_rs: list[Panel]) -> str | None:
    """Whether the port's panel bears the name of another of R's panels, and not its own."""
    shown = set(_words(python.title))
    if set(_words(r.title)) <= shown:
        return None
    if any(each.title and set(_words(each.title)) <= shown for each in all_of_rs):
        return f"R calls it {r.title!r}, and Python {python.title!r}"
    return None


def _words(text: str) -> list[str]:
    return [*printed.words_in(text), *(f"{each.value:g}" for each in printed.numbers_in(text))]


def _axes(r: Panel, python: Panel) -> Iterator[str]:
    for axis, other in ("xy", "yx"):
        own = _words(python.axis_titles.get(axis, ""))
        is_rs = own == _words(r.axis_titles.get(axis, ""))
        if own and not is_rs and own == _words(r.axis_titles.get(other, "")):
            yield f"Python's {axis} axis has the title of R's {other} axis"
        if r.levels.get(axis) or python.levels.get(axis):
            continue
        if axis in r.ranges and axis in python.ranges:
            are_reversed = [side.ranges[axis][0] > side.ranges[axis][1] for side in (r, python)]
            if are_reversed[0] != are_reversed[1]:
                yield f"Only {'R' if are_reversed[0] else 'Python'} reverses the {axis} axis"


def _hidden_points(r: Panel, python: Panel) -> Iterator[str]:
    counts = []
    for side in (r, python):
        points = side.table("points")
        is_seen = np.ones(len(points), bool)
        for column, axis in enumerate("xy"):
            low, high = sorted(side.ranges.get(axis, (-np.inf, np.inf)))
            is_seen &= (low <= points[:, column]) & (points[:, column] <= high)
        counts.append(int(is_seen.sum()))
    if counts[1] < counts[0]:
        yield f"R's axes take in {counted(counts[0], 'point')}, and Python's {counts[1]:,}"


def _groups(r: Panel, python: Panel) -> Iterator[str]:
    theirs = _points_by_colour(r)
    ours = _points_by_colour(python)
    if not 1 < len(theirs) <= MOST_GROUPS:
        return
    if len(theirs) != len(ours):
        yield f"R's points have {len(theirs)} colours, and Python's {len(ours):,}"
    for colour in theirs:
        if all(difference(r.part(colour, "points"), python.part(own, "points")) for own in ours):
            yield "The colours group the points in another way"


def _points_by_colour(panel: Panel) -> list[str]:
    colours = [colour for colour, kind, _ in panel.coloured if kind == "points"]
    return list(dict.fromkeys(colours))


def _legend(r: Panel, python: Panel) -> Iterator[str]:
    ours = {tuple(_words(name)): colour for name, colour in python.legend.items()}
    for name, colour in r.legend.items():
        own = ours.get(tuple(_words(name)))
        if own is None:
            continue
        for kind in ("points", "line"):
            if difference(r.part(colour, kind), python.part(str(own), kind)):
                yield f"The legends give the name {name!r} to other marks"
        if _are_other_sizes(r.fills.get(colour), python.fills.get(str(own))):
            yield f"The legends give the name {name!r} to other bars or boxes"


def _are_other_sizes(r: list[Points] | None, python: list[Points] | None) -> bool:
    """Either plot may lie on its side, and a bar of no length is not seen."""
    if not r or not python:
        return False
    sides = [
        np.array([size for size in sizes if size.all()]).reshape(-1, 2) for sizes in (r, python)
    ]
    if len(sides[0]) != len(sides[1]):
        return True
    theirs, ours = (np.sort(side, axis=0).T for side in sides)
    lengths = [each for each in theirs if each.size and np.ptp(each) > 1e-9] or list(theirs)
    return not any(np.allclose(one, other, rtol=1e-5) for one in lengths for other in ours)


def _texts(r: Panel, python: Panel) -> Iterator[str]:
    """A label may be nudged, but not so far that it stands nearer to another label's place."""
    if len(r.texts) < 2 or any(r.levels.values()) or any(python.levels.values()):
        return
    places: Points = np.array([(x, y) for x, y, _ in r.texts])
    size = np.ptp(places, axis=0)
    size[size == 0] = 1
    labels = np.array([label for _, _, label in r.texts])
    for x, y, label in python.texts:
        distances = np.linalg.norm((places - (x, y)) / size, axis=1)
        own = distances[labels == label]
        if len(own) and own.min() > 2 * distances.min() + 0.05:
            yield f"Python writes {label!r} where R writes {str(labels[distances.argmin()])!r}"
