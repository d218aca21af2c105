"""Functions that make factors, or choose their contrasts."""

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from port.formula import contrasts
from port.formula.functions.registry import Memory, is_true, register, register_each, scalar
from port.formula.values import (
    MAX_LEVELS,
    Columns,
    Numbers,
    Text,
    Value,
    as_doubles,
    as_factor,
    as_text,
    is_kind,
    is_text,
)
from port.numerics import checks
from port.numerics.checks import Floats
from port.numerics.frames import TEXT


@register("factor")
def _factor(
    x: Value,
    levels: Value | None = None,
    labels: Value | None = None,
    *,
    ordered: Value | None = None,
    memory: Memory,
) -> pd.Categorical:
    is_ordered = None if ordered is None else is_true(ordered)
    if labels is None:
        return as_factor(x, levels, ordered=is_ordered)
    # New rows may lack some levels, and must still give each the label that the fit did.
    plain = as_factor(x, memory.get("levels", levels), ordered=is_ordered)
    memory["levels"] = Text(plain.categories.to_numpy(object))
    names = as_text(labels).tolist()
    if len(names) == 1 < len(plain.categories):
        names = [f"{names[0]}{k + 1}" for k in range(len(plain.categories))]
    return _labelled(plain.codes, names, len(plain.categories), is_ordered=bool(plain.ordered))


def _labelled(
    codes: NDArray[Any], labels: list[str], count: int, *, is_ordered: bool
) -> pd.Categorical:
    """Levels that get the same label become one."""
    if len(labels) != count:
        raise ValueError(f"it has {count} levels and {len(labels)} labels")
    merged, distinct = pd.factorize(pd.Index(labels, dtype=TEXT))
    return pd.Categorical.from_codes(np.append(merged, -1)[codes], distinct, is_ordered)


@register("cut")
def _cut(
    x: Value,
    breaks: Value,
    labels: Value | None = None,
    include_lowest: Value | None = None,
    right: Value | None = None,
    dig_lab: Value | None = None,
    ordered_result: Value | None = None,
    *,
    memory: Memory,
) -> Value:
    values = as_doubles(x)
    if not memory:
        memory["breaks"] = _breaks(values, as_doubles(breaks))
    edges = memory["breaks"]
    count = len(edges) - 1
    closes_right = right is None or is_true(right)
    codes = np.searchsorted(edges, values, side="left" if closes_right else "right") - 1
    if is_true(include_lowest):
        codes[values == edges[0 if closes_right else -1]] = 0 if closes_right else count - 1
    codes[codes >= count] = -1
    if labels is not None and is_kind(labels, "logical") and not is_true(labels):
        return Numbers(np.where(codes < 0, np.nan, codes + 1.0), "integer")
    if labels is None:
        digits = 3 if dig_lab is None else int(scalar(dig_lab))
        names = _intervals(edges, digits, closes_right, is_true(include_lowest))
    else:
        names = as_text(labels).tolist()
    return _labelled(codes, names, count, is_ordered=is_true(ordered_result))


def _breaks(values: Floats, given: Floats) -> Floats:
    """One number is how many equal intervals to make, whose ends then move out a little."""
    if len(given) > 1:
        if len(np.unique(given)) < len(given) or np.isnan(given).any():
            raise ValueError("its breaks must be distinct numbers")
        return np.sort(given)
    count = checks.whole("the number of intervals", given.item(), least=2, most=MAX_LEVELS)
    low = np.nanmin(values)
    high = np.nanmax(values)
    if not 0 < high - low < np.inf:
        raise ValueError("it needs finite values that vary")
    edges = np.linspace(low, high, count + 1)
    edges[[0, -1]] = low - (high - low) / 1000, high + (high - low) / 1000
    return edges


def _intervals(edges: Floats, digits: int, closes_right: bool, includes_all: bool) -> list[str]:
    """Such as (0,2.5], with enough digits to tell the breaks apart."""
    for precision in range(digits, max(12, digits) + 1):
        texts = [f"{edge + 0.0:.{precision}g}" for edge in edges]
        if len(set(texts)) == len(texts):
            break
    else:
        return [f"Range_{k}" for k in range(1, len(edges))]
    texts = [{"inf": " Inf", "-inf": "-Inf"}.get(text, text) for text in texts]
    form = "({},{}]" if closes_right else "[{},{})"
    names = [form.format(*pair) for pair in itertools.pairwise(texts)]
    if includes_all:
        end = 0 if closes_right else -1
        names[end] = f"[{names[end][1:-1]}]"
    return names


