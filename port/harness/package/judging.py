"""Hold the port's answer to one call against R's."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, Literal

from port.harness.comparison import printed
from port.harness.comparison.cell_kinds import Kind
from port.harness.comparison.counterparts import registry
from port.harness.comparison.places import Place
from port.harness.comparison.selection import Selection
from port.harness.comparison.verdict import Comparison, compare_at, rules_of
from port.harness.comparison.wording import brief
from port.harness.names import paired_name, same_name
from port.harness.package.calls import Call, Case, Strictness
from port.harness.package.port import FORMS, Answer, PortedPackage
from port.harness.python.port import line_of
from port.harness.python.worker.objects import StandIn

SLOWEST = 100
"""Beyond the time limit, the port may take this many times as long as R."""


@dataclass(eq=False)
class Judgement:
    """How one call came out."""

    case: Case
    status: Literal["agree", "differ", "incomplete", "outside"]
    """It is "outside" the function's domain if nothing can be held against the port."""
    problem: str = ""
    kind: tuple[str, ...] = ()
    """Calls that differ with the same kind are taken to show the same fault."""
    comparison: Comparison | None = None
    python: str = ""
    """What the port gave, in a line."""
    notes: list[str] = field(default_factory=list)


class Judge:
    """`options` are those of `compare`, for all the functions."""

    def __init__(self, port: PortedPackage, options: dict[str, Any]) -> None:
        self.port = port
        self._rules = {}
        for name in port.counterparts:
            declared = port.declared
            selection = Selection.of(None, [*declared.ignored_in(name)], declared.renamed_in(name))
            self._rules[name] = rules_of(selection, **options)

    def choose_form(self, cases: list[Case]) -> None:
        """Give a function its vectors in the form in which it does best on the harvested calls."""
        harvested = [case for case in cases if not case.call.changes and case.is_clean]
        if not harvested:
            return
        counterpart = self.port.counterparts[harvested[0].call.function]
        scores = {}
        for form in FORMS:
            counterpart.form = form
            found = self.judged(harvested)
            wrong = [
                each for each in found if each.status == "differ" and each.kind != ("changes",)
            ]
            scores[form] = (len(wrong), sum(each.comparison is None for each in wrong))
            if not wrong or any(each.kind == ("hangs",) for each in wrong):
                break
        counterpart.form = min(scores, key=scores.__getitem__)

    def judged(self, cases: list[Case]) -> list[Judgement]:
        """Have the port answer some calls of one function, and judge each."""
        return self.judgements(cases, self.answers(cases))

    def answers(self, cases: list[Case]) -> dict[Call, Answer]:
        """The port's, for those calls that can count."""
        cases = [case for case in cases if case.is_in_the_domain and self.port.can_make(case.call)]
        seconds = self.port.settings.timeout + SLOWEST * max((c.seconds for c in cases), default=0)
        return self.port.answers([case.call for case in cases], seconds)

    def judgements(self, cases: list[Case], answers: dict[Call, Answer]) -> list[Judgement]:
        """One for each case."""
        return [self._judgement(case, answers.get(case.call)) for case in cases]

    def _judgement(self, case: Case, answer: Answer | None) -> Judgement:
        call = case.call
        if case.outcome == "unsent" and not call.changes:
            return Judgement(
                case, "incomplete", f"R returns a {case.message}, which cannot leave R."
            )
        if answer is None:
            return Judgement(case, "outside")
        takes_rng = "rng" in self.port.counterparts[call.function].named
        if case.has_drawn and not (
            takes_rng or self.port.survey.functions[call.function].sets_seed
        ):
            problem = "R draws random numbers. Give the port a parameter rng, for an `RRandom`."
            return Judgement(case, "incomplete", problem)
        if answer.get("has_hung"):
            return Judgement(case, "differ", "The port does not finish.", ("hangs",))
        if answer.get("has_crashed"):
            return Judgement(case, "differ", "The port crashes, or does not finish.", ("hangs",))
        if "error" in answer:
            return _of_an_error(case, answer["error"])

        result = self.port.result_in(answer)
        if case.outcome == "refused":
            kind = ("returns", re.sub(r"[-\d.]+|[\"'‘].*", "", case.message))
            return Judgement(
                case, "differ", "R stops, and the port does not.", kind, python=brief(result)
            )
        if case.outcome == "printed":
            return _of_text(case, answer["printed"] + ("" if result is None else str(result)))
        r = case.value
        rules = self._rules[call.function]
        further: list[str] = []
        result = _with_rs_fields(r, result, rules.selection, further)
        comparison = compare_at(Place("result", "result"), r, result, rules)
        status = comparison.status
        if status == "differ":
            is_in_words = isinstance(r, Mapping) and all(
                each.kind == Kind.TEXT for each in comparison.failing
            )
            kind = (
                "differs",
                "words" if is_in_words and not comparison.findings.mismatches else "",
            )
            return Judgement(case, "differ", "The results differ.", kind, comparison, brief(result))
        if answer["has_changed"]:
            problem = "The port changes an argument, which R leaves as it was. Work on a copy."
            return Judgement(case, "differ", problem, ("changes",), python=brief(result))
        if comparison.findings.obstacles:
            return Judgement(case, "incomplete", " ".join(comparison.details()))
        notes = [each for each in comparison.uncompared if "the attribute class " not in each]
        notes += filter(None, [case.message])
        notes += [f"the attribute {name}, which R lacks" for name in further]
        notes += [f"{each}, since an iteration finds it" for each in comparison.findings.roughly]
        return Judgement(case, "agree", notes=notes)


