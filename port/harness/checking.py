"""`check`: the one way to run an R function and its port on the same arguments."""

from __future__ import annotations

import copy
import inspect
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from port.errors import InputError
from port.harness.comparison.places import Place
from port.harness.comparison.verdict import Comparison, compare
from port.harness.convert.kinds import from_r
from port.harness.errors import refusing_deep_nesting
from port.harness.mutation import is_unchanged
from port.harness.session.caller import Caller, Request
from port.harness.session.r_session import RSession

_ONE_AT_A_TIME = threading.RLock()  # a check is several requests, and another's reset would undo it


def check(
    original: str,
    port: Callable[..., Any],
    /,
    *arguments: Any,
    seed: int | None = None,
    tolerance: Mapping[str, Any] | None = None,
    ignore_order: bool = False,
    ignore_labels: bool = False,
    session: Caller | None = None,
    named: Mapping[str, Any] | None = None,
    **keywords: Any,
) -> Comparison:
    """Call an R function and its port on the same arguments, and compare their results.

    Parameters
    ----------
    original : str
        "model.R:fit" for a function that a file defines, or "stats::mad" for a package's.
    port : callable
    *arguments, **keywords
        For both sides. Python's `int` reaches R as a double, as it would if you typed it there.
    seed : int, optional
        R calls `set.seed(seed)` first. It also goes to a parameter named `seed` on either side,
        and the port gets `RRandom(seed)` if it has a parameter named `rng`.
    tolerance : dict, optional
        Options for `compare`, such as `{"rtol": 1e-6}`.
    ignore_order, ignore_labels : bool
        As in `compare`.
    session : RSession, Recorder or Replayer, optional
        What answers for R. It is reset first. By default, all checks share one session.
    named : dict, optional
        Arguments whose names are taken here, or that Python cannot spell.

    Returns
    -------
    Comparison
        Its `ok` is the verdict, and it prints as a report.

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
    if not isinstance(tolerance, Mapping | None):
        raise InputError(
            f'tolerance takes the options of compare, as in tolerance={{"rtol": {tolerance!r}}}.'
        )
    keywords = {**keywords, **(named or {})}
    r_result = _call_original(session or _shared_session(), original, arguments, keywords, seed)

    given = {f"argument {number}": value for number, value in enumerate(arguments, start=1)}
    given |= {f"the argument {name}": value for name, value in keywords.items()}
    with refusing_deep_nesting():
        copies = [copy.deepcopy(value) for value in given.values()]
    python_keywords = {}
    for name, value in zip(keywords, copies[len(arguments) :], strict=True):
        python_keywords[name.replace(".", "_")] = value
    seeding = _seeding(port, len(arguments), seed)
    python_result = port(*copies[: len(arguments)], **seeding | python_keywords)

    options = {"ignore_order": ignore_order, "ignore_labels": ignore_labels, **(tolerance or {})}
    result = compare(r_result, python_result, **options)
    for (name, before), after in zip(given.items(), copies, strict=True):
        if not is_unchanged(before, after):
            problem = f"The port changed {name}, which R leaves as it was. Work on a copy."
            result.findings.mismatch(Place(), problem)
    return replace(result, arguments=given)


def split_target(target: str) -> tuple[str | None, str]:
    """Split "model.R:fit" into a file and a function. "stats::mad" and "sd" have no file."""
    found = re.fullmatch(r"(.*[^:]):([^:]+)", target)
    if found is None:
        return None, target
    return found[1], found[2]


@cache
def _shared_session() -> RSession:
    return RSession()


@refusing_deep_nesting()
def _call_original(
    r: Caller,
    original: str,
    arguments: Sequence[object],
    keywords: dict[str, object],
    seed: int | None,
) -> object:
    file, function = split_target(original)
    if function.lower().endswith(".r") and Path(function).is_file():
        raise InputError(f"{function} names no R function. Write it as {function}:FUNCTION.")
    request = Request.to_call(
        function,
        [_as_typed_in_r(value) for value in arguments],
        _as_typed_in_r(keywords),
        seed,
        file and Path(file).name,
    )
    with _ONE_AT_A_TIME:
        r.reset()
        if file:
            r.source(file)
        return from_r(r.answer(request))


def _as_typed_in_r(value: Any) -> Any:
    """Whoever types 100000 in R gets a double, whose square, unlike an integer's, is no NA."""
    if type(value) is dict:
        return {name: _as_typed_in_r(each) for name, each in value.items()}
    if type(value) in (list, tuple):
        return [_as_typed_in_r(each) for each in value]
    if type(value) is int and abs(value) <= 2**53:
        return float(value)
    return value


def _seeding(port: Callable[..., Any], positional: int, seed: int | None) -> dict[str, object]:
    """The arguments that hand the seed to a port with a parameter for it."""
    if seed is None:
        return {}
    try:
        parameters = list(inspect.signature(port).parameters.values())
    except (ValueError, TypeError):  # built-in functions have no signature
        return {}
    free = []
    for position, parameter in enumerate(parameters):
        if position >= positional or parameter.kind == parameter.KEYWORD_ONLY:
            free.append(parameter.name)

    seeding: dict[str, object] = {}
    if "seed" in free:
        seeding["seed"] = seed
    if "rng" in free:
        from port.random.generator import RRandom  # most checks draw nothing

        seeding["rng"] = RRandom(seed)
    return seeding
