"""Compare the lines of two panels, which may be drawn through other points."""

import numpy as np
from numpy.typing import NDArray

from port.harness.comparison.plots.marks import DENSITY_PRECISION, PRECISION

Points = NDArray[np.float64]

FEWEST_ON_A_CURVE = 30
"""A line through this many evenly spaced points stands for a function, and not for data."""
LEAST_OVERLAP = 0.7


def unbroken(points: Points) -> list[Points]:
    """The pieces of a line that is broken wherever a value is missing."""
    is_missing = ~np.isfinite(points).all(axis=1)
    pieces = np.split(points, np.flatnonzero(is_missing))
    pieces = [piece[np.isfinite(piece).all(axis=1)] for piece in pieces]
    return [piece for piece in pieces if len(piece) > 1]


def edges(outline: Points) -> list[Points]:
    """The upper and the lower edge of an area. One that lies along zero is only its base."""
    outline = outline[np.isfinite(outline).all(axis=1)]
    x, places = np.unique(outline[:, 0], return_inverse=True)
    found = []
    for extreme, start in ((np.maximum, -np.inf), (np.minimum, np.inf)):
        y = np.full(len(x), start)
        extreme.at(y, places, outline[:, 1])
        if y.any() and len(x) > 1:
            found.append(np.column_stack([x, y]))
    return found


def in_order(rows: Points, allowed: Points) -> Points:
    """Rows sorted so that rounding can hardly reorder them."""
    return rows[np.lexsort(np.round(rows / (allowed * np.pi)).T[::-1])]


def difference(r: list[Points], r_rules: Points, python: list[Points], rules: Points) -> str | None:
    """Say which of R's lines the port lacks, if any. A rule is an intercept and a slope."""
    if not r and not len(r_rules):
        return None
    everything = np.concatenate([*r, *python, np.zeros((0, 2))])
    size = np.ptp(everything, axis=0) if len(everything) else np.ones(2)
    allowed = PRECISION * np.where(size > 0, size, 1)
    straight = [*rules, *(rule for line in python if (rule := _as_rule(line, allowed)) is not None)]
    for rule in r_rules:
        if not any(_is_the_same_rule(rule, other) for other in straight):
            where = f"of intercept {rule[0]:.6g} and slope {rule[1]:.6g}"
            if np.isinf(rule[1]):
                where = f"at x = {rule[0]:.6g}"
            return f"R draws a line {where}, and Python does not"

    drawn = {key for line in python for key in _segments(line, allowed)}
    for line in r:
        if _segments(line, allowed) <= drawn or any(
            _is_the_same(line, other, allowed) for other in python
        ):
            continue
        rule = _as_rule(line, allowed)
        others = straight if _is_a_curve(line) else rules
        if rule is None or not any(_is_the_same_rule(rule, other) for other in others):
            ends = [f"({x:.6g}, {y:.6g})" for x, y in (line[0], line[-1])]
            return f"R draws a line from {ends[0]} to {ends[1]} that Python does not"
    return None


def _segments(line: Points, allowed: Points) -> set[frozenset[tuple[float, ...]]]:
    corners = list(map(tuple, np.round(line / (allowed * np.pi)).tolist()))
    pairs = map(frozenset, zip(corners, corners[1:], strict=False))  # noqa: RUF007
    return {pair for pair in pairs if len(pair) == 2}


def _as_rule(line: Points, allowed: Points) -> Points | None:
    first, last = line[line[:, 0].argmin()], line[line[:, 0].argmax()]
    if last[0] - first[0] <= allowed[0]:
        return np.array([first[0], np.inf])
    slope = (last[1] - first[1]) / (last[0] - first[0])
    intercept = first[1] - slope * first[0]
    is_straight = np.abs(intercept + slope * line[:, 0] - line[:, 1]).max() <= allowed[1]
    return np.array([intercept, slope]) if is_straight else None


def _is_the_same_rule(r: Points, python: Points) -> bool:
    return bool(np.allclose(r, python, PRECISION, 1e-12))


def _is_a_curve(line: Points) -> bool:
    steps = np.diff(line[:, 0])
    return len(line) >= FEWEST_ON_A_CURVE and steps[0] > 0 and bool(np.allclose(steps, steps[0]))


def _is_the_same(r: Points, python: Points, allowed: Points) -> bool:
    if r.shape == python.shape and (np.abs(r[:, 0] - python[:, 0]) <= allowed[0]).all():
        return bool((np.abs(r - python) <= allowed).all())
    if not (_is_a_curve(r) and _is_a_curve(python)):
        return False
    shared = r[(python[0, 0] <= r[:, 0]) & (r[:, 0] <= python[-1, 0])]
    if len(shared) < LEAST_OVERLAP * len(r) or _as_rule(r, allowed) is not None:
        return False
    gaps = np.abs(np.interp(shared[:, 0], python[:, 0], python[:, 1]) - shared[:, 1])
    return bool(gaps.max() <= DENSITY_PRECISION * np.ptp(r[:, 1]))
