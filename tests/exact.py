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


def exact_standard_errors(X, y):
    """Each is the root of an exact variance."""
    X = rational(X)
    y = rational(y)
    products = X.T @ X
    residuals = y - X @ solve(products, X.T @ y)
    variance = residuals @ residuals / (len(y) - len(products))
    units = rational(np.eye(len(products)))
    return np.sqrt([float(variance * solve(products, unit)[j]) for j, unit in enumerate(units)])
