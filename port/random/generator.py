"""`RRandom`: R's default random number generator, bit for bit."""

from __future__ import annotations

import secrets
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from port.errors import InputError
from port.numerics import checks
from port.numerics.checks import Floats, Integers
from port.random import samplers
from port.random.mersenne_twister import WORDS, seeded
from port.random.sample import fill_shuffles, sample

SampleKind = Literal["Rejection", "Rounding"]

KIND_CODES: dict[SampleKind, int] = {"Rejection": 10403, "Rounding": 403}
"""The first entry of `.Random.seed`."""
MAX_SEED = 2**31 - 1
MAX_POPULATION = 4_500_000_000_000_000


class RRandom:
    """The stream of random numbers that follows R's `set.seed(seed)`.

    Parameters
    ----------
    seed : int, optional
        By default it comes from the system.
    sample_kind : {"Rejection", "Rounding"}
        "Rounding" selects the sampler that R used before version 3.6.

    Notes
    -----
    R has one global stream. Each of these is a stream of its own, which you pass to whatever
    draws. Only R's default generator, the Mersenne Twister with inversion, is ported.

    Examples
    --------
    >>> from port import RRandom
    >>> RRandom(2024).runif(2).tolist()
    [0.8369425404816866, 0.32086753263138235]
    """

    def __init__(self, seed: int | None = None, *, sample_kind: SampleKind = "Rejection") -> None:
        if sample_kind not in KIND_CODES:
            raise InputError(f'sample_kind must be "Rejection" or "Rounding", not {sample_kind!r}.')
        if seed is None:
            seed = secrets.randbelow(MAX_SEED)
        self._state = seeded(checks.whole("seed", seed, least=-MAX_SEED, most=MAX_SEED))
        self.sample_kind = sample_kind

    @classmethod
    def given(cls, rng: Self | None) -> Self:
        """Return what an `rng` argument stands for: that generator, or a freshly seeded one."""
        if rng is None:
            return cls()
        if not isinstance(rng, cls):
            raise InputError(f"rng must be an RRandom, as in rng=RRandom(1), not {rng!r}.")
        return rng

    @property
    def random_seed(self) -> NDArray[np.int32]:
        """A copy of the state, as R keeps it in `.Random.seed`."""
        return np.insert(self._state.view(np.int32), 0, KIND_CODES[self.sample_kind])

    @classmethod
    def from_random_seed(cls, random_seed: ArrayLike) -> Self:
        """Carry on from R's `.Random.seed`, in which R shows the word −2³¹ as NA.

        Examples
        --------
        >>> from port import RRandom
        >>> RRandom.from_random_seed(RRandom(2024).random_seed).sample_int(10, 3).tolist()
        [2, 5, 9]
        """
        values = checks.vector("random_seed", random_seed, WORDS + 2, "entries in R's .Random.seed")
        values = np.where(np.isnan(values), -(2**31), values)
        kinds = {code: kind for kind, code in KIND_CODES.items()}
        if values[0] not in kinds:
            raise InputError(
                f"This .Random.seed is of kind {values[0]:.0f}, but only R's default generator is "
                'ported. Call RNGkind("Mersenne-Twister", "Inversion") in R first.'
            )
        are_words = (values >= -(2**31)) & (values <= MAX_SEED) & (values == np.floor(values))
        if not (are_words.all() and 1 <= values[1] <= WORDS and values[2:].any()):
            raise InputError(
                "These are not the integers of a .Random.seed. Pass R's vector unchanged."
            )
        rng = cls(0, sample_kind=kinds[values[0]])
        rng._state = values[1:].astype(np.int32).view(np.uint32)
        return rng

    def runif(self, n: int, min: ArrayLike = 0.0, max: ArrayLike = 1.0) -> Floats:
        """Draw n uniform numbers, as R's `runif` does.

        Arrays of bounds recycle. Impossible bounds give NaN and a warning, and equal ones draw
        nothing from the stream.

        Examples
        --------
        >>> from port import RRandom
        >>> RRandom(1).runif(2, 0, 10).round(4)
        array([2.6551, 3.7212])
        """
        return samplers.runif(self._state, n, min, max)

    def rnorm(self, n: int, mean: ArrayLike = 0.0, sd: ArrayLike = 1.0) -> Floats:
        """Draw n normal numbers, as R's `rnorm` does.

        Arrays of parameters recycle. An impossible `sd` gives NaN and a warning, and an `sd` of
        zero draws nothing from the stream.

        Examples
        --------
        >>> from port import RRandom
        >>> RRandom(1).rnorm(2).round(4)
        array([-0.6265,  0.1836])
        """
        return samplers.rnorm(self._state, n, mean, sd)

    def sample_int(self, n: int, size: int | None = None, replace: bool = False) -> Integers:
        """Draw `size` of the numbers from 1 to n, or all of them, as R's `sample.int` does.

        Subtract 1 to index with them. Unlike R's, this takes no `prob`.

        Examples
        --------
        >>> from port import RRandom
        >>> RRandom(2024).sample_int(10).tolist()
        [2, 5, 9, 4, 1, 8, 7, 6, 10, 3]
        """
        n = checks.whole("n", n, most=MAX_POPULATION)
        size = checks.whole("size", n if size is None else size)
        if size > n and (n == 0 or not replace):
            remedy = "Lower size, or pass replace=True." if n else "Raise n."
            raise InputError(f"Cannot take {size:,} of {n:,} items. {remedy}")
        out = sample(self._state, n, size, replace=replace, rounding=self._is_rounding)
        out += 1
        return out

    def shuffles(self, n: int, count: int) -> Integers:
        """Draw R's `sample(n)` `count` times, one in each row. Unlike R's, they count from 0.

        Examples
        --------
        >>> from port import RRandom
        >>> RRandom(2024).shuffles(10, 1).tolist()
        [[1, 4, 8, 3, 0, 7, 6, 5, 9, 2]]
        """
        shape = (checks.whole("count", count), checks.whole("n", n, least=1))
        out = np.empty(shape, np.int64)
        fill_shuffles(self._state, out, self._is_rounding)
        return out

    @property
    def _is_rounding(self) -> bool:
        return self.sample_kind == "Rounding"
