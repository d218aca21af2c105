"""Put the blamed line to the test: with which line changed does the port agree with R?

Comparing values cannot tell a wrong temporary that R lacks from a wrong use of a right one. An
edit that mends the whole result can.
"""

import re
from collections import defaultdict
from dataclasses import replace

from port.harness.explain import ranking
from port.harness.explain.blame import Blame, Search
from port.harness.explain.edits.proposals import FAR_FETCHED, RARE
from port.harness.explain.judging import Agreement
from port.harness.explain.lineage import LOOK_AHEAD
from port.harness.explain.matching import BRANCHING
from port.harness.explain.pieces import FIRST_RUNS
from port.harness.explain.suspects import Suspect, suspects
from port.harness.explain.trials import Checkpoint, Trials
from port.harness.python.worker.edit import Edit
from port.harness.tracing import snapshots
from port.harness.tracing.limits import Zoom
from port.harness.tracing.log import Event
from port.harness.tracing.sites import SiteKind, SourceLine

SECONDS = 10.0
SECONDS_FOR_CANDIDATES = 2.0
FEWEST_RUNS = 8
"""A port that is too slow to run this often in the time is not edited."""
QUICK_SECONDS = 0.001
"""A port that takes less gains nothing from a checkpoint."""
CANDIDATES_WITHIN = 3
"""How many steps along the flow of data a candidate may be from a line that can be mended."""
MOST_CANDIDATES = 8

# The handicaps of lines, by what their values said of them.
BLAMED = 0.0
BEHIND = 0.25
ASIDE = 1.0
CONFIRMED = 2.0


def tested(found: Blame, search: Search, trials: Trials, zoom: Zoom) -> Blame:
    """Confirm the blame, move it, or leave it as it was if no edit works."""
    first = _first_remedy(found, search, trials)
    if first is None:
        return found
    place = found.python.site.place
    edits = [first]
    if found.is_in_doubt or not first.is_on(place):
        edits = _with_candidates(first, found, search, trials)
    own = next((edit for edit in edits if edit.is_on(place)), None)
    if own is not None and not found.is_in_doubt:
        return found.cleared(own)
    if own is not None and len(edits) == 1:
        return replace(found.cleared(own), is_far_fetched=own.rarity >= FAR_FETCHED)

    ranked = ranking.best_first(edits, search, trials.port, zoom)
    if not ranked or not (ranked[0].merit.spares_what_agreed or found.is_in_doubt):
        return found
    best = ranked[0]
    leaves_it_standing = not found.is_in_doubt and best.event.time > found.python.time
    if leaves_it_standing and _differs_under_one_name(found, search):
        return found
    moved = found.cleared(own) if own is best.edit else _blame(best, found, search)
    moved.other_remedies = [each.edit for each in ranked[1:] if each.merit == best.merit]
    moved.is_far_fetched = best.edit.rarity >= FAR_FETCHED or not best.merit.spares_what_agreed
    return moved


def _differs_under_one_name(found: Blame, search: Search) -> bool:
    """Then a later edit that works only makes up for that difference."""
    event = found.python
    if found.r is None or search.judge(event).status is not Agreement.DIFFERS or found.notes:
        return False
    return search.matching.is_named_alike(found.r.site, event.site)


def _first_remedy(found: Blame, search: Search, trials: Trials) -> Edit | None:
    """The checkpoint rests on a pairing, which may be wrong. So edits are tried without it too."""
    if trials.run_seconds > SECONDS / FEWEST_RUNS:
        return None
    lines = _suspects(search, trials, _handicaps(found, search))
    checkpoint = _checkpoint(found, search, trials)
    return next(trials.remedies(lines, SECONDS, [checkpoint, None] if checkpoint else [None]), None)


def _suspects(search: Search, trials: Trials, handicaps: dict[SourceLine, float]) -> list[Suspect]:
    in_r = []
    for site in search.r.sites:
        in_r += site.expression.words
        if site.kind is SiteKind.CALL:  # the defaults of a function's parameters
            in_r += re.findall(r"= *(\d[\d.]*(?:e-?\d+)?)", site.text)
    return suspects(trials.port.parsed.values(), list(dict.fromkeys(in_r)), handicaps)


