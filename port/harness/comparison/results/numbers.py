"""The single numbers that an output shows, whether as text or as an object."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from port.harness.comparison import containers, noise, printed
from port.harness.comparison.labels import Axis, spell
from port.harness.comparison.printed import FORMATTING, Number
from port.harness.comparison.results import naming
from port.harness.comparison.results.naming import Words
from port.harness.comparison.results.wholes import classes_of
from port.harness.python.worker.objects import StandIn
from port.harness.running.run import Output

MOST_CELLS = 2000
"""A larger value is compared only as a whole."""
FEW_CELLS = 12
"""A value with no more is a summary, and not data among which any number might be found."""
R_DIGITS = 7
PYTHON_DIGITS = 15
TEST_FIELDS = ("statistic", "parameter", "p.value", "conf.int", "estimate")
LITERAL = re.compile(r""""((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'""")
PLACEHOLDER = re.compile(r"%[-+ #\d.]*[a-z]|\{[^{}]*\}|\\.")
NUMBERED = re.compile(r"(?<=[^\W\d]) (?=\d\d?\b(?![%.,]\d|%))")
"""The space in "Group 1", but not that in "of 95%" or in "is 1.5"."""
ROOT_TOLERANCE = 2.0**-13
"""To this, fisher.test finds an odds ratio, or its inverse if that is less."""


@dataclass(eq=False)
class Shown:
    """One number, and where it is."""

    number: Number
    output: Output
    name: Words
    """The words of its own label or, if it has none and stands alone, of its output's name."""
    among: int = 1
    """How many cells the value has that it is one of."""
    is_text: bool = False
    partner: Shown | None = None

    @property
    def is_lone(self) -> bool:
        """Whether it is in text, or is a whole value."""
        return self.among == 1


def is_single(value: Any) -> bool:
    """Whether a value is one number, or one logical value."""
    cells = (
        _cells(value)
        if getattr(value, "size", 1) == 1 and not isinstance(value, Mapping | list)
        else None
    )
    return cells is not None and len(cells) == 1


def is_text(output: Output) -> bool:
    """Whether it shows a sentence, as `print(paste(...))` does."""
    if output.way != "shown":
        return output.way == "said"
    return isinstance(output.value, str) or "glue" in classes_of(output.value)


def shown_by(output: Output, source: str, *, is_r: bool) -> list[Shown]:
    """Its numbers, in the order in which they are read. `source` is its script's code."""
    is_formatted = output.way != "assigned" and FORMATTING.search(output.name) is not None
    if is_text(output) or (is_formatted and output.text):
        digits = R_DIGITS if is_r else PYTHON_DIGITS
        is_exact = output.is_own and not output.is_title and not is_formatted
        text = output.value if isinstance(output.value, str) else output.text
        text = _without_literals(text, source if output.is_title else output.name)
        found = printed.numbers_in(text, least_digits=digits if is_exact else 0)
        among = 1 if is_text(output) else len(found)
        return _as_shown(found, output, among, is_text=True)

    value: Any = output.value if output.size <= 200 * MOST_CELLS or output.text else None
    is_fishers = "htest" in classes_of(value) and "Fisher" in str(value.get("method"))
    if "htest" in classes_of(value):
        value = {name: value[name] for name in TEST_FIELDS if name in value}
    is_an_object = isinstance(value, StandIn) or (is_r and (value is None or _has_own_look(value)))
    cells = None if is_r and is_an_object else _cells(value)
    if is_fishers and cells:
        cells = [each if each.label == "p.value" else _as_a_root(each) for each in cells]
    shown = _as_shown(cells or [], output, len(cells or []), is_text=False)
    if is_an_object or (is_r and cells == [] and "table" in classes_of(value)):  # as of summary
        found = printed.numbers_in(output.text)
        shown += _as_shown(found, output, len(found), is_text=True)
    return shown


