"""What each of the port's values came from, and what came of it."""

from port.harness.explain.judging import Agreement, Judge, is_handed_on
from port.harness.explain.matching import RELATED
from port.harness.names import same_name
from port.harness.tracing import snapshots
from port.harness.tracing.log import Event, Log
from port.harness.tracing.sites import SiteKind

LOOK_AHEAD = 300
"""How many later events are searched for one that reads a value."""


class Lineage:
    """Walks the port's log, backwards and forwards, as far as the judge's verdicts allow."""

    def __init__(self, python: Log, judge: Judge) -> None:
        self.python = python
        self.judge = judge
        self.matching = judge.matching

    def ancestors(self, event: Event) -> list[Event]:
        """What an event depends on, back as far as values that agree, earliest first."""
        seen = set()
        waiting = event.parents
        while waiting:
            parent = waiting.pop()
            if parent in seen:
                continue
            seen.add(parent)
            if self.judge(parent).status in (Agreement.DIFFERS, Agreement.UNKNOWN):
                waiting += parent.parents
            elif parent.site.kind is SiteKind.ELEMENT and parent.replaced:
                waiting.append(parent.replaced)  # the other elements may be wrong
        return sorted(seen, key=lambda each: each.time)

    def earliest_difference(self, event: Event) -> Event | None:
        """The first value behind an event that differs from R's."""
        for each in self.ancestors(event):
            if self.judge(each).status is Agreement.DIFFERS:
                return each
        return None

    def unconfirmed(self, event: Event) -> list[Event]:
        """The latest run of each statement behind an event that nothing shows to be right."""
        latest = {}
        for each in self.ancestors(event):
            is_unknown = self.judge(each).status is Agreement.UNKNOWN and each.value is not None
            if is_unknown and not is_handed_on(each) and each.site.line != event.site.line:
                latest[each.site] = each
        return [each for each in latest.values() if not self.is_vouched_for(each)]

    def is_vouched_for(self, event: Event) -> bool:
        """Whether a value that agrees with R's, and could not by chance, was worked out from it."""
        derived = {event}
        sites = {event.site}
        readers: list[Agreement] = []
        for later in self.python.after(event, LOOK_AHEAD):
            if derived.isdisjoint(later.parents):
                continue
            if later.site in sites and later.site.context.loop:
                break  # an iteration may come right in the end, however wrongly it starts
            status = self.judge(later).status
            names = [name for name, each in later.inputs.items() if each in derived]
            reads_a_part = bool(names) and all(f"{name}[" in later.site.text for name in names)
            if status is Agreement.AGREES and self._is_news(later):
                if not reads_a_part:
                    return True
                readers.append(status)
                continue
            if status is Agreement.DIFFERS:
                readers.append(status)
            derived.add(later)
            sites.add(later.site)
        return set(readers) == {Agreement.AGREES}

    def is_surely_paired(self, event: Event, r_event: Event) -> bool:
        """Whether there is more than resemblance to say that two statements are the same one."""
        site = event.site
        if site.variable is None or same_name(site.name) == same_name(r_event.site.name):
            return True
        is_a_constant = not event.parents and self.matching.is_named_alike(r_event.site, site)
        if is_a_constant or event.site.kind is SiteKind.PARAMETER:
            return True
        is_related = self.matching.likeness(r_event.site, site) >= RELATED
        is_related &= not is_handed_on(event) and not snapshots.is_whole(event.value)
        if is_related or self.matching.is_much_the_same(r_event.site, site):
            return True
        if site.group in self.matching.proven and not snapshots.is_whole(event.value):
            return site.kind is r_event.site.kind or not is_handed_on(event)
        for later in self.python.after(event, LOOK_AHEAD):
            theirs = self.matching.pairs.get(later.site.group)
            if theirs is None or later.inputs.get(site.variable, later).site.name != site.name:
                continue
            reader = theirs.first.site
            if r_event.site.variable not in reader.expression.reads:
                continue
            is_result = later.site.kind is SiteKind.FIELD and later.site.expression.is_copy
            if is_result or self.matching.is_much_the_same(reader, later.site):
                return True
        return False

    def _is_news(self, event: Event) -> bool:
        """A value that is one of its own inputs, or is whole or plain, may agree by chance."""
        tolerance = self.judge.tolerance
        is_new = not any(
            snapshots.alike(each.value, event.value, tolerance) for each in event.parents
        )
        return (
            is_new and snapshots.is_distinctive(event.value) and not snapshots.is_whole(event.value)
        )

    def sequel(self, event: Event, r_event: Event) -> Event | None:
        """An unpaired statement that takes this one on towards R's, as `w /= w.sum()` does."""
        for later in self.python.after(event, LOOK_AHEAD):
            is_free = later.site.group not in self.matching.pairs
            is_free &= later.site.number > event.site.number
            if not is_free or event not in later.parents or later.site.variable is None:
                continue
            is_related = self.matching.likeness(r_event.site, later.site) >= RELATED
            if later.site.kind is not SiteKind.PARAMETER and (
                later.replaced is event or is_related
            ):
                return later
        return None

    def has_alike(self, events: list[Event], r_event: Event) -> bool:
        """Whether one of these has the value of R's event."""
        for event in events:
            if self.judge(event).counterpart is r_event:
                return True
            if snapshots.alike(r_event.value, event.value, self.judge.tolerance):
                return True
        return False

    def stale_inputs(self, event: Event, r_event: Event) -> list[str]:
        """Variables that agree with some value of R's, but not with the one that R's line read."""
        stale = []
        for name, parent in event.inputs.items():
            status, counterpart = self.judge(parent)
            if status not in (Agreement.AGREES, Agreement.FROM_0) or counterpart is None:
                continue
            read = r_event.inputs.get(str(counterpart.site.variable), counterpart)
            is_comparable = SiteKind.ELEMENT not in (read.site.kind, parent.site.kind)
            is_comparable &= snapshots.size(read.value) == snapshots.size(parent.value)
            is_from_later = counterpart.time > r_event.time and counterpart.run != parent.run
            if is_from_later or (is_comparable and not self.has_alike(event.parents, read)):
                stale.append(name)
        return stale

    def counterpart(self, event: Event) -> Event | None:
        """R's run of the same statement. If the two count runs differently, go by the inputs."""
        by_number = self.judge(event).counterpart
        if by_number is None or not self.stale_inputs(event, by_number):
            return by_number
        anchor = event.previous
        while anchor is not None and not self._marks_the_time(anchor):
            anchor = anchor.previous
        r_anchor = self.judge(anchor).counterpart if anchor else None
        for other in self.judge.r.after(r_anchor, LOOK_AHEAD) if r_anchor else []:
            if (other.site.kind, other.site.name) == (by_number.site.kind, by_number.site.name):
                ancestors = self.ancestors(event)
                reads = [
                    each for each in other.inputs.values() if snapshots.is_distinctive(each.value)
                ]
                return (
                    other if all(self.has_alike(ancestors, each) for each in reads) else by_number
                )
        return by_number

    def _marks_the_time(self, event: Event) -> bool:
        agrees = self.judge(event).status is Agreement.AGREES
        return agrees and not is_handed_on(event) and snapshots.is_distinctive(event.value)
