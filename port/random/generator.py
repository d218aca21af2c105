"""R's default random number generator, bit for bit."""

import math
import secrets
import warnings
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from port.errors import InputError
from port.numerics import checks
from port.numerics.checks import Floats
from port.numerics.compiling import HotLoop
from port.random import stream

SampleKind = Literal["Rejection", "Rounding"]

KIND_CODES: dict[SampleKind, int] = {"Rejection": 10403, "Rounding": 403}
MAX_SEED = 2**31 - 1
MAX_POPULATION = 4_500_000_000_000_000
BLOCK = 16384  # draws made at a time: they stay in the processor's cache, and Ctrl-C gets its turn

# R seeds by repeating s ← 69069·s + 1 in 32 bits. After k + 1 rounds, that is multiplier[k]·s + increment[k].
_MULTIPLIERS = np.cumprod(np.full(50 + 1 + stream.WORDS, 69069), dtype=np.uint32)
_INCREMENTS = np.cumsum(np.insert(_MULTIPLIERS[:-1], 0, 1), dtype=np.uint32)


class RRandom:
    """The stream that follows `set.seed(seed)`. With no seed, it takes one from the system.

    `sample_kind="Rounding"` selects the sampler that R used before version 3.6.
    """

    def __init__(self, seed: int | None = None, *, sample_kind: SampleKind = "Rejection") -> None:
        if sample_kind not in KIND_CODES:
            raise InputError(f'sample_kind must be "Rejection" or "Rounding", not {sample_kind!r}.')
        if seed is None:
            seed = secrets.randbelow(MAX_SEED)
        word = checks.whole("seed", seed, least=-MAX_SEED, most=MAX_SEED) % 2**32
        self._state = (_MULTIPLIERS * word + _INCREMENTS)[50:]
        self._state[0] = stream.WORDS
        self.sample_kind = sample_kind

    @classmethod
    def given(cls, rng: Self | None) -> Self:
        """What a function's `rng` argument stands for: that generator, or else a freshly seeded one."""
        if not isinstance(rng, cls | None):
            raise InputError(f"rng must be an RRandom, as in rng=RRandom(1), not {rng!r}.")
        return rng or cls()

    @property
    def random_seed(self) -> NDArray[np.int32]:
        """A copy of the state, as R keeps it in `.Random.seed`."""
        return np.insert(self._state.view(np.int32), 0, KIND_CODES[self.sample_kind])

    @classmethod
    def from_random_seed(cls, random_seed: ArrayLike) -> Self:
        """Carry on from R's `.Random.seed`, in which R shows the word -2³¹ as NA."""
        values = checks.vector(
            "random_seed", random_seed, stream.WORDS + 2, "entries in R's .Random.seed"
        )
        values = np.where(np.isnan(values), -(2**31), values)
        kinds = {code: kind for kind, code in KIND_CODES.items()}
        if values[0] not in kinds:
            raise InputError(
                f"This .Random.seed is of kind {values[0]:.0f}, but only R's default generator is ported. "
                'Call RNGkind("Mersenne-Twister", "Inversion") in R first.'
            )
        in_range = (values >= -(2**31)) & (values <= MAX_SEED) & (values == np.floor(values))
        if not (in_range.all() and 1 <= values[1] <= stream.WORDS and values[2:].any()):
            raise InputError(
                "These are not the integers of a .Random.seed. Pass R's vector unchanged."
            )
        rng = cls(0, sample_kind=kinds[values[0]])
        rng._state = values[1:].astype(np.int32).view(np.uint32)
        return rng

    def runif(self, n: int, min: ArrayLike = 0.0, max: ArrayLike = 1.0) -> Floats:
        """`runif(n, min, max)`. As in R, arrays recycle, and impossible bounds warn and give NaN."""
        n, low, high = _recycle(n, min=min, max=max)
        valid = np.isfinite(low) & np.isfinite(high) & (low <= high)
        with np.errstate(all="ignore"):
            return self._draw(stream.fill_uniform, n, low, high - low, valid)

    def rnorm(self, n: int, mean: ArrayLike = 0.0, sd: ArrayLike = 1.0) -> Floats:
        """`rnorm(n, mean, sd)`. As in R, arrays recycle, and an impossible sd warns and gives NaN."""
        n, centre, spread = _recycle(n, mean=mean, sd=sd)
        valid = ~np.isnan(centre) & np.isfinite(spread) & (spread >= 0)
        with np.errstate(all="ignore"):
            return self._draw(stream.fill_normal, n, centre, spread, valid)

    def sample_int(self, n: int, size: int | None = None, replace: bool = False) -> stream.Integers:
        """`sample.int(n, size, replace)`: values from 1 to n. Subtract 1 to index with them."""
        n = checks.whole("n", n, most=MAX_POPULATION)
        size = checks.whole("size", n if size is None else size)
        if size > n and (n == 0 or not replace):
            remedy = "Lower size, or pass replace=True." if n else "Raise n."
            raise InputError(f"Cannot take {size:,} of {n:,} items. {remedy}")
        out = np.empty(size, np.int64)
        if replace:
            self._indices(out, n, shrink=0)
        elif n > 1e7 and size <= n / 2:  # R spares itself the pool, and redraws on a repeat
            seen, done = np.full(2 * size + 1, -1), 0
            while done < size:
                self._indices(out[done:], n, shrink=0)
                done += stream.keep_unseen.for_work(size - done)(seen, out[done:])
        else:
            self._indices(out, n, shrink=1)
            stream.take_from_pool.for_work(size)(np.arange(n, dtype=np.int32), out)
        out += 1
        return out

    def shuffles(self, n: int, count: int) -> stream.Integers:
        """`count` draws of `sample(n)`, one a row, counted from 0 so that they can index."""
        out = np.empty((checks.whole("count", count), checks.whole("n", n, least=1)), np.int64)
        stream.fill_shuffles.for_work(out.size)(self._state, out, self.sample_kind == "Rounding")
        return out

    def _indices(self, out: stream.Integers, n: int, shrink: int) -> None:
        fill = stream.fill_indices.for_work(len(out))
        for done in range(0, len(out), BLOCK):
            fill(
                self._state,
                out[done : done + BLOCK],
                n - shrink * done,
                shrink,
                self.sample_kind == "Rounding",
            )

    def _draw(self, loop: HotLoop, n: int, shift: Floats, scale: Floats, valid: Any) -> Floats:
        """shift + scale·draw. Where the answer needs no draw, R makes none, and so the stream stays put."""
        drawn = valid & (scale != 0) & np.isfinite(shift)
        if not drawn.all():
            if n and not valid.all():
                warnings.warn(
                    "NaN produced: these parameters describe no distribution.", RuntimeWarning, 3
                )
            out = np.resize(np.where(valid, shift, np.nan), n)
            if drawn.any():
                out[drawn] = self._draw(
                    loop, int(drawn.sum()), shift[drawn], scale[drawn], np.True_
                )
            return out
        out, fill = np.empty(n), loop.for_work(n)
        standard = len(shift) == 1 and shift[0] == 0 and scale[0] == 1
        for done in range(0, n, BLOCK):
            block = out[done : done + BLOCK]
            here = slice(done, done + BLOCK) if len(shift) > 1 else 0
            fill(self._state, block)
            if not standard:
                block *= scale[here]
                block += shift[here]
        return out


def _recycle(n: int, **parameters: ArrayLike) -> tuple[int, Floats, Floats]:
    """Bring two parameters to length n, or leave them at length 1 if both are."""
    n = checks.whole("n", n)
    first, second = (
        checks.doubles(name, value).ravel(order="F") for name, value in parameters.items()
    )
    if len(first) == len(second) == 1:
        return n, first, second
    first, second = (np.resize(each if len(each) else math.nan, n) for each in (first, second))
    return n, first, second
