"""Loops that run as plain Python until compiling them would pay.

Loading Numba takes longer than most jobs do. So each loop exists once, as plain Python, and is
compiled when the work asked of it would cost the interpreter about as much as that wait.
Both ways give the same bits: nothing here lets the compiler reorder or fuse arithmetic.
"""

import sys
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

LOADING_SECONDS = 0.2
"""Interpreted work that repays importing Numba. Once it is imported, a tenth of this does."""

_helpers: list[Callable[..., Any]] = []


def helper(function: Function) -> Function:
    """Let hot loops call `function`. Keep it in their file: Numba's cache watches only that."""
    _helpers.append(function)
    return function


class HotLoop:
    """A function whose `for_work(units)` is either itself or its compiled form."""

    def __init__(self, function: Callable[..., Any], seconds_per_unit: float) -> None:
        self.function = function
        self.interpreted = np.errstate(all="ignore")(function)
        self.seconds_per_unit = seconds_per_unit
        self.seconds_asked = 0.0

    def for_work(self, units: float) -> Callable[..., Any]:
        self.seconds_asked += units * self.seconds_per_unit
        patience = LOADING_SECONDS / (10 if "numba" in sys.modules else 1)
        return self.compiled if self.seconds_asked > patience else self.interpreted

    @cached_property
    def compiled(self) -> Callable[..., Any]:
        import numba.extending

        while _helpers:
            numba.extending.register_jitable(error_model="numpy", forceinline=True)(_helpers.pop())
        try:
            return numba.njit(self.function, cache=True, nogil=True, error_model="numpy")
        except RuntimeError:  # neither the package nor the home folder can hold a cache
            return numba.njit(self.function, nogil=True, error_model="numpy")


def hot(*, seconds_per_unit: float) -> Callable[[Callable[..., Any]], HotLoop]:
    """Mark a hot loop, giving the interpreter's rough time for one unit of its work."""
    return lambda function: HotLoop(function, seconds_per_unit)