def _with_rs_fields(r: Any, python: Any, selection: Selection, further: list[str]) -> Any:
    """An object as a dict of R's fields, which pair as functions do. `further` gets the rest.

    A class may well have more attributes than R's list, and needs none for a field that is NULL.
    """
    is_an_object = isinstance(python, StandIn | SimpleNamespace) and not registry.has_view(
        r, python
    )
    if not isinstance(r, Mapping) or not (is_an_object or isinstance(python, Mapping)):
        return python
    own = dict(vars(python) if is_an_object else python)
    if not all(isinstance(name, str) for name in own):
        return python
    fields = {}
    for name, part in r.items():
        renamed = selection.rename.get((*selection.path, same_name(name)))
        found = paired_name(renamed or name, own)
        if found is not None:
            inner = _with_rs_fields(part, own.pop(found), selection.inside(name), further)
            fields[renamed or name] = inner
        elif part is None and is_an_object:
            fields[name] = None
    if not is_an_object:
        return fields | own
    further += [name for name in own if selection.takes(name)]
    return fields


def _of_an_error(case: Case, error: dict[str, Any]) -> Judgement:
    is_a_refusal = error["is_a_refusal"] and error["type"] != "MemoryError"
    is_a_refusal |= error["type"] == "AttributeError" and case.call.strictness == Strictness.INVALID
    if is_a_refusal and case.outcome == "refused":
        return Judgement(case, "agree")
    if case.call.strictness == Strictness.UNUSUAL and case.outcome != "refused":
        return Judgement(case, "outside")
    place = line_of(*error["frames"][-1]) if error["frames"] else ""
    problem = "The port stops with an error, and R does not."
    if case.outcome == "refused":
        problem = (
            "Both stop, but the port's error shows that it is broken, and not that it refuses."
        )
    text = f"{place}: {error['text']}" if place else error["text"]
    return Judgement(case, "differ", problem, ("raises", error["type"], place), python=text)


def _of_text(case: Case, text: str) -> Judgement:
    """What R prints is compared by its numbers, in their order and to the digits shown."""
    wanted = printed.numbers_in(case.value)
    if not wanted:
        return Judgement(case, "outside")
    shown = iter(printed.numbers_in(text))
    for number in wanted:
        number = number._replace(margin=number.margin or 0.5)  # a whole one may have been rounded
        if not any(printed.agree(number, other, 1e-9) for other in shown):
            problem = f"R prints {number}, and the port does not print it in that place."
            return Judgement(case, "differ", problem, ("prints",), python=brief(text))
    return Judgement(case, "agree", notes=["the words that it prints"])
