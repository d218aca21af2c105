"""Pair each of R's results with an output of the port's: by value first, then by name and place."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath

import numpy as np

from port.harness.comparison import files, noise, printed
from port.harness.comparison.counterparts import registry
from port.harness.comparison.findings import Rules
from port.harness.comparison.places import Place
from port.harness.comparison.plots import systems
from port.harness.comparison.results import choosing, naming, numbers, rivals, wholes
from port.harness.comparison.results.match import VALUES, Match, with_spans
from port.harness.comparison.results.search import Search, Span
from port.harness.comparison.verdict import Comparison
from port.harness.names import same_name
from port.harness.running.run import Output, Run
from port.harness.tolerance import DEFAULT, Tolerance

MAGNIFICATION = 10
"""What is worked out from a fit may differ by this many times the gap that is seen in the fit."""
BY_ROW = re.compile(
    r"lm\b|resid|fitted|predict|hatvalues|cooks|rstand|rstud|row[SM]|\bapply|matrix|scale"
)
"""R's functions that name their values after a table's row numbers."""


class Matcher:
    """`sources` are the two scripts' code."""

    def __init__(self, r: Run, python: Run, sources: tuple[str, str], rules: Rules) -> None:
        self.r = r
        self.python = python
        self.sources = sources
        self.rules = rules
        self.position = {output: number for number, output in enumerate(python.outputs)}
        self.claimed: dict[Output, Match] = {}
        self.gaps: dict[Output, float | None] = {}

    def matches(self, results: list[Output]) -> list[Match]:
        """A match for each output that has something to account for."""
        unknown = {r.glance for r in results if r.glance and not self._is_in_the_port(r.glance)}
        results = [output for output in results if output not in unknown]
        glances = [r for r in results if r.glance and r.glance not in unknown]
        found = [Match(output) for output in results if output not in glances]
        for match in found:
            if match.r.way == "written":
                self._find_file(match)
            elif match.r.way == "drawn":
                self._find_plot(
                    match, [each for each in self.python.made("drawn") if each not in self.claimed]
                )
            elif self._is_a_whole(match.r):
                self._find_whole(match)
        loose = [
            match for match in found if match.r.way in (*VALUES, "said") and match.whole is None
        ]
        for match in loose:
            match.numbers = numbers.shown_by(match.r, self.sources[0], is_r=True)
            if match.numbers:
                self.search.by_value(match.numbers, *self._tolerances(match.r))
        found = [
            match
            for match in found
            if not numbers.is_text(match.r) or match.numbers or choosing.words_needed(match.r)
        ]
        for match, span in with_spans(found, self.position):
            if match.numbers and not match.agrees:
                self.search.by_place(match.numbers, span, *self._tolerances(match.r))
        names = Counter(r.name for match in found for r in match.numbers)
        for match in found:
            self._hold_to_its_name(match, names)
        self._pair_what_is_left(found)
        for match in found:
            if match.whole is None and (doubt := rivals.of_rounding(match.differing)):
                match.differing = []
                match.obstacle = doubt
        for match in found:
            if match.r.glance is not None and not match.agrees:
                self._pair_the_table(match, match.r.glance)
            elif match.agrees and match.r.way in ("shown", "said", "written"):
                match.obstacle = self._doubt(match) or self._other_interval(match)
            elif match.agrees and any(r.partner and not r.partner.is_lone for r in match.numbers):
                match.obstacle = rivals.of_numbers(match.numbers, self.search)
        for r in glances:
            if obstacle := rivals.of_a_glance(r, self.python, self.claimed):
                found.append(Match(r, obstacle=obstacle))
        return found

    @cached_property
    def search(self) -> Search:
        """The port's numbers. They are gathered only if some result of R's needs them."""
        pool = []
        for output in self.python.made(*VALUES, "said"):
            pool += numbers.shown_by(output, self.sources[1], is_r=False)
        for shown in pool:
            if shown.is_lone and shown.output.way == "assigned":
                shown.name = naming.words_of(self.rules.selection.in_r(shown.output.name))
        return Search(pool, self.position)

    def compared(self, r: Output, python: Output) -> Comparison:
        """Two values as objects, under the rules that hold inside R's."""
        name = naming.bare(r)
        tolerance = self.rules.tolerance_by_name.get(same_name(name), self.rules.tolerance)
        selection = self.rules.selection.inside(name)
        if not any(path[:1] == selection.path for path in selection.only):
            selection = replace(selection, only=frozenset())
        is_by_row = any(BY_ROW.search(each.code) for each in [r, *r.inputs]) or not r.code
        rules = replace(
            self.rules,
            tolerance=tolerance,
            selection=selection,
            names_are_data=not is_by_row,
            noise=noise.bounds_of(r.noise),
            is_only_left=r.way == "assigned",
        )
        place = Place(naming.title(r), naming.title(python))
        return wholes.compare_wholes(place, r.value, python.value, rules, self._rtol(r))

    def are_namesakes(self, r: Output, python: Output) -> bool:
        """Whether two have the same name, or the user has paired theirs."""
        name = naming.bare(r)
        return naming.are_namesakes(
            self.rules.selection.rename.get((same_name(name),), name), python
        )

    # By value

    def _is_a_whole(self, r: Output) -> bool:
        if r.way not in VALUES or r.value is None or numbers.is_text(r):
            return False
        return not numbers.is_single(r.value)

    def _is_in_the_port(self, table: Output) -> bool:
        """If it is not, then a glance at it is a result, and the table itself is only working."""
        own = self.python.made(*VALUES)
        if table.is_result and any(self.are_namesakes(table, each) for each in own):
            return True
        return any(self.agreeing(table, own))

    def _candidates(self, r: Output) -> list[Output]:
        return [each for each in self.python.made(*VALUES) if each.is_result or r.way == "assigned"]

    def agreeing(self, r: Output, candidates: list[Output]) -> Iterator[tuple[Output, Comparison]]:
        """The likeliest first: by name, then by kind, then in order."""
        words = naming.words_of(r.name)

        def unlikeness(python: Output) -> tuple[bool, ...]:
            is_apart = not words & naming.words_of(python.name)
            is_other = not self.are_namesakes(r, python)
            return (
                is_other,
                not python.is_result,
                is_apart,
                python in self.claimed,
                not python.is_final,
            )

        for python in sorted(candidates, key=unlikeness):
            if not python.size or not wholes.could_pair(r.value, python.value):
                continue
            result = self.compared(r, python)
            is_in_place = python.is_result and python not in self.claimed
            if result.ok and (
                self.are_namesakes(r, python) or is_in_place or wholes.is_telling(result)
            ):
                yield python, result

    def _find_whole(self, match: Match) -> None:
        for python, result in self.agreeing(match.r, self._candidates(match.r)):
            self._claim(match, python, result)
            return

    def _claim(self, match: Match, python: Output, whole: Comparison | None) -> None:
        match.python = python
        match.whole = whole
        self.claimed.setdefault(python, match)

    def _find_plot(self, match: Match, free: list[Output]) -> None:
        if match.r.problem:
            return
        rtol = 0 if self.rules.tolerance is DEFAULT else self.rules.tolerance.rtol
        free = [each for each in free if not each.problem]
        for python in sorted(free, key=lambda each: not self.are_namesakes(match.r, each)):
            others = [each for each in free if each is not python]
            verdict = systems.compare_plots(match.r, python, others, rtol)
            is_named = match.r.is_final and python.is_final and self.are_namesakes(match.r, python)
            if not verdict.differences or is_named:
                match.plots = verdict
                for each in reversed(verdict.partners):
                    self._claim(match, each, None)
                return

    def _find_file(self, match: Match) -> None:
        """Files pair by their place in the project, or else by content."""
        r = match.r
        rules = replace(self.rules, selection=self.rules.selection.inside(r.name))
        written = self.python.made("written")
        own_places = {each.name for each in self.r.made("written")}
        for python in written:
            if python.name == r.name:
                self._claim(match, python, files.compare_files(r, python, rules))
                return
        if r.name in self.python.read:
            match.obstacle = (
                "The port does not write it, but reads the one that an earlier run left."
            )
            return
        free = [
            each for each in written if each.name not in own_places and each not in self.claimed
        ]
        for python in sorted(free, key=lambda each: not _has_the_same_name(r, each)):
            result = files.compare_files(r, python, rules)
            if result.ok or _has_the_same_name(r, python):
                self._claim(match, python, result)
                return
        table = replace(r, load=lambda: files.value_of(r))
        if table.value is not None:
            for python, result in self.agreeing(table, self._candidates(table)):
                self._claim(match, python, result)
                return

    # By name

    def _hold_to_its_name(self, match: Match, names: Counter[naming.Words]) -> None:
        """A value that is found elsewhere does not excuse another under its own name."""
        for r in match.numbers:
            if not r.is_lone and r.partner is None and names[r.name] > 1:
                continue  # many objects have a field such as p.value
            if (r.is_lone or not r.is_text) and (other := self.search.namesake(r)):
                match.differing.append((r, other))
                other.partner = other.partner or r
        if match.numbers and not match.differing and all(r.partner for r in match.numbers):
            rows = len(match.r.value) if getattr(match.r.value, "ndim", 0) == 2 else 1
            match.is_reordered = self.search.is_out_of_order(match.numbers, rows or 1)
        if numbers.is_text(match.r):
            match.lacking_words = [
                word for word in choosing.words_needed(match.r) if word not in self._words
            ]
        if not self._is_a_whole(match.r) or (match.numbers and match.agrees):
            return
        if match.python and match.python.is_result and self.are_namesakes(match.r, match.python):
            return
        for python in sorted(self.python.made(*VALUES), key=lambda each: not each.is_result):
            holder = self.claimed.get(python)
            is_spoken_for = holder is not None and self.are_namesakes(holder.r, python)
            is_kept = python.is_result or (match.whole is None and python.is_final)
            if (
                is_kept
                and not is_spoken_for
                and python.size
                and self.are_namesakes(match.r, python)
            ):
                result = self.compared(match.r, python)
                is_alike = match.whole is None or wholes.could_pair(match.r.value, python.value)
                if (
                    result.status == "differ"
                    and is_alike
                    and self._is_of_a_kind(match.r, python, result)
                ):
                    self._claim(match, python, result)
                    self.claimed[python] = match
                    return

    def _is_of_a_kind(self, r: Output, python: Output, result: Comparison) -> bool:
        """A model is never held against a table, whatever they are called."""
        if registry.has_view(r.value, python.value):
            return True
        return bool(result.compared) or hasattr(r.value, "shape") == hasattr(python.value, "shape")

    @cached_property
    def _words(self) -> set[str]:
        """All those that the port shows or leaves."""
        words = set()
        for output in self.python.made(*VALUES, "said"):
            if output.is_result:
                is_short = output.way == "assigned" and output.size < 1000
                words.update(printed.words_in(str(output.value) if is_short else output.text))
        return words

    def _doubt(self, match: Match) -> str:
        """Why a match does not count, given what the port puts in its place."""
        if match.whole is None:
            return rivals.of_numbers(match.numbers, self.search) or rivals.of_words(
                match.r, self.python
            )
        if match.python is None or not match.python.is_only_held:
            return ""
        free = [each for each in self.python.outputs if each not in self.claimed]
        return rivals.of_a_whole(match.r, match.python, free, self.compared)

    def _other_interval(self, match: Match) -> str:
        if "htest" not in wholes.classes_of(match.r.value):
            return ""
        stray = rivals.stray_intervals(self.search, self.claimed)
        for python, other in self.claimed.items():
            if stray and other is not match and "htest" in wholes.classes_of(other.r.value):
                is_own = match.python and naming.bare(match.python) == naming.bare(python)
                holder = None if is_own else python
                stray = rivals.without_those_of(holder, self._interval_of(other), stray)
        return rivals.of_an_interval(self._interval_of(match), self.search, stray)

    def _interval_of(self, test: Match) -> list[numbers.Shown]:
        shown = numbers.shown_by(test.r, self.sources[0], is_r=True)
        return [each for each in shown if each.number.label == "conf.int"]

    def _pair_the_table(self, match: Match, table: Output) -> None:
        """Where a glance does not agree, the table itself tells best what is wrong."""
        for python in self.python.made("assigned"):
            if python.is_final and python.size and self.are_namesakes(table, python):
                result = self.compared(table, python)
                if result.status == "differ":
                    match.differing = []
                    self._claim(match, python, result)

    # By place

    def _pair_what_is_left(self, found: list[Match]) -> None:
        """This only lets a difference be shown. Nothing comes to agree here."""
        self._claim_by_numbers([match for match in found if match.agrees])
        left = [
            (match, span)
            for match, span in with_spans(found, self.position)
            if not (match.agrees or match.differs)
        ]
        for match, span in left:
            is_alone = [own for _, own in left].count(span) == 1
            if match.r.way == "drawn" and match.plots is None and not match.r.problem:
                self._pair_plot(match)
            elif self._is_a_whole(match.r) and match.whole is None:
                self._pair_whole(match, span, is_alone=is_alone)
            if match.whole is None:
                match.differing += self.search.by_label(match.numbers)
            missing = [each for each in match.numbers if each.partner is None]
            is_alone &= len(missing) == 1
            if match.whole is None and not match.differing:
                for r in missing[:20]:
                    if python := self.search.in_place_of(r, match.numbers, span, is_alone):
                        python.partner = r
                        match.differing.append((r, python))
        self._claim_by_numbers(found)

    def _claim_by_numbers(self, found: list[Match]) -> None:
        for match in found:
            partners = [python for _, python in match.differing] or [
                each.partner for each in match.numbers if each.partner
            ]
            for python in reversed(partners if match.whole is None else []):
                self._claim(match, python.output, None)

    def _pair_plot(self, match: Match) -> None:
        free = [each for each in self.python.made("drawn") if each not in self.claimed]
        for python in sorted(free, key=lambda each: not self.are_namesakes(match.r, each))[:1]:
            self._claim(match, python, None)
            if python.problem:
                match.obstacle = f"The port's cannot be built: {python.problem}"
            else:
                match.plots = systems.compare_plots(match.r, python, free[1:], 0)

    def _pair_whole(self, match: Match, span: Span, *, is_alone: bool) -> None:
        found = []
        r = match.r
        for python in self.python.made(*VALUES):
            if python in self.claimed or not python.size:
                continue
            is_there = span[0] <= self.position[python] <= span[1]
            is_a_model = registry.has_view(r.value, python.value)
            is_a_model &= not isinstance(python.value, np.ndarray)  # it may hold anything
            is_kept = python.is_result or (is_a_model and r.way == "assigned")
            if is_kept and (is_a_model or (is_there and wholes.could_pair(r.value, python.value))):
                result = self.compared(r, python)
                is_the_only = is_alone and (is_a_model or wholes.is_of_one_form(result))
                is_a_fit = is_a_model and "htest" not in wholes.classes_of(r.value)
                is_a_fit &= not isinstance(python.value, registry.CONTAINERS)
                if result.status == "differ" and (
                    is_a_fit or is_the_only or wholes.is_akin(result)
                ):
                    found.append(((not is_there, len(result.findings.mismatches)), python, result))
        if found:
            self._claim(match, *min(found, key=lambda each: each[0])[1:])

    # What iterations leave open

    def _tolerances(self, r: Output) -> tuple[Tolerance, float]:
        tolerance = self.rules.tolerance_by_name.get(
            same_name(naming.bare(r)), self.rules.tolerance
        )
        return tolerance, self._rtol(r) if tolerance is DEFAULT else 0

    def _rtol(self, r: Output) -> float:
        """An iteration's answer has its own precision. What follows goes by the gap seen there."""
        gaps = [self._gap(each) or 0 for each in r.ancestors() if each.precision]
        return max(r.precision, MAGNIFICATION * max(gaps, default=0))

    def has_the_fit_behind(self, r: Output) -> bool:
        """Whether a result comes from an iteration whose answer the port has too."""
        return any(self._gap(each) is not None for each in r.ancestors() if each.precision)

    def _gap(self, fit: Output) -> float | None:
        if fit not in self.gaps:
            plain = replace(self.rules, selection=type(self.rules.selection)())
            ours = [each for each in self.python.made(*VALUES) if each.size]
            gaps = (wholes.gap_seen(fit.value, each.value, fit.precision, plain) for each in ours)
            self.gaps[fit] = next((gap for gap in gaps if gap is not None), None)
        return self.gaps[fit]


def _has_the_same_name(r: Output, python: Output) -> bool:
    names = [PurePosixPath(each.name).name.partition(".")[0] for each in (r, python)]
    return names[0] == names[1] and not files.is_a_picture(python.name)
