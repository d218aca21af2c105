"""`check`: the one way to run an R function and its port on the same arguments."""

from __future__ import annotations  # so that help() shows them as they are written

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from port.errors import InputError, PortError
from port.harness import sessions
from port.harness.comparison import calls
from port.harness.comparison.counterparts import registry
from port.harness.comparison.places import Place
from port.harness.comparison.selection import Names
from port.harness.comparison.verdict import Comparison, compare
from port.harness.departures.departure import Departure
from port.harness.errors import refusing_deep_nesting
from port.harness.python import interpreter
from port.harness.python.function import Arguments, InProcess, InWorker
from port.harness.python.port import Settings
from port.harness.r.caller import Caller
from port.harness.r.confines import Confines
from port.harness.r.function import Original, Twin
from port.harness.r.session import DEFAULT_SECONDS
from port.harness.running import confinement
from port.harness.running.run import Output, Run
from port.harness.running.workspace import Workspace
from port.harness.sessions import Folders
from port.harness.tolerance import Tolerance
from port.random.kinds import kinds_lacking

KIND_CODE = 'get0(".Random.seed", ifnotfound = 0L)[1L]'


def check(
    original: str,
    port: Callable[..., Any] | str,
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
    r_coverage: bool = False,
    python: str | os.PathLike[str] | None = None,
    allow_write: Folders = (),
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
    port : callable or str
        A callable runs in this process, once. "model.py:fit" or "numpy:median" runs in a process
        of its own, confined as R is.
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
        How many seconds R may take, and a port that is named. The default is 60.
    both_fail : bool
        Agree only if both sides stop with an error.
    definitions_only : bool
        Load the R file's functions, and run none of its other statements.
    locate : bool
        After a failure, run both sides again to find the line at which they part.
    r_coverage : bool
        After a pass, run R again to find which of its lines the call never ran.
    python : str or path, optional
        The interpreter for a port that is named. The default is that of the active environment.
    allow_write : path or list of paths
        Folders outside the project in which the two sides may really write.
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
    file alone. Unlike `Rscript`, it works in a copy of the project, and can write nowhere else.
    If one side stops with an error and the other does not, they differ. An R function cannot
    change its caller's arguments, so a port that does differs too.

    Examples
    --------
    >>> import numpy as np
    >>> from port.harness import check
    >>> check("median", np.median, [1.5, 2, 9])
    R and Python agree on 1 value.
    >>> check("sd", np.std, [1.5, 2, 9]).ok
    False
    """
    sessions.check_options(tolerance, timeout)
    keywords = {**keywords, **(named or {})}
    options = {"ignore_order": ignore_order, "ignore_labels": ignore_labels, **(tolerance or {})}
    options |= {"only": only, "ignore": ignore, "rename": rename}
    r_side = Original(
        original, arguments, keywords, seed, definitions_only=definitions_only, timeout=timeout
    )
    given = _for_the_port(arguments, keywords, seed)
    allowed = sessions.allowed_folders(allow_write)
    settings = Settings(
        interpreter.find(python), timeout or DEFAULT_SECONDS, allowed, registry.attributes_read()
    )
    if python is not None and not isinstance(port, str):
        raise InputError('With python=, give the port by its name, as in "model.py:fit".')
    ported = (
        InWorker(port, given, settings)
        if isinstance(port, str)
        else InProcess(port, given, settings)
    )
    is_replayed = session is not None and session.live is None
    if not is_replayed and (r_side.files or isinstance(port, str)):
        confinement.require()

    with ported, sessions.ONE_AT_A_TIME:
        ported.start()
        r = session or sessions.shared_session()
        space = sessions.r_workspace(r_side.folders, Path.cwd())
        with sessions.confined(r, Confines(space, allowed, preload=r_side.preload)):
            r_run = r_side.run(r)
            kind_code = r.live.eval(KIND_CODE) if r.live else 0
        with refusing_deep_nesting():
            run = ported.run(
                {each.name: space.project / each.name for each in r_run.made("written")}
            )

        if both_fail or r_run.ending.error or run.ending.error:
            is_a_refusal = (ported.answer["error"] or {}).get("is_a_refusal", True)
            result = calls.compare_endings(
                r_run, run, both_fail=both_fail, is_a_refusal=is_a_refusal
            )
        else:
            result = calls.compare_calls(r_run, run, options)
            for name in ported.answer["changed"]:
                problem = f"The port changed {name}, which R leaves as it was. Work on a copy."
                result.findings.mismatch(Place(), problem)
        result.findings.uncompared += [f"what is written in {folder}" for folder in allowed]
        result = replace(
            result,
            arguments=given.given,
            endings={"R": r_run.ending, "Python": run.ending},
            exception=ported.exception,
            versions={**r.seen_versions, **run.versions},
        )
        r.note_port(result.shown_arguments, run.ending)
        if r_coverage and result.ok and r_side.files and not sessions.why_no_further_run(r):
            from port.harness.package.unreached import unreached_lines  # few checks ask for it

            assert r.live is not None
            return replace(result, unreached=unreached_lines(r.live, space, r_side))
        if result.status != "differ" or both_fail or r_run.ending.error:
            return result
        if lacking := kinds_lacking(kind_code):
            return replace(result, located=lacking)
        if not (locate and r_side.files and ported.answer.get("is_loaded", True)):
            return result
        if run.ending.error is None and _agrees(r_run, run.outputs[0].value, options):
            return result  # it is a file or an argument that differs, and the report has named it
        return replace(result, located=_locate(r, space, r_side, ported, r_run, run, options))


def _for_the_port(
    arguments: tuple[Any, ...], keywords: dict[str, Any], seed: int | None
) -> Arguments:
    both = Arguments(arguments, keywords, seed, [])
    twins = [label for label, value in both.given.items() if isinstance(value, Twin)]
    own = both.changed_by(lambda value: value.python if isinstance(value, Twin) else value)
    return own._replace(twins=twins)


def _agrees(r_run: Run, result: object, options: Mapping[str, Any]) -> bool:
    options = calls.for_values(options, {each.name for each in r_run.made("written")})
    try:
        return compare(r_run.outputs[0].value, result, **options).ok
    except PortError:  # an edit may take away a field that the options name
        return False


def _locate(
    r: Caller,
    space: Workspace,
    original: Original,
    ported: InProcess | InWorker,
    r_run: Run,
    run: Run,
    options: Mapping[str, Any],
) -> Departure | str:
    """The departure, or why none is named. It is empty if the port is all library code."""
    from port.harness.explain import evidence, locate  # a passing check needs none of it
    from port.harness.explain.trials import Standard

    if reason := sessions.why_no_further_run(r):
        return reason
    assert r.live is not None
    tolerance = Tolerance(rtol=options.get("rtol") or 0, atol=options.get("atol") or 0)
    from_r = r_run.outputs[0].value
    from_python = next((each.value for each in run.made("returned")), None)

    def mends(result: object) -> bool:
        return _agrees(r_run, result, options)

    def agrees(result: object, files: dict[str, bytes]) -> bool:
        outputs = [Output.of("returned", "", result), *Output.of_files(files)]
        return calls.compare_calls(r_run, Run(outputs), options).ok

    is_telling = evidence.is_telling([(from_r, from_python)])
    standard = Standard(mends, agrees)
    failure = locate.Failure(from_r, from_python, ported.answer["error"], standard, is_telling)
    return locate.locate(
        r.live, space, original, ported.watched(original.folders), failure, tolerance
    )
