"""What a walk through two values is told, and what it finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from port.harness.comparison.cells import Block
from port.harness.comparison.places import Place
from port.harness.comparison.tolerance import Tolerance


@dataclass(frozen=True)
class Rules:
    """The options of `compare`, as they apply to one part of a value."""

    tolerance: Tolerance
    tolerance_by_name: Mapping[object, Tolerance]
    strict_na: bool
    ignore_order: bool
    ignore_labels: bool


class Mismatch(NamedTuple):
    """A difference of structure."""

    place: Place
    problem: str
    is_reordering: bool = False


@dataclass
class Findings:
    """All that was found, in the order of R's value."""

    mismatches: list[Mismatch] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    """The cells that were paired up."""
    uncompared: list[str] = field(default_factory=list)
    """What one side has and the other has no place for, such as an attribute."""
    obstacles: list[str] = field(default_factory=list)
    """Values of types that cannot be compared."""
    empty_pairs: int = 0
    """How often both sides had a vector, table or list of length zero."""
    names_seen: set[object] = field(default_factory=set)

    def mismatch(self, place: Place, problem: str, *, is_reordering: bool = False) -> None:
        """Note a difference of structure."""
        self.mismatches.append(Mismatch(place, problem, is_reordering))
