"""Tell a fault from rounding that an ill-conditioned input magnifies.

R answers twice more, with the input nudged the same way by two tiny amounts. A step, such as that
of a threshold, gives the same answer both times. Where the two are far apart, R's own answer is no
more exact than that.
"""

import math
import zlib
from collections.abc import Iterator

import numpy as np

from port.harness.package import parts
from port.harness.package.calls import Call, Case, as_argument, inner_call
from port.harness.package.judging import Judgement
from port.harness.package.survey import Survey
from port.harness.values.wire import Node

NUDGES = (1e-14, 3e-14)
MAGNIFICATION = 10
ERRATIC = 0.01
"""A number that a nudge moves by this share of itself has no right digits."""
RESIDUE = 1e-12
"""What rounding may leave of a zero."""


def nudged(call: Call, survey: Survey) -> list[Call]:
    """The two calls that test it."""
    return [_nudged(call, survey, size) for size in NUDGES]


def _nudged(call: Call, survey: Survey, size: float) -> Call:
    """Ties stay ties, and a single whole number, which may be a count, stays as it is."""
    arguments = call.arguments
    for part in parts.parts_of(arguments):
        node = part.node
        if inner := inner_call(node, call.stream):
            node = as_argument(_nudged(inner, survey, size))
        elif part.kind == "numbers":
            cells = parts.cells_of(node)
            if len(cells) == 1 and not (cells[0] or 0) % 1:
                continue
            node = parts.with_cells(
                node, [cell and cell * (1 + size * _share(cell)) for cell in cells]
            )
        else:
            continue
        arguments = parts.replaced(arguments, part.path, node)
    return Call.of(call.function, arguments, call.stream)


def _share(cell: float) -> float:
    return 1 + zlib.crc32(repr(float(cell)).encode()) / 2**32


def could_be_rounding(judgement: Judgement) -> bool:
    """Whether only numbers differ."""
    result = judgement.comparison
    if result is None or result.findings.mismatches:
        return False
    return all(cells.is_real for cells in result.failing)


@np.errstate(all="ignore")
def is_rounding(judgement: Judgement, others: list[Case]) -> bool:
    """`others` are R's answers to the nudged calls."""
    assert judgement.comparison is not None
    allowed: dict[str, float] = {}
    numbers = [
        _doubles(case.node) for case in [judgement.case, *others] if case.outcome == "returned"
    ]
    if len(numbers) == 3 and len({*map(len, numbers)}) == 1:
        for own, one, other in zip(*numbers, strict=True):
            spread = abs(one - other) if math.isfinite(one - other) else 0
            is_erratic = spread > ERRATIC * max(abs(one), abs(other)) and _is_fraction_or_huge(one)
            reach = math.inf if is_erratic else MAGNIFICATION * spread
            allowed[repr(own)] = max(reach, allowed.get(repr(own), 0))
    for cells in judgement.comparison.failing:
        for r, python in zip(
            *(side.tolist() for side in cells.doubles(cells.differing)), strict=True
        ):
            reach = allowed.get(repr(r), 0)
            is_residue = 0 in (r, python) and abs(r - python) < RESIDUE
            is_sound = not math.isfinite(r - python) or abs(r - python) < 1e-6 or abs(r) > 1e6
            if not (
                is_residue
                or abs(r - python) <= reach < math.inf
                or (reach == math.inf and is_sound)
            ):
                return False
    return True


def _is_fraction_or_huge(number: float) -> bool:
    return not number.is_integer() or abs(number) > 1e9


def _doubles(node: Node) -> list[float]:
    return [cell for values in _vectors(node) for cell in values.tolist()]


def _vectors(node: Node) -> Iterator[np.ndarray]:
    if node.type == "double":
        yield node.values
    elif node.type == "list":
        for part in node.values:
            yield from _vectors(part)
