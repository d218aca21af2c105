"""A package's functions, calls of them, and R's answers to those."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

from port.harness.values import wire
from port.harness.values.attributes import strings
from port.harness.values.kinds import from_r
from port.harness.values.wire import Node

Arguments = dict[str, Node]
"""By R's names. Those that go to `...` with no name are called ..1, ..2 and so on."""
Outcome = Literal["returned", "printed", "refused", "failed", "stuck", "declared", "unsent"]
"""R "refused" by the package's own `stop`, "failed" by accident, or was "stuck" without end. It
was not asked if a difference is "declared", and its answer is "unsent" if that cannot leave R."""


class Parameter(NamedTuple):
    """What R's code shows of one parameter."""

    name: str
    is_optional: bool
    uses: list[str]
    """The functions that it is handed to."""
    choices: list[str]


@dataclass
class Function:
    """An export, or an S3 method."""

    name: str
    generic: str
    """The name by which it is called."""
    parameters: list[Parameter]
    reached: list[str]
    """The package's functions that it may lead to, itself among them."""
    numbers: list[float]
    texts: list[str]
    """The constants in their code."""
    sets_seed: bool
    passed_flags: list[str]
    """Those of the functions to which it hands on its `...`."""

    @property
    def names(self) -> list[str]:
        """Those of its parameters."""
        return [each.name for each in self.parameters]


class Point(NamedTuple):
    """A place in R's code that has a counter."""

    owner: str
    file: str
    first_line: int
    last_line: int
    kind: str
    """ "function", "statement", "branch", "inline" for a branch that shares its line with other
    code, or "no else" for the way past an `if`."""

    @classmethod
    def of(cls, node: Node) -> Self:
        """The point that coverage.R has described."""
        owner, file, lines, kind = (part.values for part in node.values)
        return cls(owner[0], file[0], int(lines[0]), int(lines[1]), kind[0])


class Strictness(IntEnum):
    """How far a call is from what the package's own calls show that a function takes."""

    EXPECTED = 0
    UNUSUAL = 1
    """The port may refuse it, but must not give another answer."""
    INVALID = 2
    """It counts only if R refuses it."""


@dataclass(frozen=True)
class Call:
    """Two calls are equal if R would answer them alike."""

    function: str
    packed: bytes
    """Its arguments, as they go to R."""
    stream: int
    """The number of the `.Random.seed` from which it starts."""
    strictness: Strictness = field(default=Strictness.EXPECTED, compare=False)
    changes: tuple[str, ...] = field(default=(), compare=False)
    """What was varied to make it. A harvested call has none."""

    @classmethod
    def of(cls, function: str, arguments: Arguments, stream: int, *further: Any) -> Self:
        """The call with these arguments."""
        call = cls(function, b"".join(wire.pack(as_list(arguments))), stream, *further)
        vars(call)["arguments"] = arguments
        return call

    @cached_property
    def arguments(self) -> Arguments:
        """They are never changed in place."""
        return as_arguments(wire.unpack(memoryview(self.packed)))

    def inner_calls(self) -> Iterator[Call]:
        """The calls whose results are among its arguments."""
        waiting = list(self.arguments.values())
        for node in waiting:
            if inner := inner_call(node, self.stream):
                yield inner
            elif node.type == "list":
                waiting += node.values


@dataclass(eq=False)
class Case:
    """A call, and how R answered it."""

    call: Call
    outcome: Outcome
    message: str = ""
    """R's error or, if it returned, anything else that it did."""
    warning: str = ""
    """One that the package's own code did not give."""
    packed: bytes = b""
    hits: int = 0
    """A bit for each point that ran."""
    has_drawn: bool = False
    seconds: float = 0.0

    @property
    def node(self) -> Node:
        """R's answer as R holds it."""
        return wire.unpack(memoryview(self.packed))

    @property
    def value(self) -> Any:
        """R's answer."""
        return from_r(self.node)

    @property
    def is_clean(self) -> bool:
        """Whether R gave an answer, with no sign that the input is nonsense."""
        return self.outcome in ("returned", "printed") and not self.warning

    @property
    def is_in_the_domain(self) -> bool:
        """Whether the port must do as R did."""
        if self.outcome == "refused":
            return not self.warning
        return self.is_clean and self.call.strictness != Strictness.INVALID


def as_list(arguments: Mapping[str, Node]) -> Node:
    """Arguments as R's list."""
    names = ["" if name.startswith("..") else name for name in arguments]
    return Node("list", list(arguments.values()), {"names": wire.text(*names)})


def as_arguments(node: Node) -> Arguments:
    """The inverse of `as_list`."""
    names = strings(node.attributes, "names") or [""] * len(node.values)
    arguments: Arguments = {}
    for name, value in zip(names, node.values, strict=True):
        unnamed = sum(each.startswith("..") for each in arguments)
        arguments[name or f"..{unnamed + 1}"] = value
    return arguments


def has_class(node: Node, name: str) -> bool:
    """As R's `inherits` tells."""
    return "class" in node.attributes and name in node.attributes["class"].values


def inner_call(node: Node, stream: int) -> Call | None:
    """The call that makes an argument, if that is an object of the package's own."""
    if not has_class(node, "lsqport.call"):
        return None
    return Call.of(node.values[0].values[0], as_arguments(node.values[1]), stream)


def as_argument(call: Call) -> Node:
    """The inverse of `inner_call`."""
    attributes = {"names": wire.text("name", "arguments"), "class": wire.text("lsqport.call")}
    return Node("list", [wire.text(call.function), as_list(call.arguments)], attributes)


def places_of(points: Iterable[Point]) -> list[str]:
    """Each stretch of lines once, though it may hold many points."""
    places = []
    covered: set[tuple[str, int]] = set()
    for point in sorted(points, key=lambda each: (each.file, each.first_line)):
        if point.kind != "no else" and (point.file, point.first_line) not in covered:
            covered |= {(point.file, line) for line in range(point.first_line, point.last_line + 1)}
            start = "a branch in " if point.kind == "inline" else ""
            places.append(f"{start}{point.file}:{point.first_line}")
    return places
