"""Least squares in rational numbers, as the standard that the solvers are held to."""

from fractions import Fraction

import numpy as np

rational = np.vectorize(Fraction, otypes=[object])


def solve(matrix, right):
    """Gauss-Jordan elimination, for a positive definite matrix."""
    system = np.column_stack([matrix, right])
    for k in range(len(system)):
        system[k] /= system[k, k]
        others = np.arange(len(system)) != k
        system[others] -= np.outer(system[others, k], system[k])
    return system[:, -1]


def exact(X, y, weights=None, penalty=0):
    """The solution of (XᵀWX + diag(penalty))β = XᵀWy, rounded once."""
    X = rational(X)
    weighted = X.T if weights is None else X.T * rational(weights)
    diagonal = np.diag(rational(np.broadcast_to(penalty, X.shape[1]).tolist()))
    return solve(weighted @ X + diagonal, weighted @ rational(y)).astype(float)