@register("interaction")
def _interaction(
    *parts: Value,
    drop: Value | None = None,
    sep: Value | None = None,
    lex_order: Value | None = None,
) -> pd.Categorical:
    """A model drops the levels that are not used, so `drop` changes nothing."""
    factors = [_as_factor(part) for part in parts]
    slowest_first = factors if is_true(lex_order) else factors[::-1]
    shape = [len(each.categories) for each in slowest_first]
    if math.prod(shape) > MAX_LEVELS:
        raise ValueError(f"it has over {MAX_LEVELS:,} levels")
    codes = np.ravel_multi_index([each.codes for each in slowest_first], shape, mode="clip")
    codes[np.any([each.codes < 0 for each in factors], axis=0)] = -1
    joint = "." if sep is None else as_text(sep).item()
    combinations = itertools.product(*(each.categories for each in slowest_first))
    names = [joint.join(each if is_true(lex_order) else each[::-1]) for each in combinations]
    return _labelled(codes, names, len(names), is_ordered=False)


@register("as.factor")
def _as_factor(x: Value) -> pd.Categorical:
    if isinstance(x, pd.Categorical):
        return x
    return as_factor(x)


@register("ordered")
def _ordered(x: Value, levels: Value | None = None) -> pd.Categorical:
    return as_factor(x, levels, ordered=True)


@register("as.ordered")
def _as_ordered(x: Value) -> pd.Categorical:
    return as_factor(x, ordered=True)


@register("relevel")
def _relevel(x: Value, ref: Value) -> pd.Categorical:
    if not isinstance(x, pd.Categorical) or x.ordered:
        raise ValueError("it takes an unordered factor")
    if is_text(ref):
        baseline = as_text(ref).item()
    else:
        baseline = x.categories[checks.whole("ref", scalar(ref), least=1) - 1]
    if baseline not in x.categories:
        raise ValueError(f"{baseline!r} is not a level")
    return x.reorder_categories([baseline, *x.categories.drop(baseline)])


@register("levels")
def _levels(x: Value) -> Text:
    return Text(_as_factor(x).categories.to_numpy(object))


@register("C")
def _with_contrasts(
    x: Value,
    contr: Value | None = None,
    how_many: Value | None = None,
    *,
    base: Value | None = None,
    memory: Memory,
) -> pd.Categorical:
    """The factor is as it was. The model finds its contrasts in `memory`."""
    if not is_text(x):
        raise ValueError("as in R, it takes a factor, so put factor() around the numbers")
    factor = _as_factor(x)
    if memory:
        return factor
    choice: Any = as_text(contr).item() if isinstance(contr, Text) else contr
    if base is not None:
        if choice not in (None, "treatment", "contr.treatment") or (
            choice is None and factor.ordered
        ):
            raise ValueError("only treatment contrasts have a base")
        choice = _contrasts(contrasts.treatment, _levels(factor), base)
    count = len(factor.categories) - 1
    if how_many is not None:
        count = checks.whole("how.many", scalar(how_many), least=1, most=count)
        choice = contrasts.chosen("It", factor, choice) or contrasts.treatment(
            list(factor.categories)
        )
    if isinstance(choice, Columns):
        if len(choice.suffixes) < count:
            raise ValueError("its matrix has too few columns, so give how.many")
        choice = Columns(choice.values[:, :count], choice.suffixes[:count])
    memory["contrasts"] = choice
    return factor


def _contrasts(scheme: Callable[..., Columns], n: Value, base: Value | None = None) -> Columns:
    """`n` is the levels, or how many there are."""
    levels = as_text(n).tolist()
    if len(levels) == 1:
        count = checks.whole("n", scalar(n), least=2, most=checks.MAX_COLUMNS)
        levels = [str(k + 1) for k in range(count)]
    return scheme(levels) if base is None else scheme(levels, scalar(base))


register_each(_contrasts, {f"contr.{name}": each for name, each in contrasts.SCHEMES.items()})
