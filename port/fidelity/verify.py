"""Run the list of pairs: against live R, against a user's R, or against the shipped records."""

import platform
import warnings
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path

from port.errors import PortError
from port.fidelity import PAIRS, Pair, post
from port.harness import (
    Comparison,
    ConversionError,
    RecordError,
    Replayer,
    RError,
    RSession,
    RWarning,
)
from port.harness.reports.report import Outcome, Report
from port.harness.session.installation import r_is_installed


def verify(*, reference: Path | None = None, replay: bool = False) -> Report:
    if reference is None and (replay or not r_is_installed()):
        records = [Replayer(pair.record, remedy="Reinstall lsqport.") for pair in PAIRS]
        outcomes = [
            _outcome(pair, partial(pair.run, record))
            for pair, record in zip(PAIRS, records, strict=True)
        ]
        return Report(outcomes, versions(*(record.versions for record in records)), replayed=True)
    with RSession(echo=False) as r, warnings.catch_warnings(action="ignore", category=RWarning):
        if reference is None:
            outcomes = [_outcome(pair, partial(pair.run, r)) for pair in PAIRS]
        else:
            r.source(reference)
            outcomes = [_outcome(pair, partial(pair.check, r)) for pair in post.PAIRS]
        return Report(outcomes, versions(r.versions()))


def versions(*from_r: dict[str, str]) -> dict[str, str]:
    ours = {"Python": platform.python_version()} | {
        name: version(name) for name in ("lsqport", "numpy", "pandas")
    }
    return {name: number for each in (*from_r, ours) for name, number in each.items()}


def _outcome(pair: Pair, run: Callable[[], Comparison]) -> Outcome:
    try:
        return Outcome.of(pair.name, run())
    except (RError, RecordError, ConversionError) as problem:
        return Outcome(pair.name, "could not run", problem=str(problem))
    except PortError as problem:
        return Outcome(
            pair.name, "differ", problem=f"R gave an answer, but the port raised: {problem}"
        )
    except (
        IndexError,
        TypeError,
        ValueError,
    ) as problem:  # a user's generate.data can return anything
        return Outcome(
            pair.name, "could not run", problem=f"R's result has an unexpected form: {problem}"
        )
