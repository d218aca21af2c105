"""`check`: the one way to run an R function and its port on the same arguments."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from port.errors import InputError
from port.harness.comparison.places import Place
from port.harness.comparison.selection import Names
from port.harness.comparison.tolerance import Tolerance
from port.harness.comparison.verdict import Comparison, compare
from port.harness.departures.departure import Departure, DepartureNote
from port.harness.errors import RError
from port.harness.python.worker.call import Ported
from port.harness.r.caller import Caller
from port.harness.r.function import ONE_AT_A_TIME, Original
from port.harness.r.session import RSession
from port.random.kinds import kinds_lacking

NEVER_RAN = re.compile(
    "no function named|could not find function|unused argument|is missing, with no default"
    "|object '.*' not found|there is no package|a twin's R code failed|only definitions are loaded"
)
"""R's errors that show a broken call, and not a refusal of its input."""
NEVER_WRITTEN = (NameError, ImportError, AttributeError, NotImplementedError)
NEEDS_R = "Finding the line at which they part needs R, and this run replays a record."
MISCALLED = re.compile(r"\S+\(\) (takes|missing|got) ")


def check(
    original: str,
    port: Callable[..., Any],
    /,
    *arguments: Any,
    seed: int | None = None,
    tolerance: Mapping[str, Any] | None = None,
    ignore_order: bool = False,
    ignore_labels: bool = False,
    only: Names = None,
    ignore: Names = None,
    rename: Mapping[str, str] | None = None,
    timeout: float | None = None,
    both_fail: bool = False,
    definitions_only: bool = False,
    locate: bool = True,
    session: Caller | None = None,
    named: Mapping[str, Any] | None = None,
    **keywords: Any,
) -> Comparison:
    """Call an R function and its port on the same arguments, and compare their results.

    Parameters
    ----------
    original : str
        "model.R:fit" for a function that a file defines, or "stats::mad" for a package's.
        A folder in place of the file stands for all the R files in it.
    port : callable
    *arguments, **keywords
        For both sides. Python's `int` reaches R as a double, as it would if you typed it there.
        A `Twin` gives each side a form of its own.
    seed : int, optional
        R calls `set.seed(seed)` first. It also goes to a parameter named `seed` on either side,
        and the port gets `RRandom(seed)` if it has a parameter named `rng`.
    tolerance : dict, optional
        Options for `compare`, such as `{"rtol": 1e-6}`.
    ignore_order, ignore_labels, only, ignore, rename
        As in `compare`.
    timeout : float, optional
        How many seconds R may take, in place of the session's limit.
    both_fail : bool
        Agree only if both sides stop with an error.
    definitions_only : bool
        Load the R file's functions, and run none of its other statements.
    locate : bool
        After a failure, run both sides again to find the line at which they part.
    session : RSession, Recorder or Replayer, optional
        What answers for R. It is reset first. By default, all checks share one session.
    named : dict, optional
        Arguments whose names are taken here, or that Python cannot spell.

    Returns
    -------
    Comparison
        Its `ok` is the verdict, and it prints as a report. Its `departure` is that line.

    Notes
    -----
    Each check starts from a clean R, and so gets the answer that `Rscript` would give for that
    file alone. An R function cannot change its caller's arguments, so a port that does differs.

    Examples
    --------
    >>> import numpy as np
    >>> from port.harness import check
    >>> check("median", np.median, [1.5, 2, 9])
    R and Python agree on 1 value.
    >>> check("sd", np.std, [1.5, 2, 9]).ok
    False
    """
    check_options(tolerance, timeout)
    keywords = {**keywords, **(named or {})}
    r = session or shared_session()
    r_side = Original(
        original, arguments, keywords, seed, definitions_only=definitions_only, timeout=timeout
    )
    ported = Ported(port, arguments, keywords, seed)
    options = {"ignore_order": ignore_order, "ignore_labels": ignore_labels, **(tolerance or {})}
    options |= {"only": only, "ignore": ignore, "rename": rename}
    with ONE_AT_A_TIME:
        r.reset()
        r_side.load(r)
        if both_fail:
            return _compare_failures(r, r_side, ported)
        from_r = r_side.call(r, timeout)

    try:
        from_python = ported.call()
    except Exception as error:
        if locate and (found := _locate(r, r_side, ported, options, from_r, None, error)):
            error.add_note(DepartureNote(found))
        raise
    result = replace(compare(from_r, from_python, **options), arguments=ported.given)
    differs = result.status == "differ"
    for name in ported.changed_arguments():
        problem = f"The port changed {name}, which R leaves as it was. Work on a copy."
        result.findings.mismatch(Place(), problem)
    if differs and (lacking := _kinds_lacking(r)):
        return replace(result, located=lacking)
    if not (locate and differs):
        return result
    return replace(result, located=_locate(r, r_side, ported, options, from_r, from_python, None))


def check_options(tolerance: object, timeout: object) -> None:
    """Refuse these options before anything runs, if they make no sense."""
    if not isinstance(tolerance, Mapping | None):
        raise InputError(
            f'tolerance takes the options of compare, as in tolerance={{"rtol": {tolerance!r}}}.'
        )
    if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
        raise InputError(f"timeout must be a number of seconds above 0, not {timeout!r}.")


@cache
def shared_session() -> RSession:
    """The R that checks use unless they are given one."""
    return RSession()


def _kinds_lacking(r: Caller) -> str | None:
    """Say so if R has drawn from a generator that no port could follow."""
    if r.live is None:
        return None
    return kinds_lacking(r.live.eval('get0(".Random.seed", ifnotfound = 0L)[1L]'))


def _compare_failures(r: Caller, original: Original, ported: Ported) -> Comparison:
    """A side that could not even be called has not refused its input, so that error stands."""
    endings = {"R": "returns a result", "Python": "returns a result"}
    try:
        original.call(r, original.timeout)
    except RError as error:
        if type(error) is not RError or NEVER_RAN.search(str(error)):
            raise
        endings["R"] = "stops with an error"
    try:
        ported.call()
    except Exception as error:
        cause = error.__cause__ or error
        is_miscalled = isinstance(cause, TypeError) and MISCALLED.match(str(cause))
        if is_miscalled or isinstance(cause, NEVER_WRITTEN):
            raise
        endings["Python"] = "stops with an error"

    result = compare(endings["R"], endings["Python"])
    if set(endings.values()) == {"returns a result"}:
        result.findings.mismatch(Place(), "Both were to fail, and both return a result.")
    return result


def _locate(
    r: Caller,
    original: Original,
    ported: Ported,
    options: Mapping[str, Any],
    from_r: object,
    from_python: object,
    error: Exception | None,
) -> Departure | str:
    """The departure, or why none is named. It is empty if a side is all library code."""
    from port.harness.explain import locate
    from port.harness.python.worker import watched
    from port.harness.r.watched import WatchedR

    if not original.files:
        return ""
    functions = watched.reachable_functions([ported.function, *ported.given.values()])
    if not functions:
        return ""
    port = watched.WatchedPort(functions, ported.call)
    if not isinstance(r.live, RSession):
        return NEEDS_R
    rtol = max(options.get("rtol") or 0, 1e-9)
    tolerance = Tolerance(rtol=rtol, atol=options.get("atol") or 0)

    def agrees(result: object) -> bool:
        return compare(from_r, result, **options).ok and not ported.changed_arguments()

    with ONE_AT_A_TIME:
        failure = locate.Failure(from_r, from_python, error, ported.seconds, agrees)
        return locate.locate(WatchedR(r.live, original), port, failure, tolerance)
