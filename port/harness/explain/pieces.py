"""The values inside R's statements, for a port that gives them names of its own."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from port.harness.explain.judging import Judge
from port.harness.explain.matching import RELATED
from port.harness.tracing import snapshots, words
from port.harness.tracing.log import Event
from port.harness.tracing.sites import SiteKind
from port.harness.tracing.snapshots import Value

Probe = Callable[[Sequence[Event]], list[dict[str, Value]]]
"""Runs R again, and evaluates each expression inside the statements of these events."""

MOST_PROBES = 6
NEIGHBOURS = 15
"""How many of R's events on either side of a suspect's counterpart are probed with it."""
EARLY_EVENTS = 5000
FIRST_RUNS = 3
SAME_REST = 0.79
TWINS = 0.6
"""The likeness at which a temporary is taken for a piece of R's statement."""


class Piece(NamedTuple):
    """One expression inside one of R's statements."""

    event: Event
    code: str
    value: Value


class Pieces:
    """Those that have been evaluated so far."""

    def __init__(self, judge: Judge, probe: Probe) -> None:
        self.judge = judge
        self.matching = judge.matching
        self.probe = probe
        self.found: dict[Event, dict[str, Value]] = {}
        self._probes = 0
        self._by_fingerprint: dict[object, list[Piece]] = {}

    def look_around(self, centre: Event) -> None:
        """Evaluate the pieces of one of R's events, and of its neighbours."""
        if centre in self.found or self._probes == MOST_PROBES:
            return
        self._probes += 1
        events = self.judge.r.events
        position = events.index(centre)
        nearby = events[max(0, position - NEIGHBOURS) : position + NEIGHBOURS]
        wanted = dict.fromkeys([centre, *centre.parents, *self.folded_in(centre), *nearby])
        chosen = [each for each in wanted if each is centre or each.site.pieces]
        self.found |= dict(zip(chosen, self.probe(chosen), strict=False))

    def look_at_first_runs(self) -> None:
        """Evaluate the pieces of the first runs of all R's statements."""
        early = [each for each in self.judge.r.events[:EARLY_EVENTS] if each.run <= FIRST_RUNS]
        chosen = [each for each in early if each.site.pieces and each not in self.found]
        if chosen:
            self.found |= dict(zip(chosen, self.probe(chosen), strict=False))
        self._by_fingerprint = defaultdict(list)
        for piece in self._all():
            self._by_fingerprint[snapshots.fingerprint(piece.value)].append(piece)

    def is_known(self, value: Value) -> bool:
        """Whether R has this value, in a statement or in a piece, and not by chance."""
        if not snapshots.is_distinctive(value):
            return False
        r_values = self.judge.r_values
        return bool(self._with(value) or r_values.holders(value)) or r_values.is_familiar(value)

    def source_of(self, value: Value, event: Event) -> Piece | None:
        """The piece or statement that has the value which one of the port's events should have."""
        if value is None:
            return None
        found = self._with(value)
        for holder in self.judge.r_values.holders(value):
            found.append(Piece(holder, next(iter(holder.site.pieces), ""), holder.value))
        found = [piece for piece in found if piece.code]
        if not snapshots.is_distinctive(value):
            found = [piece for piece in found if self._likeness(piece, event) >= RELATED]
        return max(found, key=lambda piece: self._likeness(piece, event), default=None)

    def _with(self, value: Value) -> list[Piece]:
        lookalikes = self._by_fingerprint.get(snapshots.fingerprint(value), [])
        tolerance = self.judge.tolerance
        return [piece for piece in lookalikes if snapshots.alike(piece.value, value, tolerance)]

    def folded_in(self, r_event: Event) -> list[Event]:
        """The statements behind one of R's that the port has no statement for."""
        paired = {site for group in self.matching.pairs.values() for site in group.sites}
        found = {}
        waiting = r_event.parents
        while waiting:
            parent = waiting.pop()
            if parent.site not in paired and parent.site not in found:
                found[parent.site] = parent
                waiting += parent.parents
        return list(found.values())

    def words_behind(self, r_event: Event) -> Counter[str]:
        """The words of one of R's statements, with those of the statements folded into it."""
        sources = [r_event, *self.folded_in(r_event)]
        if r_event.site.kind is SiteKind.FILLED:
            sources += r_event.parents
        return Counter(word for source in sources for word in source.site.expression.words)

    def holding(self, event: Event, within: Event | None = None) -> Piece | None:
        """A piece that has the value of one of the port's events, in any statement or in one."""
        sources = [within.whole or within, *self.folded_in(within)] if within else self.found
        for piece in (each for each in self._all() if each.event in sources):
            is_telling = not snapshots.is_whole(event.value) or self._likeness(piece, event) > 0
            if is_telling and snapshots.alike(piece.value, event.value, self.judge.tolerance):
                return piece
            if is_telling and self.judge.is_reordered(event, piece.event, piece.value):
                return piece
        return None

    def in_place_of(self, temporary: Event, user: Event, whole: Event | Piece) -> Piece | None:
        """The piece that stands in R's statement where a temporary stands in the port's.

        With the two taken out, what is left of the statements must be all but the same.
        """
        r_event = whole.event if isinstance(whole, Piece) else whole
        r_site = r_event.site
        expression = r_site.pieces[whole.code] if isinstance(whole, Piece) else r_site.expression
        theirs = Counter(expression.words)
        ours = self._spelt_out(user)
        uses = ours.pop(self.matching.word_for(temporary.site, user.site), 0)
        if not uses or temporary not in user.inputs.values():
            return None
        best = None
        most = SAME_REST
        for piece in self._all():
            inner = Counter(piece.event.site.pieces[piece.code].words * uses)
            fits = piece.event is (r_event.whole or r_event) and inner and inner <= theirs
            if fits and snapshots.size(piece.value) == snapshots.size(temporary.value):
                likeness = words.likeness(theirs - inner, ours)
                if likeness > most:
                    best = piece
                    most = likeness
        return best

    def leaves_out(self, event: Event, r_event: Event, temporary: Event) -> bool:
        """Whether a mask may lack terms of R's, which its user then lacks too."""
        theirs = words.variables_in(r_event.site.expression.words)
        missing = theirs - set(self._spelt_out(event)) if len(r_event.site.fields) < 2 else theirs
        is_mask = snapshots.is_whole(temporary.value) and snapshots.magnitude(temporary.value) <= 1
        return is_mask and bool(missing)

    def _spelt_out(self, event: Event) -> Counter[str]:
        """A statement's words, with R's own for each temporary that a piece of R's holds."""
        said = self.matching.words_of(event.site).copy()
        for parent in event.inputs.values():
            is_temporary = parent.site.group not in self.matching.pairs
            if is_temporary and (piece := self.holding(parent)):
                uses = said.pop(self.matching.word_for(parent.site, event.site), 0)
                said.update(piece.event.site.pieces[piece.code].words * uses)
        return said

    def twin(self, event: Event) -> Piece | None:
        """The piece, in the same pass, that a statement of the port's is nearly word for word."""
        pieces = [piece for piece in self._all() if piece.event.run == event.run]
        best = max(pieces, key=lambda piece: self._likeness(piece, event), default=None)
        if best is None or self._likeness(best, event) < TWINS:
            return None
        return best

    def _all(self) -> list[Piece]:
        return [Piece(event, *each) for event in self.found for each in self.found[event].items()]

    def _likeness(self, piece: Piece, event: Event) -> float:
        theirs = Counter(piece.event.site.pieces[piece.code].words)
        return words.likeness(theirs, self.matching.words_of(event.site)) if theirs else 0
