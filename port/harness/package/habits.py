"""What the harvested calls of a function show of the inputs that it expects."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from port.harness.package import parts
from port.harness.package.calls import Arguments, Strictness
from port.harness.package.cell_changes import Cells
from port.harness.package.parts import ATOMIC, Part, Place
from port.harness.values.wire import Node

LONGEST = 120
"""The most rows that a variation has."""


class Habits:
    """Its sets and dicts are by the places among the arguments."""

    def __init__(self, seeds: list[Arguments]) -> None:
        self.values: dict[str, list[Node]] = defaultdict(list)
        self.cells: dict[Place, Cells] = defaultdict(list)
        self.vectors: set[Place] = set()
        self.fractions: set[Place] = set()
        self._equal: set[frozenset[Place]] = set()
        self._unequal: set[frozenset[Place]] = set()
        for arguments in seeds:
            self._learn(arguments)

    def _learn(self, arguments: Arguments) -> None:
        found = parts.parts_of(arguments)
        for part in found:
            if len(part.path) == 1 and part.node.type != "NULL":
                self.values[part.path[0]].append(part.node)
            if part.kind not in ATOMIC:
                continue
            cells = [cell for cell in parts.cells_of(part.node) if cell is not None]
            self.cells[part.place] += cells[:LONGEST]
            if len(part.node.values) != 1 or part.is_column or "dim" in part.node.attributes:
                self.vectors.add(part.place)
            if _has_fractions(part):
                self.fractions.add(part.place)
        for pair, lengths in _pairs(found):
            if 1 not in lengths:
                (self._equal if len(lengths) == 1 else self._unequal).add(pair)

    def has_rows(self, part: Part) -> bool:
        """Whether its length is one that can be changed."""
        if part.is_column:
            return False
        return part.kind in ("table", "list") or (
            part.kind in ATOMIC and part.place in self.vectors
        )

    def going_with(self, part: Part, found: list[Part]) -> list[Part]:
        """It, and the parts beside it that have its length now and in every harvested call."""
        length = parts.shape_of(part.node)[0]
        together = []
        for other in filter(self.has_rows, found):
            is_beside = (
                other.path[:-1] == part.path[:-1] and parts.shape_of(other.node)[0] == length
            )
            is_tied = frozenset([part.place, other.place]) not in self._unequal
            if other is part or (is_beside and is_tied):
                together.append(other)
        return together

    def strictness(self, arguments: Arguments) -> Strictness:
        """It is invalid if R would have to recycle vectors that always had one length. It is
        unusual if something is empty, or is a fraction or a vector where none was seen."""
        found = parts.parts_of(arguments)
        if tied := self._equal - self._unequal:
            for pair, lengths in _pairs(found):
                if pair in tied and len(lengths - {1}) > 1:
                    return Strictness.INVALID
        for part in found:
            if part.kind not in (*ATOMIC, "list"):
                continue
            is_new_vector = len(part.node.values) > 1 and part.place not in self.vectors
            if len(part.node.values) == 0 or (is_new_vector and part.kind != "list"):
                return Strictness.UNUSUAL
            if part.place not in self.fractions and _has_fractions(part):
                return Strictness.UNUSUAL
        return Strictness.EXPECTED


def _pairs(found: list[Part]) -> Iterator[tuple[frozenset[Place], set[int]]]:
    """Each two parts that stand side by side, and their lengths."""
    wholes = [part for part in found if not part.is_column and part.node.type != "NULL"]
    for one, other in combinations(wholes, 2):
        if one.path[:-1] == other.path[:-1]:
            lengths = {parts.shape_of(part.node)[0] for part in (one, other)}
            yield frozenset([one.place, other.place]), lengths


@np.errstate(invalid="ignore")
def _has_fractions(part: Part) -> bool:
    values = part.node.values
    return part.node.type == "double" and bool((values > np.floor(values)).any())
