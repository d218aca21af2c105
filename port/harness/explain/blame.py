"""Follow a wrong result back to the first statement whose inputs still agreed."""

from collections import Counter
from dataclasses import dataclass, field, replace

from port.harness.explain import branches, certainty, draws
from port.harness.explain.judging import Agreement, Judge, Judgement, is_handed_on
from port.harness.explain.lineage import Lineage
from port.harness.explain.matching import BRANCHING, CLOSE
from port.harness.explain.pieces import TWINS, Piece, Pieces, Probe
from port.harness.names import same_name
from port.harness.python.worker.edit import Edit
from port.harness.tracing import snapshots, words
from port.harness.tracing.log import Event, Log
from port.harness.tracing.sites import SiteKind

MOST_REVISIONS = 200
"""How many suspects may be cleared before the search settles for an uncertain answer."""
DRIFT = 1e3
"""A gap that is no more than this many times an input's was inherited from that input."""


@dataclass
class Blame:
    """The port's statement and R's, with any reasons to doubt that the fault is there."""

    python: Event
    r: Event | None
    notes: list[str] = field(default_factory=list)
    piece: Piece | None = None
    """The part of R's statement that the port's stands for, if not the whole."""
    doubtful: list[Event] = field(default_factory=list)
    """Statements behind it that could not be confirmed."""
    stale: list[str] = field(default_factory=list)
    """Inputs that came to the two statements from unlike runs."""
    has_drifted: bool = False
    is_loosely_paired: bool = False
    is_by_elimination: bool = False
    """Whether it was found by ruling out the others, and not by its own value."""
    remedy: Edit | None = None
    """A change to the port's statement with which the whole result agrees."""
    other_remedies: list[Edit] = field(default_factory=list)
    """Changes to other statements that do as well."""
    is_far_fetched: bool = False
    """Whether the remedy is so unusual that it may only make up for a slip elsewhere."""
    is_unmatched: bool = False
    """Whether R's statement only uses what the port's stands for, and has another value."""

    @property
    def is_in_doubt(self) -> bool:
        """Whether the values leave room for the fault to be elsewhere."""
        reasons = (self.doubtful, self.stale, self.has_drifted, self.is_loosely_paired)
        return any(reasons) or self.r is None or self.python.follows_a_gap

    def cleared(self, remedy: Edit) -> Blame:
        """The same blame, once an edit has put it beyond doubt."""
        return replace(
            self, remedy=remedy, doubtful=[], stale=[], has_drifted=False, is_loosely_paired=False
        )


