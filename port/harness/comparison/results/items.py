"""What a report says of one result."""

import shlex
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from port.harness.comparison import printed
from port.harness.comparison.cells import MERGED
from port.harness.comparison.results import naming, numbers, wholes
from port.harness.comparison.results.match import Match
from port.harness.comparison.results.matching import Matcher
from port.harness.comparison.results.numbers import Shown
from port.harness.comparison.verdict import Status, listed
from port.harness.comparison.wording import brief
from port.harness.documents import Document
from port.harness.running.run import Output

SHOWN_NUMBERS = 4
SINGLE_PRECISION = 1e-6
SMALLEST_NOISE = 1e-19
LARGEST_LONE_NOISE = 5e-13
VERBS = {
    "assigned": "leaves",
    "shown": "shows",
    "said": "shows",
    "written": "writes",
    "drawn": "draws",
}


class Item(NamedTuple):
    """One of R's results, and how it came out."""

    name: str
    status: Status
    report: str
    ignore: str
    """The value of `ignore` that leaves it out."""
    match: Match

    @property
    def option(self) -> str:
        """The same, as it is typed in a shell."""
        return shlex.quote(self.ignore)

    def as_json(self) -> dict[str, Any]:
        """Its entry in a report's JSON."""
        python = self.match.python
        return {
            "name": self.name,
            "status": self.status,
            "r_line": self.match.r.line or None,
            "python_line": (python and python.line) or None,
            "ignore": self.ignore,
            "report": self.report,
        }


def item_for(match: Match, matcher: Matcher, documents: tuple[Document, Document]) -> Item:
    """Put a match into words."""
    r = match.r
    name = naming.title(r)
    ignore = f"{documents[0].path.name}:{r.line}" if r.way in ("shown", "said") else r.name
    if match.agrees:
        return Item(name, "agree", "", ignore, match)
    r_place = f", at {documents[0].place(r.line)}" if r.line else ""
    if not match.differs:
        lines = [
            f"{name} is not accounted for{r_place}.",
            *_why_incomplete(match, matcher, documents[1]),
        ]
        return Item(
            name,
            "incomplete",
            "\n  ".join([*lines, f"To accept that: --ignore {shlex.quote(ignore)}"]),
            ignore,
            match,
        )
    if match.plots is not None:
        return Item(name, "differ", _plot_report(name, match, documents), ignore, match)

    python = match.python
    assert python is not None
    place = f" and {documents[1].place(python.line)}" if python.line and r.line else ""
    lines = [f"{name} differs{r_place}{place}."]
    if match.whole is not None:
        lines += match.whole.details()
    elif match.is_reordered:
        lines.append("  The port has the same numbers in another order.")
    if match.whole is None:
        for theirs, ours in match.differing[:SHOWN_NUMBERS]:
            lines += [f"  R       {_labelled(theirs)}", f"  Python  {_labelled(ours)}"]
    if holder := _with_merged_integers(match, matcher):
        lines.append(f"Likely cause: in {holder.name}, {MERGED.text}.")
    if size := _tiny_size(match):
        lines.append(f"Neither is over {size:.2g}. If both should be zero, pass --atol 1e-12.")
    if _counts_from_0(match):
        lines.append(
            "The port's is R's less one, as if it counted from 0. Add 1 where it is a result."
        )
    if match.whole is None and matcher.has_the_fit_behind(r):
        lines.append("It comes from an iteration, but differs by more than the two fits do.")
    elif holder := _in_single_precision(match):
        lines.append(f"The port's {holder.name} holds float32s, which have only about 7 digits.")
    return Item(name, "differ", "\n".join(lines), ignore, match)


def _with_merged_integers(match: Match, matcher: Matcher) -> Output | None:
    """The earliest variable behind a result in which R has one double for two of the port's IDs."""
    for python in reversed(match.python.ancestors() if match.python else []):
        if _has_long_integers(python.value):
            for r in match.r.ancestors():
                is_paired = matcher.are_namesakes(r, python)
                if is_paired and MERGED in matcher.compared(r, python).findings.causes:
                    return r
    return None


def _has_long_integers(value: Any) -> bool:
    columns = [each for _, each in value.items()] if isinstance(value, pd.DataFrame) else [value]
    for column in columns:
        is_whole = isinstance(column, pd.Series | np.ndarray) and column.dtype.kind in "iu"
        if is_whole and (abs(column) >= 2**53).any():
            return True
    return False


