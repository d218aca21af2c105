"""Reduce a tall problem to a small triangular one, in memory that does not grow with its rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from port.errors import InputError
from port.numerics.checks import Floats
from port.numerics.threads import by_parts

BLOCK_CELLS = 40_000  # a block of rows stays in the processor's cache
CHOLESKY_CONDITION = 1e3  # up to here, squaring the condition number leaves ten digits in R


def triangular(
    X: Floats,
    y: Floats | None = None,
    *,
    weights: Floats | None = None,
    centre: Floats | None = None,
) -> tuple[Floats, Floats]:
    """R (p × p) and Qᵀy of X = QR, after taking `centre` from each row and weighting it.

    A Cholesky factor of XᵀX costs a fraction of Householder QR, and is used when X, with its
    columns scaled alike, is so well conditioned that little is lost.
    """
    n, p = X.shape

    @np.errstate(all="ignore")
    def householder(rows: slice) -> Floats:
        top = np.zeros((0, p + 1))
        for block, response in _blocks(X, y, weights, centre, rows):
            stack = np.empty((len(top) + len(block), p + 1), order="F")
            stack[: len(top)], stack[len(top) :, :p], stack[len(top) :, p] = top, block, response
            top = np.linalg.qr(stack, mode="r")
        return top

    if X.size > BLOCK_CELLS and n > p:
        gram = cross_products(X, y, weights=weights, centre=centre)
        if _well_conditioned(gram):
            R = np.linalg.cholesky(gram[:, :p]).T
            return R, np.linalg.solve(R.T, gram[:, p])
    tops = by_parts(householder, n, p)
    top = tops[0] if len(tops) == 1 else np.linalg.qr(np.vstack(tops), mode="r")
    if not np.isfinite(top).all():
        raise InputError("The sums of these data overflow. Rescale them to smaller units.")
    top = np.vstack([top, np.zeros((p + 1 - len(top), p + 1))])
    return top[:p, :p], top[:p, p]


@np.errstate(all="ignore")
def cross_products(
    X: Floats, y: Floats | None, *, weights: Floats | None = None, centre: Floats | None = None
) -> Floats:
    """XᵀX with Xᵀy beside it. They overflow quietly."""
    n, p = X.shape

    @np.errstate(all="ignore")
    def over(rows: slice) -> Floats:
        total = np.zeros((p, p + 1))
        for block, response in _blocks(X, y, weights, centre, rows):
            # dot always lets other threads run, but copies a block that is not in one piece.
            multiply: Any = np.dot if block.flags.forc else np.matmul
            total[:, :p] += multiply(block.T, block)
            total[:, p] += 0 if y is None else multiply(response, block)
        return total

    return np.sum(by_parts(over, n, p), axis=0)


def reduced(
    X: Floats, y: Floats | None = None, *, centre: Floats | None = None
) -> tuple[Floats, Floats]:
    """A small matrix and vector with the same XᵀX and Xᵀy, and so the same singular values and solutions."""
    if X.size > BLOCK_CELLS and len(X) > X.shape[1]:
        return triangular(X, y, centre=centre)
    return X if centre is None else X - centre, np.zeros(len(X)) if y is None else y


def lengths(columns: Floats) -> Floats:
    """The length of each column, safe from overflow and underflow."""
    return np.hypot.reduce(columns, axis=0, initial=0.0)


def _well_conditioned(gram: Floats) -> bool:
    squares, products = np.diag(gram), np.abs(gram[:, -1]).max()
    if not (squares.min() > 1e-200 and squares.max() < 1e200 and products < 1e200):
        return False
    eigenvalues = np.linalg.eigvalsh(gram[:, :-1] / np.outer(np.sqrt(squares), np.sqrt(squares)))
    return bool(eigenvalues[0] * CHOLESKY_CONDITION**2 > eigenvalues[-1])


def _blocks(
    X: Floats, y: Floats | None, weights: Floats | None, centre: Floats | None, part: slice
) -> Iterator[tuple[Floats, Floats]]:
    """Centred and weighted rows of X and y, a block at a time."""
    p = X.shape[1]
    height = min(part.stop - part.start, max(BLOCK_CELLS // p, 8 * p))
    centres = None
    if centre is not None and centre.any():  # NumPy is slow to broadcast along a short row
        centres = np.empty_like(X[:height])
        centres[:] = centre
    for start in range(part.start, part.stop, height):
        rows = slice(start, min(start + height, part.stop))
        block = X[rows] if centres is None else X[rows] - centres[: rows.stop - start]
        response = np.zeros(len(block)) if y is None else y[rows]
        if weights is not None:
            roots = np.sqrt(weights[rows])
            block, response = block * roots[:, None], response * roots
        yield block, response
