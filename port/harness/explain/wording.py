"""Put the statement that was blamed into words."""

import re
from dataclasses import replace
from pathlib import Path
from textwrap import indent

from port.harness.departures.departure import Departure, Line, Listing
from port.harness.explain import draws, r_calls
from port.harness.explain.blame import Blame, Search
from port.harness.explain.judging import Agreement, Judge
from port.harness.python.worker.edit import Edit
from port.harness.tracing import snapshots
from port.harness.tracing.log import Event, Log
from port.harness.tracing.sites import Site, SiteKind
from port.harness.tracing.snapshots import Value

MOST_POINTS = 2000
ROUNDING = 1e-11
"""Operands this close, beside the numbers that they came from, differ by rounding alone."""


def departure(found: Blame, search: Search, sources: dict[str, str]) -> Departure:
    """Describe what a search found."""
    event = found.python
    judge = search.judge
    python = search.python
    r_line, python_line = _lines(found, search, python)
    if r_line and found.r and found.r.site.kind is SiteKind.PARAMETER:
        call = r_calls.call_behind(found.r, search.r, sources)
        if call is not None and not _took_its_default(found.r):
            r_line = replace(call, value=r_line.value)
    notes = [*found.notes, *_rounding(found, search)]
    if draws.ever_draws(search.r) and not draws.ever_draws(python):
        notes.append("R draws random numbers, and the port never used `RRandom`.")

    doubts = _doubts(found)
    last_agreed = _last_agreed(found.unconfirmed[0] if found.unconfirmed else event, judge)
    if not doubts:
        notes += _agreeing_inputs(event, found.r, judge)
    elif last_agreed:
        doubts.append(f"The last line that agreed is {last_agreed.place}: {last_agreed.code}")
    passes = (found.r or event).in_pass
    return Departure(
        None if event.site.kind is SiteKind.RETURN else event.site.name or None,
        r_line,
        python_line,
        f"{_subject(event)}{_pass(found.r or event)}",
        notes,
        doubts,
        last_agreed=last_agreed,
        in_pass=int(passes.value) if passes and isinstance(passes.value, float) else None,
        listings=_listings(event, judge, sources),
        gaps=_gaps(found, search.r, python),
    )


def advised(found: Departure, remedy: Edit, rivals: list[Edit]) -> Departure:
    """An edit that mends the whole check settles the line, unless others elsewhere do as well."""
    lines, code, _ = remedy.rewriting()
    return replace(
        found,
        python=Line(remedy.source.file, lines.start, code, found.python.value),
        doubts=[f"It would also agree if {_reading(edit)}" for edit in rivals],
        cause=remedy.why or None,
        advice=[f"On these inputs, the port agrees with R if {_reading(remedy)}"],
        mended=remedy.applied(),
    )


def _lines(found: Blame, search: Search, python: Log) -> tuple[Line | None, Line]:
    event = found.python
    r_event = found.r
    source = found.piece or r_event
    r_value = source.value if source and not found.is_unmatched else None
    r_text, text = snapshots.shown_side_by_side(r_value, event.value)
    column = snapshots.differing_part(r_value, event.value, search.judge.tolerance)
    if column is not None and isinstance(r_value, dict) and isinstance(event.value, dict):
        shown = snapshots.shown_side_by_side(r_value[column], event.value[column])
        r_text, text = (f"{column}: {each}" for each in shown)
    if found.piece and _is_a_part(found):
        r_text = f"{' '.join(found.piece.code.split())} is {r_text}"
    if r_event is not None and r_event.site.kind in (SiteKind.CONDITION, SiteKind.PASS):
        r_text = _decision(r_event, _r_operands(r_event, search))
    if event.site.kind in (SiteKind.CONDITION, SiteKind.PASS):
        text = _decision(event, list(event.operands))
    r_line = _line(r_event, r_text) if r_event else None

    call = event
    while call.site.kind is SiteKind.PARAMETER and call.previous is not None:
        call = call.previous
    caller = python.statement_at(*call.caller) if call.caller and call is not event else None
    if caller is not None and not _took_its_default(event):
        return r_line, Line(caller.file, caller.line, caller.text, text)
    if column in event.site.fields:
        line, code, _ = event.site.fields[column]
        return r_line, Line(event.site.file, line, code, text)
    return r_line, _line(event, text)


def _reading(edit: Edit) -> str:
    lines, _, text = edit.rewriting()
    place = f"{Path(edit.source.file).name}:{lines.start}"
    subject = f"{place} reads" if len(lines) == 1 else f"the lines {place} to {lines[-1]} read"
    return f"{subject}:\n{indent(text, '  ')}"


def _line(event: Event, value: str = "") -> Line:
    return Line(event.site.file, event.site.line, event.site.text, value)


def _took_its_default(parameter: Event) -> bool:
    default = re.search(
        rf"\b{parameter.site.name}\b[^=,]*=\s*([-+.\de]+)\s*[,)]", parameter.site.text
    )
    try:
        return default is not None and snapshots.gap(float(default[1]), parameter.value) == 0
    except ValueError:  # it only looked like a number
        return False


def _r_operands(condition: Event, search: Search) -> list[Value]:
    pieces = search.pieces.found.get(condition, {})
    return [pieces[code] for code in condition.site.operands if code in pieces]


