"""Hold what two scripts left against each other."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from port.errors import InputError
from port.harness.comparison.findings import Findings, Rules
from port.harness.comparison.labels import same_name
from port.harness.comparison.places import Place, quoted
from port.harness.comparison.plots.differences import PlotComparison
from port.harness.comparison.plots.drawing import Drawing
from port.harness.comparison.tolerance import DEFAULT, Tolerance, is_whole
from port.harness.comparison.verdict import Comparison, Status, compare_at
from port.harness.scripts import hiding, tables
from port.harness.scripts.leavings import Call, Leavings
from port.harness.scripts.verdict import Item, ScriptComparison, Sort


def compare_variable(name: str, python_name: str, r: Any, python: Any, rules: Rules) -> Comparison:
    """Compare one variable, with the rules that hold inside it."""
    tolerance = rules.tolerance_by_name.get(same_name(name), rules.tolerance)
    inside = replace(rules, tolerance=tolerance, selection=rules.selection.inside(name))
    return compare_at(Place(name, python_name), r, python, inside)


class Target(NamedTuple):
    """One of R's variables, which a mended script must match."""

    name: str
    python_name: str
    value: Any
    rules: Rules

    def is_met_by(self, python: Any) -> bool:
        """Whether Python's value agrees with it."""
        return compare_variable(self.name, self.python_name, self.value, python, self.rules).ok


