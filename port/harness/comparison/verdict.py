"""`compare`, and the verdict that it gives."""

from __future__ import annotations  # so that help() shows them as they are written

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from port.errors import InputError
from port.harness.comparison.causes import Cause
from port.harness.comparison.cell_kinds import Kind
from port.harness.comparison.cells import PairedCells
from port.harness.comparison.diagnosis import likely_cause
from port.harness.comparison.findings import Findings, Rules
from port.harness.comparison.places import Place
from port.harness.comparison.selection import Names, Selection
from port.harness.comparison.structure import Walk
from port.harness.comparison.wording import brief, counted, describe_cell
from port.harness.departures.departure import Departure
from port.harness.errors import refusing_deep_nesting
from port.harness.names import same_name
from port.harness.running.run import Ending
from port.harness.tolerance import DEFAULT, Tolerance

Status = Literal["agree", "differ", "incomplete", "could not run"]

SHOWN = 5  # of each list in a report


def compare(
    from_r: Any,
    from_python: Any,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    ulps: float | None = None,
    columns: Mapping[str, Tolerance] | None = None,
    strict_na: bool = False,
    ignore_order: bool = False,
    ignore_labels: bool = False,
    only: Names = None,
    ignore: Names = None,
    rename: Mapping[str, str] | None = None,
) -> Comparison:
    """Compare the structure of two values, and then every element.

    Parameters
    ----------
    from_r, from_python : any
        Numbers, text, times, arrays, tables, and lists, dicts or dataclasses of them. R's
        models and tests compare with their usual counterparts.
    rtol, atol, ulps : float, optional
        The parts of a `Tolerance`. Give any, and the others are zero. Give none, and numbers may
        differ by a part in 10⁹, whole numbers by a few ULPs, and sure noise around zero agrees.
    columns : dict, optional
        A `Tolerance` for each column or field named.
    strict_na : bool
        Tell NA from NaN. By default they match, since NumPy has only NaN.
    ignore_order : bool
        Pair elements and rows by their labels or, where they have none, after sorting.
    ignore_labels : bool
        Pair elements and rows by position, whatever they are called.
    only, ignore : str or list of str, optional
        The fields or columns to compare, or to leave out. "fit$iter" is one inside another.
    rename : dict, optional
        Python's name for each of R's fields that has another.

    Returns
    -------
    Comparison
        Its `ok` is the verdict, and it prints as a report.

    Notes
    -----
    R's `all.equal` judges the mean difference, so one wrong cell among many can pass. Here every
    cell must agree. The container does not count: an integer matches a double, a factor its
    labels, and a named list a dict, with `_` for `.` in names.

    Examples
    --------
    >>> from port.harness import compare
    >>> compare({"x.old": 1.0, "n": 3}, {"n": 3.0, "x_old": 1})
    R and Python agree on 2 values.
    >>> compare(1e-20, 3e-20).ok
    False
    """
    selection = Selection.of(only, ignore, rename)
    rules = rules_of(selection, rtol, atol, ulps, columns, strict_na, ignore_order, ignore_labels)
    result = compare_at(Place(), from_r, from_python, rules)
    findings = result.findings
    for name in columns or {}:
        if same_name(name) not in findings.names_seen and not findings.mismatches:
            raise InputError(
                f"There is a tolerance for {name!r}, but no such column. Check its spelling."
            )
    if not findings.mismatches and not findings.obstacles:
        selection.refuse_unknown_names("field or column")
    return result


def rules_of(
    selection: Selection,
    rtol: float | None = None,
    atol: float | None = None,
    ulps: float | None = None,
    columns: Mapping[str, Tolerance] | None = None,
    strict_na: bool = False,
    ignore_order: bool = False,
    ignore_labels: bool = False,
) -> Rules:
    """The rules that the options of `compare` lay down."""
    tolerance = DEFAULT
    if (rtol, atol, ulps) != (None, None, None):
        tolerance = Tolerance(rtol=rtol or 0, atol=atol or 0, ulps=ulps or 0)
    columns = columns or {}
    if not all(isinstance(each, Tolerance) for each in columns.values()):
        raise InputError(
            'columns takes a Tolerance for each name, as in {"error": Tolerance(atol=1e-9)}.'
        )
    by_name = {same_name(name): each for name, each in columns.items()}
    return Rules(tolerance, by_name, strict_na, ignore_order, ignore_labels, selection)