class Search:
    """The search through one pair of logs."""

    def __init__(self, python: Log, judge: Judge, probe: Probe) -> None:
        self.r = judge.r
        self.python = python
        self.judge = judge
        self.matching = judge.matching
        self.lineage = Lineage(python, judge)
        self.pieces = Pieces(judge, probe)
        self.forks = branches.forks(self.r, python, self.matching)

    def blame(self, end: Event, r_end: Event | None) -> Blame:
        """Account for the last event of a run that went wrong."""
        found = Blame(end, r_end)
        for _ in range(MOST_REVISIONS):
            suspect = self.lineage.earliest_difference(found.python)
            candidate = Blame(suspect, self.lineage.counterpart(suspect)) if suspect else found
            if candidate.r is not None:
                self.pieces.look_around(candidate.r.whole or candidate.r)
            if suspect and self._clears_suspect(suspect, candidate.r):
                continue
            if self._clears_temporaries(candidate.python):
                continue
            astray = draws.first_impossible(self.r, self.python, candidate.python)
            if astray and not (self.forks and self.forks[0].python.time < astray.time):
                return self._out_of_step(astray, self._rs_nearest_draw(astray))
            if shared := self._shared_array(candidate.python):
                return shared
            fork = self.forks[0] if astray else self._fork_behind(candidate)
            if fork is None:
                return self._tested(self._narrowed(candidate), suspect)
            self.forks.remove(fork)
            found = Blame(fork.python, fork.r, [fork.note])
        found.doubtful = self.lineage.ancestors(found.python)
        return found

    def _tested(self, found: Blame, suspect: Event | None) -> Blame:
        """Add any last reasons for doubt."""
        event = found.python
        if found.r is None or found.is_by_elimination:
            return found
        if event is suspect:
            found.is_loosely_paired = not self.lineage.is_surely_paired(event, found.r)
        elif self.judge(event).status is Agreement.AGREES:  # it had passed for right by itself
            is_unlike = self.matching.likeness(found.r.site, event.site) < TWINS
            found.is_loosely_paired = is_unlike and self.pieces.holding(event) is not None
        if event.site.kind is SiteKind.PARAMETER:  # only calls that are in step can be compared
            theirs = self.matching.pairs.get(event.site.group)
            ours = self.matching.python_groups[event.site.group]
            found.is_loosely_paired |= event.run > 1 and (not theirs or theirs.count != ours.count)
        if event.site.kind is not SiteKind.FILLED:
            unproven = certainty.unproven_inputs(event, found.r, self.lineage, self.pieces)
            found.doubtful += [each for each in unproven if each.site.line != event.site.line]
        return found

    def _clears_suspect(self, suspect: Event, r_event: Event | None) -> bool:
        """A value may differ only because it is half way to R's, or is held in another form."""
        is_passed_on = suspect.site.kind is SiteKind.PARAMETER and is_handed_on(suspect)
        if is_passed_on and suspect.parents and suspect.site.group in self.matching.proven:
            self.judge.judged[suspect] = Judgement(Agreement.UNKNOWN)  # the calls are out of step
            return True
        if r_event is None or suspect.site.kind not in (SiteKind.ASSIGNMENT, SiteKind.ELEMENT):
            return False
        if suspect.site.group not in self.matching.pairs:  # a piece of R's showed it to be wrong
            return False
        sequel = self.lineage.sequel(suspect, r_event)
        if sequel and (self.pieces.holding(suspect) or sequel.replaced is suspect):
            self.judge.transfer(suspect.site.group, sequel.site.group)
            return True
        is_namesake = same_name(suspect.site.name) == same_name(r_event.site.name)
        is_as_large = snapshots.size(suspect.value) == snapshots.size(r_event.value)
        is_close = self.matching.likeness(r_event.site, suspect.site) >= CLOSE
        if is_as_large and ((is_namesake and is_close) or isinstance(suspect.value, dict)):
            return False
        is_the_same = self.matching.is_much_the_same(r_event.site, suspect.site)
        may_be_a_step = not (is_namesake or is_the_same or snapshots.is_whole(suspect.value))
        if (may_be_a_step and self.pieces.holding(suspect)) or self.lineage.is_vouched_for(suspect):
            self.judge.judged[suspect] = Judgement(Agreement.AGREES)
            return True
        if snapshots.is_whole(suspect.value) and not self.lineage.is_surely_paired(
            suspect, r_event
        ):
            self.judge.judged[suspect] = Judgement(Agreement.UNKNOWN)
            return True
        return False

    def _clears_temporaries(self, event: Event) -> bool:
        """Look inside R's statements for the values in doubt. Say whether any was found there."""
        cleared = False
        for temporary in self.lineage.unconfirmed(event):
            if piece := self.pieces.holding(temporary):
                is_misread = self.judge.counts_from_1(temporary)
                verdict = Judgement(Agreement.DIFFERS, piece.event)
                self.judge.judged[temporary] = (
                    verdict if is_misread else Judgement(Agreement.AGREES)
                )
                cleared = True
        return cleared

    def _shared_array(self, event: Event) -> Blame | None:
        """The line that gave an array two names, if one changed it and the other then read it."""
        for reader in [*self.lineage.unconfirmed(event), *self.lineage.ancestors(event), event]:
            if reader is not event and self.judge(reader).status is not Agreement.UNKNOWN:
                continue
            for name, parent in reader.inputs.items():
                change = parent.changed_by
                if change is None or change.time > reader.time:
                    continue
                alias = max(parent.first_naming, change.first_naming, key=lambda each: each.time)
                note = (
                    f"`{name}` and `{change.site.variable}` are one array here, so line "
                    f"{change.site.line} changes both. R would have made a copy."
                )
                return Blame(alias, self.judge(alias).counterpart, [note])
        return None

    def _fork_behind(self, candidate: Blame) -> branches.Fork | None:
        """The fork that accounts for a difference, if the two statements did not meet alike."""
        event = candidate.python
        for fork in self.forks:
            if fork.python.time >= event.time:
                break
            if event.decided_by is fork.python or self._is_affected(candidate, fork):
                return fork
        return None

    def _is_affected(self, candidate: Blame, fork: branches.Fork) -> bool:
        """Whether a variable that the fork governs reached the two lines from unlike runs."""
        event = candidate.python
        ancestors = self.lineage.ancestors(event)
        if candidate.r is None or event.site.kind is SiteKind.FILLED:
            governed = branches.governed(self.python, fork.python)
            return any(each.site.variable in governed for each in [event, *ancestors])
        governed = branches.governed(self.r, fork.r)
        for source in [candidate.r, *self.pieces.folded_in(candidate.r)]:
            for read in source.inputs.values():
                if read.site.variable in governed and not self.lineage.has_alike(ancestors, read):
                    return True
        return False

    def _narrowed(self, found: Blame) -> Blame:
        """Choose between a statement and the unconfirmed ones that feed it."""
        event = found.python
        if found.r is None:
            found.doubtful = self.lineage.unconfirmed(event)
            return found
        is_rs_value = snapshots.alike(found.r.value, event.value, self.judge.tolerance)
        if is_rs_value and self.judge.counts_from_1(event):
            found.is_by_elimination = True
            found.notes.append("It is used as an index, and Python's count from 0.")
            return found
        if draws.has_drawn(event):
            if draws.tally(draws.before(found.r), draws.before(event)):
                return self._out_of_step(event, found.r)
            found.notes += draws.tally(found.r.draws, event.draws)
        indirect = self._indirectly_confirmed(event, found.r)
        for temporary in [*self.lineage.unconfirmed(event), *indirect]:
            if piece := self._differing_twin(
                temporary, found, by_its_words=temporary not in indirect
            ):
                if source := piece.event.inputs.get(piece.code.strip()):  # it is a bare variable
                    self.pieces.look_around(source)
                    self._clears_temporaries(temporary)
                    return self._narrowed(Blame(temporary, source))
                return self._narrowed(Blame(temporary, piece.event, piece=piece))
        if offset := self._misused_offset(event, found.r):
            return Blame(offset, self.judge(offset).counterpart or found.r)
        if event.site.kind not in BRANCHING:
            found.has_drifted = self._has_drifted(event, found.r)
        found.stale = self.lineage.stale_inputs(event, found.r)

        known = self.pieces.words_behind(found.r)
        for each in self.lineage.unconfirmed(event):
            is_a_count = snapshots.size(each.value) == 1 and snapshots.is_whole(each.value)
            if not is_a_count or self._has_strange_words(each, known):
                found.doubtful.append(each)
        is_the_same = self.matching.is_much_the_same(found.r.site, event.site)
        for each in indirect:
            if (
                self.pieces.holding(each, within=found.r)
                or self.judge(each).status is Agreement.FROM_0
            ):
                continue
            if is_the_same or found.piece or not self.lineage.is_vouched_for(each):
                found.doubtful.append(each)
        is_simple = len(found.doubtful) == 1 and not (found.stale or found.piece)
        if is_simple and self._is_the_stranger(found.doubtful[0], event, known):
            note = "R has no such value, and the line that uses it has nothing that R's lacks."
            return Blame(found.doubtful[0], found.r, [note], is_by_elimination=True)
        return found

    def _is_the_stranger(self, temporary: Event, user: Event, known: Counter[str]) -> bool:
        """Whether the words that R lacks are all in the one unconfirmed line behind a statement."""
        if temporary not in user.parents or temporary.site.is_unpacked:
            return False
        said = self.matching.words_of(user.site)
        operations = set(said) - words.variables_in(said)
        if is_handed_on(user) or (said == known and operations <= {"+", "*"}):
            return True  # no slip could hide in such a line
        if snapshots.numbers(temporary.value) is None or snapshots.is_whole(temporary.value):
            return False
        return self._has_strange_words(temporary, known) and not self._has_strange_words(
            user, known
        )

    def _indirectly_confirmed(self, event: Event, r_event: Event) -> list[Event]:
        """Inputs that passed for right, though R's statement reads no such value."""
        whole = r_event.whole or r_event
        sources = [whole, *self.pieces.folded_in(whole)]
        read = [parent for source in sources for parent in source.parents]
        tolerance = self.judge.tolerance
        unconfirmed = self.lineage.unconfirmed(event)
        indirect = []
        for parent in event.parents:
            status, counterpart = self.judge(parent)
            is_paired = counterpart is not None and parent.site.group in self.matching.pairs
            if (is_paired and status is not Agreement.UNKNOWN) or parent in unconfirmed:
                continue
            if is_handed_on(parent) or snapshots.size(parent.value) == 0:
                continue
            is_read = any(snapshots.alike(each.value, parent.value, tolerance) for each in read)
            if not is_read:
                indirect.append(parent)
        return indirect

    def _out_of_step(self, event: Event, r_event: Event) -> Blame:
        culprit = draws.first_out_of_step(event, self.judge)
        counterpart = self.judge(culprit).counterpart
        totals = r_event.draws if culprit is event else draws.before(r_event)
        if counterpart is not None:
            totals = counterpart.draws
        found = Blame(culprit, counterpart or r_event, draws.tally(totals, culprit.draws))
        found.is_by_elimination = True
        found.is_loosely_paired = culprit.run > 1  # a branch or a loop may have led here once more
        return found

    def _rs_nearest_draw(self, event: Event) -> Event:
        """R's first draw once it had made as many as the port had before this event."""
        made = sum(draws.before(event) or ())
        drawing = [each for each in self.r.events if draws.has_drawn(each)]
        return next((each for each in drawing if sum(each.draws or ()) > made), drawing[-1])

    def _misused_offset(self, event: Event, r_event: Event) -> Event | None:
        """A count from 0 that is never an index, and that a faithful line takes for R's count."""
        extra = self.matching.words_of(event.site) - self.pieces.words_behind(r_event)
        if extra["1"] and extra["+"]:
            return None
        indices = {name for site in self.python.sites for name in site.expression.in_subscripts}
        for name, parent in event.inputs.items():
            if self.judge(parent).status is not Agreement.FROM_0 or name in indices:
                continue
            is_position = bool({"argmax", "argmin", "argsort"} & set(parent.site.expression.words))
            is_result = event.site.kind in (SiteKind.FIELD, SiteKind.RETURN)
            readers = [site for site in self.python.sites if name in site.expression.reads]
            has_other_uses = len(readers) > 1 or not event.site.expression.is_copy
            is_idiom = (is_position and has_other_uses) or parent.site.is_loop_variable
            if not (is_result and is_idiom) and not self.lineage.is_vouched_for(parent):
                return parent
        return None

    def _has_drifted(self, event: Event, r_event: Event) -> bool:
        own = snapshots.relative_gap(r_event.value, event.value)
        if not 0 < own < 1e-6:
            return False
        for parent in event.parents:
            status, counterpart = self.judge(parent)
            inherited = (
                snapshots.relative_gap(counterpart.value, parent.value) if counterpart else 0
            )
            if status is Agreement.AGREES and DRIFT * inherited >= own:
                return True
        return False

    def _differing_twin(self, temporary: Event, user: Blame, *, by_its_words: bool) -> Piece | None:
        """The piece of R's that a temporary stands for, if its value is another."""
        piece = self.pieces.twin(temporary) if by_its_words else None
        if piece is None and user.r is not None:
            piece = self.pieces.in_place_of(temporary, user.python, user.piece or user.r)
        if piece is None:
            return None
        if snapshots.counts_from_0(piece.value, temporary.value):
            self.judge.judged[temporary] = Judgement(Agreement.FROM_0)
            return None
        fewer, more = sorted((snapshots.size(piece.value), snapshots.size(temporary.value)))
        is_vectorised = 0 < fewer < more and more % fewer == 0
        differs = snapshots.alike(piece.value, temporary.value, self.judge.tolerance) is False
        is_same_sort = snapshots.is_whole(piece.value) == snapshots.is_whole(temporary.value)
        return piece if differs and is_same_sort and not is_vectorised else None

    def _has_strange_words(self, event: Event, known: Counter[str]) -> bool:
        """Whether a statement has an operation, a constant or a variable of R's that R's lacks."""
        helpers = {site.name for site in self.python.sites if site.kind is SiteKind.CALL}
        for word in self.matching.words_of(event.site) - known:
            if word.startswith(words.VARIABLE):
                if word.removeprefix(words.VARIABLE) in self.matching.r_names:
                    return True
            elif word not in words.LAYOUT | helpers:
                return True
        return False
