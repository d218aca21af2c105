"""Numbers and tables as R prints them."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

SMALL_P_VALUE = 1e-4
NOT_FINITE = {"nan": "NaN", "inf": "Inf", "-inf": "-Inf"}


def format_numbers(values: Iterable[float], digits: int = 7) -> list[str]:
    """R's `format`, without its padding.

    All the numbers get one notation, with the fewest decimals that show each to `digits`
    significant digits. The notation is fixed unless scientific is narrower.
    """
    numbers = [float(value) + 0.0 for value in values]  # adding zero turns −0 into 0
    finite = [number for number in numbers if math.isfinite(number)]
    fixed_decimals = 0
    scientific_decimals = 0
    for number in finite:
        mantissa, _, exponent = f"{abs(number):.{digits - 1}e}".partition("e")
        decimals = len(mantissa.partition(".")[2].rstrip("0"))
        scientific_decimals = max(scientific_decimals, decimals)
        fixed_decimals = max(fixed_decimals, decimals - int(exponent))

    def width(notation: str) -> int:
        return max((len(format(number, notation)) for number in finite), default=0)

    notation = min(f".{fixed_decimals}f", f".{scientific_decimals}e", key=width)
    texts = [format(number, notation) for number in numbers]
    return [NOT_FINITE.get(text, text) for text in texts]


def format_number(value: float, digits: int = 15) -> str:
    """One number, by default as R's `as.character` spells it."""
    return format_numbers([value], digits)[0]


def format_p_values(values: Iterable[float], digits: int) -> list[str]:
    """R's `format.pval`: small values apart from large ones, and a bound for the tiny."""
    p = np.array(list(values))
    bound = math.ulp(1)
    is_large = p >= SMALL_P_VALUE
    is_small = (p < SMALL_P_VALUE) & (p >= bound)
    texts = np.full(len(p), "NaN", object)
    texts[is_large] = format_numbers(p[is_large], digits)
    texts[is_small] = format_numbers(p[is_small], digits)

    bound_digits = max(1, digits - 2)
    widest = max(map(len, texts[p >= bound]), default=0)
    sign = "<" if bound_digits == 1 and widest <= 6 else "< "
    texts[p < bound] = sign + format_number(bound, bound_digits)
    return list(texts)


def format_named(names: Sequence[str], texts: Sequence[str], width: int = 80) -> list[str]:
    """The lines of a named vector: some names, their values below them, and so on."""
    room = max(map(len, [*names, *texts]))
    across = max(1, width // (room + 1))
    lines = []
    for start in range(0, len(names), across):
        for row in (names, texts):
            lines.append("".join(f"{cell:>{room}} " for cell in row[start : start + across]))
    return lines


def format_table(rows: Sequence[Sequence[str]]) -> list[str]:
    """The lines of a table whose first row and first column are its labels."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for label, *cells in rows:
        padded = [cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True)]
        lines.append(" ".join([label.ljust(widths[0]), *padded]))
    return lines
