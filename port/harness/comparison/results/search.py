"""Find each of R's numbers among those of the port."""

import math
import re
from collections import defaultdict
from collections.abc import Callable

import numpy as np

from port.harness.comparison import printed
from port.harness.comparison.results import naming, numbers, wholes
from port.harness.comparison.results.numbers import FEW_CELLS, Shown
from port.harness.comparison.results.wholes import NEAR
from port.harness.python.worker.objects import StandIn
from port.harness.running.run import Output
from port.harness.tolerance import Tolerance

Span = tuple[int, int]
"""The first and the last of the port's outputs that stand in one place of R's script."""


class Search:
    """The port's numbers. To find one of R's is to set both sides' `partner`."""

    def __init__(self, pool: list[Shown], position: dict[Output, int]) -> None:
        self.pool = pool
        self.position = position
        self._order = {shown: number for number, shown in enumerate(pool)}
        self._values = np.array([shown.number.value for shown in pool])
        self._margins = np.array(
            [shown.number.value if shown.number.is_bound else shown.number.margin for shown in pool]
        )
        self._are_percents = np.array([shown.number.is_percent for shown in pool], bool)
        self._named: dict[naming.Words, list[Shown]] = defaultdict(list)
        for shown in pool:
            self._named[shown.name].append(shown)

    def by_value(self, wanted: list[Shown], tolerance: Tolerance, rtol: float) -> None:
        """Pair those that could not agree by chance, or that have the same name too."""
        last = -1
        for r in wanted:
            found = []
            for python in self._agreeing(r, tolerance, rtol):
                is_named = _is_named_alike(r, python)
                is_open = python.among <= max(FEW_CELLS, 2 * len(wanted)) or _is_a_model(python)
                if printed.is_telling(r.number, python.number):
                    is_sure = is_open or bool(r.name & python.name) or (r.is_text and not r.is_lone)
                else:
                    is_sure = is_named and (python.partner is None or r.name == python.name)
                if is_sure:
                    order = self._order[python]
                    rank = (
                        r.name != python.name,
                        not python.output.is_result,
                        bool(python.partner),
                    )
                    found.append(((*rank, order <= last, order), python))
            if found:
                python = min(found, key=lambda each: each[0])[1]
                last = self._order[python]
                _pair(r, python)

    def by_place(self, wanted: list[Shown], span: Span, tolerance: Tolerance, rtol: float) -> None:
        """Pair the rest with results of the port's that stand in the same place."""
        for r in wanted:
            if r.partner is not None:
                continue
            beside = {each.partner.output for each in wanted if each.partner}
            for python in self._agreeing(r, tolerance, rtol):
                is_there = python.output in beside or (
                    self._is_in(span, python) and python.among <= max(1, len(wanted))
                )
                is_free = python.partner is None or not python.is_lone
                if is_there and is_free and python.output.is_result:
                    _pair(r, python)
                    break

    def namesake(self, r: Shown) -> Shown | None:
        """The port's other number under R's own name, unless R's number is there too."""
        if not r.name or (r.partner and r.partner.name == r.name and r.partner.output.is_result):
            return None
        for python in sorted(
            self._named.get(r.name, []), key=lambda each: not each.output.is_result
        ):
            is_kept = python.output.is_result or (r.partner is None and python.output.is_final)
            is_spoken_for = python.partner is not None and python.partner.name == r.name
            is_other = not printed.agree(r.number, python.number, 1e-9)
            if is_kept and is_other and not is_spoken_for and self._is_named_for(r, python):
                return python
        return None

    def _is_named_for(self, r: Shown, python: Shown) -> bool:
        """A cell answers only for a cell, and only if it is a result's one cell of that name."""
        if python.is_lone:
            return True
        if re.findall(r"\d+", r.number.label) != re.findall(r"\d+", python.number.label):
            return False
        alike = [each for each in self._named[r.name] if each.output is python.output]
        return not r.is_lone and python.output.is_result and len(alike) == 1

    def rival(self, r: Shown) -> Shown | None:
        """A number like R's that the port shows to no purpose, while it has R's only elsewhere."""
        found = r.partner
        if found is None or (found.is_lone and not found.output.is_only_held):
            return None
        gap = _gap_from(r)
        for python in self.pool:
            is_stray = python.partner is None and python.is_lone and python.output.way != "assigned"
            is_other = not printed.agree(r.number, python.number, 1e-9)
            is_like = gap(python) <= NEAR or (bool(r.name) and r.name <= python.name)
            if is_stray and is_other and is_like and not python.output.is_title:
                return python
        return None

    def by_label(self, wanted: list[Shown]) -> list[tuple[Shown, Shown]]:
        """The port's stray numbers that are labelled with a word of R's code, each with the
        nearest of R's. So "Pearson's r: 0.24" pairs with the estimate of method = "pearson"."""
        missing = [r for r in wanted if r.partner is None and not r.is_lone]
        if not missing or len(wanted) > FEW_CELLS:
            return []
        stems = naming.stems_of(naming.words_of(missing[0].output.name))
        pairs = []
        for python in self.pool:
            is_stray = python.partner is None and python.is_lone and python.output.is_result
            if is_stray and stems & naming.stems_of(python.name):
                gap, r = min(((_gap_from(r)(python), r) for r in missing), key=lambda each: each[0])
                if gap <= NEAR:
                    python.partner = r
                    pairs.append((r, python))
        return pairs

    def in_place_of(
        self, r: Shown, wanted: list[Shown], span: Span, is_alone: bool
    ) -> Shown | None:
        """The number that the port shows where R shows this one, if that can be told."""
        beside = {each.partner.output for each in wanted if each.partner}
        beside |= {each for each in self.position if any(each.line == own.line for own in beside)}
        free = []
        for python in self.pool:
            is_there = python.output in beside or (
                r.is_lone and python.is_lone and self._is_in(span, python)
            )
            is_one_of_many = len(wanted) > FEW_CELLS or python.among > FEW_CELLS
            is_like = not is_one_of_many or bool(r.name & python.name)
            if is_there and is_like and python.partner is None and python.output.is_result:
                free.append(python)
        named = [each for each in free if r.is_lone and each.is_lone and r.name & each.name]
        gap = _gap_from(r)
        nearest = min(named or free, key=gap, default=None)
        if len(free) == 1 and [each.partner for each in wanted].count(None) == 1 and beside:
            return nearest
        if nearest is None or not r.is_lone or len(wanted) > FEW_CELLS:
            is_near = (
                nearest is not None
                and gap(nearest) <= NEAR
                and 2 * len([each for each in wanted if each.partner]) >= len(wanted)
            )
            return nearest if is_near and printed.is_telling(r.number, r.number) else None
        return nearest if gap(nearest) <= NEAR or (is_alone and len(free) == 1) else None

    def is_out_of_order(self, wanted: list[Shown], rows: int) -> bool:
        """Whether numbers that only their order tells apart come in another, even by columns."""
        columns = len(wanted) // rows or 1
        by_columns = [each for column in range(columns) for each in wanted[column::columns]]
        if self._is_in_order(wanted) or self._is_in_order(by_columns):
            return False
        return not any(np.isnan(each.number.value) for each in wanted)

    def _is_in_order(self, reading: list[Shown]) -> bool:
        orders = []
        for r, following in zip(reading, reading[1:] + reading[-1:], strict=True):
            python = r.partner
            if python is None or python.output.way == "assigned":
                continue
            if r.is_text:
                is_told_by_order = r.is_lone and not following.name
            else:
                is_told_by_order = not r.name & python.name
            if is_told_by_order:
                orders.append((self._order[python], python.number.value))
        return [value for _, value in sorted(orders)] == [value for _, value in orders]

    def unshown(self, r: Shown, tolerance: Tolerance) -> Shown | None:
        """A variable in which the port has R's number, though it does not show it."""
        for python in self.pool:
            is_the_same = printed.agree(r.number, python.number, tolerance.rtol, tolerance.atol)
            if is_the_same and python.is_lone and printed.is_telling(r.number, python.number):
                return python
        return None

    def _agreeing(self, r: Shown, tolerance: Tolerance, rtol: float) -> list[Shown]:
        """The port's numbers that could stand for R's, and that have its value."""
        number = r.number
        atol = tolerance.atol
        if math.isfinite(number.value):
            atol += tolerance.ulps * math.ulp(number.value)
        if rtol and not float(number.value).is_integer():
            atol += float(wholes.allowance(number.value, rtol))
        reach = number.margin + tolerance.rtol * abs(number.value) + atol
        if number.is_bound:
            reach += abs(number.value)
        reach += 2 * numbers.noise_at(r)
        with np.errstate(invalid="ignore"):
            near = ~(np.abs(self._values - number.value) > 1.01 * (reach + self._margins))
        near |= self._are_percents != number.is_percent
        found = []
        for python in (self.pool[i] for i in np.flatnonzero(near)):
            if _may_stand_for(r, python) and (
                printed.agree(number, python.number, tolerance.rtol, atol)
                or numbers.is_noise(r, python.number)
            ):
                found.append(python)
        return found

    def _is_in(self, span: Span, python: Shown) -> bool:
        return span[0] <= self.position[python.output] <= span[1]


