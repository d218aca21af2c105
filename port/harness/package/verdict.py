"""The verdict on a package, and on each of its functions."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from textwrap import indent
from typing import Any

from port.harness.comparison.verdict import Status, listed
from port.harness.comparison.wording import counted
from port.harness.departures.departure import Departure
from port.harness.package.calls import Case, Point, places_of
from port.harness.package.settings import Declared


@dataclass(eq=False)
class Finding:
    """One fault, on the smallest input that was found to show it."""

    problem: str
    r_call: str
    r_answer: str
    case: Case
    cases: list[Case]
    """All the calls that show it."""
    python_call: str = ""
    python_answer: str = ""
    details: list[str] = field(default_factory=list)
    departure: Departure | None = None

    def __str__(self) -> str:
        lines = [f"{self.problem} It shows on {counted(len(self.cases), 'call')}, such as:"]
        lines += [f"  R       {self.r_call}", f"          {self.r_answer}"]
        if self.python_call:
            lines += [f"  Python  {self.python_call}", f"          {self.python_answer}".rstrip()]
        lines += [*self.details, str(self.departure or "")]
        return "\n".join(filter(None, lines))

    def as_json(self) -> dict[str, Any]:
        """Its entry in a report's JSON."""
        return {
            "problem": self.problem,
            "calls": len(self.cases),
            "r": {"call": self.r_call, "answer": self.r_answer},
            "python": {"call": self.python_call, "answer": self.python_answer},
            "departure": self.departure.as_json() if self.departure else None,
            "report": str(self),
        }


@dataclass
class FunctionVerdict:
    """How one export or S3 method came out."""

    name: str
    python_name: str | None = None
    compared: list[Case] = field(default_factory=list)
    outside: int = 0
    """How many further calls were outside its domain."""
    declared: int = 0
    """How many fell under a difference that the port's author has declared."""
    findings: list[Finding] = field(default_factory=list)
    r_findings: list[Finding] = field(default_factory=list)
    """Where R itself hangs or crashes."""
    obstacle: str = ""
    uncompared: list[str] = field(default_factory=list)
    points: dict[int, Point] = field(default_factory=dict)
    """Those of the code that it may lead to, by their numbers."""

    @property
    def status(self) -> Status:
        """ "agree", "differ", or "incomplete" if it could not be checked in full."""
        if self.findings:
            return "differ"
        return "incomplete" if self.obstacle else "agree"

    @property
    def hits(self) -> int:
        """A bit for each point that ran in a call that was compared."""
        hits = 0
        for case in self.compared:
            hits |= case.hits
        return hits

    @property
    def branches(self) -> tuple[int, int]:
        """How many of R's branches ran in those calls, and how many there are."""
        hits = self.hits
        numbers = [number for number, point in self.points.items() if point.kind != "statement"]
        return sum(hits >> number & 1 for number in numbers), len(numbers)

    @property
    def report(self) -> str:
        """What is wrong with it, if anything is."""
        parts = [*map(str, self.findings + self.r_findings), self.obstacle]
        return "\n\n".join(filter(None, parts))

    def as_json(self) -> dict[str, Any]:
        """Its entry in a report's JSON."""
        return {
            "name": self.name,
            "status": self.status,
            "report": self.report,
            "python_name": self.python_name,
            "calls": len(self.compared),
            "outside": self.outside,
            "declared": self.declared,
            "branches": dict(zip(("reached", "all"), self.branches, strict=True)),
            "findings": [each.as_json() for each in self.findings],
            "r_findings": [each.as_json() for each in self.r_findings],
            "uncompared": self.uncompared,
        }


@dataclass(repr=False)
class PackageComparison:
    """What `check_package` returns. It prints as a report, and is true if every function agrees.

    Attributes
    ----------
    functions : dict
        For each of R's exports and S3 methods, its `status` and its `findings`.

    Notes
    -----
    R's `R CMD check` runs a package's examples. This runs hundreds more like them, on both sides.

    Examples
    --------
    >>> from pathlib import Path
    >>> from port.harness import check_package
    >>> _ = Path("a.R").write_text("top <- function(x) max(x); low <- function(x) min(x); top(1:3)")
    >>> _ = Path("a.py").write_text("from numpy import max as top")
    >>> result = check_package("a.R", "a.py")
    >>> {name: each.status for name, each in result.functions.items()}
    {'low': 'incomplete', 'top': 'agree'}
    """

    name: str
    functions: dict[str, FunctionVerdict]
    declared: Declared
    tolerance: str
    versions: dict[str, str]
    is_replayed: bool
    sources: dict[str, str]
    """The text of R's files."""

    @property
    def status(self) -> Status:
        """ "agree" only if there are functions, and all of them do."""
        seen = {each.status for each in self.functions.values()}
        if not seen:
            return "could not run"
        if "differ" in seen:
            return "differ"
        return "incomplete" if "incomplete" in seen else "agree"

    @property
    def ok(self) -> bool:
        """Whether R and Python agree."""
        return self.status == "agree"

    def __bool__(self) -> bool:
        return self.ok

    @property
    def heading(self) -> str:
        """The count of the functions that agree."""
        if not self.functions:
            return f"{self.name} has no functions to compare."
        counts = Counter(each.status for each in self.functions.values())
        calls = sum(len(each.compared) for each in self.functions.values())
        verb = "agrees" if len(self.functions) == 1 else "agree"
        count = f"{counts['agree']} of {counted(len(self.functions), 'function')} {verb}"
        ending = {"differ": " R and Python differ.", "incomplete": " The check is incomplete."}
        return f"{count}, on {counted(calls, 'call')}.{ending.get(self.status, '')}"

    def unreached(self) -> Iterator[Point]:
        """R's code that ran in no call that was compared."""
        hits = 0
        points: dict[int, Point] = {}
        for each in self.functions.values():
            hits |= each.hits
            points |= each.points
        return (points[number] for number in sorted(points) if not hits >> number & 1)

    def __repr__(self) -> str:
        lines = [self.heading, ""]
        width = max(map(len, self.functions), default=0)
        for each in self.functions.values():
            line = f"{each.status:<10}  {each.name:<{width}}"
            if each.compared:
                reached, branches = each.branches
                line += (
                    f"  {counted(len(each.compared), 'call'):>11}, {reached} of {branches} branches"
                )
            lines.append(line.rstrip())
        reports = defaultdict(list)
        for each in self.functions.values():
            reports[each.report].append(each.name)
        for report, names in reports.items():
            if report:
                lines += ["", f"{', '.join(names)}:", indent(report, "  ")]
        notes = {
            "Never run": places_of(self.unreached()),
            "Ignored": list(self.declared.ignore),
            "Meant to differ": [
                f"{each.function} when {each.when}" for each in self.declared.differences
            ],
            "Not compared": [
                f"in {each.name}, {note}"
                for each in self.functions.values()
                for note in each.uncompared
            ],
        }
        remarks = [f"{title}: {listed(items, 8)}." for title, items in notes.items() if items]
        if self.is_replayed:
            remarks.append("R did not run: its results were replayed from a record.")
        return "\n".join([*lines, *([""] if remarks else []), *remarks])

    def as_json(self) -> dict[str, Any]:
        """What --json prints."""
        found = [each.departure for one in self.functions.values() for each in one.findings]
        return {
            "ok": self.ok,
            "status": self.status,
            "replayed": self.is_replayed,
            "versions": self.versions,
            "departure": next((each.as_json() for each in found if each), None),
            "checks": [each.as_json() for each in self.functions.values()],
            "ignored": self.declared.ignore,
            "differences": [each._asdict() for each in self.declared.differences],
        }
