"""The verdict on one call, from the runs of its two sides. An error is an outcome too."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from port.harness.comparison import files
from port.harness.comparison.findings import Findings
from port.harness.comparison.places import Place
from port.harness.comparison.selection import Selection
from port.harness.comparison.verdict import Comparison, compare, rules_of
from port.harness.running.run import Run


def compare_calls(r: Run, python: Run, options: Mapping[str, Any]) -> Comparison:
    """Compare what they returned, and the files that R wrote with the port's."""
    written = {output.name for output in r.made("written")}
    result = compare(r.outputs[0].value, python.outputs[0].value, **for_values(options, written))
    left_out = _listed(options.get("ignore"))
    tolerances: dict[str, Any] = {name: options.get(name) for name in ("rtol", "atol", "ulps")}
    rules = rules_of(Selection(), ignore_order=options["ignore_order"], **tolerances)
    own = {output.name: output for output in python.made("written")}
    for output in r.made("written"):
        if output.name in left_out or options.get("only"):
            continue
        accept = f"To accept that, ignore {output.name}"
        if output.name not in own:
            result.findings.lacking.append(
                f"R writes {output.name}, and the port does not. {accept}"
            )
            continue
        found = files.compare_files(output, own.pop(output.name), rules)
        if found.status == "could not run":
            result.findings.lacking.append(f"{output.name} cannot be compared. {accept}")
        result.findings.add(found.findings)
        result.failing.extend(found.failing)
    result.findings.uncompared += [
        f"{name}, which only the port writes" for name in own if name not in left_out
    ]
    return result


def for_values(options: Mapping[str, Any], written: set[str]) -> dict[str, Any]:
    """The options of `compare`, without the names of files."""
    return {
        **options,
        "ignore": [name for name in _listed(options.get("ignore")) if name not in written],
    }


def _listed(names: Any) -> list[Any]:
    return [names] if isinstance(names, str) else list(names or [])


def compare_endings(
    r: Run, python: Run, *, both_fail: bool, is_a_refusal: bool = True
) -> Comparison:
    """The verdict when a side has stopped, or when both were to.

    `is_a_refusal` is false if the port's error shows that it is broken, as a NameError does.
    """
    returned = [next((each.value for each in run.made("returned")), None) for run in (r, python)]
    result = Comparison(returned[0], returned[1], Findings(), [])
    if r.ending.error and python.ending.error and not both_fail:
        summary = (
            "Both sides stop with an error, so there is nothing to compare. "
            "If both should, pass --both-fail (both_fail=True in Python)."
        )
        return replace(result, summary=summary)
    if r.ending.error and python.ending.error and is_a_refusal:
        result.findings.empty_pairs += 1
        return replace(result, summary="R and Python agree: both stop with an error.")

    if r.ending.error and python.ending.error:
        problem = (
            "Both stop, but the port's error shows that it is broken, and not that it refuses."
        )
    elif r.ending.error:
        problem = "R stops with an error, and the port does not."
    elif python.ending.error:
        problem = "The port stops with an error, and R does not."
    else:
        problem = "Both were to fail, and both return a result."
    result.findings.mismatch(Place(), problem)
    return replace(result, summary=f"R and Python differ. {problem}")
