"""From the calls that differ to one finding for each fault, on its smallest input."""

from collections import defaultdict
from collections.abc import Iterator

from port.harness.package import rounding, shrinking, spelling
from port.harness.package.calls import Call, Case
from port.harness.package.exploring import Explorer
from port.harness.package.judging import Judge, Judgement
from port.harness.package.verdict import Finding

SHRINKING_ROUNDS = 8
LONGEST_ANSWER = 300


class Finder:
    """Without an `explorer`, R cannot be asked anything more."""

    def __init__(self, judge: Judge, explorer: Explorer | None) -> None:
        self.judge = judge
        self.explorer = explorer
        self.survey = judge.port.survey
        self._is_sound: dict[Call, bool] = {}

    def sifted(self, judgements: list[Judgement]) -> list[Judgement]:
        """Put outside the domain what differs by rounding, or by the fault of an object's maker."""
        wrong = [each for each in judgements if each.status == "differ"]
        self._judge_makers([inner for each in wrong for inner in each.case.call.inner_calls()])
        for each in wrong:
            if not all(self._is_sound.get(inner, True) for inner in each.case.call.inner_calls()):
                each.status = "outside"
        doubtful = [each for each in wrong if each.status == "differ"]
        doubtful = [each for each in doubtful if rounding.could_be_rounding(each)]
        nudged = {each: rounding.nudged(each.case.call) for each in doubtful}
        answers = self._cases([call for calls in nudged.values() for call in calls])
        for each, calls in nudged.items():
            others = [answers[call] for call in calls if call in answers]
            if rounding.is_rounding(each, others, self.survey.functions[each.case.call.function]):
                each.status = "outside"
        return judgements

    def _cases(self, calls: list[Call]) -> dict[Call, Case]:
        return {case.call: case for case in self.explorer.cases_for(calls)} if self.explorer else {}

    def _judge_makers(self, calls: list[Call]) -> None:
        for name in dict.fromkeys(call.function for call in calls):
            new = [call for call in calls if call.function == name and call not in self._is_sound]
            for each in self.judge.judged(list(self._cases(new).values())):
                self._is_sound[each.case.call] = each.status != "differ"

    def findings(self, judgements: list[Judgement]) -> Iterator[Finding]:
        """The smallest first."""
        faults: dict[tuple[str, ...], list[Judgement]] = defaultdict(list)
        wrong = [each for each in judgements if each.status == "differ"]
        for each in sorted(wrong, key=lambda each: shrinking.size_of(each.case.call)):
            faults[each.kind].append(each)
        for fault in faults.values():
            yield self._finding(self._smallest(fault[0]), [each.case for each in fault])

    def stuck(self, cases: list[Case]) -> Iterator[Finding]:
        """R's own hang or crash is told too, though it is not held against the port."""
        stuck = [case for case in cases if case.outcome == "stuck"]
        if stuck:
            case = min(stuck, key=lambda each: shrinking.size_of(each.call))
            r_call = spelling.in_r(case.call, self.survey.functions)
            yield Finding("R itself does not finish.", r_call, case.message, case, stuck)

    def _smallest(self, found: Judgement) -> Judgement:
        name = found.case.call.function
        function = self.survey.functions[name]
        for _ in range(0 if found.kind == ("hangs",) else SHRINKING_ROUNDS):
            calls = shrinking.smaller(found.case.call, function, self.survey.habits(name))
            tried = self.judge.judged(list(self._cases(calls).values()))
            alike = self.sifted([each for each in tried if each.kind == found.kind])
            alike = [each for each in alike if each.status == "differ"]
            if not alike:
                break
            found = min(alike, key=lambda each: shrinking.size_of(each.case.call))
        return found

    def _finding(self, found: Judgement, cases: list[Case]) -> Finding:
        case = found.case
        functions = self.survey.functions
        r_answer = f"Error: {case.message}"
        if case.outcome != "refused":
            r_answer = spelling.r_value(case.node, functions)
        if len(r_answer) > LONGEST_ANSWER:
            r_answer = f"{r_answer[:LONGEST_ANSWER]}…"
        details = found.comparison.details() if found.comparison is not None else []
        if found.comparison is not None and found.comparison.compared == 1:
            details = [line for line in details if line.startswith(("Structure", "Likely"))]
        if case.has_drawn:
            details.append("Both draw from the stream that R had at the harvested call.")
        return Finding(
            found.problem,
            spelling.in_r(case.call, functions),
            r_answer,
            case,
            cases,
            spelling.in_python(self.judge.port.bound(case.call)),
            found.python,
            details,
        )
