"""Correct a least-squares solution until it is the exact one, rounded.

Each correction solves RᵀRδ = Xᵀ(y − Xβ). Its right-hand side is all cancellation, so it is summed
in pairs of doubles (Dekker, 1971), which carry about 32 digits.
"""

import math
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from port.numerics.checks import Floats
from port.numerics.compiling import helper, hot
from port.numerics.qr import lengths
from port.numerics.threads import by_parts, product

Real = TypeVar("Real", float, Floats)

ROUNDOFF = 2.0**-53
MOST_CORRECTIONS = 20
LANES = 256  # rows summed side by side, which the compiler turns into vector instructions


def refined(
    X: Floats, y: Floats, weights: Floats | None, kept: list[int], R: Floats, qty: Floats
) -> tuple[Floats, Floats]:
    """The coefficients of the kept columns, and the residuals."""
    # Scaling by powers of two is exact, and keeps every product far from overflow.
    scales = _to_unit(lengths(R))
    y_scale = float(_to_unit(max(y.max(), -y.min())))
    inverse = np.linalg.inv(R * scales)
    shrinkage = min(
        1.0, 16 * ROUNDOFF * float(np.sum(inverse**2))
    )  # of the error, at each correction
    beta, beta_low = inverse @ (qty * y_scale), np.zeros(len(kept))
    columns, w = np.array(kept, np.int64), np.empty(0) if weights is None else weights
    residuals, last = np.empty(len(y)), math.inf
    X, y, w = (
        _read_only(X),
        _read_only(np.ascontiguousarray(y)),
        _read_only(np.ascontiguousarray(w)),
    )

    def gradient_of(rows: slice) -> Floats:
        pair = np.empty((2, len(kept)))
        evaluate(
            X[rows],
            y[rows],
            w[rows],
            columns,
            scales,
            y_scale,
            beta,
            beta_low,
            residuals[rows],
            pair,
        )
        return pair

    for attempt in range(MOST_CORRECTIONS):
        evaluate = _residuals_and_gradient.for_work(len(y) * (len(kept) + 1))
        gradient = np.array(
            [math.fsum(each) for each in np.vstack(by_parts(gradient_of, *X.shape)).T.tolist()]
        )
        correction = inverse @ (gradient @ inverse)
        size = float(np.abs(correction).max(initial=0))
        if attempt > 1 and not size < last:  # noise is all that is left
            break
        beta, beta_low = _two_sum(beta, beta_low + correction)
        smallest = max(np.abs(beta).min(initial=math.inf), 1e-8 * np.abs(beta).max(initial=0))
        if shrinkage * size <= ROUNDOFF * smallest:
            change = np.zeros(X.shape[1])
            change[kept] = correction * scales
            residuals -= product(X, change)
            break
        last = size
    residuals /= y_scale
    return beta * scales / y_scale, residuals


def _to_unit(size: Floats | float) -> Floats:
    return np.ldexp(1.0, np.clip(-np.frexp(size)[1], -1000, 1000))


def _read_only(array: Floats) -> Floats:
    """pandas hands out read-only arrays, and Numba would compile again for each mix of the two kinds."""
    view = array.view()
    view.flags.writeable = False
    return view


@helper
def _two_sum(a: Real, b: Real) -> tuple[Real, Real]:
    """a + b, and exactly what rounding took from it."""
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


@helper
def _halves(a: float) -> tuple[float, float]:
    """Two numbers of 26 bits that add up to a, so that products of halves are exact."""
    big = 134217729.0 * a
    upper = big - (big - a)
    return upper, a - upper


@helper
def _add_product(high: float, low: float, a: float, b: float, b_low: float) -> tuple[float, float]:
    """(high + low) + a·(b + b_low), as such a pair again."""
    (a1, a2), (b1, b2), product = _halves(a), _halves(b), a * b
    lost = (((a1 * b1 - product) + a1 * b2) + a2 * b1) + a2 * b2
    high, carry = _two_sum(high, product)
    return high, low + (carry + (lost + a * b_low))


@hot(seconds_per_unit=5e-6)
def _residuals_and_gradient(
    X: Floats,
    y: Floats,
    weights: Floats,
    columns: NDArray[np.int64],
    scales: Floats,
    y_scale: float,
    beta: Floats,
    beta_low: Floats,
    residuals: Floats,
    gradient: Floats,
) -> None:
    p, lanes = len(columns), min(LANES, len(y))
    block, sums, sums_low = np.empty((p, lanes)), np.zeros((p, lanes)), np.zeros((p, lanes))
    r, r_low = np.empty(lanes), np.empty(lanes)
    for start in range(0, len(y), lanes):
        rows = X[start : start + lanes]
        for i in range(len(rows)):
            r[i], r_low[i] = y[start + i] * y_scale, 0.0
        for j in range(p):
            source, x, scale, b, b_low = (
                rows[:, columns[j]],
                block[j],
                scales[j],
                -beta[j],
                -beta_low[j],
            )
            for i in range(len(rows)):
                x[i] = source[i] * scale
            for i in range(len(rows)):
                r[i], r_low[i] = _add_product(r[i], r_low[i], x[i], b, b_low)
        for i in range(len(rows)):
            r[i], r_low[i] = _two_sum(r[i], r_low[i])
        for i in range(len(rows)):
            residuals[start + i] = r[i]
        for i in range(len(rows) if len(weights) else 0):
            r[i], r_low[i] = _add_product(0.0, 0.0, weights[start + i], r[i], r_low[i])
        for j in range(p):
            x, high, low = block[j], sums[j], sums_low[j]
            for i in range(len(rows)):
                high[i], low[i] = _add_product(high[i], low[i], x[i], r[i], r_low[i])
    for j in range(p):
        total, total_low = 0.0, 0.0
        for i in range(lanes):
            total, carry = _two_sum(total, sums[j, i])
            total_low += carry + sums_low[j, i]
        gradient[0, j], gradient[1, j] = total, total_low
