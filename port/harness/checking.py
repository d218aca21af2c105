"""Name and call the two halves of a pair, alike from pytest and from the shell."""

import contextlib
import copy
import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from port.harness.session.r_session import Caller


def split_target(target: str) -> tuple[str | None, str]:
    """ "model.R:fit" is a file and a function in it; "stats::mad" and "sd" need no file."""
    found = re.fullmatch(r"(.*[^:]):([^:]+)", target)
    return (found[1], found[2]) if found else (None, target)


def parameters(function: Callable[..., Any]) -> list[str]:
    with contextlib.suppress(ValueError, TypeError):  # built-in functions have no signature
        return list(inspect.signature(function).parameters)
    return []


def call_original(
    r: Caller,
    function: str,
    arguments: Sequence[Any],
    keywords: Mapping[str, Any],
    seed: int | None,
) -> Any:
    return r.call(
        function, *map(_as_typed_in_r, arguments), seed=seed, named=_as_typed_in_r(dict(keywords))
    )


def _as_typed_in_r(value: Any) -> Any:
    """Whoever types 100000 in R gets a double, whose square does not overflow as an integer's would."""
    if type(value) is dict:
        return {name: _as_typed_in_r(each) for name, each in value.items()}
    if type(value) in (list, tuple):
        return list(map(_as_typed_in_r, value))
    return float(value) if type(value) is int and abs(value) <= 2**53 else value


def call_port(
    port: Callable[..., Any],
    arguments: Sequence[Any],
    keywords: Mapping[str, Any],
    seed: int | None,
) -> Any:
    """Call on copies, as R does, and pass the seed if the function has a parameter for it."""
    respelled = {name.replace(".", "_"): value for name, value in keywords.items()}
    seeded = (
        {"seed": seed} if seed is not None and "seed" in parameters(port)[len(arguments) :] else {}
    )
    return port(*copy.deepcopy(arguments), **copy.deepcopy(respelled), **seeded)