def _as_a_root(odds: Number) -> Number:
    return odds._replace(
        margin=ROOT_TOLERANCE * max(1, odds.value**2) if odds.value < np.inf else 0
    )


def _has_own_look(value: object) -> bool:
    """Whether R prints it in a way of its own, and not cell by cell."""
    is_plain = isinstance(value, pd.DataFrame) or not set(classes_of(value)) - {
        "table",
        "ts",
        "xtabs",
    }
    return not is_plain


def _as_shown(numbers: list[Number], output: Output, among: int, *, is_text: bool) -> list[Shown]:
    shown = []
    for number in numbers:
        name = naming.words_of(number.label)
        if len(numbers) == 1 and not (name and is_text):
            name = naming.words_of(output.name)
        shown.append(Shown(number, output, name, among, is_text))
    return shown


def _without_literals(text: str, code: str) -> str:
    """A number that the code spells out among its words, as in "95% CI", is no result.

    One that numbers a word, as in "Group 1", becomes part of that word.
    """
    for found in LITERAL.finditer(code):
        for piece in PLACEHOLDER.split((found[1] or found[2] or "").replace("%%", "\0")):
            piece = piece.replace("\0", "%")
            if re.search(r"\d", piece) and re.search(r"[^\W\d]|%", piece):
                text = text.replace(piece, printed.NUMBER.sub(" ", NUMBERED.sub("", piece)))
    return text


def _cells(value: Any) -> list[Number] | None:
    """None if there are too many."""
    found = []
    for number in _walk(value, "", 0):
        found.append(number)
        if len(found) > MOST_CELLS:
            return None
    return found


def _walk(value: Any, label: str, depth: int) -> Iterator[Number]:
    if isinstance(value, bool | np.bool_):
        yield Number(float(value), 0, label, str(bool(value)).upper())
    elif isinstance(value, int | float | np.integer | np.floating):
        with contextlib.suppress(OverflowError):
            yield Number(float(value), 0, label)
    elif depth < 4:
        for name, part in _parts(value):
            if not (isinstance(value, StandIn) and getattr(part, "size", 0) > 10 * FEW_CELLS):
                yield from _walk(part, f"{label} {name}".strip(), depth + 1)


def _parts(value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, StandIn):
        yield from vars(value).items()
    elif isinstance(value, pd.DataFrame):
        is_named = not Axis(value.index).is_blank
        for row, cells in zip(value.index, value.itertuples(index=False, name=None), strict=True):
            texts = [cell for cell in cells if isinstance(cell, str)]
            label = " ".join([spell(row)] if is_named else texts)
            for name, cell in zip(value.columns, cells, strict=True):
                yield (f"{label} {spell(name)}" if label or len(value) == 1 else ""), cell
    elif isinstance(value, pd.Series):
        is_named = not Axis(value.index).is_blank
        yield from ((spell(name) if is_named else "", cell) for name, cell in value.items())
    elif isinstance(value, np.ndarray):
        yield from (("", cell) for cell in np.asarray(value).flat)
    elif not isinstance(value, str | bytes) and (parts := containers.as_parts(value)) is not None:
        yield from ((part.name or "", part.value) for part in parts.parts)


def noise_at(r: Shown) -> float:
    """How large rounding noise can be in place of R's number, or 0 if that number is no noise."""
    return noise.bounds_of(r.output.noise).get(r.number.value, 0)


def is_noise(r: Shown, python: Number) -> bool:
    """Whether both are zero but for rounding."""
    return abs(python.value) < noise_at(r)


def coarse(found: list[Shown]) -> Iterator[str]:
    """Notes on R's lone numbers that the port shows to under two digits, where R shows more."""
    for r in found:
        if r.is_lone and r.partner is not None:
            margin = r.partner.number.margin
            if margin > max(r.number.margin, 0.05 * abs(r.number.value)):
                yield f"beyond the digits of the port's {r.partner.number}"
