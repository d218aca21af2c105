"""Loops that run as plain Python until compiling them would pay.

Loading Numba takes longer than most jobs do. So each loop exists once, as plain Python, and is
compiled when the work asked of it would cost the interpreter about as much as that wait. Both ways
give the same bits: nothing here lets the compiler reorder or fuse arithmetic.

A hot loop may call other hot loops and helpers. Keep those in its folder, since a change there is
what renews the compiled code on disk.
"""

import inspect
import math
import sys
import zlib
from collections.abc import Callable
from functools import cached_property, update_wrapper
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

LOADING_SECONDS = 0.2
"""Interpreted work that repays importing Numba. Once it is imported, a tenth of this does."""

_unknown_to_numba: list[tuple[Callable[..., Any], Callable[..., Any]]] = []
"""What compiled code may call, each with the plain function that stands for it there."""


def stop_compiling() -> None:
    """Keep each loop in the form that it has now, in a process that can open no more files."""
    HotLoop.may_compile = False


def helper(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Let hot loops call this function."""
    _unknown_to_numba.append((function, function))
    return function


def hot(
    *, seconds_per_unit: float, units: tuple[str, ...]
) -> Callable[[Callable[Parameters, Result]], "HotLoop[Parameters, Result]"]:
    """Mark a hot loop, which is then called as before, with positional arguments.

    Its work is the product of the sizes of the arrays that `units` names. `seconds_per_unit` is
    the interpreter's rough time for one of those.
    """

    def mark(function: Callable[Parameters, Result]) -> HotLoop[Parameters, Result]:
        return HotLoop(function, seconds_per_unit, units)

    return mark


class HotLoop(Generic[Parameters, Result]):
    """A function that runs either as it is or compiled."""

    may_compile = True

    def __init__(
        self,
        function: Callable[Parameters, Result],
        seconds_per_unit: float,
        units: tuple[str, ...],
    ) -> None:
        update_wrapper(self, function)
        self.function = function
        self.interpreted = np.errstate(all="ignore")(function)
        self.seconds_per_unit = seconds_per_unit
        self.seconds_asked = 0.0
        names = list(inspect.signature(function).parameters)
        self._measured = [names.index(name) for name in units]
        _unknown_to_numba.append((self, function))

    def __call__(self, *arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        """Run it, in whichever form suits the work asked of it so far."""
        arrays: Any = arguments
        units = math.prod([arrays[position].size for position in self._measured])
        return self.for_work(units)(*arguments, **keywords)

    def for_work(self, units: float) -> Callable[Parameters, Result]:
        """The form to use for this much more work, for a job that will make many calls."""
        if self.may_compile:
            self.seconds_asked += units * self.seconds_per_unit
        elif "compiled" not in vars(self):
            return self.interpreted
        patience = LOADING_SECONDS / 10 if "numba" in sys.modules else LOADING_SECONDS
        return self.compiled if self.seconds_asked > patience else self.interpreted

    @cached_property
    def compiled(self) -> Callable[Parameters, Result]:
        """The compiled form, from Numba's cache if it is there."""
        import numba

        while _unknown_to_numba:
            _teach_numba(*_unknown_to_numba.pop())
        # Numba's cache watches only the function's own file, but it files it under this name.
        self.function.__qualname__ += f"_{_folder_stamp(self.function)}"
        try:
            return numba.njit(self.function, cache=True, nogil=True, error_model="numpy")
        except RuntimeError:  # neither the package nor the home folder can hold a cache
            return numba.njit(self.function, nogil=True, error_model="numpy")


def _teach_numba(called: Callable[..., Any], function: Callable[..., Any]) -> None:
    from numba.extending import overload

    @overload(called, jit_options={"error_model": "numpy", "forceinline": True}, strict=False)
    def implementation(*arguments: Any) -> Callable[..., Any]:
        return function


def _folder_stamp(function: Callable[..., Any]) -> str:
    files = sorted(Path(inspect.getfile(function)).parent.glob("*.py"))
    return f"{zlib.crc32(b''.join(file.read_bytes() for file in files)):08x}"
