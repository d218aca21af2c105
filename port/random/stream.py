"""The loops behind R's random stream.

`state` is `.Random.seed` without its first entry: the position, then the 624 words of MT19937
(Matsumoto and Nishimura, 1998). Normals come from algorithm AS 241 (Wichura, 1988).
"""

import math

import numpy as np
from numpy.typing import NDArray

from port.numerics.checks import Floats
from port.numerics.compiling import helper, hot

State = NDArray[np.uint32]
Integers = NDArray[np.int64]

WORDS = 624
LEAST_UNIFORM = 0.5 * 2.328306437080797e-10  # what R returns for a word of zero

# AS 241's three rational functions, as numerator and denominator with the highest power first.
# fmt: off
CENTRE = (
    (2509.0809287301226727, 33430.575583588128105, 67265.770927008700853, 45921.953931549871457,
     13731.693765509461125, 1971.5909503065514427, 133.14166789178437745, 3.387132872796366608),
    (5226.495278852854561, 28729.085735721942674, 39307.89580009271061, 21213.794301586595867,
     5394.1960214247511077, 687.1870074920579083, 42.313330701600911252, 1.0),
)
TAIL = (
    (7.7454501427834140764e-4, 0.0227238449892691845833, 0.24178072517745061177, 1.27045825245236838258,
     3.64784832476320460504, 5.7694972214606914055, 4.6303378461565452959, 1.42343711074968357734),
    (1.05075007164441684324e-9, 5.475938084995344946e-4, 0.0151986665636164571966, 0.14810397642748007459,
     0.68976733498510000455, 1.6763848301838038494, 2.05319162663775882187, 1.0),
)
FAR_TAIL = (
    (2.01033439929228813265e-7, 2.71155556874348757815e-5, 0.0012426609473880784386, 0.026532189526576123093,
     0.29656057182850489123, 1.7848265399172913358, 5.4637849111641143699, 6.6579046435011037772),
    (2.04426310338993978564e-15, 1.4215117583164458887e-7, 1.8463183175100546818e-5, 7.868691311456132591e-4,
     0.0148753612908506148525, 0.13692988092273580531, 0.59983220655588793769, 1.0),
)
# fmt: on


@helper
def _mix(word: int, following: int, distant: int) -> int:
    joined = (word & 0x80000000) | (following & 0x7FFFFFFF)
    return distant ^ (joined >> 1) ^ ((joined & 1) * 0x9908B0DF)


@helper
def _twist(state: State) -> None:
    """Make the next 624 words. Three stretches spare a remainder, so the compiler can vectorise."""
    for i in range(1, 228):
        state[i] = _mix(state[i], state[i + 1], state[i + 397])
    for i in range(228, WORDS):
        state[i] = _mix(state[i], state[i + 1], state[i - 227])
    state[WORDS] = _mix(state[WORDS], state[1], state[397])
    state[0] = 0


@helper
def _uniform(word: int) -> float:
    word ^= word >> 11
    word ^= (word << 7) & 0x9D2C5680
    word ^= (word << 15) & 0xEFC60000
    word ^= word >> 18
    return max(word * 2.0**-32, LEAST_UNIFORM)


@helper
def _next_uniform(state: State) -> float:
    if state[0] == WORDS:
        _twist(state)
    state[0] += 1
    return _uniform(state[state[0]])


@helper
def _uniforms(state: State, out: Floats) -> None:
    done = 0
    while done < len(out):
        if state[0] == WORDS:
            _twist(state)
        words, rest = state[1 + int(state[0]) :], out[done:]
        count = min(len(words), len(rest))
        for i in range(count):
            rest[i] = _uniform(words[i])
        state[0] += count
        done += count


fill_uniform = hot(seconds_per_unit=3e-6)(_uniforms)


@helper
def _polynomial(c: tuple[float, ...], r: float) -> float:
    return (
        (((((c[0] * r + c[1]) * r + c[2]) * r + c[3]) * r + c[4]) * r + c[5]) * r + c[6]
    ) * r + c[7]


@helper
def _tail_quantile(p: float) -> float:
    if p == 1:
        return math.inf
    r = math.sqrt(-math.log(min(p, 1 - p)))
    if r <= 5:
        z = _polynomial(TAIL[0], r - 1.6) / _polynomial(TAIL[1], r - 1.6)
    else:
        z = _polynomial(FAR_TAIL[0], r - 5) / _polynomial(FAR_TAIL[1], r - 5)
    return math.copysign(z, p - 0.5)


@hot(seconds_per_unit=9e-6)
def fill_normal(state: State, out: Floats) -> None:
    """Treat every draw as central, then redo the 15% in the tails: no loop has a branch to guess."""
    u, p, tails = np.empty(2 * len(out)), np.empty(len(out)), np.empty(len(out), np.int64)
    _uniforms(state, u)
    for i in range(len(out)):
        p[i] = (np.floor(2.0**27 * u[2 * i]) + u[2 * i + 1]) / 2.0**27
        q = p[i] - 0.5
        r = 0.180625 - q * q
        out[i] = q * _polynomial(CENTRE[0], r) / _polynomial(CENTRE[1], r)
    count = 0
    for i in range(len(out)):
        tails[count] = i
        count += int(abs(p[i] - 0.5) > 0.425)
    for i in tails[:count]:
        out[i] = _tail_quantile(p[i])


@helper
def _indices(state: State, out: Integers, n: int, shrink: int, rounding: bool) -> None:
    """Draw indices below n, n - shrink, n - 2·shrink and so on."""
    bits = math.ceil(math.log2(n))
    done = 0
    while done < len(out):
        if rounding:
            u = _next_uniform(state)
            if n >= 2**31:  # one uniform is too coarse for so many items
                u = (math.floor(2.0**25 * u) + _next_uniform(state)) / 2.0**25
            index = int(n * u)
        else:
            index = 0
            for _ in range(bits // 16 + 1):
                index = (index << 16) | int(65536 * _next_uniform(state))
            index &= (1 << bits) - 1
        out[done] = index
        accepted = int(index < n)
        done += accepted
        n -= shrink * accepted
        if bits > 0 and 2 * n == 1 << bits:
            bits -= 1


@helper
def _take(pool: Integers, indices: Integers) -> None:
    """Replace each index by that item of the pool, and move the pool's last item into the hole."""
    for i in range(len(indices)):
        hole = indices[i]
        indices[i] = pool[hole]
        pool[hole] = pool[len(pool) - 1 - i]


fill_indices = hot(seconds_per_unit=9e-6)(_indices)
take_from_pool = hot(seconds_per_unit=5e-7)(_take)


@hot(seconds_per_unit=9e-6)
def fill_shuffles(state: State, out: Integers, rounding: bool) -> None:
    for i in range(len(out)):
        _indices(state, out[i], out.shape[1], 1, rounding)
        _take(np.arange(out.shape[1]), out[i])


@hot(seconds_per_unit=1e-6)
def keep_unseen(seen: Integers, indices: Integers) -> int:
    """Move the new indices to the front and count them. `seen` is a hash table with -1 for free."""
    kept = 0
    for index in indices:
        slot = index % len(seen)
        while seen[slot] not in (-1, index):
            slot = (slot + 1) % len(seen)
        if seen[slot] == -1:
            seen[slot] = indices[kept] = index
            kept += 1
    return kept