def _may_stand_for(r: Shown, python: Shown) -> bool:
    """What R shows, the port must show or leave. Two tables of one size were compared whole."""
    if r.output.way != "assigned" and not python.output.is_result:
        return False
    if r.output.is_title != python.output.is_title and r.output.is_title:
        return False
    is_a_table = not r.is_text and not r.is_lone and not isinstance(r.output.value, dict)
    return not is_a_table or python.is_text or python.among < r.among or _is_a_model(python)


def _is_a_model(shown: Shown) -> bool:
    return isinstance(shown.output.value, StandIn)


def _is_named_alike(r: Shown, python: Shown) -> bool:
    """A shared word will do for a result. Among all the port's working, it takes the whole name."""
    if python.output.is_result and python.is_lone:
        return bool(r.name & python.name)
    if python.output.is_result and python.among <= FEW_CELLS and r.is_lone and not python.name:
        return bool(r.name) and r.name <= naming.words_of(python.output.name)
    return bool(r.name) and r.name == python.name


def _pair(r: Shown, python: Shown) -> None:
    r.partner = python
    if python.partner is None or r.name == python.name:
        python.partner = r


def _gap_from(r: Shown) -> Callable[[Shown], float]:
    def gap(python: Shown) -> float:
        apart = abs(python.number.value - r.number.value) / (abs(r.number.value) or 1)
        return apart if np.isfinite(apart) else np.inf

    return gap
