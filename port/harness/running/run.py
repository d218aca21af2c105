"""A run: what one side computed, showed, wrote and drew, and how it ended."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

Way = Literal["returned", "assigned", "shown", "said", "written", "drawn"]
"""How an output was made. A value is shown, and text is said."""


@dataclass(eq=False)
class Output:
    """One thing that a side made."""

    way: Way
    name: str
    """A variable's or a file's name, or the code that was shown."""
    load: Callable[[], Any]
    """Gives its value. For a file that is its bytes, and for a plot its `Drawing`."""
    line: int = 0
    last_line: int = 0
    """Where the top-level statement that made it ends."""
    text: str = ""
    """What was printed for it."""
    is_result: bool = True
    """If not, it is working: a variable that a later statement uses."""
    inputs: list[Output] = field(default_factory=list)
    """The variables that its statement read, as they were then."""
    is_plain: bool = True
    """Whether its statement is no loop or block, and calls none of the script's functions."""
    size: int = 0
    """Roughly how many bytes its value takes."""
    problem: str = ""
    """Why it cannot be compared, if it cannot."""
    is_final: bool = False
    """Whether its variable still holds it when the script ends."""
    is_own: bool = True
    """For text: whether the script itself printed it, and not a package on its behalf."""
    is_chosen: bool = False
    """For text: whether an `if` decided that it is printed."""
    is_title: bool = False
    """For text: whether it is a plot's title."""
    is_unseen: bool = False
    """For the port: whether it is a bare expression of a script, which Python would not show."""
    code: str = ""
    """For R: its statement."""
    has_drawn: bool = False
    """For R: whether its statement drew random numbers."""
    system: str = ""
    """For a plot: "ggplot", "base" or "matplotlib"."""
    glance: Output | None = None
    """The table at which it only glances, as `head` does."""
    precision: float = 0.0
    """If it is the answer of an iteration, such as `optim`'s: how exact that is."""
    noise: Iterable[tuple[float, float]] = ()
    """For R: each of its numbers that is rounding noise, with how large noise can be there."""

    @classmethod
    def of(cls, way: Way, name: str, value: object) -> Output:
        """An output whose value is at hand."""
        return cls(way, name, lambda: value)

    @classmethod
    def of_files(cls, files: Mapping[str, bytes]) -> list[Output]:
        """The outputs for some files, by their places in the project."""
        return [cls.of("written", name, content) for name, content in files.items()]

    @property
    def is_only_held(self) -> bool:
        """Whether nobody sees it. It then yields to a rival that is shown."""
        return self.way == "assigned" or self.is_unseen

    def ancestors(self) -> list[Output]:
        """All the variables that it was worked out from, the nearest first."""
        found = dict.fromkeys(self.inputs)
        waiting = list(found)
        for each in waiting:
            new = [parent for parent in each.inputs if parent not in found]
            found |= dict.fromkeys(new)
            waiting += new
        return waiting

    @cached_property
    def value(self) -> Any:
        """It is read only when it is needed, since most working never is."""
        return self.load()


class Ending(NamedTuple):
    """How a side ended."""

    error: str | None = None
    warnings: tuple[str, ...] = ()


@dataclass
class Run:
    """What both workers return. A function's run has one output, and any files that it wrote."""

    outputs: list[Output] = field(default_factory=list)
    ending: Ending = field(default_factory=Ending)
    seconds: float = 0.0
    versions: dict[str, str] = field(default_factory=dict)
    read: list[str] = field(default_factory=list)
    """The project's files that it read, by their places."""

    def made(self, *ways: Way) -> list[Output]:
        """Its outputs of these ways, in order."""
        return [output for output in self.outputs if output.way in ways]