class Comparer:
    """Gathers the verdict on one pair of scripts."""

    def __init__(self, r: Leavings, python: Leavings, rules: Rules) -> None:
        self.r = r
        self.python = python
        self.rules = rules
        self.selection = rules.selection
        self.findings = Findings()
        self.only_r: list[str] = []
        self.only_python: list[str] = []
        self.counterparts = self._paired_names()
        """Python's name for each of R's that it has."""

    def verdict(self) -> ScriptComparison:
        """Compare everything."""
        items = [*self._variables(), *self._inner_variables(), *self._plots(), *self._files()]
        parts = [item.comparison for item in items if item.comparison is not None]
        for part in parts:
            self.findings.add(part.findings)
        self.findings.uncompared += [*self.r.other_plots, *self.python.other_plots]
        hidden = []
        if not self.selection.only:
            hidden = hiding.hidden(self.r, self.python, self.only_r, self.only_python, items)
        self.findings.uncompared += [each.text for each in hidden]
        if all(item.status == "agree" for item in items):
            self.selection.refuse_unknown_names("variable, plot or file")
            self._refuse_one_sided_names()
        return ScriptComparison(
            self.r.variables,
            self.python.variables,
            self.findings,
            [run for part in parts for run in part.failing],
            items=items,
            only_r=self.only_r,
            only_python=self.only_python,
            out_of_reach=[each.text for each in hidden if each.is_final],
        )

    def _refuse_one_sided_names(self) -> None:
        """Whoever names a variable means it to be compared."""
        for path, name in self.selection.rename.items():
            if len(path) == 1 and name not in self.python.names:
                raise InputError(f"rename names {name}, which Python lacks. Check its spelling.")
        for name in [*self.only_r, *self.only_python] if self.selection.only else []:
            raise InputError(f"only names {name}, which one script lacks. Pair it with rename.")

    def _paired_names(self) -> dict[str, str]:
        """A name that both spell alike pairs first. Python's `lambda_` is R's `lambda`."""
        for name in [*self.r.names, *self.python.names, *self.r.inner]:
            self.selection.takes(name)
        free = {
            self.selection.in_r(name): name
            for name in self.python.names
            if not self.selection.is_replaced(name)
        }
        pairs = {}
        for form in ("{0}", "{1}", "{1}_"):
            for name in self.r.names:
                spelling = form.format(name, same_name(name))
                if name not in pairs and spelling in free:
                    pairs[name] = free.pop(spelling)
        return pairs

    # Variables

    def _variables(self) -> Iterator[Item]:
        for name in filter(self.selection.takes, self.r.names):
            python_name = self.counterparts.get(name, "")
            is_a_counter = name in self.r.counters or python_name in self.python.counters
            if is_a_counter and not self.selection.only:
                continue
            has_data = (name in self.r.variables, python_name in self.python.variables)
            if all(has_data):
                values = (self.r.variables[name], self.python.variables[python_name])
                yield from self._variable(name, python_name, *values, self.r.precisions.get(name))
            elif python_name and (any(has_data) or name in self.r.uncrossable):
                self.findings.uncompared.append(f"{name}, which holds no data on one side")
            elif has_data[0] or name in self.r.uncrossable:
                self.only_r.append(name)
        for name in self.python.variables:
            is_free = name not in self.counterparts.values() and name not in self.python.counters
            if is_free and self.selection.takes(name):
                self.only_python.append(name)

    def _inner_variables(self) -> Iterator[Item]:
        """Those that the same call of the same function assigns on both sides."""
        for function, r_calls in self.r.calls.items():
            calls = self._python_calls(function)
            if len(calls) != len(r_calls):
                continue
            compared = set()
            if function == self.r.main:
                for name in self.r.in_main:
                    if self.counterparts.get(name) in self.python.in_main:
                        compared.add(name)
            for number, (r, python) in enumerate(zip(r_calls, calls, strict=True), start=1):
                place = f"{function}()" if len(calls) == 1 else f"call {number} of {function}()"
                for item in self._call(r, python, compared):
                    name = f"{item.name} in {place}"
                    report = item.report.replace(item.name, name, 1)
                    yield item._replace(name=name, report=report, is_inner=True)

    def _python_calls(self, function: str) -> list[Call]:
        """Those of its namesake or, if each side has only one function, of that."""
        calls = {same_name(name): each for name, each in self.python.calls.items()}
        if len(self.r.calls) == len(calls) == 1:
            return next(iter(calls.values()))
        return calls.get(same_name(function), [])

    def _call(self, r: Call, python: Call, compared: set[str]) -> Iterator[Item]:
        spellings = {same_name(name): name for name in python.variables}
        for name in filter(self.selection.takes, r.variables):
            own = spellings.get(same_name(name))
            if own and name not in compared:
                if name in self.only_r and name in self.r.in_main:
                    self.only_r.remove(name)
                if own in self.only_python and own in self.python.in_main:
                    self.only_python.remove(own)
                values = (r.variables[name], python.variables[own])
                yield from self._variable(name, own, *values, r.precision)

    def _variable(
        self, name: str, python_name: str, r: Any, python: Any, rtol: float | None
    ) -> Iterator[Item]:
        if r is None and python is None:
            return
        result = compare_variable(name, python_name, r, python, self.rules)
        if rtol and self.rules.tolerance is DEFAULT and _differs_in_fractions_alone(result):
            rough = compare_variable(name, python_name, r, python, roughly(self.rules, rtol))
            if rough.ok:
                result = rough
                result.findings.roughly.append(f"{name} to {rtol:g}")
        is_an_index = name in self.r.subscripts and python_name in self.python.subscripts
        if result.status == "differ" and is_an_index and _are_positions(python):
            from_1 = compare_variable(
                name, python_name, np.asarray(r), np.asarray(python) + 1, self.rules
            )
            if from_1.ok:
                result = from_1
                name += " (counted from 0)"
        yield _item("variable", name, python_name, result)

    # Plots

    def _plots(self) -> Iterator[Item]:
        """They pair by the file that they are saved to, or else by name, or else in order."""
        left = list(self.python.plots)
        pairs: dict[int, Drawing] = {}
        tests: list[Callable[[Drawing, Drawing], object]] = [
            lambda r, python: r.file and r.file == python.file,
            lambda r, python: python.name and self.counterparts.get(r.name or "") == python.name,
            lambda r, python: r.is_drawn and python.is_drawn,
        ]
        for is_a_pair in tests:
            for number, plot in enumerate(self.r.plots):
                fitting = [i for i, each in enumerate(left) if is_a_pair(plot, each)]
                if fitting and number not in pairs:
                    pairs[number] = left.pop(fitting[0])

        for number, plot in enumerate(self.r.plots):
            name = plot.name or f"plot {number + 1}"
            if self.selection.takes(name):
                if number in pairs:
                    yield from self._plot(name, plot, pairs[number])
                else:
                    self.only_r.append(name)
        for number, plot in enumerate(self.python.plots, start=1):
            name = plot.name or f"plot {number}"
            if all(plot is not taken for taken in pairs.values()) and self.selection.takes(name):
                self.only_python.append(name)

    def _plot(self, name: str, r: Drawing, python: Drawing) -> Iterator[Item]:
        python_name = python.name or name
        if r.problem:
            self.findings.uncompared.append(f"{name}, which R cannot build")
            return
        if python.problem:
            report = f"{name} cannot be built in Python: {python.problem}"
            yield Item("plot", name, python_name, "could not run", report)
            return
        rtol = 0 if self.rules.tolerance is DEFAULT else self.rules.tolerance.rtol
        plots = PlotComparison(r, python, rtol)
        self.findings.uncompared += [f"in {name}, {each}" for each in plots.uncompared]
        lines = []
        for each in plots.differences:
            r_place = self.r.document.place(each.r.line or r.line)
            place = self.python.document.place(each.python.line or python.line)
            lines.append(
                f"{name} differs in {each.part}, at {r_place} and {place}.\n  {each.text}."
            )
            self.findings.mismatch(Place(name, python_name), each.text)
        status: Status = "differ" if lines else "agree"
        if lines or plots.layers_compared:
            yield Item("plot", name, python_name, status, "\n".join(lines), plots=plots)

    # Files

    def _files(self) -> Iterator[Item]:
        for name, text in self.r.files.items():
            if not self.selection.takes(name):
                continue
            other = self.python.files.get(name)
            if name not in self.python.files:
                self.only_r.append(name)
            elif text is None or other is None:
                self.findings.uncompared.append(f"the file {name}")
            else:
                yield self._table(name, text, other)
        unpaired = self.python.files.keys() - self.r.files.keys()
        self.only_python += sorted(filter(self.selection.takes, unpaired))

    def _table(self, name: str, r_text: str, text: str) -> Item:
        r, python = tables.read_both(r_text, text)
        if tables.separator(r_text) != tables.separator(text):
            self.findings.uncompared.append(f"the separator of {name}, which is another in R")
        rules = replace(self.rules, selection=self.selection.inside(name))
        place = Place(f"read.csv({quoted(name)})", f"pd.read_csv({quoted(name)})")
        return _item("file", name, name, compare_at(place, r, python, rules))


def _item(sort: Sort, name: str, python_name: str, result: Comparison) -> Item:
    heading = f"{name} differs." if result.status == "differ" else f"{name} could not be compared."
    report = "" if result.ok else "\n".join([heading, *result.details()])
    return Item(sort, name, python_name, result.status, report, result)


def roughly(rules: Rules, rtol: float) -> Rules:
    """The rules for a variable that comes from one of R's iterations, unless the user gave some."""
    return replace(rules, tolerance=Tolerance(rtol=rtol)) if rules.tolerance is DEFAULT else rules


def _differs_in_fractions_alone(result: Comparison) -> bool:
    """A count is never excused, and nor is a model, which has tolerances of its own."""
    if not result.failing or result.findings.roughly or result.findings.causes:
        return False
    return all(
        run.is_real and not is_whole(run.doubles(run.differing)[0]).any() for run in result.failing
    )


def _are_positions(value: object) -> bool:
    is_plain = isinstance(value, int | np.integer | np.ndarray | pd.Index | pd.Series)
    is_a_list = isinstance(value, list) and all(
        isinstance(each, int | np.integer) for each in value
    )
    return (is_plain or is_a_list) and np.asarray(value).dtype.kind in "iu"
