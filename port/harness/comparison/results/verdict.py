"""The verdict on a pair of scripts."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from port.harness.comparison.causes import Cause
from port.harness.comparison.results.draws import Draws
from port.harness.comparison.results.items import Item
from port.harness.comparison.verdict import Comparison, Status, listed
from port.harness.comparison.wording import counted

SHOWN_NAMES = 12
SHOWN_IN_FULL = 5


@dataclass(frozen=True, repr=False, eq=False)
class ScriptComparison(Comparison):
    """What `check_script` returns: a `Comparison` whose `from_r` and `from_python` map the names
    of the two scripts' variables to their last values.

    Attributes
    ----------
    agreed, differed : list of str
        The names of R's results that the port has too, in R's order.
    only_r : list of str
        R's results that the port lacks, or that cannot be compared. They make it "incomplete".
    only_python : list of str
        The port's further results, which are no more than a note.
    draws : Draws
        Its `are_shared` is true if the verdict holds only given the same random draws.

    Notes
    -----
    In R, this would take reading the two scripts' output side by side.

    Examples
    --------
    >>> from pathlib import Path
    >>> from port.harness import check_script
    >>> _ = Path("a.R").write_text("x <- 1.5; y <- 2; z <- 30")
    >>> _ = Path("a.py").write_text("x = 1.5; y = 2.5")
    >>> result = check_script("a.R", "a.py", locate=False)
    >>> result.agreed, result.differed, result.only_r
    (['x'], ['y'], ['z'])
    """

    items: list[Item] = field(default_factory=list)
    only_python: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    draws: Draws = field(default_factory=Draws)

    @property
    def agreed(self) -> list[str]:
        """What both have, and have alike."""
        return self._named("agree")

    @property
    def differed(self) -> list[str]:
        """What both have, but not alike."""
        return self._named("differ")

    @property
    def only_r(self) -> list[str]:
        """What is not accounted for."""
        return self._named("incomplete")

    @property
    def status(self) -> Status:
        """ "agree" only if R has results, and every one of them is matched."""
        if self.summary:
            return super().status
        if self.differed:
            return "differ"
        if self.only_r:
            return "incomplete"
        return "agree" if self.agreed else "could not run"

    @cached_property
    def cause(self) -> Cause | None:
        """That of the first result that differs."""
        first = next((item for item in self.items if item.status == "differ"), None)
        return first.match.whole.cause if first and first.match.whole is not None else None

    @property
    def remarks(self) -> list[str]:
        """What is worth knowing even if the two agree, such as a side's warnings."""
        return [*self.notes, *super().remarks]

    def _named(self, status: Status) -> list[str]:
        return [item.name for item in self.items if item.status == status]

    def __repr__(self) -> str:
        lines = [self.summary or self._heading(), *self.draws.lines, *self._error_lines()]
        if self.located and self.departure is None:  # such a reason bears on every difference
            lines += ["", str(self.located)]
        failing = [item for item in self.items if item.status != "agree"]
        in_full = failing[:SHOWN_IN_FULL]
        if self.differed and not any(item.status == "differ" for item in in_full):
            in_full[-1] = next(item for item in failing if item.status == "differ")
        for item in in_full:
            lines += ["", item.report]
        if self.departure is not None:
            lines += ["", str(self.departure)]
        notes = self._lists([item for item in failing if item not in in_full]) + self.remarks
        return "\n".join([*lines, *([""] if notes and len(lines) > 1 else []), *notes])

    def _lists(self, rest: list[Item]) -> list[str]:
        incomplete = [
            f"{item.name} (--ignore {item.option})" for item in rest if item.status == "incomplete"
        ]
        lists = {
            "Also differ": [item.name for item in rest if item.status == "differ"],
            "Also not accounted for": incomplete,
            "Agree": self.agreed,
            "Only in Python": list(dict.fromkeys(self.only_python)),
            "Found by iteration, and so compared roughly": list(
                dict.fromkeys(self.findings.roughly)
            ),
            "Not compared": self.uncompared,
        }
        return [
            f"{title}: {listed(_once_each(names), SHOWN_NAMES)}."
            for title, names in lists.items()
            if names
        ]

    def _heading(self) -> str:
        if not self.items:
            return (
                "R's script has no results to compare. Have it show, write or draw something, "
                "or name a variable with --only. For a file of functions, pass --functions."
            )
        verb = "agrees" if len(self.items) == 1 else "agree"
        count = f"{len(self.agreed):,} of {counted(len(self.items), 'result')} {verb}"
        if self.status == "agree":
            return f"{count}{self.draws.condition}."
        if self.differed:
            return f"{count}. R and Python differ{self.draws.condition}."
        return f"{count}. The check is incomplete."


def _once_each(names: list[str]) -> list[str]:
    counts = Counter(names)
    return [name if count == 1 else f"{name} ({count} times)" for name, count in counts.items()]
