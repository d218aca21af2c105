"""Reduce a tall problem to a small triangular one, in memory that does not grow with its rows."""

from collections.abc import Iterator

import numpy as np

from port.base.checks import Floats
from port.errors import InputError

BLOCK_CELLS = 40_000  # a block of rows stays in the processor's cache
CHOLESKY_CONDITION = 1e3  # up to here, squaring the condition number leaves ten digits in R


def triangular(
    X: Floats, y: Floats | None = None, *, weights: Floats | None = None, centre: Floats | None = None
) -> tuple[Floats, Floats]:
    """R (p × p) and Qᵀy of X = QR, after taking `centre` from each row and weighting it.

    A Cholesky factor of XᵀX costs a fraction of Householder QR, and is used when X, with its
    columns scaled alike, is so well conditioned that little is lost.
    """
    p = X.shape[1]
    with np.errstate(all="ignore"):
        if X.size > BLOCK_CELLS and len(X) > p:
            gram = np.zeros((p + 1, p + 1))
            for block in _blocks(X, y, weights, centre):
                gram += block.T @ block
            if _well_conditioned(gram):
                R = np.linalg.cholesky(gram[:p, :p]).T
                return R, np.linalg.solve(R.T, gram[:p, p])
        top = np.zeros((0, p + 1))
        for block in _blocks(X, y, weights, centre):
            top = np.linalg.qr(np.vstack([top, block]), mode="r")
    if not np.isfinite(top).all():
        raise InputError("The sums of these data overflow. Rescale them to smaller units.")
    top = np.vstack([top, np.zeros((p + 1 - len(top), p + 1))])
    return top[:p, :p], top[:p, p]


def reduced(X: Floats, y: Floats | None = None, *, centre: Floats | None = None) -> tuple[Floats, Floats]:
    """A small matrix and vector with the same XᵀX and Xᵀy, and so the same singular values and solutions."""
    if X.size > BLOCK_CELLS and len(X) > X.shape[1]:
        return triangular(X, y, centre=centre)
    return X if centre is None else X - centre, np.zeros(len(X)) if y is None else y


def lengths(columns: Floats) -> Floats:
    """The length of each column, safe from overflow and underflow."""
    return np.hypot.reduce(columns, axis=0, initial=0.0)


def _well_conditioned(gram: Floats) -> bool:
    squares = np.diag(gram)
    if not ((squares[:-1] > 1e-200).all() and (squares < 1e200).all()):
        return False
    size = np.sqrt(squares[:-1])
    eigenvalues = np.linalg.eigvalsh(gram[:-1, :-1] / np.outer(size, size))
    return bool(eigenvalues[0] * CHOLESKY_CONDITION**2 > eigenvalues[-1])


def _blocks(X: Floats, y: Floats | None, weights: Floats | None, centre: Floats | None) -> Iterator[Floats]:
    """Rows of [X y], a block at a time. Each block overwrites the last."""
    n, p = X.shape
    height = min(n, max(BLOCK_CELLS // (p + 1), 8 * p))
    buffer = np.zeros((height, p + 1), order="F" if X.flags.f_contiguous else "C")
    for start in range(0, n, height):
        rows, block = slice(start, start + height), buffer[: n - start]
        if centre is None:
            block[:, :p] = X[rows]
        else:
            np.subtract(X[rows], centre, out=block[:, :p])
        if y is not None:
            block[:, p] = y[rows]
        if weights is not None:
            block *= np.sqrt(weights[rows, None])
        yield block
