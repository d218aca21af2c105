"""The verdict on a pair of scripts."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from port.harness.comparison.causes import Cause
from port.harness.comparison.plots.differences import PlotComparison
from port.harness.comparison.verdict import Comparison, Status, listed
from port.harness.comparison.wording import counted

Sort = Literal["variable", "plot", "file"]
SHOWN_NAMES = 40
SHOWN_DIFFERENCES = 3


class Item(NamedTuple):
    """One thing that both scripts have."""

    sort: Sort
    name: str
    python_name: str
    status: Status
    report: str
    comparison: Comparison | None = None
    plots: PlotComparison | None = None
    is_inner: bool = False
    """Whether it is a variable of one call of a function."""


@dataclass(frozen=True, repr=False, eq=False)
class ScriptComparison(Comparison):
    """What `check_script` returns: a `Comparison` whose `from_r` and `from_python` are dicts of
    the two scripts' variables.

    Attributes
    ----------
    agreed, differed : list of str
        The names of the variables, plots and files, in R's order.
    only_r, only_python : list of str
        What only one side has. These are not differences.

    Notes
    -----
    In R, this would take a `save.image()` from each script and a loop over `all.equal`.

    Examples
    --------
    >>> from pathlib import Path
    >>> from port.harness import check_script
    >>> _ = Path("a.R").write_text("x <- 1.5; y <- 2; z <- 3")
    >>> _ = Path("a.py").write_text("x = 1.5; y = 2.5")
    >>> result = check_script("a.R", "a.py", locate=False)
    >>> result.agreed, result.differed, result.only_r
    (['x'], ['y'], ['z'])
    """

    items: list[Item] = field(default_factory=list)
    only_r: list[str] = field(default_factory=list)
    only_python: list[str] = field(default_factory=list)
    out_of_reach: list[str] = field(default_factory=list)

    @property
    def agreed(self) -> list[str]:
        """What both have, and have alike."""
        return self._named("agree")

    @property
    def differed(self) -> list[str]:
        """What both have, but not alike."""
        return self._named("differ")

    @property
    def status(self) -> Status:
        """ "could not run" if nothing is shared, or if something shared cannot be compared."""
        if self.differed:
            return "differ"
        if self.out_of_reach or self._named("could not run"):
            return "could not run"
        return "agree" if self.agreed else "could not run"

    @cached_property
    def cause(self) -> Cause | None:
        """That of the first thing that differs."""
        first = next((item for item in self.items if item.status == "differ"), None)
        return first.comparison.cause if first and first.comparison is not None else None

    def _named(self, status: Status) -> list[str]:
        return [item.name for item in self.items if item.status == status]

    def __repr__(self) -> str:
        lines = [self._heading()]
        lists = {
            "Agree": self.agreed,
            "Differ": self.differed,
            "Only in R": self.only_r,
            "Only in Python": self.only_python,
        }
        for title, names in lists.items():
            more = f", and {len(names) - SHOWN_NAMES:,} more" if len(names) > SHOWN_NAMES else ""
            if names:
                lines.append(f"{title}: {', '.join(names[:SHOWN_NAMES])}{more}.")
        if self.findings.roughly:
            lines.append(self._roughly())
        if self.uncompared:
            lines.append(f"Not compared: {listed(self.uncompared, SHOWN_NAMES)}.")
        for status in ("differ", "could not run"):
            for item in [each for each in self.items if each.status == status][:SHOWN_DIFFERENCES]:
                lines += ["", item.report]
        if self.located:
            lines += ["", str(self.located)]
        return "\n".join(lines)

    def _heading(self) -> str:
        if self.status == "differ":
            return "R and Python differ."
        if self._named("could not run"):
            return "R and Python could not be compared in full. Use ignore to leave a variable out."
        if self.out_of_reach:
            return (
                f"The last results could not be compared: {listed(self.out_of_reach)}. "
                "Assign them outside any function or in main(), or leave them out with ignore."
            )
        if not self.agreed:
            return (
                "The scripts share nothing to compare. Give the port's variables R's names, "
                "outside any function, or pair them with rename."
            )
        sorts = Counter(item.sort for item in self.items)
        *others, last = [counted(count, sort) for sort, count in sorts.items()]
        what = f"{', '.join(others)} and {last}" if others else last
        return f"R and Python agree on {what}."
