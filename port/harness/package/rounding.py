"""Tell a fault from rounding that an ill-conditioned input magnifies.

R answers again, with the input nudged the same way by a few tiny amounts. A step, such as that of a
threshold, gives the same answer each time. Where the answers are far apart, R's own is no more
exact than that.
"""

import math
import zlib
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from port.harness.package import parts
from port.harness.package.calls import Call, Case, Function, as_argument, as_list, inner_call
from port.harness.package.judging import Judgement
from port.harness.values.wire import Node

NUDGES = (1e-14, 2e-14, 3e-14, 5e-14)
MAGNIFICATION = 10
ERRATIC = 0.01
"""A number that a nudge moves by this share of itself has no right digits."""
HUGE = 1e6
RESIDUE = 1e-12
RESIDUE_ULPS = 64
"""What rounding may leave of a zero: the first, or this many steps of the largest number given."""


def nudged(call: Call) -> list[Call]:
    """The calls that test it."""
    return [_nudged(call, size) for size in NUDGES]


def _nudged(call: Call, size: float) -> Call:
    """Ties stay ties, and a single whole number, which may be a count, stays as it is."""
    arguments = call.arguments
    for part in parts.parts_of(arguments):
        node = part.node
        if inner := inner_call(node, call.stream):
            node = as_argument(_nudged(inner, size))
        elif part.kind == "numbers" and "class" not in node.attributes:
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


def is_rounding(judgement: Judgement, others: list[Case], function: Function) -> bool:
    """`others` are R's answers to the nudged calls."""
    assert judgement.comparison is not None
    moved = _moved([judgement.case, *others])
    given = _doubles(as_list(judgement.case.call.arguments))
    largest = max(map(abs, filter(math.isfinite, [*given, *function.numbers])), default=0)
    residue = max(RESIDUE, RESIDUE_ULPS * math.ulp(min(largest, HUGE)))
    for cells in judgement.comparison.failing:
        sides = (side.tolist() for side in cells.doubles(cells.differing))
        for r, python in zip(*sides, strict=True):
            is_within = any(_is_within(r, python, each) for each in moved[repr(r)])
            if not (is_within or _is_residue(r, python, residue)):
                return False
    return True


def _moved(cases: list[Case]) -> dict[str, list[list[float]]]:
    """For each number in R's answer: what the nudges made of it, wherever it stands."""
    numbers = [_doubles(case.node) for case in cases if case.outcome == "returned"]
    moved: dict[str, list[list[float]]] = defaultdict(list)
    if len(numbers) == 1 + len(NUDGES) and len({*map(len, numbers)}) == 1:
        for own, *others in zip(*numbers, strict=True):
            moved[repr(own)].append([each for each in others if math.isfinite(each)])
    return moved


def _is_within(r: float, python: float, others: list[float]) -> bool:
    """A number with no right digits may also be a ratio to a zero, and so be huge or undefined."""
    if all(each.is_integer() and abs(each) < HUGE for each in others):  # as counts are
        return False
    gap = abs(r - python)
    spread = max(others) - min(others)
    is_erratic = spread > ERRATIC * max(map(abs, others))
    return gap <= MAGNIFICATION * spread or (
        is_erratic and (not math.isfinite(gap) or abs(r) > HUGE)
    )


def _is_residue(r: float, python: float, residue: float) -> bool:
    """Whether they differ by what is left of a zero, or by what 1 - p loses of a far tail."""
    gap = abs(r - python)
    if 0 in (r, python):
        return gap < residue
    return gap < 4 * math.ulp(1) and any((each * 2**53).is_integer() for each in (r, python))


def _doubles(node: Node) -> list[float]:
    return [cell for values in _vectors(node) for cell in values.tolist()]


def _vectors(node: Node) -> Iterator[np.ndarray]:
    if node.type == "double":
        yield node.values
    elif node.type == "list":
        for part in node.values:
            yield from _vectors(part)
