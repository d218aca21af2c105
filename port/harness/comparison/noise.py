"""Rounding noise around zero, which no relative tolerance can allow for."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from port.harness.comparison.tolerance import Floats

NOISE_ULPS = 64
LARGEST_NOISE = 1e-6
"""Beside huge values even a count is within a few ULPs of zero. Nothing this large is excused."""


def surely_noise(
    r: Floats, python: Floats, differing: NDArray[np.intp], *, is_labelled: bool
) -> NDArray[np.bool_]:
    """Which of the differing cells of one column are zero on both sides, but for rounding.

    The column's other values must have both signs, and both numbers must be within a few ULPs of
    their typical size. Two numbers that are not negative could still be tiny p-values beside
    other statistics. So they also need the other values to sum to zero, as residuals do, or else
    to be unnamed and as large as cancellation would leave them.
    """
    sizes = np.maximum(np.abs(r[differing]), np.abs(python[differing]))
    is_small = sizes < LARGEST_NOISE
    if not is_small.any():
        return is_small
    others = np.delete(r, differing)
    others = others[np.isfinite(others) & (others != 0)]
    if not others.min(initial=0) < 0 < others.max(initial=0):
        return np.zeros(len(differing), bool)

    ulp = math.ulp(1) * np.median(np.abs(others))
    is_small &= sizes <= NOISE_ULPS * ulp
    if len(others) > 2 and abs(others.sum()) <= 1e-9 * np.abs(others).sum():
        return is_small
    is_no_probability = (r[differing] < 0) | (python[differing] < 0)
    if not is_labelled:
        is_no_probability |= sizes >= ulp / NOISE_ULPS
    return is_small & is_no_probability


def may_be_noise(r: NDArray[Any], python: NDArray[Any], scale: float) -> bool:
    """Whether these differing numbers could all be zeros, in a result as large as `scale`."""
    both = np.concatenate([r, python])
    size = float(np.abs(both).max())
    if not size < 1e-3:
        return False
    has_negatives = bool((both.real < 0).any())
    if size <= 1e-10 * scale:
        return has_negatives or size >= math.ulp(scale) / 1024
    # With nothing larger beside them, as in a perfect fit, only their disorder speaks for it.
    has_both_signs = has_negatives and bool((both.real > 0).any())
    lesser = min(np.abs(r).max(), np.abs(python).max())
    return size < 1e-12 and has_both_signs and bool(lesser < 1e-6 * size)