def _tiny_size(match: Match) -> float:
    """The size of the largest lone number that differs, if all could be noise around zero."""
    pairs = [(r.number.value, python.number.value) for r, python in match.differing]
    size = max((abs(each) for pair in pairs for each in pair), default=0)
    return size if match.whole is None and SMALLEST_NOISE < size < LARGEST_LONE_NOISE else 0


def _in_single_precision(match: Match) -> Output | None:
    """The port's earliest variable with float32s, if the gap is no wider than theirs."""
    pairs = [(r.number, python.number) for r, python in match.differing]
    if not pairs or not all(printed.agree(*pair, SINGLE_PRECISION) for pair in pairs):
        return None
    for output in reversed(match.python.ancestors() if match.python else []):
        value = output.value
        dtypes = value.dtypes if isinstance(value, pd.DataFrame) else [getattr(value, "dtype", "")]
        if "float32" in map(str, dtypes):
            return output
    return None


def _counts_from_0(match: Match) -> bool:
    if match.whole is not None:
        return wholes.counts_from_0(match.whole)
    pairs = [(r.number.value, python.number.value) for r, python in match.differing]
    is_position = "which" in " ".join(each.code for each in [match.r, *match.r.inputs])
    return (
        is_position
        and bool(pairs)
        and all(r.is_integer() and r - 1 == python for r, python in pairs)
    )


def _labelled(shown: Shown) -> str:
    return f"{shown.number}  ({shown.number.label})" if shown.number.label else str(shown.number)


def _plot_report(name: str, match: Match, documents: tuple[Document, Document]) -> str:
    assert match.plots is not None and match.python is not None
    lines = []
    for each in match.plots.differences:
        r_place = documents[0].place(each.r.line or match.r.line)
        place = documents[1].place(each.python.line or match.python.line)
        lines.append(f"{name} differs in {each.part}, at {r_place} and {place}.\n  {each.text}.")
    return "\n".join(lines)


def _why_incomplete(match: Match, matcher: Matcher, python: Document) -> list[str]:
    r = match.r
    if match.obstacle:
        return [match.obstacle]
    if match.plots is not None:
        return [f"These cannot be compared: {listed(match.plots.lacking)}."]
    if match.whole is not None:
        return ["The port has it too, but in a form that cannot be compared."]
    missing = [each for each in match.numbers if each.partner is None]
    if not missing and match.lacking_words:
        return [f"R shows the words {', '.join(match.lacking_words[:8])}, and the port does not."]
    if not match.numbers and r.problem:
        return [f"It cannot be compared, since {r.problem}."]
    if r.glance is not None:
        return [f"It is a glance at {r.glance.name}, and no table of the port's agrees with that."]
    if holder := _unshown(match, matcher):
        place = python.place(holder.line)
        return [f"The port has it in {holder.name}, at {place}, but does not show it."]
    count = len(match.numbers)
    if missing and 2 * len(missing) <= count:
        found = f"The port has {count - len(missing):,} of its {count:,} numbers"
        return [f"{found}, but not {listed([*map(_labelled, missing)], SHOWN_NUMBERS + 2)}."]
    what = listed([*map(_labelled, missing)], SHOWN_NUMBERS)
    if not missing or (count > numbers.FEW_CELLS and not missing[0].is_lone):
        is_a_table = isinstance(r.value, pd.DataFrame) and "table" not in wholes.classes_of(r.value)
        what = brief(r.value) if is_a_table else "it"
    return [f"R {VERBS[r.way]} {what}, and nothing in the port was found to match."]


def _unshown(match: Match, matcher: Matcher) -> Output | None:
    """The port's variable that holds what R shows."""
    if match.r.way not in ("shown", "said"):
        return None
    if match.numbers and match.numbers[0].is_lone:
        shown = matcher.search.unshown(match.numbers[0], matcher.rules.tolerance)
        return shown.output if shown and not shown.output.is_result else None
    if numbers.is_text(match.r) or match.r.value is None:
        return None
    working = [each for each in matcher.python.made("assigned") if not each.is_result]
    return next((python for python, _ in matcher.agreeing(match.r, working)), None)