def compare_at(place: Place, from_r: Any, from_python: Any, rules: Rules) -> Comparison:
    """Compare two values, which the report will call by the names in `place`."""
    findings = Findings()
    with refusing_deep_nesting():
        Walk(findings, rules, place).visit(from_r, from_python)
    failing = [vector for block in findings.blocks for vector in block.failing()]
    return Comparison(from_r, from_python, findings, failing)


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """What `compare` and `check` return. It prints as a report, and is true if the two agree.

    Attributes
    ----------
    from_r, from_python : any
        The values that were compared.

    Notes
    -----
    R's `all.equal` returns TRUE or a text, and so needs `isTRUE`. This can be tested as it is.

    Examples
    --------
    >>> from port.harness import compare
    >>> result = compare([1.5, 2.5], [1.5, 2.75])
    >>> result.status, result.differing, result.compared
    ('differ', 1, 2)
    """

    from_r: Any
    from_python: Any
    findings: Findings
    failing: list[PairedCells]
    """The columns and arrays in which some cell differs."""
    arguments: Mapping[str, Any] = field(default_factory=dict)
    """What both sides were called with, under the names that a report uses."""
    located: Departure | str = ""
    """Where a check found that the two part, or why it names no line."""
    endings: Mapping[str, Ending] = field(default_factory=dict)
    """For a check: the `error` and the `warnings` of "R" and of "Python"."""
    exception: BaseException | None = None
    """What a port raised, if it ran in this process."""
    versions: Mapping[str, str] = field(default_factory=dict)
    summary: str = ""
    """What the report says in place of its details, if a side has stopped."""
    unreached: Sequence[str] = ()
    """If a check was asked for them: the places in R's code that its call never ran."""

    @property
    def shown_arguments(self) -> dict[str, str]:
        """Each argument, in a line."""
        return {name: brief(value) for name, value in self.arguments.items()}

    @property
    def departure(self) -> Departure | None:
        """The line at which a failed check's port parts from its R, if that was found."""
        return self.located if isinstance(self.located, Departure) else None

    @property
    def status(self) -> Status:
        """ "agree" or "differ"; "incomplete" if a result of R's is not accounted for; or
        "could not run" if there was nothing that could be compared."""
        if self.findings.mismatches or self.failing:
            return "differ"
        if self.findings.lacking:
            return "incomplete"
        if self.findings.obstacles or self.compared + self.findings.empty_pairs == 0:
            return "could not run"
        return "agree"

    @property
    def ok(self) -> bool:
        """Whether R and Python agree."""
        return self.status == "agree"

    def __bool__(self) -> bool:
        return self.ok

    @property
    def vectors(self) -> list[PairedCells]:
        """Every column and array whose cells were compared."""
        return [
            vector for block in self.findings.blocks if block.is_aligned for vector in block.vectors
        ]

    @property
    def compared(self) -> int:
        """How many values were compared."""
        return sum(map(len, self.vectors))

    @property
    def differing(self) -> int:
        """How many of them differ."""
        return sum(len(vector.differing) for vector in self.failing)

    @property
    def near_zero(self) -> int:
        """How many of them agree only in that both sides are rounding noise around zero."""
        return sum(len(vector.noise) for vector in self.vectors)

    @property
    def uncompared(self) -> list[str]:
        """What only one side has a place for, such as R's attributes."""
        return list(dict.fromkeys(self.findings.uncompared))

    @property
    def first(self) -> Place | None:
        """Where the first values differ or, if none do, the structure."""
        if self.failing:
            return self.failing[0].place(int(self.failing[0].differing[0]))
        if self.findings.mismatches:
            return self.findings.mismatches[0].place
        return None

    @cached_property
    def cause(self) -> Cause | None:
        """A pattern that accounts for the difference, if one could not be chance."""
        if self.status != "differ":
            return None
        return likely_cause(self.findings, self.arguments)

    def __repr__(self) -> str:
        lines = [self.summary] if self.summary else [self._heading(), *self.details()]
        lines += [*self._error_lines(), *self.remarks]
        if self.findings.roughly:
            lines.append(self._roughly())
        if self.uncompared:
            lines.append(f"Not compared: {listed(self.uncompared)}.")
        if self.unreached:
            lines.append(f"R never ran {listed([*self.unreached], 8)}. --probe tries more inputs.")
        if self.located:
            lines.append(str(self.located))
        return "\n".join(lines)

    def details(self) -> list[str]:
        """The lines of its report that say what differs, or what could not be compared."""
        lines = [*self._structure(), *self._cells()] if self.status == "differ" else []
        lines += [f"{each}." for each in self.findings.lacking[:SHOWN]]
        if self.cause:
            lines.append(f"Likely cause: {self.cause.text}.")
        if self.findings.obstacles:
            lines.append(
                f"{listed(self.findings.obstacles)}, which compare does not know. "
                "Convert it to numbers, text, an array, a table, a list or a dict."
            )
        return lines

    def _heading(self) -> str:
        if self.status == "agree":
            return self._agreement()
        if self.status == "differ":
            return "R and Python differ."
        if self.status == "incomplete":
            return "The check is incomplete."
        if self.findings.obstacles:
            return "R and Python could not be compared."
        return (
            "There is nothing to compare: R gave only NULL, and Python only None. "
            "Have both return their results."
        )

    def _error_lines(self) -> list[str]:
        lines = []
        for (side, ending), result in zip(
            self.endings.items(), (self.from_r, self.from_python), strict=False
        ):
            if ending.error:
                lines.append(f"{side} stopped: {ending.error}")
            elif self.summary and result is not None and self.arguments:
                lines.append(f"{side} returned {brief(result)}")
        return lines

    @property
    def remarks(self) -> list[str]:
        """What is worth knowing even if the two agree, such as a side's warnings."""
        lines = []
        for side, ending in self.endings.items():
            if ending.warnings:
                distinct = dict.fromkeys(" ".join(each.split())[:200] for each in ending.warnings)
                lines.append(f"{side} warned: {listed(list(distinct), 3)}")
        return lines

    def _roughly(self) -> str:
        return f"Found by iteration, and so compared roughly: {listed(self.findings.roughly)}."

    def _repr_html_(self) -> str | None:
        """A notebook shows the two sources side by side."""
        from port.harness.departures.view import as_html  # Jinja takes a while to load

        return as_html(self.departure, str(self)) if self.departure else None

    def _agreement(self) -> str:
        if self.compared == 0 and self.from_r is None:
            return "R and Python agree on the files that they write."
        if self.compared == 0:
            return "R and Python agree that the result is empty."
        sentence = f"R and Python agree on {counted(self.compared, 'value')}"
        if self.near_zero:
            return f"{sentence}, counting {self.near_zero:,} as rounding noise around zero."
        return f"{sentence}."

    def _structure(self) -> list[str]:
        lines = []
        for mismatch in self.findings.mismatches[:SHOWN]:
            if mismatch.place == Place():
                lines.append(f"Structure: {mismatch.problem}")
            else:
                lines.append(f"Structure, at {mismatch.place}: {mismatch.problem}")
        left_out = len(self.findings.mismatches) - SHOWN
        if left_out > 0:
            lines.append(f"Not shown: {counted(left_out, 'more difference')} of structure.")
        return lines

    def _cells(self) -> list[str]:
        if not self.failing:
            if self.compared == 0:
                return []
            return [f"The values that both have agree ({self.compared:,} of them)."]
        first = (self.failing[0], int(self.failing[0].differing[0]))
        lines = describe_cell("First difference", *first)
        verb = "differs" if self.differing == 1 else "differ"
        lines.append(f"{self.differing:,} of {counted(self.compared, 'value')} {verb}.")
        worst = self._worst()
        if worst is not None and worst != first:
            lines += describe_cell("Worst difference", *worst)
        return lines

    @np.errstate(all="ignore")
    def _worst(self) -> tuple[PairedCells, int] | None:
        """The cell that is furthest off for its size. Of nearly equal ones, it is the first."""
        worst = None
        most = -1.0
        for vector in self.failing:
            if vector.kind != Kind.NUMBERS:
                continue
            gaps, _ = vector.gaps(vector.differing)
            r, _ = vector.doubles(vector.differing)
            allowed = np.maximum(vector.tolerance.allowed(r), np.spacing(np.abs(r)))
            excess = np.nan_to_num(gaps / allowed, nan=np.inf, posinf=np.inf)
            if excess.max() > most * (1 + 1e-6):
                most = excess.max()
                worst = (vector, int(vector.differing[np.argmax(excess >= most * (1 - 1e-6))]))
        return worst


def listed(items: list[str], most: int = SHOWN) -> str:
    """The first few of some items, and how many more there are."""
    if len(items) > most:
        return f"{'; '.join(items[:most])}; and {len(items) - most:,} more"
    return "; ".join(items)
