"""`check_script`: the one way to run an R script and its port."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from port.errors import InputError
from port.harness import documents
from port.harness.checking import NEEDS_R, check_options, shared_session
from port.harness.comparison.counterparts import registry
from port.harness.comparison.findings import Rules
from port.harness.comparison.selection import Names, Selection
from port.harness.comparison.verdict import rules_of
from port.harness.departures.departure import Departure, DepartureNote
from port.harness.documents import Document
from port.harness.errors import ScriptError
from port.harness.r.caller import Caller
from port.harness.r.function import ONE_AT_A_TIME
from port.harness.scripts import places, process, script_functions
from port.harness.scripts.comparing import Comparer, Target, roughly
from port.harness.scripts.leavings import Leavings
from port.harness.scripts.r_script import RScript
from port.harness.scripts.verdict import Item, ScriptComparison
from port.random.kinds import kinds_lacking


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
    session: Caller | None = None,
) -> ScriptComparison:
    """Run an R script and its port, and compare their variables, their plots and their tables.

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
        The variables, plots or files to compare, or to leave out. "fit$aic" is one field.
    rename : dict, optional
        Python's name for each of R's that has another.
    timeout : float
        How many seconds each script may take.
    locate : bool
        After a failure, find the line at which they part.
    pictures : bool
        Also draw each plot, for a report page.
    session : RSession, Recorder or Replayer, optional
        What answers for R. It is reset first.

    Returns
    -------
    ScriptComparison

    Notes
    -----
    Unlike `Rscript`, this runs each script from its own folder in a scratch copy of its project,
    so that nothing it writes replaces a file of yours. What the scripts print is hidden.

    Examples
    --------
    >>> from pathlib import Path
    >>> from port.harness import check_script
    >>> _ = Path("a.R").write_text("x <- c(1, 2, 9); x.bar <- mean(x)")
    >>> _ = Path("a.py").write_text("x = [1, 2, 9]; x_bar = sum(x) / 3")
    >>> check_script("a.R", "a.py")
    R and Python agree on 2 variables.
    Agree: x, x.bar.
    """
    check_options(tolerance, timeout)
    selection = Selection.of(only, ignore, rename)
    options = {"ignore_order": ignore_order, "ignore_labels": ignore_labels, **(tolerance or {})}
    rules = rules_of(selection, **options)
    r_script = RScript(_document(original, "r"), timeout)
    document = _document(port, "python")

    job = {"pictures": pictures, "registered": registry.registered_names()}
    with process.started("run", document, job) as child, ONE_AT_A_TIME:
        r = session or shared_session()
        r.reset()
        from_r = r_script.leavings(r, selection, pictures=pictures)
        from_python = child.answer(timeout)
        files = child.scratch.written()
        failure = child.scratch.in_the_project(from_python) if isinstance(from_python, str) else ""

    if failure:
        error = ScriptError(failure)
        if locate and (found := _departure(r, r_script, from_r, document, [], rules)):
            error.add_note(DepartureNote(found))
        raise error
    from_python = replace(from_python, document=document, files=files)
    result = Comparer(from_r, from_python, rules).verdict()
    first = next((item for item in result.items if item.status == "differ"), None)
    if first is not None and (lacking := kinds_lacking(from_r.kind_code)):
        return replace(result, located=lacking)
    if first is None or not locate:
        return result
    if first.sort == "variable":
        if reason := _why_unwatchable(first, from_r, from_python):
            return replace(result, located=f"No line is named, because {reason}")
        targets = _targets(first, result, from_r, rules)
        return replace(result, located=_departure(r, r_script, from_r, document, targets, rules))
    return replace(result, located=places.departure(first, result, from_r, from_python))


def _document(file: str | os.PathLike[str], language: str) -> Document:
    path = Path(file).resolve()
    suffixes = documents.R_SCRIPTS if language == "r" else documents.PYTHON_SCRIPTS
    if path.suffix.lower() not in suffixes:
        raise InputError(
            f"{path.name} is not the kind of script that goes there. Give R's first (.R, .Rmd or "
            ".qmd) and then Python's (.py, .ipynb or .qmd)."
        )
    return documents.read(path, language)


def _why_unwatchable(item: Item, from_r: Leavings, from_python: Leavings) -> str | None:
    name = item.python_name
    code = from_python.document.code
    is_inside = name in from_python.in_main and not script_functions.inlined(code)
    if item.is_inner or item.name in from_r.in_main or is_inside:
        return f"`{name}` is in a function that cannot be followed. Move its body to the top level."
    if name not in from_python.last_lines and name not in from_python.inner:
        return f"Python imports `{name}`. Look at the file that it comes from."
    return None


def _targets(first: Item, result: ScriptComparison, from_r: Leavings, rules: Rules) -> list[Target]:
    """The first variable that differs, and then the others that R has finished with by then."""
    targets = []
    for item in [first, *(each for each in result.items if each is not first)]:
        last_line = from_r.last_lines.get(item.name)
        if item.sort == "variable" and last_line and last_line <= from_r.last_lines[first.name]:
            rtol = from_r.precisions[item.name]
            own_rules = roughly(rules, rtol) if rtol else rules
            value = from_r.variables[item.name]
            targets.append(Target(item.name, item.python_name, value, own_rules))
    return targets


def _departure(
    r: Caller,
    r_script: RScript,
    from_r: Leavings,
    document: Document,
    targets: list[Target],
    rules: Rules,
) -> Departure | str:
    """Where the first target parts or, if there is none, where the Python script raises."""
    if r.live is None:
        return NEEDS_R
    variable = targets[0].name if targets else None
    tolerance = (targets[0].rules if targets else rules).tolerance
    job = {"r_script": r_script.up_to(from_r, variable), "targets": targets, "tolerance": tolerance}
    watched = document._replace(code=script_functions.inlined(document.code) or document.code)
    with process.started("locate", watched, job) as child:
        try:
            found = child.answer(None)
        except ScriptError as problem:  # the verdict still stands
            return f"No line is named, because the two could not be watched. {problem}"
        return places.in_users_terms(found, child.scratch, document)
