"""Functions that give several columns, or that learn from the fitted data."""

import math
from collections.abc import Iterator

import numpy as np

from port.formula.contrasts import numbered
from port.formula.functions.registry import Memory, is_true, register, scalar
from port.formula.polynomials import OrthogonalPolynomials
from port.formula.splines import SplineBasis, quantile_knots
from port.formula.values import (
    Columns,
    Numbers,
    Value,
    as_doubles,
    as_matrix,
    is_kind,
    is_missing,
    length,
)
from port.numerics import checks
from port.numerics.checks import Floats

MAX_DEGREE = 50


@register("cbind")
def _bind_columns(*parts: Value, labels: list[str], **named: Value) -> Columns:
    """`labels` has the name of each part that is a bare variable."""
    blocks = []
    suffixes = []
    for label, part in [*zip(labels, parts, strict=True), *named.items()]:
        blocks.append(as_matrix(part))
        suffixes += part.suffixes if isinstance(part, Columns) else [label]
    rows = max(map(len, blocks))
    matrix = np.hstack([np.broadcast_to(each, (rows, each.shape[1])) for each in blocks])
    return Columns(matrix, suffixes) if any(suffixes) else numbered(matrix)


@register("poly", "polym")
def _poly(
    *parts: Value, degree: Value | None = None, raw: Value | None = None, memory: Memory
) -> Columns:
    """With several variables, it has each product of their polynomials up to that total degree."""
    if (
        len(parts) == 2
        and degree is None
        and memory.setdefault("has degree", length(parts[1]) == 1)
    ):
        degree = parts[1]
        parts = parts[:1]
    highest = checks.whole(
        "the degree", 1 if degree is None else scalar(degree), least=1, most=MAX_DEGREE
    )
    variables = np.hstack([as_matrix(part) for part in parts]).T
    bases = [
        _powers(x, highest, is_true(raw), memory.setdefault(j, {})) for j, x in enumerate(variables)
    ]
    if len(bases) == 1:
        return numbered(bases[0])
    checks.whole(
        "the number of products", math.comb(highest + len(bases), highest), most=checks.MAX_COLUMNS
    )
    orders = list(_orders(len(bases), highest))[1:]
    columns = [
        math.prod(basis[:, k - 1] for basis, k in zip(bases, order, strict=True) if k)
        for order in orders
    ]
    return Columns(np.column_stack(columns), [".".join(map(str, order)) for order in orders])


def _powers(x: Floats, degree: int, is_raw: bool, memory: Memory) -> Floats:
    if is_raw:
        return x[:, None] ** np.arange(1, degree + 1)
    if not memory:
        if not checks.all_finite(x) or len(np.unique(x)) <= degree:
            raise ValueError(
                "as in R, it needs more distinct values than its degree, and none missing"
            )
        memory["basis"] = OrthogonalPolynomials.fit(x, degree)
    basis: OrthogonalPolynomials = memory["basis"]
    return basis.at(x)


def _orders(variables: int, most: int) -> Iterator[tuple[int, ...]]:
    """Each variable's degree, for a total of at most `most`. The first varies fastest."""
    if variables == 0:
        yield ()
        return
    for last in range(most + 1):
        for earlier in _orders(variables - 1, most - last):
            yield (*earlier, last)


@register("bs", "splines::bs")
def _b_splines(
    x: Value,
    df: Value | None = None,
    knots: Value | None = None,
    degree: Value | None = None,
    intercept: Value | None = None,
    Boundary_knots: Value | None = None,
    *,
    memory: Memory,
) -> Columns:
    if not memory:
        order = checks.whole(
            "the degree", 3 if degree is None else scalar(degree), least=1, most=MAX_DEGREE
        )
        placed = _knots(x, df, knots, Boundary_knots, order + int(is_true(intercept)))
        memory["basis"] = SplineBasis.b_splines(*placed, order, intercept=is_true(intercept))
    return numbered(memory["basis"].at(as_doubles(x)))


@register("ns", "splines::ns")
def _natural_splines(
    x: Value,
    df: Value | None = None,
    knots: Value | None = None,
    intercept: Value | None = None,
    Boundary_knots: Value | None = None,
    *,
    memory: Memory,
) -> Columns:
    if not memory:
        placed = _knots(x, df, knots, Boundary_knots, 1 + int(is_true(intercept)))
        memory["basis"] = SplineBasis.natural(*placed, intercept=is_true(intercept))
    return numbered(memory["basis"].at(as_doubles(x)))


def _knots(
    x: Value, df: Value | None, knots: Value | None, boundary: Value | None, fewest: int
) -> tuple[Floats, Floats]:
    """The inner knots and the boundary ones. With no inner ones, the basis has `fewest` columns."""
    known = as_doubles(x)[~is_missing(x)]
    ends = (
        np.array([known.min(), known.max()]) if boundary is None else np.sort(as_doubles(boundary))
    )
    if len(ends) != 2 or not -np.inf < ends[0] < ends[1] < np.inf:
        raise ValueError("it needs two distinct, finite boundary knots")
    if knots is not None:
        inner = as_doubles(knots)
        if not ((inner > ends[0]) & (inner < ends[1])).all():
            raise ValueError("its knots must lie inside the boundary knots")
        return inner, ends
    columns = fewest if df is None else checks.whole("df", scalar(df), most=checks.MAX_COLUMNS)
    return quantile_knots(known, ends, max(0, columns - fewest)), ends


@register("scale")
def _scale(
    x: Value, center: Value | None = None, scale: Value | None = None, *, memory: Memory
) -> Numbers:
    values = as_doubles(x)
    if not memory:
        known = values[~np.isnan(values)]
        centre = _scale_setting(center, if_true=known.mean(), if_false=0)
        spread = np.sqrt(np.sum((known - centre) ** 2) / max(1, len(known) - 1))
        memory["centre"] = centre
        memory["scale"] = _scale_setting(scale, if_true=spread, if_false=1)
    return Numbers((values - memory["centre"]) / memory["scale"])


def _scale_setting(given: Value | None, *, if_true: float, if_false: float) -> float:
    if given is None:
        return if_true
    if not is_kind(given, "logical"):
        return scalar(given)
    return if_true if is_true(given) else if_false
