"""Name the top-level statement at which two scripts part, from the one run that each has had."""

import re
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from port.harness.comparison.results import naming, numbers, wholes
from port.harness.comparison.results.items import Item
from port.harness.comparison.results.match import Match
from port.harness.comparison.results.matching import Matcher
from port.harness.comparison.verdict import Comparison
from port.harness.comparison.wording import brief
from port.harness.departures.departure import Departure, Line, Listing
from port.harness.documents import Document
from port.harness.names import same_name
from port.harness.running.run import Output


class Parting(NamedTuple):
    """The earliest pair of outputs, behind a result, that is known to differ."""

    r: Output
    python: Output
    unconfirmed: list[Output]
    """The port's inputs to it that R is not known to have."""
    is_sure: bool
    """Whether each step back from the result was the only one that could be taken."""
    match: Match
    """The result from which the steps were taken."""


def parting(match: Match, matcher: Matcher) -> Parting:
    """Go back from a result that differs for as long as a pair of its inputs differs too."""
    r = match.r
    python = match.python
    assert python is not None
    is_sure = True
    column = None
    while True:
        if not match.plots:
            python = _variable_shown_by(python)
            r = _behind(_variable_shown_by(r), python, matcher)
        theirs = [each for each in r.inputs if not _is_among(each, python, matcher, is_r=True)]
        ours = [each for each in python.inputs if not _is_among(each, r, matcher, is_r=False)]
        pairs = [
            (one, other)
            for one in theirs
            for other in python.inputs
            if matcher.are_namesakes(one, other)
        ]
        if (
            not pairs
            and len(theirs) == len(ours) == 1
            and _are_meant_alike(theirs[0], ours[0], matcher)
        ):
            pairs = [(theirs[0], ours[0])]
            is_sure &= len(r.inputs) == len(python.inputs) == 1
        pairs.sort(key=lambda pair: pair[1].last_line)
        compared = ((pair, matcher.compared(*pair)) for pair in pairs)
        earliest = next((each for each in compared if each[1].status == "differ"), None)
        if earliest is None:
            return Parting(*_widest(r, python, matcher), ours, is_sure and not theirs, match)
        read = {column, *re.findall(r"[\w.]+", r.code)}
        r, python = earliest[0]
        column = _differing_column(earliest[1])
        if isinstance(r.value, pd.DataFrame):
            is_sure &= column is not None and column in read


def targets(found: Parting) -> tuple[Output, Output]:
    """The outputs by which to judge edits: the results themselves, or the variables shown as them.

    A plot takes long to build, so any data behind it that differ stand for it.
    """
    match = found.match
    assert match.python is not None
    if match.plots is not None:
        return found.r, found.python
    r = _variable_shown_by(match.r)
    python = _variable_shown_by(match.python)
    if r.way == python.way == "assigned" and match.whole is not None:
        return r, python
    return match.r, match.python


def _differing_column(tables: Comparison) -> str | None:
    """The column in which two tables of one shape first differ."""
    if tables.findings.mismatches or tables.first is None:
        return None
    found = re.search(r"\$([\w.]+)\[", tables.first.r)
    return found[1] if found else None


def _variable_shown_by(output: Output) -> Output:
    """To show a variable adds nothing to it."""
    if output.way in ("shown", "said"):
        for each in output.inputs:
            if each.name == naming.bare(output):
                return each
    return output


def _behind(r: Output, python: Output, matcher: Matcher) -> Output:
    """R's own form of the port's variable, if R shows that dressed up and it differs already."""
    if r.way != "shown" or python.way != "assigned":
        return r
    for each in r.inputs:
        if matcher.are_namesakes(each, python) and matcher.compared(each, python).differing:
            return each
    return r


def _widest(r: Output, python: Output, matcher: Matcher) -> tuple[Output, Output]:
    """Of all that two loops leave unlike, the largest. A wrong edit could mend one small count."""
    widest = (r, python)
    if r.is_plain or r.way != "assigned" or python.way != "assigned":
        return widest
    theirs = [each for each in matcher.r.made("assigned") if each.last_line == r.last_line]
    for ours in matcher.python.made("assigned"):
        if ours.last_line != python.last_line or ours.size <= widest[1].size:
            continue
        for each in theirs:
            if (
                matcher.are_namesakes(each, ours)
                and matcher.compared(each, ours).status == "differ"
            ):
                widest = (each, ours)
    return widest


