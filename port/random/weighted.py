"""R's `sample` with `prob`. Here the items count from 0."""

import math

import numpy as np
from numpy.typing import ArrayLike

from port.errors import InputError
from port.numerics import checks
from port.numerics.checks import Floats, Integers
from port.numerics.compiling import helper, hot
from port.random.driver import BLOCK
from port.random.mersenne_twister import State, next_uniform
from port.random.sample import random_bits

FEWEST_FOR_ALIASES = 201
"""R uses Walker's method once this many items have over a tenth of the mean chance."""
WORK_AT_A_TIME = 10**8


def chances(prob: ArrayLike) -> Floats:
    """Weights as shares of their sum, which R adds up in their order."""
    weights = checks.doubles("prob", prob).ravel(order="F")
    if len(weights) == 0:
        raise InputError("prob is empty. Give one weight for each item.")
    return weights / np.cumsum(checks.weights(checks.finite("prob", weights)))[-1]


def sample(state: State, p: Floats, size: int, *, replace: bool, rounding: bool) -> Integers:
    """Draw `size` items with these chances."""
    out = np.empty(size, np.int64)
    blocks = [out[done : done + BLOCK] for done in range(0, size, BLOCK)]
    if replace and np.count_nonzero(len(p) * p > 0.1) >= FEWEST_FOR_ALIASES:
        cuts = len(p) * p
        aliases = np.arange(len(p))
        _make_aliases(cuts, aliases)
        fill = _fill_by_aliases.for_work(size)
        for block in blocks:
            fill(state, block, cuts, aliases, rounding)
        return out

    items = np.arange(len(p))
    _sort_downwards(p, items)
    if replace:
        totals = np.cumsum(p)
        totals[-1] = np.inf
        guide = np.searchsorted(totals, np.arange(1024) / 1024)
        search = _fill_by_search.for_work(size)
        for block in blocks:
            search(state, block, totals, guide, items)
        return out

    if size > np.count_nonzero(p):
        raise InputError(
            f"Cannot take {size:,} items when only {np.count_nonzero(p):,} have any weight. "
            "Lower size, or pass replace=True."
        )
    left = 1.0
    step = max(1, WORK_AT_A_TIME // len(p))
    for done in range(0, size, step):
        left = _take(state, out[done : done + step], p[done:], items[done:], left)
    return out


@hot(seconds_per_unit=1e-5, units=("p",))
def _sort_downwards(p: Floats, items: Integers) -> None:
    """Heapsort (Williams, 1964). It is not stable, and R's order among equal weights is its own."""
    for root in range(len(p) // 2 - 1, -1, -1):
        _sift(p, items, root, len(p))
    for end in range(len(p) - 1, 0, -1):
        _swap(p, items, 0, end)
        _sift(p, items, 0, end)


@helper
def _sift(p: Floats, items: Integers, parent: int, end: int) -> None:
    child = 2 * parent + 1
    while child < end:
        if child + 1 < end and p[child + 1] < p[child]:
            child += 1
        if p[parent] <= p[child]:
            break
        _swap(p, items, parent, child)
        parent = child
        child = 2 * parent + 1


@helper
def _swap(p: Floats, items: Integers, i: int, j: int) -> None:
    p[i], p[j] = p[j], p[i]
    items[i], items[j] = items[j], items[i]


@hot(seconds_per_unit=4e-6, units=("out",))
def _fill_by_search(
    state: State, out: Integers, totals: Floats, guide: Integers, items: Integers
) -> None:
    """Invert the running totals. `guide` says where to start (Chen and Asau, 1974)."""
    for i in range(len(out)):
        u = next_uniform(state)
        j = guide[int(u * len(guide))]
        while u > totals[j]:
            j += 1
        out[i] = items[j]


@hot(seconds_per_unit=2e-7, units=("out", "p"))
def _take(state: State, out: Integers, p: Floats, items: Integers, left: float) -> float:
    """Draw without replacement, and return the weight that is left.

    The items before each one that is taken move up, so that what remains stays in order.
    """
    for first in range(len(out)):
        target = left * next_uniform(state)
        j = first
        total = p[j]
        while target > total and j < len(p) - 1:
            j += 1
            total += p[j]
        out[first] = items[j]
        left -= p[j]
        for k in range(j, first, -1):
            p[k] = p[k - 1]
            items[k] = items[k - 1]
    return left


@hot(seconds_per_unit=2e-6, units=("cuts",))
def _make_aliases(cuts: Floats, aliases: Integers) -> None:
    """Walker's table (Ripley, 1987): each light item's cell is topped up from a heavy item's."""
    light = np.flatnonzero(cuts < 1)
    queue = np.concatenate((light, np.flatnonzero(cuts >= 1)[::-1]))
    donor = len(light)
    for item in queue[: len(queue) - 1 if len(light) else 0]:
        if donor == len(queue):
            break
        aliases[item] = queue[donor]
        cuts[queue[donor]] += cuts[item] - 1
        if cuts[queue[donor]] < 1:
            donor += 1


@hot(seconds_per_unit=4e-6, units=("out",))
def _fill_by_aliases(
    state: State, out: Integers, cuts: Floats, aliases: Integers, rounding: bool
) -> None:
    """Pick a cell, and then its own item or its alias. Before R 3.6, one uniform did both."""
    n = len(cuts)
    bits = math.ceil(math.log2(n))
    for i in range(len(out)):
        if rounding:
            position = next_uniform(state) * n
            cell = int(position)
            is_own = position < cuts[cell] + cell
        else:
            cell = random_bits(state, bits)
            while cell >= n:
                cell = random_bits(state, bits)
            is_own = next_uniform(state) < cuts[cell]
        alias = aliases[cell]
        out[i] = cell if is_own else alias
