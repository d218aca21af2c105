"""How users name functions, and the one rule by which a name in R is a name in Python."""

from __future__ import annotations

import builtins
import keyword
import re
from collections.abc import Collection
from typing import Any

TAKEN = {*keyword.kwlist, *(name for name in vars(builtins) if not name.startswith("_"))}
"""The names that Python has a use for, and that a port therefore writes with a final underscore."""


def same_name(name: Any) -> Any:
    """The spelling that both have: `x.old` is `x_old`, and `lambda_` is `lambda`.

    What is not text stays as it is.
    """
    if not isinstance(name, str):
        return name
    if name.endswith("_") and name[:-1] in TAKEN:
        return name[:-1]
    return name.replace(".", "_")


def paired_name(r_name: str, python_names: Collection[str]) -> str | None:
    """The port's name for one of R's functions or arguments.

    Dots, underscores and case do not count, unless they are all that tells two names apart.
    """
    for spelling in (str, same_name, _letters_of):
        found = [name for name in python_names if spelling(name) == spelling(r_name)]
        if len(found) == 1:
            return found[0]
    return None


def _letters_of(name: str) -> str:
    return re.sub(r"[._]", "", name).lower()


def split_target(target: str) -> tuple[str | None, str]:
    """Split "model.R:fit" into a file and a function. "stats::mad" and "sd" have no file."""
    found = re.fullmatch(r"(.*[^:]):([^:]+)", target)
    if found is None:
        return None, target
    return found[1], found[2]
