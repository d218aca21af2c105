"""The ways in which the cells of one vector are varied. Each keeps the vector's length.

New numbers are multiples of a power of two, so that both languages add them up exactly.
"""

import math
from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

Cells = list[Any]
"""None is NA."""

PUNCTUATION = [*".,-_'!?()/:&+*$#@", "..", "--", ", ", ". "]
FOREIGN = ["é", "ü", "Ñ", "ø", "É"]
LONGEST_TEXT = 200


class Material(NamedTuple):
    """What new cells are made from."""

    rng: Random
    numbers: list[float]
    texts: list[str]
    """The constants in R's source, and the values of the call's other arguments."""
    known: Cells
    """The cells that the vector has had, without NA. There is at least one."""


Change = Callable[[Cells, Material], Cells]
CellChange = Callable[[Any, Material], Any]


def _in_some(change: CellChange) -> Change:
    """Change one cell, a few, or all of them."""

    def changed(cells: Cells, material: Material) -> Cells:
        rng = material.rng
        count = rng.choice([1, 1, 1, (len(cells) + 2) // 3, (len(cells) + 1) // 2, len(cells)])
        cells = list(cells)
        for i in rng.sample(range(len(cells)), min(count, len(cells))):
            cells[i] = change(material.known[0] if cells[i] is None else cells[i], material)
        return cells

    return changed


def _ties(cells: Cells, material: Material) -> Cells:
    few = material.rng.choices(material.known, k=material.rng.choice([2, 3]))
    return material.rng.choices(few, k=len(cells))


def _shuffled(cells: Cells, material: Material) -> Cells:
    return material.rng.sample(cells, len(cells))


def _sorted(cells: Cells, material: Material) -> Cells:
    present = sorted(
        (cell for cell in cells if cell is not None), reverse=material.rng.random() < 0.5
    )
    return present + [None] * (len(cells) - len(present))


def fresh_number(material: Material) -> float:
    """One that is like those known, in its range and in whether it is whole."""
    finite = [cell for cell in material.known if math.isfinite(cell)] or [0]
    low = min(finite)
    high = max(finite)
    if all(cell == int(cell) for cell in finite):
        return material.rng.randint(int(low), int(high) + (low == high) * 3)
    step = 2.0 ** math.floor(math.log2((high - low or abs(high)) / 16))
    return round(material.rng.uniform(low, high) / step) * step


def hair(number: float) -> float:
    """A step that is small beside a number."""
    return 2.0 ** (math.frexp(number or 1)[1] - 8)


def _beside(_: float, material: Material) -> float:
    number = material.rng.choice(material.numbers or [0])
    return number + material.rng.choice([-1, 1, -hair(number), hair(number)])


def _two_constants(_: float, material: Material) -> float:
    return sum(material.rng.choices(material.numbers or [1], k=2))


def _half_way(cell: float, material: Material) -> float:
    """Half-way between two numbers of none, one or two decimals."""
    whole = math.floor(cell) if math.isfinite(cell) else 0
    return whole + material.rng.choice([0.5, 0.5, 0.5, 1.5, 0.25, 0.125, 0.625])


def _inserted(pieces: Callable[[Material], list[str]]) -> CellChange:
    def changed(text: str, material: Material) -> str:
        position = material.rng.choice([0, len(text), material.rng.randint(0, len(text))])
        return text[:position] + material.rng.choice(pieces(material) or [""]) + text[position:]

    return changed


def _other_case(text: str, material: Material) -> str:
    return material.rng.choice([str.upper, str.lower, str.title, str.swapcase])(text)


def _other_length(text: str, material: Material) -> str:
    length = int(abs(material.rng.choice([1, 2, *material.numbers]))) + material.rng.randint(-1, 1)
    return ((text or "a") * LONGEST_TEXT)[: max(1, min(length, LONGEST_TEXT))]


def _joined(text: str, material: Material) -> str:
    return (
        text
        + material.rng.choice([" ", " ", "", *material.texts])
        + material.rng.choice(material.known)
    )


ANY_KIND: dict[str, Change] = {
    "NA": _in_some(lambda *_: None),
    "a repeat": _in_some(lambda _, material: material.rng.choice(material.known)),
    "ties": _ties,
    "one value": lambda cells, material: [material.rng.choice(material.known)] * len(cells),
    "another order": _shuffled,
    "sorted": _sorted,
}
NUMBERS: dict[str, Change] = {
    "other numbers": lambda cells, material: [fresh_number(material) for _ in cells],
    "zero": _in_some(lambda *_: 0),
    "negative": _in_some(lambda cell, _: -abs(cell) or -1),
    "half-way": _in_some(_half_way),
    "small": _in_some(lambda _, material: material.rng.randint(-3, 6)),
    "larger": _in_some(lambda cell, material: cell * material.rng.choice([2, 10, 100])),
    "at a constant": _in_some(lambda _, material: material.rng.choice(material.numbers or [1])),
    "beside a constant": _in_some(_beside),
    "the sum of two constants": _in_some(_two_constants),
}
TEXT: dict[str, Change] = {
    "empty text": _in_some(lambda _, material: material.rng.choice(["", "", " "])),
    "blanks": _in_some(_inserted(lambda _: [" ", " ", "  ", "\t", "\n"])),
    "case": _in_some(_other_case),
    "punctuation": _in_some(_inserted(lambda _: PUNCTUATION)),
    "digits": _in_some(_inserted(lambda _: ["0", "2", "10", "3.5", "-1"])),
    "accents": _in_some(_inserted(lambda _: FOREIGN)),
    "another length of text": _in_some(_other_length),
    "two texts in one": _in_some(_joined),
    "a constant": _in_some(lambda _, material: material.rng.choice(material.texts or [""])),
    "a constant inside": _in_some(_inserted(lambda material: material.texts)),
}
FLAGS: dict[str, Change] = {"the opposite": _in_some(lambda cell, _: 1 - cell)}

FOR_VECTORS = {
    "numbers": ANY_KIND | NUMBERS,
    "text": ANY_KIND | TEXT,
    "flags": ANY_KIND | FLAGS,
    "factor": ANY_KIND,
}
FOR_SINGLE_VALUES = {"numbers": NUMBERS, "text": TEXT, "flags": FLAGS, "factor": {}}
