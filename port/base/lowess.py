"""R's `lowess`: robust locally weighted regression (Cleveland, 1979)."""

import numpy as np

from port.numerics.checks import Floats
from port.numerics.compiling import hot

SPAN = 2 / 3
ROBUST_PASSES = 3
STEP = 0.01
"""How often a line is fitted, as a share of x's range. In between, the curve is straight."""


def lowess(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Return the corners of the smooth curve, from left to right."""
    order = np.argsort(x, kind="stable")
    x = x[order]
    y = y[order]
    anchors = _anchors(x)
    count = min(len(x), max(2, int(SPAN * len(x) + 1e-7)))
    # The nearest points to each anchor are a run, which starts where its two ends are as far away.
    firsts = np.searchsorted((x[: len(x) - count] + x[count:]) / 2, x[anchors])
    reaches = np.maximum(x[anchors] - x[firsts], x[firsts + count - 1] - x[anchors])
    starts = np.searchsorted(x, x[anchors] - reaches, side="left")
    stops = np.searchsorted(x, x[anchors] + reaches, side="right")

    trust = np.ones(len(x))
    smooth = np.empty(len(anchors))
    for _ in range(ROBUST_PASSES + 1):
        for k, (i, start, stop) in enumerate(zip(anchors, starts, stops, strict=True)):
            near = slice(start, stop)
            smooth[k] = _local_fit(
                x[near], y[near], trust[near], x[i], y[i], reaches[k], x[-1] - x[0]
            )
        misses = np.abs(y - np.interp(x, x[anchors], smooth))
        limit = 6 * np.median(misses)
        if limit <= 1e-7 * misses.mean():
            break
        shares = misses / limit
        trust = np.where(shares <= 0.001, 1, np.where(shares <= 0.999, (1 - shares**2) ** 2, 0))
    return x[anchors], smooth


def _anchors(x: Floats) -> list[int]:
    """Each is the last point within a step of the one before, or else the next distinct one."""
    anchors = [0]
    while x[anchors[-1]] < x[-1]:
        here = x[anchors[-1]]
        following, beyond = np.searchsorted(x, [here, here + STEP * (x[-1] - x[0])], side="right")
        anchors.append(int(max(following, beyond - 1)))
    return anchors


@hot(seconds_per_unit=2e-6, units=("x",))
def _local_fit(
    x: Floats, y: Floats, trust: Floats, at: float, own_y: float, reach: float, x_range: float
) -> float:
    """The weighted line's height at one x. Points that hardly spread give their mean."""
    total = 0.0
    sum_x = 0.0
    sum_y = 0.0
    sum_xx = 0.0
    sum_xy = 0.0
    scale = 1 / reach if reach > 0 else 0.0
    for i in range(len(x)):
        offset = x[i] - at
        distance = abs(offset) * scale
        closeness = 1.0 if distance <= 0.001 else 1 - distance * distance * distance
        weight = trust[i] * closeness * closeness * closeness if distance <= 0.999 else 0.0
        total += weight
        sum_x += weight * offset
        sum_y += weight * y[i]
        sum_xx += weight * offset * offset
        sum_xy += weight * offset * y[i]
    if total <= 0:
        return own_y
    mean_x = sum_x / total
    mean_y = sum_y / total
    variance = sum_xx / total - mean_x * mean_x
    if variance <= (0.001 * x_range) ** 2:
        return mean_y
    return mean_y - mean_x * (sum_xy / total - mean_x * mean_y) / variance
