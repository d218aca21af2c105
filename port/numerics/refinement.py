"""Iterative refinement: correct a least-squares solution until it is the exact one, rounded.

Each correction δ solves RᵀRδ = Xᵀ(y − Xβ). That right-hand side is all cancellation, so it is
summed in double-double arithmetic (Dekker, 1971): each number is a pair of doubles, `high` and
`low`, which together carry about 32 digits.
"""

import math

import numpy as np

from port.numerics.checks import Floats, Integers
from port.numerics.compiling import helper, hot
from port.numerics.qr import lengths
from port.numerics.threads import by_parts, product

ROUNDOFF = 2.0**-53
MOST_CORRECTIONS = 20
LANES = 256  # rows summed side by side, which the compiler turns into vector instructions


def refined(
    X: Floats, y: Floats, weights: Floats | None, kept: list[int], R: Floats, qty: Floats
) -> tuple[Floats, Floats]:
    """Return the coefficients of the kept columns, and the residuals.

    `R` is the triangular factor of the QR decomposition, and `qty` is Qᵀy.
    """
    data = _ScaledData(X, y, weights, kept, R)
    inverse = np.linalg.inv(R * data.scales)
    # Each correction leaves at most this share of the error.
    contraction = min(1.0, 16 * ROUNDOFF * float(np.sum(inverse**2)))
    beta = inverse @ (qty * data.y_scale)
    beta_low = np.zeros(len(kept))

    last_size = math.inf
    for attempt in range(MOST_CORRECTIONS):
        correction = inverse @ (data.gradient(beta, beta_low) @ inverse)
        size = float(np.abs(correction).max(initial=0))
        if attempt > 1 and not size < last_size:  # noise is all that is left
            break
        beta, beta_low = _two_sum(beta, beta_low + correction)
        sizes = np.abs(beta)
        # A coefficient this far below the largest may be zero, and has no last bit to settle.
        smallest = max(sizes.min(initial=math.inf), 1e-8 * sizes.max(initial=0))
        if contraction * size <= ROUNDOFF * smallest:  # another correction would change no bit
            change = np.zeros(X.shape[1])
            change[kept] = correction * data.scales
            data.residuals -= product(X, change)
            break
        last_size = size

    data.residuals /= data.y_scale
    return beta * data.scales / data.y_scale, data.residuals


class _ScaledData:
    """The data in units that are powers of two. That is exact, and keeps products from overflow."""

    def __init__(
        self, X: Floats, y: Floats, weights: Floats | None, kept: list[int], R: Floats
    ) -> None:
        self.X = _read_only(X)
        self.y = _read_only(np.ascontiguousarray(y))
        self.weights = _read_only(np.empty(0) if weights is None else np.ascontiguousarray(weights))
        self.columns = np.array(kept, np.int64)
        self.scales = _unit_scale(lengths(R))
        self.y_scale = float(_unit_scale(max(y.max(), -y.min())))
        self.residuals = np.empty(len(y))

    def gradient(self, beta: Floats, beta_low: Floats) -> Floats:
        """Return Xᵀ(y − Xβ), and leave y − Xβ in `residuals`."""
        evaluate = _residuals_and_gradient.for_work(len(self.y) * (len(beta) + 1))

        def over(rows: slice) -> Floats:
            return evaluate(
                self.X[rows],
                self.y[rows],
                self.weights[rows],
                self.columns,
                self.scales,
                self.y_scale,
                beta,
                beta_low,
                self.residuals[rows],
            )

        pieces = np.concatenate(by_parts(over, *self.X.shape))
        return np.array([math.fsum(column) for column in pieces.T.tolist()])


def _unit_scale(size: Floats | float) -> Floats:
    """The power of two that brings `size` to between a half and 1."""
    _, exponent = np.frexp(size)
    return np.ldexp(1.0, np.minimum(np.maximum(-exponent, -1000), 1000))


def _read_only(array: Floats) -> Floats:
    """pandas hands out read-only arrays, and Numba would compile again for each mix of them."""
    view = array.view()
    view.flags.writeable = False
    return view


@helper
def _two_sum[Real: (float, Floats)](a: Real, b: Real) -> tuple[Real, Real]:
    """a + b, and exactly what rounding took from it."""
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


@helper
def _halves(a: float) -> tuple[float, float]:
    """Two numbers of 26 bits that add up to a, so that products of halves are exact."""
    spread = (2.0**27 + 1) * a
    upper = spread - (spread - a)
    return upper, a - upper


@helper
def _add_product(high: float, low: float, a: float, b: float, b_low: float) -> tuple[float, float]:
    """(high + low) + a·(b + b_low), as such a pair again."""
    a_upper, a_lower = _halves(a)
    b_upper, b_lower = _halves(b)
    rounded = a * b
    lost = a_upper * b_upper - rounded + a_upper * b_lower + a_lower * b_upper + a_lower * b_lower
    high, carry = _two_sum(high, rounded)
    return high, low + (carry + (lost + a * b_low))


@hot(seconds_per_unit=5e-6, units=("X",))
def _residuals_and_gradient(
    X: Floats,
    y: Floats,
    weights: Floats,
    columns: Integers,
    scales: Floats,
    y_scale: float,
    beta: Floats,
    beta_low: Floats,
    residuals: Floats,
) -> Floats:
    """Fill in the residuals, and return the gradient's high and low parts as two rows."""
    p = len(columns)
    lanes = min(LANES, len(y))
    block = np.empty((p, lanes))
    r = np.empty(lanes)
    r_low = np.empty(lanes)
    sums = np.zeros((p, lanes))
    sums_low = np.zeros((p, lanes))

    for start in range(0, len(y), lanes):
        rows = X[start : start + lanes]
        # r = y − Xβ
        for i in range(len(rows)):
            r[i] = y[start + i] * y_scale
            r_low[i] = 0.0
        for j in range(p):
            source = rows[:, columns[j]]
            x = block[j]
            scale = scales[j]
            minus_beta = -beta[j]
            minus_beta_low = -beta_low[j]
            for i in range(len(rows)):
                x[i] = source[i] * scale
            for i in range(len(rows)):
                r[i], r_low[i] = _add_product(r[i], r_low[i], x[i], minus_beta, minus_beta_low)
        for i in range(len(rows)):
            r[i], r_low[i] = _two_sum(r[i], r_low[i])
        for i in range(len(rows)):
            residuals[start + i] = r[i]

        # sums += XᵀWr, lane by lane
        if len(weights) > 0:
            for i in range(len(rows)):
                r[i], r_low[i] = _add_product(0.0, 0.0, weights[start + i], r[i], r_low[i])
        for j in range(p):
            x = block[j]
            high = sums[j]
            low = sums_low[j]
            for i in range(len(rows)):
                high[i], low[i] = _add_product(high[i], low[i], x[i], r[i], r_low[i])
    return _sum_of_lanes(sums, sums_low)


@hot(seconds_per_unit=1e-6, units=("sums",))
def _sum_of_lanes(sums: Floats, sums_low: Floats) -> Floats:
    totals = np.empty((2, len(sums)))
    for j in range(len(sums)):
        high = 0.0
        low = 0.0
        for i in range(sums.shape[1]):
            high, carry = _two_sum(high, sums[j, i])
            low += carry + sums_low[j, i]
        totals[0, j] = high
        totals[1, j] = low
    return totals
