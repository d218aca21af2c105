"""The places in a program that are watched, described alike for R and for Python."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, NamedTuple

SourceLine = tuple[str, int]
"""A file and a line."""


class SiteKind(Enum):
    """What happens at a site."""

    ASSIGNMENT = "a variable gets a new value"
    ELEMENT = "part of a variable does, or something is appended to it"
    FILLED = "a loop that filled a variable, element by element, has ended"
    PARAMETER = "a function receives an argument"
    CALL = "a function starts"
    RETURN = "a function returns"
    FIELD = "one field or column of a larger value is worked out"
    CONDITION = "an if or a while decides"
    PASS = "a loop starts a pass"
    DRAW = "a call's value is thrown away, though it may have drawn random numbers"


class Arm(NamedTuple):
    """One of the two ways on from a condition."""

    condition: "Site"
    outcome: bool


@dataclass
class Expression:
    """What can be told of an expression from its text."""

    reads: list[str] = field(default_factory=list)
    """The names in it, of variables and of functions."""
    words: list[str] = field(default_factory=list)
    """Its operators, functions, constants and variables, as `words.py` spells them."""
    subscripts: set[str] = field(default_factory=set)
    """The variables that are a whole subscript, as i is in x[i]."""
    in_subscripts: set[str] = field(default_factory=set)
    """The variables that are anywhere in a subscript."""
    calls: dict[str, list[set[str]]] = field(default_factory=dict)
    """For each function that it calls once, the names in each positional argument."""
    is_copy: bool = False
    """Whether it only hands on a variable's value, or that of a call."""


@dataclass(frozen=True)
class Context:
    """Where a statement stands."""

    scope: tuple[str, ...] = ()
    """The functions around it, outermost first."""
    loop: "Site | None" = None
    arms: tuple[Arm, ...] = ()
    """The ways that the conditions around it must go for it to run."""


@dataclass(eq=False)
class Site:
    """One watched place."""

    number: int
    kind: SiteKind
    file: str
    line: int
    text: str
    context: Context
    name: str
    """The variable, field or function whose value it gives."""
    variable: str | None
    """The variable that it changes."""
    expression: Expression
    group: int = -1
    """Sites that set one name in different arms of an `if` count their runs together."""
    sets_outer: bool = False
    """Whether it sets a variable of an outer function, by `<<-` or `nonlocal`."""
    is_unpacked: bool = False
    """Whether it takes one part of a larger value, as `low` does in `low, high = bounds`."""
    exits: set[bool] = field(default_factory=set)
    """For a condition: the outcomes that leave a loop or a function."""
    pieces: dict[str, Expression] = field(default_factory=dict)
    """For R: the code of each expression inside it, which a later run can evaluate."""
    fields: dict[str, tuple[int, str, Expression]] = field(default_factory=dict)
    """The line, text and expression of each `name = value` inside it."""
    operands: list[str] = field(default_factory=list)
    """For a condition in R: the code on either side of each comparison."""

    @property
    def place(self) -> SourceLine:
        """Where it is."""
        return self.file, self.line

    @property
    def is_loop_variable(self) -> bool:
        """Whether it is the variable of a `for`."""
        loop = self.context.loop
        if loop is None or self.kind is not SiteKind.ASSIGNMENT:
            return False
        return self.line == loop.line and self.expression.words == loop.expression.words

    def is_within(self, loop: "Site") -> bool:
        """Whether it stands in this loop, at any depth."""
        around = self.context.loop
        while around is not None and around is not loop:
            around = around.context.loop
        return around is loop

    def is_governed_by(self, decider: "Site") -> bool:
        """Whether this condition, or this loop, has a say in how often it runs."""
        loop = decider if decider.kind is SiteKind.PASS else None
        if decider.exits:
            loop = decider.context.loop
        return self.arm_of(decider) is not None or (loop is not None and self.is_within(loop))

    def arm_of(self, condition: "Site") -> bool | None:
        """The outcome of a condition that it needs, if it needs one."""
        return next((arm.outcome for arm in self.context.arms if arm.condition is condition), None)


class Sites:
    """All the sites of one side, gathered as its files are read."""

    def __init__(self) -> None:
        self.all: list[Site] = []
        self.context = Context()
        self._groups: dict[object, list[list[Site]]] = {}

    def add(
        self,
        kind: SiteKind,
        place: tuple[str, int, str],
        name: str,
        expression: Expression,
        variable: str | None = None,
    ) -> Site:
        """Add a site in the present context. Its `place` is its file, its line and its text."""
        site = Site(len(self.all), kind, *place, self.context, name, variable, expression)
        self.all.append(site)
        loop = None if kind is SiteKind.RETURN else self.context.loop
        groups = self._groups.setdefault((site.file, self.context.scope, loop, kind, name), [])
        for group in groups:
            if name and all(_never_both_run(site, member) for member in group):
                site.group = group[0].number
                group.append(site)
                return site
        site.group = site.number
        groups.append([site])
        return site

    @contextmanager
    def inside(self, **changes: Any) -> Iterator[None]:
        """Change the context for a while."""
        outer = self.context
        self.context = replace(outer, **changes)
        try:
            yield
        finally:
            self.context = outer

    def enter_arm(self, condition: Site, outcome: bool) -> None:
        """Let what follows, up to the end of the present `inside`, need this outcome."""
        self.context = replace(self.context, arms=(*self.context.arms, Arm(condition, outcome)))


def _never_both_run(one: Site, other: Site) -> bool:
    if one.kind is SiteKind.RETURN:
        return True
    return any(other.arm_of(arm.condition) is (not arm.outcome) for arm in one.context.arms)


class FilledVariables:
    """Which variables the loops around a statement fill in, element by element.

    Logging such a variable whole at every pass would take quadratic time. So only the new element
    is logged, and the whole once its loop has ended.
    """

    def __init__(self) -> None:
        self._assigned: list[set[str]] = []
        self._filled: list[dict[str, Site]] = []

    def open_loop(self, assigned_whole: set[str]) -> None:
        """Start a loop, in whose body these variables get wholly new values."""
        self._assigned.append(assigned_whole)
        self._filled.append({})

    def is_filled(self, variable: str) -> bool:
        """Whether a change to part of this variable is one step in filling it."""
        return bool(self._assigned) and variable not in self._assigned[-1]

    def note(self, site: Site) -> None:
        """Note a statement that fills its variable."""
        if self._filled and site.variable is not None:
            self._filled[-1][site.variable] = site

    def close_loop(self) -> list[Site]:
        """End a loop. Return the last statement to fill each variable that is now complete."""
        self._assigned.pop()
        complete = []
        for variable, site in self._filled.pop().items():
            if self.is_filled(variable):
                self.note(site)
            else:
                complete.append(site)
        return complete
