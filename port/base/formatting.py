"""Numbers and tables as R prints them."""

import math
from collections.abc import Iterable, Sequence

import numpy as np


def format_numbers(values: Iterable[float], digits: int = 7) -> list[str]:
    """R's `format`, unpadded: one notation for all, with the fewest decimals that give each `digits` digits."""
    values = [float(each) + 0.0 for each in values]
    parts = [f"{each:.{digits - 1}e}".split("e") for each in values if math.isfinite(each)]
    needed = [
        (max(len(text.lstrip("-").replace(".", "").rstrip("0")), 1), int(power))
        for text, power in parts
    ]
    decimals = max([0, *(count - power - 1 for count, power in needed)])
    mantissa = max([0, *(count - 1 for count, _ in needed)])
    forms = [
        [f"{each:{form}}" for each in values if math.isfinite(each)]
        for form in (f".{decimals}f", f".{mantissa}e")
    ]
    shown = iter(min(forms, key=lambda texts: max(map(len, texts), default=0)))
    return [
        next(shown) if math.isfinite(each) else str(each).title().replace("Nan", "NaN")
        for each in values
    ]


def format_number(value: float, digits: int = 15) -> str:
    return format_numbers([value], digits)[0]


def format_p_values(values: Iterable[float], digits: int) -> list[str]:
    """R's `format.pval`: small values apart from large ones, and a bound for those lost in rounding."""
    p, floor = np.array(list(values)), math.ulp(1)
    texts = np.full(len(p), "NaN", object)
    for group in (p >= 1e-4, (p < 1e-4) & (p >= floor)):
        texts[group] = format_numbers(p[group], digits)
    bound_digits = max(1, digits - 2)
    tight = bound_digits == 1 and max(map(len, texts[p >= floor]), default=0) <= 6
    texts[p < floor] = f"<{'' if tight else ' '}{format_number(floor, bound_digits)}"
    return texts.tolist()


def format_named(names: Sequence[str], texts: Sequence[str], width: int = 80) -> list[str]:
    """The lines of a named vector."""
    room = max(map(len, [*names, *texts]))
    across = max(1, width // (room + 1))
    starts = range(0, len(names), across)
    return [
        "".join(f"{each:>{room}} " for each in row[i : i + across])
        for i in starts
        for row in (names, texts)
    ]


def format_table(rows: Sequence[Sequence[str]]) -> list[str]:
    """The lines of a table whose first row and column are its labels."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        " ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    ]
