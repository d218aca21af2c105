"""Locations that can be pasted into R and into Python."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

R_RESERVED = {"if", "else", "repeat", "while", "function", "for", "in", "next", "break"}
R_RESERVED |= {"TRUE", "FALSE", "NULL", "Inf", "NaN", "NA"}


class Place(NamedTuple):
    r: str = "from_r"
    python: str = "from_python"

    def __str__(self) -> str:
        return f"{self.r} in R, {self.python} in Python"

    def then(self, r: str, python: str) -> "Place":
        return Place(self.r + r, self.python + python)


def quoted(name: Any) -> str:
    return json.dumps(name, ensure_ascii=False) if isinstance(name, str) else str(name)


def r_field(name: Any) -> str:
    """The way to a named part of a list, or to the part at a position."""
    if not isinstance(name, str):
        return f"[[{name + 1}]]"
    plain = re.fullmatch(r"[A-Za-z][\w.]*", name, re.ASCII) and name not in R_RESERVED
    return f"${name}" if plain else f"[[{quoted(name)}]]"


def r_cell(index: Sequence[int], labels: Sequence[pd.Index | None]) -> str:
    parts = (
        quoted(names[i])
        if names is not None and names.is_unique and isinstance(names[i], str) and names[i]
        else str(i + 1)
        for i, names in zip(index, labels, strict=True)
    )
    return f"[{', '.join(parts)}]"


def python_cell(value: Any, index: Sequence[int]) -> str:
    if isinstance(value, list | tuple):
        return "".join(f"[{i}]" for i in index)
    return f"{'.iloc' * isinstance(value, pd.Series | pd.DataFrame)}[{', '.join(map(str, index))}]"
