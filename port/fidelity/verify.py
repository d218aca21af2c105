"""Run the list of pairs: against live R, against a user's R, or against the shipped records."""

import sys
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

from port.errors import PortError
from port.fidelity import PAIRS, post
from port.fidelity.original_listing import listing_runs
from port.harness import (
    Comparison,
    ConversionError,
    RecordError,
    Replayer,
    RError,
    RSession,
    RUnavailableError,
    RWarning,
)
from port.harness.reports.report import Outcome, Report
from port.harness.reports.versions import python_versions

PACKAGES = ("MASS", "tibble")


def verify(*, reference: Path | None = None, replay: bool = False) -> Report:
    """Run every pair, or with a `reference` file only those of the post's three functions."""
    if reference is None and replay:
        return _replay()
    try:
        return _live(reference)
    except RUnavailableError as problem:
        if reference is not None:
            raise
        print(f"lsqport: {problem}", file=sys.stderr)
        return _replay()


def _live(reference: Path | None) -> Report:
    with RSession(echo=False) as r, warnings.catch_warnings(action="ignore", category=RWarning):
        if reference is None:
            _require_packages(r)
            outcomes = [_outcome(pair.name, partial(pair.run, r)) for pair in PAIRS]
            outcomes += _against_the_listing()
        else:
            r.source(reference)
            outcomes = [_outcome(pair.name, partial(pair.check, r)) for pair in post.PAIRS]
        return Report(outcomes, r.versions() | python_versions())


def _require_packages(r: RSession) -> None:
    for name in PACKAGES:
        if not r.call("system.file", package=name):
            raise RUnavailableError(f'R lacks {name}. In R, run: install.packages("{name}")')


def _replay() -> Report:
    outcomes = []
    versions: dict[str, str] = {}
    for pair in PAIRS:
        record = Replayer(pair.record, remedy="Reinstall lsqport.")
        outcomes.append(_outcome(pair.name, partial(pair.run, record)))
        versions |= record.versions
    outcomes += _against_the_listing()
    return Report(outcomes, versions | python_versions(), replayed=True)


def _against_the_listing() -> list[Outcome]:
    """The listing's numbers are stored, so these need no R."""
    return [_outcome(f"the post's own listing: {run.name}", run.check) for run in listing_runs()]


def _outcome(name: str, run: Callable[[], Comparison]) -> Outcome:
    try:
        return Outcome.of(name, run())
    except (RError, RecordError, ConversionError) as problem:
        return Outcome(name, "could not run", problem=str(problem))
    except PortError as problem:
        return Outcome(name, "differ", problem=f"R gave an answer, but the port raised: {problem}")
    except (IndexError, TypeError, ValueError) as problem:  # a user's R can return anything
        return Outcome(name, "could not run", problem=f"R's result has an odd form: {problem}")
