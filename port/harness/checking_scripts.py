"""`check_script`: the one way to run an R script and its port."""

from __future__ import annotations  # so that help() shows them as they are written

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from port.harness import documents, sessions
from port.harness.comparison import calls
from port.harness.comparison.counterparts import registry
from port.harness.comparison.findings import Findings, Rules
from port.harness.comparison.plots import systems
from port.harness.comparison.results import choosing, items, naming, numbers
from port.harness.comparison.results.matching import Matcher
from port.harness.comparison.results.verdict import ScriptComparison
from port.harness.comparison.selection import Names, Selection
from port.harness.comparison.verdict import rules_of
from port.harness.departures.departure import Departure
from port.harness.documents import Document
from port.harness.draws.sharing import Sharing, Trial
from port.harness.explain import statements
from port.harness.explain.statements import Parting
from port.harness.python import interpreter
from port.harness.python.port import Settings
from port.harness.python.script import PythonScript
from port.harness.r.caller import Caller
from port.harness.r.confines import Confines
from port.harness.r.script import RScript
from port.harness.running import confinement, project
from port.harness.running.run import Run
from port.harness.running.workspace import Workspace
from port.harness.sessions import Folders
from port.random.kinds import kinds_lacking

WATCHED_BYTES = 10**7
"""Plain statements that make more than this are not run again to find an edit."""
OLD_RECORD = (
    "This record is too old to hold what R showed, so only the variables, plots and tables that "
    "both sides have were compared. Record it again."
)


def check_script(
    original: str | os.PathLike[str],
    port: str | os.PathLike[str],
    /,
    *,
    tolerance: Mapping[str, Any] | None = None,
    ignore_order: bool = False,
    ignore_labels: bool = False,
    only: Names = None,
    ignore: Names = None,
    rename: Mapping[str, str] | None = None,
    timeout: float = 600,
    locate: bool = True,
    pictures: bool = False,
    keep_variables: bool = True,
    python: str | os.PathLike[str] | None = None,
    allow_write: Folders = (),
    session: Caller | None = None,
) -> ScriptComparison:
    """Run an R script and its port, and look for each of R's results in the port.

    A script's results are what it shows, writes and draws, and what it assigns at the top level
    and never uses again.

    Parameters
    ----------
    original : str or path
        An R, R Markdown or Quarto file.
    port : str or path
        A Python or Quarto file, or a Jupyter notebook.
    tolerance : dict, optional
        Options for `compare`, such as `{"rtol": 1e-6}`.
    ignore_order, ignore_labels : bool
        As in `compare`.
    only, ignore : str or list of str, optional
        The results to compare, or to leave out. "fit$aic" is one field, and "a.R:12" a line.
    rename : dict, optional
        Python's name for each of R's that must pair with it.
    timeout : float
        How many seconds each script may take.
    locate : bool
        After a failure, find the line at which they part.
    pictures : bool
        Also draw each plot, for a report page.
    keep_variables : bool
        Have the result hold both scripts' variables. On large tables, a check is quicker without.
    python : str or path, optional
        The port's interpreter. The default is that of the active environment.
    allow_write : path or list of paths
        Folders outside the project in which the two sides may really write.
    session : RSession, Recorder or Replayer, optional
        What answers for R. It is reset first.

    Returns
    -------
    ScriptComparison

    Notes
    -----
    Unlike `Rscript`, this runs each script in a copy of its project, and lets it write nowhere
    else. What the scripts print is compared, and not shown. If both draw random numbers, the port
    gets R's in place of NumPy's, and the result's `draws.are_shared` is true.

    Examples
    --------
    >>> from pathlib import Path
    >>> from port.harness import check_script
    >>> _ = Path("a.R").write_text("x <- c(1, 2, 8); print(mean(x))")
    >>> _ = Path("a.py").write_text("x = [1, 2, 8]; print(f'mean: {sum(x) / 3:.3f}')")
    >>> check_script("a.R", "a.py")
    1 of 1 result agrees.
    Agree: mean(x).
    """
    sessions.check_options(tolerance, timeout)
    options = {"ignore_order": ignore_order, "ignore_labels": ignore_labels, **(tolerance or {})}
    rules = rules_of(Selection.of(only, ignore, rename), **options)
    both = (
        documents.read(Path(original).resolve(), "r"),
        documents.read(Path(port).resolve(), "python"),
    )
    allowed = sessions.allowed_folders(allow_write)
    settings = Settings(interpreter.find(python), timeout, allowed, registry.attributes_read())
    is_replayed = session is not None and session.live is None
    if not is_replayed:
        confinement.require()
    r_script = RScript(both[0], _workspace(both[0]), timeout)
    script = PythonScript(both[1], _workspace(both[1]), settings, pictures=pictures)
    sharing = Sharing(r_script, script)

    with script.worker, sessions.ONE_AT_A_TIME, r_script.space:
        if not is_replayed:
            script.worker.start()
            if allowed:  # or the port could read what R has just written there
                script.worker.answer()
        r = session or sessions.shared_session()
        with sessions.confined(r, Confines(r_script.space, allowed, preload=r_script.preload)):
            r_run = r_script.run(r, pictures=pictures, keep_variables=keep_variables)
            if is_replayed:
                script.worker.variables = {"TZ": r_script.zone} if r_script.zone else {}
            if is_replayed or sharing.plan:
                script.restart(sharing.plan)
            systems.read_plots(r_run, both[0].code)
            trial, draws = sharing.best_trial(partial(_trial, r_run, both, r_script, rules))
            matcher = trial.matcher
            run = matcher.python
            r.note_port({}, run.ending)
            result = replace(_verdict(trial, both, r_script), draws=draws)
            if keep_variables:
                result = replace(
                    result, from_r=dict(_Variables(r_run)), from_python=_Variables(run)
                )
            first = next((item.match for item in result.items if item.status == "differ"), None)
            parting = statements.parting(first, matcher) if first and locate else None
            located = statements.departure(parting, both) if parting else ""
            if locate and run.ending.error and not r_run.ending.error:
                located = statements.stop(script.raising_line(), both[1])

        result.findings.uncompared += [f"what is written in {folder}" for folder in allowed]
        result = replace(result, versions={**r.seen_versions, **run.versions})
        if result.status == "differ" and (lacking := kinds_lacking(r_script.kind_code)):
            return replace(result, located=lacking)
        if parting and isinstance(located, Departure):
            from port.harness.explain import scripts  # a passing check needs none of it

            if _is_worth_watching(parting) and sessions.why_no_further_run(r) is None:
                assert r.live is not None
                passes = partial(_passes, r_run, both, r_script, rules)
                sides = (r_script, script)
                located = scripts.closer_look(r.live, sides, trial, parting, located, passes)
            located = scripts.with_untested_cause(located, parting, both[1])
            located = statements.with_results_marked(located, result.items, both)
    return replace(result, located=located)


