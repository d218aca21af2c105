"""The one driver of every iterative method.

A method says only how to take some steps. The driver gives it room for them, a stretch at a time,
and decides when to stop. Between stretches, progress is reported and Ctrl-C gets its turn.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

import numpy as np

from port.numerics import checks
from port.numerics.checks import Floats

MAX_EPOCHS = 10_000_000
MAX_CELLS = 250_000_000  # numbers in one path: 2 GB
STRETCH_WORK = 4_000_000  # multiplications between two chances for Ctrl-C
LONGEST_CYCLE = 512

NO_TOLERANCE = -math.inf
"""The tolerance that asks for every epoch."""

Progress = Callable[[int, float], None]
"""Hears the epoch and the error, every so often."""

Steps = Callable[[Floats, Floats], int]
"""Fills in `path` and `errors` from the iterate in the path's first column, until the error meets
the tolerance, or overflows, or there is no more room. It returns the number of steps taken."""


class Stop(Enum):
    """Why an iteration ended."""

    CONVERGED = "the error met the tolerance"
    OVERFLOWED = "the error overflowed"
    REPEATED = "the iterates came round again"
    OUT_OF_EPOCHS = "the last epoch came"


@dataclass(frozen=True)
class Iterates:
    """Every finite iterate of one run, from its start."""

    path: Floats
    """One row for each coefficient, and one column for each iterate."""
    errors: Floats
    stop: Stop

    @property
    def epochs(self) -> int:
        """How many steps were taken."""
        return len(self.errors) - 1


def iterate(
    steps: Steps,
    start: Floats,
    *,
    tolerance: float,
    max_epochs: int | None,
    work_per_epoch: int,
    first_stretch: int = 1024,
    is_random: bool = False,
    progress: Progress | None = None,
) -> Iterates:
    """Take steps from `start` until there is a reason to stop.

    A method that `is_random` may meet an iterate twice without being stuck.
    """
    cap = _epoch_cap(max_epochs, len(start))
    can_be_stuck = not is_random and tolerance != NO_TOLERANCE
    table = np.append(start, 0.0)[:, None]  # the path, with the errors as one more row
    done = 0
    stretch = first_stretch
    while True:
        room = min(stretch, STRETCH_WORK // work_per_epoch + 1, cap - done)
        table = _with_room(table, done, room, cap)
        window = table[:, done : done + room + 1]
        done += steps(window[:-1], window[-1])
        path = table[:-1, : done + 1]
        errors = table[-1, : done + 1]

        if not math.isfinite(errors[-1]):
            return Iterates(path[:, :-1], errors[:-1], Stop.OVERFLOWED)
        if errors[-1] <= tolerance:
            return Iterates(path, errors, Stop.CONVERGED)
        if done == cap:
            return Iterates(path, errors, Stop.OUT_OF_EPOCHS)
        if can_be_stuck and _has_come_round(path):
            return Iterates(path, errors, Stop.REPEATED)
        if progress:
            progress(done, float(errors[-1]))
        stretch *= 2


def _epoch_cap(asked: int | None, coefficients: int) -> int:
    most = MAX_CELLS // (coefficients + 1)
    if asked is None:
        return min(MAX_EPOCHS, most)
    return checks.whole("The number of epochs", asked, most=most)


def _with_room(table: Floats, done: int, room: int, cap: int) -> Floats:
    """Memory that is never written costs nothing, so the table grows boldly."""
    if done + room < table.shape[1]:
        return table
    spare = min(cap, max(room, 64 * done))
    grown = np.empty((len(table), done + 1 + spare))
    grown[:, : done + 1] = table[:, : done + 1]
    return grown


def _has_come_round(path: Floats) -> bool:
    recent = path[:, -LONGEST_CYCLE - 1 : -1]
    return bool((recent == path[:, -1:]).all(axis=0).any())
