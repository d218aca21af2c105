"""The last test of a blamed statement: did it really read what R's statement read?

The search may pass a value as right on indirect evidence. That is enough to look further on, but
not to tell a user that the fault is here.
"""

from port.harness.explain.judging import Agreement, is_handed_on
from port.harness.explain.lineage import Lineage
from port.harness.explain.pieces import Pieces
from port.harness.tracing import snapshots
from port.harness.tracing.log import Event
from port.harness.tracing.sites import SiteKind

LOOK_BACK = 300


def unproven_inputs(event: Event, r_event: Event, lineage: Lineage, pieces: Pieces) -> list[Event]:
    """The inputs of the port's statement that cannot be shown to be those of R's."""
    judge = lineage.judge
    whole = r_event.whole or r_event
    sources = [whole, *pieces.folded_in(whole)]
    if whole.site.kind is SiteKind.FILLED:
        sources += whole.parents
    read = [parent for source in sources for parent in source.parents]
    port_had_them = all(_port_had(each, event, lineage) for each in r_event.parents)
    is_rs_a_loop = r_event.in_pass is not None or whole.site.kind is SiteKind.FILLED
    port_had_them |= is_rs_a_loop and event.in_pass is None  # as vectors
    unproven = []
    for parent in event.parents:
        status, counterpart = judge(parent)
        if parent.value is None or _is_given(parent, status):
            continue
        is_read = any(lineage.has_alike([parent], each) for each in read)
        is_one_column = parent.site.kind is SiteKind.ELEMENT and isinstance(event.value, dict)
        if is_read and status is not Agreement.DIFFERS and not is_one_column:
            continue
        if isinstance(event.value, dict) and _is_a_table(parent) and not is_handed_on(event):
            unproven.append(parent)  # one of its columns agrees, or it agrees with another of R's
            continue
        if pieces.holding(parent, within=whole) and not pieces.leaves_out(event, whole, parent):
            continue
        is_paired = counterpart is not None and parent.site.group in judge.matching.pairs
        is_right = is_paired and status in (Agreement.AGREES, Agreement.FROM_0)
        if is_right and judge.matching.is_vectorised(parent.site.group):
            continue
        if status is Agreement.AGREES and event.site.kind is SiteKind.PARAMETER:
            continue  # what R's caller read is not known
        if is_right and (port_had_them or parent.site.kind is SiteKind.ELEMENT):
            continue  # the statement could have read R's values, and chose this one
        if status is Agreement.FROM_0 or _is_a_plain_count(parent, lineage):
            continue
        unproven.append(_origin(parent))
    return unproven


def _is_given(event: Event, status: Agreement) -> bool:
    """Whether it is one of the check's own arguments, or room for values to come."""
    is_argument = event.site.kind is SiteKind.PARAMETER and not event.parents
    is_room = not event.parents and snapshots.size(event.value) == 0
    return status is not Agreement.DIFFERS and (is_argument or is_room)


def _is_a_table(event: Event) -> bool:
    return isinstance(event.value, dict) or event.site.kind is SiteKind.ELEMENT


def _is_a_plain_count(event: Event, lineage: Lineage) -> bool:
    is_count = snapshots.size(event.value) == 1 and snapshots.is_whole(event.value)
    is_size = "size" in event.site.expression.words or event.site.is_loop_variable
    return is_count and is_size and lineage.judge(event).status is not Agreement.DIFFERS


def _port_had(r_event: Event, before: Event, lineage: Lineage) -> bool:
    if not snapshots.is_distinctive(r_event.value) or r_event.site.kind is SiteKind.PARAMETER:
        return True
    earlier = [each for each in lineage.python.events if each.time < before.time]
    return lineage.has_alike([*before.parents, *earlier[-LOOK_BACK:]], r_event)


def _origin(event: Event) -> Event:
    """The statement that worked out a value, which others may only have handed on."""
    while is_handed_on(event) and len(event.parents) == 1:
        event = event.parents[0]
    return event
