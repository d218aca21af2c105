"""Name the line behind a finding, and put any edit that mends it to the test of all the inputs."""

import warnings
from dataclasses import replace
from typing import Any

from port.errors import PortError
from port.harness.checking import check
from port.harness.departures.departure import Departure
from port.harness.package import spelling
from port.harness.package.findings import Finder
from port.harness.package.original import OriginalPackage
from port.harness.package.verdict import Finding, FunctionVerdict
from port.harness.r.function import Twin

FAILS_ELSEWHERE = "The place is uncertain: an edit there mends this call, but not the others."


def locate(
    finding: Finding,
    verdict: FunctionVerdict,
    original: OriginalPackage,
    finder: Finder,
    options: dict[str, Any],
) -> Departure | None:
    """It makes the finding's call as a check of its own, which can follow both sides' lines."""
    port = finder.judge.port
    call = finding.case.call
    counterpart = port.counterparts[call.function]
    is_plain = not (counterpart.is_method or finding.case.has_drawn or any(call.inner_calls()))
    has_answers = finding.case.outcome == "returned" and finding.python_answer
    if original.kind == "installed" or not is_plain or not has_answers:
        return None
    bound = port.bound(call)
    functions = port.survey.functions
    in_r = [spelling.r_value(node, functions) for node in call.arguments.values()]
    twins = list(map(Twin, in_r, [*bound["positional"], *bound["keywords"].values()], strict=True))
    count = len(bound["positional"])
    try:
        with warnings.catch_warnings(action="ignore"):
            found = check(
                f"{original.path}:{call.function}",
                f"{port.file_of(counterpart)}:{counterpart.name}",
                *twins[:count],
                named=dict(zip(list(call.arguments)[count:], twins[count:], strict=True)),
                tolerance=options,
                python=port.settings.python,
            ).departure
    except PortError:  # the finding stands without its line
        return None
    if found is None or found.mended is None or _mends_all(found, finding, verdict, finder):
        return found
    return replace(found, heading=FAILS_ELSEWHERE, notes=[], is_certain=False, mended=None)


def _mends_all(
    found: Departure, finding: Finding, verdict: FunctionVerdict, finder: Finder
) -> bool:
    """Whether, with the edit, every call agrees but those that show the function's other faults."""
    port = finder.judge.port
    others = {case for each in verdict.findings if each is not finding for case in each.cases}
    cases = [case for case in verdict.compared if case not in others]
    port.edit = (found.python.file, found.mended or "")
    port.restart()
    try:
        if port.failure:
            return False
        return all(each.status != "differ" for each in finder.sifted(finder.judge.judged(cases)))
    finally:
        port.edit = None
        port.restart()
