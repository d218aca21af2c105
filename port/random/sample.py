"""R's `sample`: whole numbers, drawn with or without replacement. Here they count from 0."""

import math

import numpy as np

from port.numerics.checks import Integers
from port.numerics.compiling import helper, hot
from port.random.driver import BLOCK
from port.random.mersenne_twister import State, next_uniform

LARGEST_POOL = 10_000_000
FREE = -1


def sample(state: State, n: int, size: int, *, replace: bool, rounding: bool) -> Integers:
    """Draw `size` of the numbers below n. `rounding` selects the method from before R 3.6."""
    out = np.empty(size, np.int64)
    if replace:
        _fill_in_blocks(state, out, n, 0, rounding)
    elif n > LARGEST_POOL and size <= n / 2:  # R spares itself the pool, and redraws on a repeat
        seen = np.full(2 * size + 1, FREE)
        done = 0
        while done < size:
            _fill_in_blocks(state, out[done:], n, 0, rounding)
            done += _keep_unseen(seen, out[done:])
    else:
        _fill_in_blocks(state, out, n, 1, rounding)
        take_from_pool(np.arange(n, dtype=np.int32), out)
    return out


@hot(seconds_per_unit=9e-6, units=("out",))
def fill_shuffles(state: State, out: Integers, rounding: bool) -> None:
    """Fill each row of `out` with a permutation."""
    n = out.shape[1]
    for i in range(len(out)):
        fill_indices(state, out[i], n, 1, rounding)
        take_from_pool(np.arange(n, dtype=np.int32), out[i])


def _fill_in_blocks(state: State, out: Integers, n: int, shrink: int, rounding: bool) -> None:
    fill = fill_indices.for_work(len(out))
    for done in range(0, len(out), BLOCK):
        fill(state, out[done : done + BLOCK], n - shrink * done, shrink, rounding)


@hot(seconds_per_unit=9e-6, units=("out",))
def fill_indices(state: State, out: Integers, n: int, shrink: int, rounding: bool) -> None:
    """Draw indices below n, n − shrink, n − 2·shrink and so on."""
    bits = math.ceil(math.log2(n))
    done = 0
    while done < len(out):
        index = _scaled_index(state, n) if rounding else random_bits(state, bits)
        # A rejected index is simply overwritten. A branch here would often be guessed wrong.
        out[done] = index
        accepted = int(index < n)
        done += accepted
        n -= shrink * accepted
        if bits > 0 and 2 * n == 1 << bits:
            bits -= 1


@helper
def random_bits(state: State, bits: int) -> int:
    """A whole number of this many bits, made from 16 bits of each uniform."""
    value = 0
    for _ in range(bits // 16 + 1):
        value = (value << 16) | int(65536 * next_uniform(state))
    return value & ((1 << bits) - 1)


@helper
def _scaled_index(state: State, n: int) -> int:
    u = next_uniform(state)
    if n >= 2**31:  # one uniform is too coarse for so many items
        u = (math.floor(2.0**25 * u) + next_uniform(state)) / 2.0**25
    return int(n * u)


@hot(seconds_per_unit=5e-7, units=("indices",))
def take_from_pool(pool: np.ndarray, indices: Integers) -> None:
    """Replace each index by that item of the pool, and move the pool's last item into the hole."""
    for i in range(len(indices)):
        hole = indices[i]
        indices[i] = pool[hole]
        pool[hole] = pool[len(pool) - 1 - i]


@hot(seconds_per_unit=1e-6, units=("indices",))
def _keep_unseen(seen: Integers, indices: Integers) -> int:
    """Move the new indices to the front, and count them. `seen` is a hash table."""
    kept = 0
    for index in indices:
        slot = index % len(seen)
        while seen[slot] not in (FREE, index):
            slot = (slot + 1) % len(seen)
        if seen[slot] == FREE:
            seen[slot] = index
            indices[kept] = index
            kept += 1
    return kept
