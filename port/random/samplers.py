"""R's distributions. Each is a function here, which a method of `RRandom` calls and documents."""

import math
import warnings

import numpy as np
from numpy.typing import ArrayLike

from port.numerics import checks
from port.numerics.checks import Booleans, Floats
from port.numerics.compiling import HotLoop
from port.random.mersenne_twister import State, fill_uniform
from port.random.normal import fill_normal

BLOCK = 16384  # draws made at a time: they stay in the processor's cache, and Ctrl-C gets its turn

Fill = HotLoop[[State, Floats], None]


@np.errstate(all="ignore")
def runif(state: State, n: int, low: ArrayLike, high: ArrayLike) -> Floats:
    """Uniform draws."""
    n = checks.whole("n", n)
    low, high = _recycled(n, min=low, max=high)
    is_valid = np.isfinite(low) & np.isfinite(high) & (low <= high)
    return _location_scale(fill_uniform, state, n, low, high - low, is_valid)


@np.errstate(all="ignore")
def rnorm(state: State, n: int, mean: ArrayLike, sd: ArrayLike) -> Floats:
    """Normal draws."""
    n = checks.whole("n", n)
    mean, sd = _recycled(n, mean=mean, sd=sd)
    is_valid = ~np.isnan(mean) & np.isfinite(sd) & (sd >= 0)
    return _location_scale(fill_normal, state, n, mean, sd, is_valid)


def _recycled(n: int, **parameters: ArrayLike) -> list[Floats]:
    """Bring the parameters to length n, or leave them at length 1 if all are."""
    arrays = [checks.doubles(name, value).ravel(order="F") for name, value in parameters.items()]
    if all(len(array) == 1 for array in arrays):
        return arrays
    return [np.resize(array if len(array) else math.nan, n) for array in arrays]


def _location_scale(
    fill: Fill, state: State, n: int, location: Floats, scale: Floats, is_valid: Booleans
) -> Floats:
    """location + scale·draw. Where the answer needs no draw, R makes none, and nor does this."""
    is_drawn = is_valid & (scale != 0) & np.isfinite(location)
    if is_drawn.all():
        return _draw(fill, state, n, location, scale)
    if n > 0 and not is_valid.all():
        message = "NaN produced: these parameters describe no distribution."
        warnings.warn(message, RuntimeWarning, stacklevel=5)
    out = np.resize(np.where(is_valid, location, np.nan), n)
    if is_drawn.any():
        out[is_drawn] = _draw(fill, state, int(is_drawn.sum()), location[is_drawn], scale[is_drawn])
    return out


def _draw(fill: Fill, state: State, n: int, location: Floats, scale: Floats) -> Floats:
    out = np.empty(n)
    fill_block = fill.for_work(n)
    is_standard = len(location) == 1 and location[0] == 0 and scale[0] == 1
    for done in range(0, n, BLOCK):
        block = out[done : done + BLOCK]
        fill_block(state, block)
        if not is_standard:
            here = slice(done, done + BLOCK) if len(location) > 1 else 0
            block *= scale[here]
            block += location[here]
    return out
