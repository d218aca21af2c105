"""Where the two sides first took different ways: at a branch, or at the end of a loop."""

from itertools import product
from typing import NamedTuple

from port.harness.explain.matching import Group, Matching
from port.harness.tracing.log import Event, Log
from port.harness.tracing.sites import SiteKind


class Fork(NamedTuple):
    """The condition, or the loop's header, at which each side decided."""

    r: Event
    python: Event
    note: str


def forks(r: Log, python: Log, matching: Matching) -> list[Fork]:
    """The first fork of each condition and each loop, earliest first."""
    found = []
    for number, theirs in matching.pairs.items():
        ours = matching.python_groups[number]
        site = ours.first.site
        if site.kind is SiteKind.PASS:
            found.append(_loop_fork(r, python, theirs, ours))
        elif site.kind is SiteKind.CONDITION and not (site.exits and site.context.loop):
            found.append(_branch_fork(theirs, ours, _is_negated(r, python, theirs, ours, matching)))
    return sorted((fork for fork in found if fork), key=lambda fork: fork.python.time)


def governed(log: Log, decider: Event) -> set[str | None]:
    """The variables that are set more or less often, as this condition or loop decides."""
    return {site.variable for site in log.sites if site.is_governed_by(decider.site)} - {None}


def _branch_fork(r: Group, python: Group, is_negated: bool) -> Fork | None:
    for run, event in python.runs.items():
        other = r.runs.get(run)
        if other is not None and (bool(other.value) != bool(event.value)) != is_negated:
            return Fork(other, event, "The two sides take different branches here.")
    return None


def _is_negated(r_log: Log, log: Log, r_test: Group, test: Group, matching: Matching) -> bool:
    """Whether the port's `if` is R's `else`, going by the statements that each one governs."""
    r = r_test.first.site
    python = test.first.site
    theirs = [site for site in r_log.sites if site.arm_of(r) is not None and site.name]
    ours = [site for site in log.sites if site.arm_of(python) is not None and site.name]
    votes = 0.0
    for other, site in product(theirs, ours):
        weight = matching.likeness(other, site)
        if matching.is_named_alike(other, site):
            weight += 1
        paired = matching.pairs.get(site.group)
        if paired is not None and paired.first.site.group == other.group:
            weight += 1
        votes += weight**2 if other.arm_of(r) != site.arm_of(python) else -(weight**2)
    return votes > 0


def _loop_fork(r: Log, python: Log, theirs: Group, ours: Group) -> Fork | None:
    """A pass's value is its number, which falls back to 1 when the loop starts again."""
    for run in sorted(ours.runs.keys() & theirs.runs.keys()):
        r_pass = theirs.runs[run]
        python_pass = ours.runs[run]
        r_goes_on = _goes_on(theirs, run)
        if r_pass.value != python_pass.value:
            return None
        if {r_goes_on, _goes_on(ours, run)} != {True, False}:
            continue
        if r_goes_on and _is_cut_short(python, python_pass):
            return None
        r_tests = _exit_tests(r, r_pass)
        python_tests = _exit_tests(python, python_pass)
        ending = r_tests if not r_goes_on else python_tests
        who = ("The port's", "R's") if r_goes_on else ("R's", "the port's")
        note = f"{who[0]} loop ends after pass {r_pass.value:,.0f}, and {who[1]} goes on."
        if not ending or bool(ending[-1].value) not in ending[-1].site.exits:
            return Fork(r_pass, python_pass, note)  # it ran out of passes
        return Fork(
            _closest(r_tests, ending[-1], r_pass),
            _closest(python_tests, ending[-1], python_pass),
            note,
        )
    return None


def _is_cut_short(log: Log, start: Event) -> bool:
    """Whether the run ended, by an exception, during this pass."""
    last = log.events[-1]
    around = last.in_pass if last.value is None else None
    while around is not None and around is not start:
        around = around.outer_pass
    return around is start


def _goes_on(loop: Group, run: int) -> bool | None:
    """Whether another pass follows this one. None means that the log does not say."""
    if run == loop.count:
        return False
    return loop.runs[run + 1].value != 1 if run + 1 in loop.runs else None


def _exit_tests(log: Log, start: Event) -> list[Event]:
    """The conditions of this pass that could have ended its loop."""
    tests = []
    for event in log.events:
        if event.in_pass is start and event.site.exits and event.site.context.loop is start.site:
            tests.append(event)
    return tests


def _closest(tests: list[Event], ending: Event, header: Event) -> Event:
    if ending in tests:
        return ending
    words = set(ending.site.expression.words)
    return max(tests, key=lambda test: len(words & set(test.site.expression.words)), default=header)
