"""Name and call the two halves of a pair, alike from pytest and from the shell."""

import contextlib
import copy
import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any


def split_target(target: str) -> tuple[str | None, str]:
    """ "model.R:fit" is a file and a function in it; "stats::mad" and "sd" need no file."""
    found = re.fullmatch(r"(.*[^:]):([^:]+)", target)
    return (found[1], found[2]) if found else (None, target)


def parameters(function: Callable[..., Any]) -> list[str]:
    with contextlib.suppress(ValueError, TypeError):  # built-in functions have no signature
        return list(inspect.signature(function).parameters)
    return []


def call_port(
    port: Callable[..., Any], arguments: Sequence[Any], keywords: Mapping[str, Any], seed: int | None
) -> Any:
    """Call on copies, as R does, and pass the seed if the function has a parameter for it."""
    seeded = {"seed": seed} if seed is not None and "seed" in parameters(port)[len(arguments) :] else {}
    return port(*copy.deepcopy(arguments), **copy.deepcopy(dict(keywords)), **seeded)
