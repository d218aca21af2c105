"""Reduce a tall problem to a small triangular one, in memory that does not grow with its rows."""

from collections.abc import Iterator
from dataclasses import dataclass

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
    """Return R and Qᵀy of X = QR, after taking `centre` from each row and weighting it.

    R has min(n, p) rows. A Cholesky factor of XᵀX costs a fraction of Householder QR, and is
    used when X, with its columns scaled alike, is so well conditioned that little is lost.
    """
    n, p = X.shape
    data = _Data(X, y, weights, centre)
    if _is_large_and_tall(X):
        products = np.sum(by_parts(data.cross_products, n, p), axis=0)
        R = _accurate_cholesky(products)
        if R is not None:
            return R, np.linalg.solve(R.T, products[:, p])

    factors = by_parts(data.householder, n, p)
    factor = factors[0]
    if len(factors) > 1:
        factor = np.linalg.qr(np.vstack(factors), mode="r")
    if not np.isfinite(factor).all():
        raise InputError("The sums of these data overflow. Rescale them to smaller units.")
    return factor[:p, :p], factor[:p, p]


def cross_products(X: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Return XᵀX and Xᵀy. They overflow without a warning."""
    with np.errstate(all="ignore"):
        products = np.sum(by_parts(_Data(X, y).cross_products, *X.shape), axis=0)
    return products[:, :-1], products[:, -1]


def reduced(
    X: Floats, y: Floats | None = None, *, centre: Floats | None = None
) -> tuple[Floats, Floats]:
    """Return a small matrix and vector that have the data's own XᵀX and Xᵀy.

    So they also have the data's singular values and least-squares solutions.
    """
    if _is_large_and_tall(X):
        return triangular(X, y, centre=centre)
    if centre is not None:
        X = X - centre
    if y is None:
        y = np.zeros(len(X))
    return X, y


def lengths(columns: Floats) -> Floats:
    """Return the length of each column, safe from overflow and underflow."""
    return np.hypot.reduce(columns, axis=0, initial=0.0)


def _is_large_and_tall(X: Floats) -> bool:
    return X.size > BLOCK_CELLS and X.shape[0] > X.shape[1]


def _accurate_cholesky(products: Floats) -> Floats | None:
    """Return the upper Cholesky factor of XᵀX, or None if too many digits would be lost."""
    XtX = products[:, :-1]
    squares = np.diag(XtX)
    in_range = squares.min() > 1e-200 and np.abs(products).max() < 1e200
    if not in_range:
        return None
    try:
        R = np.linalg.cholesky(XtX).T
    except np.linalg.LinAlgError:
        return None
    sizes = np.sqrt(squares)
    if (np.diag(R) * CHOLESKY_CONDITION < sizes).any():  # no need for the costly eigenvalues
        return None
    eigenvalues = np.linalg.eigvalsh(XtX / np.outer(sizes, sizes))
    if eigenvalues[0] * CHOLESKY_CONDITION**2 > eigenvalues[-1]:
        return R
    return None


@dataclass
class _Data:
    """X and y, to be centred, weighted and reduced one block of rows at a time."""

    X: Floats
    y: Floats | None
    weights: Floats | None = None
    centre: Floats | None = None

    @np.errstate(all="ignore")
    def householder(self, rows: slice) -> Floats:
        """Return the triangular factor of these rows of X, with y as one more column."""
        p = self.X.shape[1]
        factor = np.zeros((0, p + 1))
        for block, response in self._blocks(rows):
            top = len(factor)
            stack = np.empty((top + len(block), p + 1), order="F")
            stack[:top] = factor
            stack[top:, :p] = block
            stack[top:, p] = response
            factor = np.linalg.qr(stack, mode="r")
        return factor

    @np.errstate(all="ignore")
    def cross_products(self, rows: slice) -> Floats:
        """Return XᵀX over these rows, with Xᵀy as one more column."""
        p = self.X.shape[1]
        total = np.zeros((p, p + 1))
        for block, response in self._blocks(rows):
            total[:, :p] += _multiply(block.T, block)
            if self.y is not None:
                total[:, p] += _multiply(response, block)
        return total

    def _blocks(self, part: slice) -> Iterator[tuple[Floats, Floats]]:
        p = self.X.shape[1]
        height = min(part.stop - part.start, max(BLOCK_CELLS // max(p, 1), 8 * p))
        centres = None
        if self.centre is not None and self.centre.any():
            centres = np.empty_like(self.X[:height])  # NumPy is slow to broadcast a short row
            centres[:] = self.centre

        for start in range(part.start, part.stop, height):
            rows = slice(start, min(start + height, part.stop))
            block = self.X[rows]
            response = np.zeros(len(block)) if self.y is None else self.y[rows]
            if centres is not None:
                block = block - centres[: len(block)]
            if self.weights is not None:
                roots = np.sqrt(self.weights[rows])
                block = block * roots[:, None]
                response = response * roots
            yield block, response


def _multiply(left: Floats, block: Floats) -> Floats:
    """`dot` always lets other threads run, but it copies a block that is not in one piece."""
    if block.flags.forc:
        return np.dot(left, block)
    return np.matmul(left, block)