def _workspace(document: Document) -> Workspace:
    folders = project.folders_for(document.path, document.code)
    return Workspace(folders, project.starting_folder(document.path, document.code, folders))


def _trial(
    r: Run, both: tuple[Document, Document], r_script: RScript, rules: Rules, python: Run
) -> Trial:
    systems.read_plots(python, None)
    matcher = Matcher(r, python, (both[0].code, both[1].code), rules)
    if r.ending.error or python.ending.error:
        return Trial(matcher, [])
    results = list(choosing.results_of(r, both[0].path, r_script.space.project, rules.selection))
    if r_script.is_from_an_old_record:
        results = choosing.shared_by_name(results, matcher.are_namesakes, python)
    return Trial(matcher, list(matcher.matches(results)))


def _verdict(trial: Trial, both: tuple[Document, Document], r_script: RScript) -> ScriptComparison:
    matcher = trial.matcher
    r = matcher.r
    python = matcher.python
    common: dict[str, Any] = {
        "from_r": {},
        "from_python": {},
        "failing": [],
        "endings": {"R": r.ending, "Python": python.ending},
    }
    if r.ending.error or python.ending.error:
        stopped = calls.compare_endings(r, python, both_fail=False)
        summary = stopped.summary.partition(" If both should")[0]
        return ScriptComparison(findings=stopped.findings, summary=summary, **common)

    notes = []
    found = [items.item_for(match, matcher, both) for match in trial.matches]
    if r_script.is_from_an_old_record:
        notes.append(OLD_RECORD)
        found = [item for item in found if item.status != "incomplete"]
    elif not any(item.status == "differ" for item in found):
        choosing.refuse_unknown_names(matcher.rules.selection, python)

    findings = Findings()
    for item in found:
        if item.match.whole is not None:
            findings.add(item.match.whole.findings)
            common["failing"] += item.match.whole.failing
        findings.uncompared += [
            f"{item.name}, {note}" for note in numbers.coarse(item.match.numbers)
        ]
        if item.match.plots is not None:
            findings.uncompared += [f"in {item.name}, {note}" for note in item.match.plots.notes]
    further = [each for each in python.outputs if each.is_result and each not in matcher.claimed]
    only_python = [naming.title(each) for each in further if choosing.is_worth_a_note(each)]
    return ScriptComparison(
        findings=findings, items=found, only_python=only_python, notes=notes, **common
    )


class _Variables(Mapping[str, Any]):
    """A script's variables as it ends. Each is read only when it is asked for."""

    def __init__(self, run: Run) -> None:
        self._outputs = {each.name: each for each in run.made("assigned") if each.is_final}

    def __getitem__(self, name: str) -> Any:
        return self._outputs[name].value

    def __iter__(self) -> Iterator[str]:
        return iter(self._outputs)

    def __len__(self) -> int:
        return len(self._outputs)


def _is_worth_watching(parting: Parting) -> bool:
    """A further run can look inside loops and functions, and can try edits."""
    _, python = statements.targets(parting)
    size = sum(each.size for each in [python, *python.ancestors()])
    return size <= WATCHED_BYTES or not (parting.r.is_plain and parting.python.is_plain)


def _passes(
    r: Run, both: tuple[Document, Document], r_script: RScript, rules: Rules, edited: Run
) -> bool:
    """The check again, on another run of the port's."""
    return _verdict(_trial(r, both, r_script, rules, edited), both, r_script).ok
