"""Decide which columns add nothing to the ones before them."""

import numpy as np

from port.numerics.checks import Floats
from port.numerics.qr import lengths

ROUNDING_NOISE = (
    1e-13  # what storing and factoring can leave of an exact dependence, with room to spare
)


def independent(X: Floats, R: Floats, qty: Floats, tol: float) -> tuple[list[int], Floats, Floats]:
    """The columns to keep, and R and Qᵀy for those alone.

    R drops a column when the part that earlier columns cannot explain is below `tol` times its
    length. That also drops good columns far from zero, such as timestamps. So a column that
    fails R's test is still kept if that part is above `tol` times its spread, and above noise.
    Its rounding can then pass for signal in later columns, so they must stand above noise too.
    """
    size = lengths(R)
    kept = list(range(len(R)))
    both = np.column_stack([R, qty])
    k, offsets = 0, False
    while k < len(kept):
        j, unexplained = kept[k], abs(both[k, k])
        r_keeps = unexplained > max(tol, ROUNDING_NOISE / 100) * size[j]
        if (r_keeps and not offsets) or (
            (r_keeps or unexplained > tol * size[j] * _relative_spread(X[:, j]))
            and unexplained > ROUNDING_NOISE * _cancelling(both, k, size[kept])
        ):
            k, offsets = k + 1, offsets or not r_keeps
            continue
        del kept[k]
        both = np.delete(both, k, axis=1)
        corner = np.linalg.qr(both[k:, k:], mode="r")
        both[k:, k:] = 0
        both[k : k + len(corner), k:] = corner
    return kept, both[:k, :k], both[:k, k]


def _relative_spread(column: Floats) -> float:
    """Spread over size, among the entries that are not zero: an interaction is zero outside its group."""
    values = column[column != 0]
    if not len(values) or values.min() == values.max():
        return 1.0
    values = values / np.abs(values).max()
    return float(values.std() / np.sqrt(np.mean(values**2)))


def _cancelling(R: Floats, k: int, size: Floats) -> float:
    """The total length of the terms that cancel when column k is written from the earlier ones."""
    return float(size[k] + np.abs(np.linalg.solve(R[:k, :k] / size[:k], R[:k, k])).sum())
