"""Ask R about the harvested calls, and then about variations of those that reach new branches."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from port.harness.package import parts, variations
from port.harness.package.calls import Call, Case, Strictness
from port.harness.package.habits import LONGEST
from port.harness.package.original import LANES, OriginalPackage
from port.harness.package.settings import Declared
from port.harness.package.survey import Survey
from port.harness.package.variations import Variations

BUDGET = 400
"""How many variations a function gets. It gets up to three times this while they find new code."""
ROUND = 100
MOST_STUCK = 6
SEED_SECONDS = 60.0
LEAST_SECONDS = 0.5
SLOWEST = 20
"""A variation may take this many times the processor's time of the slowest harvested call."""


class Explorer:
    """It adds what R answers to the survey."""

    def __init__(self, survey: Survey, original: OriginalPackage, declared: Declared) -> None:
        self.survey = survey
        self.original = original
        self.declared = declared
        self.has_news = False

    def explore(self, names: Iterable[str], budget: int, progress: Callable[[str], None]) -> None:
        """Explore these functions, each after those whose objects it is given."""
        survey = self.survey
        waiting = [name for name in names if name not in survey.cases]
        for name in waiting:
            waiting += sorted(survey.makers(name) - {*waiting, *survey.cases})
        pool = ThreadPoolExecutor(LANES)
        try:
            while waiting:
                ready = [
                    name for name in waiting if not (survey.makers(name) - {name}) & {*waiting}
                ]
                ready = ready or waiting
                found = pool.map(lambda name: self._explored(name, budget), ready)
                new = {}
                for name, cases in zip(ready, found, strict=True):
                    new[name] = cases
                    progress(f"R has answered {len(cases):,} calls of {name}")
                survey.cases |= new
                waiting = [name for name in waiting if name not in ready]
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def cases_for(self, calls: list[Call]) -> list[Case]:
        """R's answers to some further calls of one function."""
        known = self.survey.further
        new = [call for call in dict.fromkeys(calls) if call not in known]
        if new:
            seconds = _limit(self.survey.cases.get(new[0].function, []))
            known |= {case.call: case for case in self._asked(new, seconds)}
        return [known[call] for call in calls if call in known]

    def _asked(self, calls: list[Call], seconds: float) -> list[Case]:
        """After a call that is stuck, those that were varied in the same way are dropped."""
        self.has_news = True
        cases: list[Case] = []
        while calls and _stuck(cases) < MOST_STUCK:
            name = calls[0].function
            conditions = self.declared.conditions(name)
            new, effect = self.original.answers(calls, self.survey.streams, conditions, seconds)
            if effect:
                self.survey.obstacles[name] = f"It {effect}, which this check does not compare."
            cases += new
            calls = calls[len(new) :]
            if new[-1].outcome == "stuck":
                calls = _without_the_likes_of([new[-1]], calls)
        return cases

    def _explored(self, name: str, budget: int) -> list[Case]:
        survey = self.survey
        cases = self._asked(list(dict.fromkeys(survey.seeds[name])), SEED_SECONDS)
        seconds = _limit(cases)
        objects = {
            maker: _clean_calls(survey.cases.get(maker, [])) for maker in survey.makers(name)
        }
        varying = Variations(survey.functions[name], survey.habits(name), objects)
        starts = [case for case in cases if case.outcome in ("returned", "printed")]
        starts = starts or [case for case in cases if case.outcome == "refused"]
        parents = [_cut_down(case.call, varying) for case in starts]
        harmless = {case.warning for case in starts}
        if not parents:
            return cases

        first = [(call, move) for call in parents[:4] for move in varying.all_moves(call.arguments)]
        varying.rng.shuffle(first)
        calls = [varying.moved(call, [move], move.make()) for call, move in first[: budget // 3]]
        calls += islice(varying.sweep(parents[0]), budget // 8)
        asked = {case.call for case in cases}
        paths = {case.hits for case in cases}
        reached = 0
        spent = 0
        while _stuck(cases) < MOST_STUCK:
            spent += len(calls)
            calls = [call for call in dict.fromkeys(calls) if call not in asked]
            asked.update(calls)
            before = reached
            for case in self._asked(_without_the_likes_of(cases, calls), seconds):
                cases.append(case)
                reached |= case.hits
                is_a_start = case.outcome == "returned" and case.warning in harmless | {""}
                if (
                    is_a_start
                    and case.hits not in paths
                    and case.call.strictness < Strictness.INVALID
                ):
                    paths.add(case.hits)
                    parents.append(case.call)
            if spent >= (3 * budget if reached != before and before else budget):
                break
            count = min(ROUND, budget - spent) if spent < budget else ROUND
            calls = [varying.at_random(varying.rng.choice(parents)) for _ in range(count)]
        for case in cases:
            if case.warning in harmless:  # the package's own examples put up with it
                case.warning = ""
        return cases


def _limit(cases: list[Case]) -> float:
    harvested = [case.seconds for case in cases if not case.call.changes]
    return max(LEAST_SECONDS, SLOWEST * max(harvested, default=0))


def _stuck(cases: list[Case]) -> int:
    return sum(case.outcome == "stuck" for case in cases)


def _without_the_likes_of(cases: list[Case], calls: list[Call]) -> list[Call]:
    sticking = {
        change for case in cases if case.outcome == "stuck" for change in case.call.changes[-1:]
    }
    return [call for call in calls if sticking.isdisjoint(call.changes)]


def _clean_calls(cases: list[Case]) -> list[Call]:
    return [
        case.call for case in cases if case.is_clean and case.call.strictness == Strictness.EXPECTED
    ]


def _cut_down(call: Call, varying: Variations) -> Call:
    """A call with a sample of its rows, if it has too many for its variations to be quick."""
    arguments = call.arguments
    for name in call.arguments:
        found = parts.parts_of(arguments)
        part = next(each for each in found if each.path == (name,))
        count = parts.shape_of(part.node)[0]
        if varying.habits.has_rows(part) and count > LONGEST:
            rows = sorted(varying.rng.sample(range(count), LONGEST // 2))
            arguments = variations.with_rows(
                arguments, varying.habits.going_with(part, found), rows
            )
    return Call.of(call.function, arguments, call.stream)
