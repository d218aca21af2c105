"""Where the two sides' random streams fell out of step."""

import numpy as np

from port.harness.comparison.wording import counted
from port.harness.explain.judging import Agreement, Judge
from port.harness.tracing.log import Draws, Event, Log
from port.harness.tracing.samplers import DRAW_NAMES


def before(event: Event) -> Draws | None:
    """The totals when it started."""
    return event.previous.draws if event.previous else None


def has_drawn(event: Event) -> bool:
    """Whether it drew random numbers."""
    return None not in (event.draws, before(event)) and event.draws != before(event)


def first_out_of_step(suspect: Event, judge: Judge) -> Event:
    """The statement that drew too many or too few, so that this one got other numbers than R's."""
    since_in_step = []
    event = suspect.previous
    while event is not None:
        counterpart = judge(event).counterpart
        if counterpart is not None and counterpart.draws == event.draws:
            break
        since_in_step.append(event)
        event = event.previous
    for event in reversed(since_in_step):
        status, counterpart = judge(event)
        if counterpart is None and has_drawn(event) and status is not Agreement.AGREES:
            return event
        if counterpart is not None and (has_drawn(event) or has_drawn(counterpart)):
            return event
    return suspect


def first_impossible(r: Log, python: Log, suspect: Event) -> Event | None:
    """The first draw that leaves more of one kind than R once had, and fewer of another."""
    totals = np.array(sorted({event.draws for event in r.events if event.draws}))
    for event in python.events:
        if event.time >= suspect.time or event.follows_a_gap:
            break
        if has_drawn(event):
            apart = totals - np.array(event.draws)
            if ((apart > 0).any(axis=1) & (apart < 0).any(axis=1)).any():
                return event
    return None


def tally(r: Draws | None, python: Draws | None) -> list[str]:
    """A sentence for each kind of draw whose totals differ."""
    if r is None or python is None:
        return []
    return [
        f"R has drawn {counted(ours, name)} here and Python {theirs:,}."
        for name, ours, theirs in zip(DRAW_NAMES, r, python, strict=True)
        if ours != theirs
    ]


def ever_draws(log: Log) -> bool:
    """Whether a side used R's generator at all."""
    return any(any(event.draws or ()) for event in log.events)
