"""Locations that can be pasted into R and into Python."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

R_RESERVED = {"if", "else", "repeat", "while", "function", "for", "in", "next", "break"}
R_RESERVED |= {"TRUE", "FALSE", "NULL", "Inf", "NaN", "NA"}


class Place(NamedTuple):
    """One location, as an expression in each language.

    Examples
    --------
    >>> from port.harness import compare
    >>> compare([1, 2], [1, 3]).first
    Place(r='from_r[2]', python='from_python[1]')
    """

    r: str = "from_r"
    python: str = "from_python"

    def __str__(self) -> str:
        return f"{self.r} in R, {self.python} in Python"

    def then(self, r: str, python: str) -> Place:
        """Return the place that these subscripts lead to from here."""
        return Place(self.r + r, self.python + python)


def quoted(value: object) -> str:
    """Text in quotes that both languages read, and anything else as it prints."""
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    return str(value)


def r_field(name: str) -> str:
    """R's subscript for a named part of a list."""
    if re.fullmatch(r"[A-Za-z][\w.]*", name, re.ASCII) and name not in R_RESERVED:
        return f"${name}"
    return f"[[{quoted(name)}]]"


def r_cell(index: Sequence[int], labels: Sequence[pd.Index | None]) -> str:
    """R's subscript for a cell, by name along each axis whose names can be trusted."""
    if not index:
        return ""
    parts = []
    for i, names in zip(index, labels, strict=True):
        if names is not None and names.is_unique and isinstance(names[i], str) and names[i]:
            parts.append(quoted(names[i]))
        else:
            parts.append(str(i + 1))
    return f"[{', '.join(parts)}]"


def python_cell(container: object, index: Sequence[int]) -> str:
    """Python's subscript for a cell."""
    if not index:
        return ""
    if isinstance(container, list | tuple):
        return "".join(f"[{i}]" for i in index)
    subscript = f"[{', '.join(map(str, index))}]"
    if isinstance(container, pd.Series | pd.DataFrame):
        return f".iloc{subscript}"
    return subscript