def _are_meant_alike(r: Output, python: Output, matcher: Matcher) -> bool:
    """Whether two of other names may stand for each other. Not if the other side has the name."""
    if any(matcher.are_namesakes(r, each) for each in matcher.python.made("assigned")):
        return False
    if any(matcher.are_namesakes(each, python) for each in matcher.r.made("assigned")):
        return False
    return wholes.could_pair(r.value, python.value)


def _is_among(output: Output, other: Output, matcher: Matcher, *, is_r: bool) -> bool:
    """Whether the other side had this value, on its way to `other`.

    The port may take two statements for one of R's, so its `other` counts too.
    """
    had = other.ancestors()
    if is_r and other.way == "assigned":
        had.append(other)
    for each in sorted(had, key=lambda each: same_name(each.name) != same_name(output.name)):
        r, python = (output, each) if is_r else (each, output)
        if wholes.could_pair(r.value, python.value):
            result = matcher.compared(r, python)
            if result.ok and (each in other.inputs or wholes.is_telling(result)):
                return True
    return False


def departure(found: Parting, documents: tuple[Document, Document]) -> Departure | str:
    """A plot knows the lines of its parts."""
    match = found.match
    r_line = line_of(found.r, documents[0])
    line = line_of(found.python, documents[1])
    subject = f"`{naming.title(found.python)}`"
    is_certain = (
        found.is_sure and not found.unconfirmed and found.r.is_plain and found.python.is_plain
    )
    if match.plots is not None and found.r is match.r:
        first = match.plots.differences[0]
        subject = f"{first.part} of {match.r.name}"
        r_line = first.r.line or r_line
        line = first.python.line or line
        is_certain |= not first.is_in_the_data
    elif found.r.way == "written":
        subject = f"what is written to {found.python.name}"
        is_certain = False
    if not line:
        return ""

    doubts = []
    if found.unconfirmed and not is_certain:
        names = ", ".join(each.name for each in found.unconfirmed)
        doubts.append(f"It depends on variables whose values were not found in R: {names}.")
    elif not is_certain:
        doubts.append("The fault may lie in the code that leads to it.")
    return Departure(
        found.python.name if found.python.way == "assigned" else None,
        documents[0].at(r_line, _shown(found.r)) if r_line else None,
        documents[1].at(line, _shown(found.python)),
        subject,
        [],
        doubts,
        listings=[Listing(str(each.path), each.code, set()) for each in documents],
    )


def stop(line: int, document: Document) -> Departure | str:
    """An earlier difference may be harmless, so a script is blamed only where it stops."""
    if not line:
        return ""
    return Departure(
        None,
        None,
        document.at(line),
        "an error",
        [],
        ["The port raised here. The cause may lie in an earlier line."],
        listings=[Listing(str(document.path), document.code, set())],
    )


def in_document(found: Departure, documents: tuple[Document, Document]) -> Departure:
    """A departure from a watched run, with the whole files, and a notebook's cell."""
    whole = {str(each.path): each for each in documents}
    listings = [
        Listing(each.file, whole[each.file].code, each.agreed) if each.file in whole else each
        for each in found.listings
    ]
    line: Line = found.python
    if line.file in whole:
        line = replace(line, cell=whole[line.file].at(line.line).cell)
    return replace(found, python=line, listings=listings, mended=None)


def with_results_marked(
    found: Departure, items: list[Item], documents: tuple[Document, Document]
) -> Departure:
    """A departure is behind only the first result that differs. The listings mark them all."""
    places = []
    for match in (item.match for item in items if item.status == "differ"):
        assert match.python is not None
        if match.plots is None:
            places.append((match.r.line, match.python.line))
            continue
        for each in match.plots.differences:
            places.append((each.r.line or match.r.line, each.python.line or match.python.line))

    listings = {each.file: each for each in found.listings}
    for side, document in enumerate(documents):
        file = str(document.path)
        listing = listings.get(file, Listing(file, document.code, set()))
        lines = frozenset(line for pair in places if (line := pair[side]))
        listings[file] = replace(listing, differing=lines)
    return replace(found, listings=list(listings.values()))


def _shown(output: Output) -> str:
    if output.way == "assigned" and numbers.is_single(output.value):
        return brief(output.value)
    return ""


def line_of(output: Output, document: Document) -> int:
    """Where an output is made. For a file, that is where its name last stands."""
    if output.way != "written":
        return output.line
    name = output.name.rpartition("/")[2]
    lines = enumerate(document.code.split("\n"), start=1)
    return max((number for number, text in lines if name in text.partition("#")[0]), default=0)