def _decision(event: Event, operands: list[Value]) -> str:
    if event.site.kind is SiteKind.PASS:
        return ""
    shown = [snapshots.shown(operand) for operand in operands]
    pairs = [
        f"{left} against {right}" for left, right in zip(shown[::2], shown[1::2], strict=False)
    ]
    return ", ".join(["true" if event.value else "false", *pairs])


def _rounding(found: Blame, search: Search) -> list[str]:
    """Say so if the same comparison came out differently on operands that are all but equal."""
    event = found.python
    if found.r is None or event.site.kind is not SiteKind.CONDITION:
        return []
    pairs = zip(_r_operands(found.r, search), event.operands, strict=False)
    gaps = [snapshots.gap(theirs, ours) for theirs, ours in pairs]
    sources = [source for parent in event.parents for source in [parent, *parent.parents]]
    scale = max(
        map(snapshots.magnitude, [*event.operands, *(each.value for each in sources)]), default=0
    )
    is_faithful = search.matching.likeness(found.r.site, event.site) == 1
    if is_faithful and any(gaps) and all(gap <= ROUNDING * scale for gap in gaps):
        return ["Rounding alone tipped it, so the port may well be right."]
    return []


def _subject(event: Event) -> str:
    subjects = {
        SiteKind.CONDITION: "a condition",
        SiteKind.PASS: "the end of a loop",
        SiteKind.DRAW: "a random draw" if draws.has_drawn(event) else "a call",
        SiteKind.RETURN: "the value returned",
    }
    return subjects.get(event.site.kind, f"`{event.site.name}`")


def _pass(event: Event) -> str:
    start = event.in_pass
    if start is None:
        return ""
    return f", in pass {start.value:,.0f} of the loop at {_line(start).place}"


def _doubts(found: Blame) -> list[str]:
    doubts = []
    if found.unconfirmed:
        places = ", ".join(dict.fromkeys(_line(each).place for each in found.unconfirmed))
        doubts.append(f"It depends on lines that could not be confirmed: {places}.")
    if found.lacking:
        places = ", ".join(dict.fromkeys(_line(each).place for each in found.lacking))
        doubts.append(f"R's line reads values that the port has not had, from {places}.")
    if found.is_loosely_paired:
        doubts.append("These two lines, or these two runs of them, may not be meant to agree.")
    if found.python.follows_a_gap:
        doubts.append("The run is long, and the statements just before this one were not kept.")
    if found.r is None:
        doubts.append("R has no statement that stands for this one.")
    return doubts


def _last_agreed(event: Event, judge: Judge) -> Line | None:
    earlier = event.previous
    while earlier is not None and judge(earlier).status is not Agreement.AGREES:
        earlier = earlier.previous
    return _line(earlier) if earlier else None


def _agreeing_inputs(event: Event, r_event: Event | None, judge: Judge) -> list[str]:
    """One that R has changed since it agreed shows a step that the port lacks."""
    r_inputs = r_event.inputs if r_event else {}
    names = []
    steps = []
    for name, parent in event.inputs.items():
        status, counterpart = judge(parent)
        if (
            status is not Agreement.AGREES
            or not counterpart
            or parent.site.kind is SiteKind.ELEMENT
        ):
            continue
        read = r_inputs.get(counterpart.site.variable or name, counterpart)
        is_later = read.time > counterpart.time and read.site is not counterpart.site
        if is_later and snapshots.alike(read.value, parent.value, judge.tolerance) is False:
            steps.append(f"Its input `{name}` agreed until R changed it, at {_line(read).place}.")
        else:
            names.append(f"`{name}`")
    if len(names) > 1:
        return [f"Its inputs {', '.join(names[:-1])} and {names[-1]} still agreed.", *steps]
    return [*(f"Its input {name} still agreed." for name in names), *steps]


def _listings(departing: Event, judge: Judge, sources: dict[str, str]) -> list[Listing]:
    """Each line is judged by its last run before the departure."""
    latest: dict[Site, Event] = {}
    event = departing.previous
    while event is not None:
        latest.setdefault(event.site, event)
        event = event.previous
    agreed: set[tuple[str, int]] = set()
    differed: set[tuple[str, int]] = set()
    for event in latest.values():
        status, counterpart = judge(event)
        if counterpart is not None and status is not Agreement.UNKNOWN:
            lines = differed if status is Agreement.DIFFERS else agreed
            lines |= {(each.site.file, each.site.line) for each in (event, counterpart)}
    listings = []
    for file, text in sources.items():
        lines_agreed = {line for name, line in agreed - differed if Path(name) == Path(file)}
        listings.append(Listing(file, text, lines_agreed))
    return listings


def _gaps(found: Blame, r: Log, python: Log) -> dict[int, float]:
    """There are none to plot unless a whole statement of R's stands for the port's."""
    event = found.python
    if (
        found.r is None
        or found.is_by_elimination
        or found.is_unmatched
        or _is_a_part(found)
        or not event.site.name
    ):
        return {}
    theirs = r.runs[found.r.site.group]
    ours = python.runs[event.site.group]
    shared = sorted(ours.keys() & theirs.keys())
    stride = len(shared) // MOST_POINTS + 1
    runs = sorted({*shared[::stride], *({event.run} & set(shared))})
    return {run: snapshots.gap(theirs[run].value, ours[run].value) for run in runs}


def _is_a_part(found: Blame) -> bool:
    """Whether the port's line stands for less than the whole of R's, which is its first piece."""
    piece = found.piece
    return piece is not None and piece.code != next(iter(piece.event.site.pieces), None)
