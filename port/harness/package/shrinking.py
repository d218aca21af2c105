"""Smaller calls that may show the same fault."""

from collections.abc import Iterator

from port.harness.package import parts, variations
from port.harness.package.calls import Arguments, Call, Function
from port.harness.package.habits import Habits

MOST_SINGLE_ROWS = 12


def size_of(call: Call) -> tuple[int, int, int]:
    """A usual call is smaller than an unusual one. Then come its cells, and their digits."""
    cells = 0
    digits = 0
    for part in parts.parts_of(call.arguments):
        if part.kind in parts.ATOMIC:
            cells += len(part.node.values) + 1
            digits += sum(
                len(str(cell).removesuffix(".0")) for cell in parts.cells_of(part.node)[:50]
            )
    cells += sum(size_of(inner)[1] for inner in call.inner_calls())
    return call.strictness, cells, digits


def smaller(call: Call, function: Function, habits: Habits) -> list[Call]:
    """Each has an argument fewer, fewer rows, or shorter numbers."""
    calls = []
    for arguments in _reductions(call.arguments, function, habits):
        strictness = max(call.strictness, habits.strictness(arguments))
        calls.append(Call.of(call.function, arguments, call.stream, strictness, ("smaller",)))
    size = size_of(call)
    return [each for each in dict.fromkeys(calls) if size_of(each) < size]


def _reductions(arguments: Arguments, function: Function, habits: Habits) -> Iterator[Arguments]:
    for parameter in function.parameters:
        if parameter.is_optional and parameter.name in arguments and "..1" not in arguments:
            yield {name: node for name, node in arguments.items() if name != parameter.name}
    found = parts.parts_of(arguments)
    for part in found:
        count = parts.shape_of(part.node)[0]
        if habits.has_rows(part) and count > 1:
            together = habits.going_with(part, found)
            for rows in _fewer_rows(count):
                yield variations.with_rows(arguments, together, rows)
        if part.node.type == "double" and part.kind == "numbers" and count <= MOST_SINGLE_ROWS:
            for digits in (0, 1):
                cells = [cell and round(cell, digits) for cell in parts.cells_of(part.node)]
                yield parts.replaced(arguments, part.path, parts.with_cells(part.node, cells))


def _fewer_rows(count: int) -> Iterator[list[int]]:
    """Each stretch alone, and all but that stretch."""
    for pieces in sorted({2, 4, min(count, MOST_SINGLE_ROWS)}):
        for piece in range(pieces):
            stretch = range(piece * count // pieces, (piece + 1) * count // pieces)
            if stretch:
                yield list(stretch)
                yield [row for row in range(count) if row not in stretch]
