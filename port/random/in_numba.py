"""Teach Numba `RRandom`, so that users' compiled functions can draw from one.

The methods that it compiles are RRandom's own. Only what they call is given another form here.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import (
    NativeValue,
    make_attribute_wrapper,
    models,
    overload,
    overload_method,
    register_model,
    unbox,
)

from port.errors import InputError
from port.numerics import compiling
from port.random import sample
from port.random.driver import SAMPLERS, Parts

STATE = types.uint32[::1]
FIELDS = {"state": STATE, "is_rounding": types.boolean}
"""Each is an attribute of RRandom's, after an underscore."""
METHODS = """runif rnorm rexp rgamma rbeta rchisq rt rf rlnorm rweibull rlogis rcauchy rbinom rpois
rgeom rnbinom rhyper"""
OPTIONS: Any = {"jit_options": {"error_model": "numpy", "forceinline": True}, "strict": False}


class RRandomType(types.Type):
    """Numba's type for an `RRandom`."""


@register_model(RRandomType)
class _Model(models.StructModel):
    def __init__(self, manager: Any, numba_type: RRandomType) -> None:
        super().__init__(manager, numba_type, list(FIELDS.items()))


@unbox(RRandomType)
def _unbox(numba_type: RRandomType, rng: Any, c: Any) -> NativeValue:
    """The compiled code shares the generator's own state, so the stream goes on from there."""
    native = cgutils.create_struct_proxy(numba_type)(c.context, c.builder)
    for name, field_type in FIELDS.items():
        attribute = c.pyapi.object_getattr_string(rng, f"_{name}")
        setattr(native, name, c.unbox(field_type, attribute).value)
        c.pyapi.decref(attribute)
    return NativeValue(native._getvalue())


@functools.cache
def numba_type(generator: type) -> RRandomType:
    """Return the type, once Numba knows its methods."""
    compiling.teach_numba()
    for name in FIELDS:
        make_attribute_wrapper(RRandomType, name, f"_{name}")
    for function, parts in SAMPLERS.items():
        overload(function, **OPTIONS)(_compiled_sampler(parts))
    for name in METHODS.split():
        overload_method(RRandomType, name, **OPTIONS)(_as_it_is(getattr(generator, name)))
    overload_method(RRandomType, "sample_int", **OPTIONS)(_as_it_is(_sample_int))
    return RRandomType("RRandom")


def _as_it_is(function: Callable[..., Any]) -> Callable[..., Any]:
    function = getattr(function, "__wrapped__", function)

    @functools.wraps(function)
    def implementation(*arguments: Any, **keywords: Any) -> Callable[..., Any]:
        return function

    return implementation


def _compiled_sampler(parts: Parts) -> Callable[..., Any]:
    prepare, draw, is_discrete = parts
    dtype = np.int64 if is_discrete else np.float64

    def one(state: Any, n: Any, a: float, b: float = 0.0, c: float = 0.0) -> Any:
        value = draw(state, prepare(float(a), float(b), float(c)))
        if is_discrete and value != value:
            raise InputError(
                "These parameters describe no distribution, and a count cannot be NaN."
            )
        return dtype(value)

    def many(state: Any, n: Any, a: float, b: float = 0.0, c: float = 0.0) -> Any:
        out = np.empty(int(n), dtype)
        for i in range(len(out)):
            out[i] = one(state, None, a, b, c)
        return out

    def choose(state: Any, n: Any, a: Any, b: Any = 0.0, c: Any = 0.0) -> Any:
        return many if isinstance(n, types.Number) else one

    overload(one, **OPTIONS)(_as_it_is(one))
    return choose


def _sample_int(rng: Any, n: int, size: int | None = None, replace: bool = False) -> Any:
    count = n if size is None else size
    if n < 1 or (count > n and not replace):
        raise InputError("Cannot take so many items. Lower size, or pass replace=True.")
    if n > sample.LARGEST_POOL and not replace:
        raise InputError("Compiled code takes from at most 10,000,000 items without replacement.")
    out = np.empty(count, np.int64)
    sample.fill_indices(rng._state, out, n, 0 if replace else 1, rng._is_rounding)
    if not replace:
        sample.take_from_pool(np.arange(n, dtype=np.int32), out)
    return out + 1
