"""Look more closely at where two scripts part: inside loops and functions, and by edits."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from port.harness.comparison.results.match import Match
from port.harness.comparison.results.matching import Matcher
from port.harness.departures.departure import Departure
from port.harness.documents import Document
from port.harness.draws.sharing import Trial
from port.harness.explain import evidence, known, locate, statements
from port.harness.explain.statements import Parting
from port.harness.explain.trials import Standard
from port.harness.python.script import PythonScript
from port.harness.python.worker.edit import Source
from port.harness.r.script import RScript
from port.harness.r.session import RSession
from port.harness.running.run import Output, Run
from port.harness.tolerance import Tolerance

NO_VARIABLE = ".lsqport.nothing"


def closer_look(
    session: RSession,
    sides: tuple[RScript, PythonScript],
    trial: Trial,
    parting: Parting,
    lead: Departure,
    passes: Callable[[Run], bool],
) -> Departure:
    """Improve on `lead`, if further runs can. `passes` is the check, given a run of the port's."""
    r_script, script = sides
    matcher = trial.matcher
    r, python = statements.targets(parting)
    r_variable = r.name if r.way == "assigned" else None
    variable = python.name if python.way == "assigned" else None
    r_script.variable = r_variable or NO_VARIABLE
    r_script.last_line = r.last_line or None

    def agrees(described: list[dict[str, Any]], written: dict[str, bytes]) -> bool:
        return passes(script.further_run(described, written))

    mends = None if python.way == "drawn" else _quick_test(matcher, r, python, script)
    precision = max(each.precision for each in [r, *r.ancestors()])
    behind_a_plot = [(r.value, python.value)] if parting.match.plots and mends else []
    line = statements.line_of(python, script.document)
    failure = locate.Failure(
        r.value if r_variable else None,
        python.value if variable else None,
        None,
        Standard(mends, agrees),
        evidence.is_telling([*_differences(trial.matches), *behind_a_plot]),
        locate.Lead(lead, r_variable, variable, line, parting.r.code, is_rough=precision > 0),
    )
    starting = script.watched(python)
    given = matcher.rules.tolerance
    tolerance = Tolerance(rtol=max(given.rtol, precision), atol=given.atol)
    found = locate.locate(session, r_script.space, r_script, starting, failure, tolerance)
    if isinstance(found, str):
        return lead
    return statements.in_document(found, (r_script.document, script.document))


def with_untested_cause(found: Departure, parting: Parting, document: Document) -> Departure:
    """If the place is uncertain, all that leads to it is under suspicion."""
    theirs = [parting.r]
    lines = [found.python.line] if found.python.file == str(document.path) else []
    if not found.is_certain:
        theirs += parting.r.ancestors()
        lines += [each.line for each in parting.python.ancestors()]
    source = Source(str(document.path), document.plain(None))
    try:
        return known.with_untested_cause(found, "\n".join(r.code for r in theirs), source, lines)
    except SyntaxError:  # a notebook may hold more that only IPython understands
        return found


def _quick_test(
    matcher: Matcher, r: Output, python: Output, script: PythonScript
) -> Callable[[Any], bool]:
    """Whether the port's output would pass, given a result as `PythonScript.watched` says."""
    behind = {python, *python.ancestors()}
    others = [each for each in matcher.python.made("assigned") if each not in behind]
    gaps = {fit: fit.precision for fit in r.ancestors()}  # the whole run will measure them

    def mends(result: Any) -> bool:
        if python.way in ("assigned", "written"):
            outputs = [replace(python, load=lambda: result, is_result=True)]
        else:
            outputs = script.outputs(*result)
        trial = Matcher(matcher.r, Run([*others, *outputs]), matcher.sources, matcher.rules)
        trial.gaps = dict(gaps)
        if r.way == python.way == "assigned":
            return trial.compared(r, outputs[0]).ok
        return trial.matches([r])[0].agrees

    return mends


def _differences(matches: list[Match]) -> Iterator[tuple[object, object]]:
    """R's value and the port's, for all that is not matched."""
    for match in matches:
        r = match.r
        if match.agrees or r.way == "drawn":
            continue
        if match.whole is not None:
            yield match.whole.from_r, match.whole.from_python
        else:
            missing = [each for each in match.numbers if each.partner is None]
            yield from ((each.number.value, None) for each in missing)