def _handicaps(found: Blame, search: Search) -> dict[SourceLine, float]:
    """Every line of the functions that ran has one, even those, like `break`, with no site."""
    log = search.python
    scopes = {event.site.context.scope for event in log.events}
    handicaps: dict[SourceLine, float] = {}
    for site in log.sites:
        if site.context.scope in scopes and (site.context.scope or site.context.loop):
            handicaps |= {(site.file, site.line + step): ASIDE for step in range(3)}

    confirmed: set[SourceLine] = set()
    unconfirmed: set[SourceLine] = set()
    for event in log.events:
        if event.run <= FIRST_RUNS:
            agrees = search.judge(event).status is Agreement.AGREES
            (confirmed if agrees else unconfirmed).add(event.site.place)
    handicaps |= dict.fromkeys(unconfirmed, ASIDE) | dict.fromkeys(
        confirmed - unconfirmed, CONFIRMED
    )
    for event in search.lineage.ancestors(found.python):
        agrees = search.judge(event).status is Agreement.AGREES
        handicaps[event.site.place] = ASIDE if agrees else BEHIND
    return handicaps | {event.site.place: BLAMED for event in [found.python, *found.doubtful]}


def _checkpoint(found: Blame, search: Search, trials: Trials) -> Checkpoint | None:
    """The first variable that differs, from the blamed one on, if it comes early in a long run."""
    log = search.python
    later = [found.python, *log.after(found.python, LOOK_AHEAD)]
    event = next((each for each in later if _is_a_plain_difference(each, search)), None)
    counterpart = search.judge(event).counterpart if event else None
    if event is None or counterpart is None or trials.run_seconds < QUICK_SECONDS:
        return None
    has_other_arms = any(
        each.site is not event.site for each in log.runs[event.site.group].values()
    )
    if has_other_arms or event.time > log.events[-1].time / 2:
        return None

    def is_right(value: object) -> bool:
        snapshot = snapshots.snapshot(value)
        if snapshots.counts_from_0(counterpart.value, snapshot):
            return True
        if search.judge.r_values.is_familiar(snapshot):
            return True
        return snapshots.alike(counterpart.value, snapshot, search.judge.tolerance) is not False

    return Checkpoint(event, is_right)


def _is_a_plain_difference(event: Event, search: Search) -> bool:
    is_plain = event.site.kind is SiteKind.ASSIGNMENT and not event.site.is_loop_variable
    return is_plain and search.judge(event).status is Agreement.DIFFERS


def _with_candidates(first: Edit, found: Blame, search: Search, trials: Trials) -> list[Edit]:
    """Add the cheapest edit that works on each line which feeds this one, or which it feeds."""
    links: dict[SourceLine, set[SourceLine]] = defaultdict(set)
    for event in search.python.events:
        for other in filter(None, [*event.parents, event.decided_by]):
            links[event.site.place].add(other.site.place)
            links[other.site.place].add(event.site.place)
    handicaps = {(first.source.file, line): BLAMED for line in first.statement}
    for distance in range(CANDIDATES_WITHIN):
        linked = {other for place in handicaps for other in links[place]}
        handicaps = dict.fromkeys(linked, ASIDE if distance else BLAMED) | handicaps
    handicaps[found.python.site.place] = BLAMED
    handicaps = {place: each for place, each in handicaps.items() if not first.is_on(place)}

    lines = _suspects(search, trials, handicaps)
    checkpoint = _checkpoint(found, search, trials)
    cheapest: dict[SourceLine, Edit] = {}
    for edit in trials.remedies(lines, SECONDS_FOR_CANDIDATES, [checkpoint], RARE):
        cheapest.setdefault((edit.source.file, edit.statement.start), edit)
    return [first, *cheapest.values()][:MOST_CANDIDATES]


def _blame(candidate: ranking.Candidate, found: Blame, search: Search) -> Blame:
    """Set R's statement beside the port's: the one with the mended value, if there is one."""
    event = candidate.event
    if piece := search.pieces.source_of(candidate.value, event):
        return Blame(event, piece.event, piece=piece, remedy=candidate.edit)
    counterpart = search.judge(event).counterpart
    is_unmatched = counterpart is None or event.site.kind not in BRANCHING
    return Blame(event, counterpart or found.r, remedy=candidate.edit, is_unmatched=is_unmatched)
