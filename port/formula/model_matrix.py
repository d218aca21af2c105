"""R's `model.frame` and `model.matrix`."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from formulaic.transforms.contrasts import PolyContrasts

from port.errors import FormulaError, InputError
from port.formula.evaluation import Columns, Logical, Time, as_factor, evaluate, is_text, numbers
from port.formula.terms import Terms, expand
from port.numerics import checks
from port.numerics.checks import Floats
from port.numerics.problem import Problem
from port.numerics.threads import by_parts


@dataclass
class Design:
    """A formula, and what it learned from the data that it was fitted to."""

    terms: Terms
    memory: dict[str, Any] = field(default_factory=dict)
    levels: dict[int, pd.CategoricalDtype] = field(default_factory=dict)

    def values(self, frame: pd.DataFrame, *, response: bool) -> dict[int, Any]:
        """Each variable, by its position. Without the response, only those that a prediction needs."""
        needed = {*itertools.chain(*self.terms.terms), *self.terms.offsets}
        values = {
            i: evaluate(each, frame, self.memory)
            for i, each in enumerate(self.terms.variables)
            if response or i in needed
        }
        for i, value in values.items():
            if len(_cells(value)) != len(frame):
                raise FormulaError(
                    f"{self.terms.variables[i].text} does not have one value a row. Take it out."
                )
        return values

    def learn_levels(self, values: dict[int, Any]) -> None:
        for i in set(itertools.chain(*self.terms.terms)):
            if isinstance(values[i], Logical):
                self.levels[i] = pd.CategoricalDtype(["FALSE", "TRUE"])
            elif is_text(values[i]):
                values[i] = as_factor(values[i])
                self.levels[i] = values[i].dtype
                if len(self.levels[i].categories) < 2:
                    raise InputError(
                        f"{self.terms.variables[i].text} has only one level in the complete rows. Take it out."
                    )

    def matrix(self, values: dict[int, Any], rows: int) -> tuple[Floats, list[str]]:
        codings = list(self._codings())
        widths = [
            math.prod(self._width(i, values[i], full) for i, full in term) for term in codings
        ]
        width = sum(widths) + self.terms.intercept
        if width > checks.MAX_COLUMNS or width * rows > checks.MAX_LENGTH:
            widest = ":".join(
                self.terms.variables[i].text for i, _ in codings[widths.index(max(widths))]
            )
            raise InputError(
                f"The model has {width:,} columns, {max(widths):,} of them for {widest}. "
                f"The limits are {checks.MAX_COLUMNS:,} columns and {checks.MAX_LENGTH:,} cells. Take out a term."
            )
        X, names = np.empty((rows, width), order="F"), ["(Intercept)"] * self.terms.intercept
        recipes = [[np.broadcast_to(1.0, rows)]] * self.terms.intercept
        for term in codings:
            parts = [self._columns(i, values[i], full) for i, full in term]
            for combination in itertools.product(
                *reversed(parts)
            ):  # the first variable varies fastest
                names.append(":".join(name for name, _ in reversed(combination)))
                recipes.append([column for _, column in reversed(combination)])

        def fill(part: slice) -> None:
            for j, (first, *others) in enumerate(recipes):
                X[part, j] = first[part]
                for other in others:
                    X[part, j] *= other[part]

        by_parts(fill, rows, width)
        return X, names

    def offset(self, values: dict[int, Any]) -> Any:
        return sum((values[i] for i in self.terms.offsets), 0.0)

    def _codings(self) -> Iterator[list[tuple[int, bool]]]:
        """For each term, its variables and whether each keeps all its levels.

        A factor gives up one level if the rest of its term is already in the model. Without an
        intercept, the first factor keeps them all.
        """
        stands_in = not self.terms.intercept
        for k, term in enumerate(self.terms.terms):
            coding = []
            for i in term:
                rest, full = set(term) - {i}, False
                if i in self.levels:
                    full = stands_in or bool(
                        rest and not any(map(rest.issubset, self.terms.terms[:k]))
                    )
                    stands_in = False
                coding.append((i, full))
            yield coding

    def _width(self, i: int, value: Any, full: bool) -> int:
        if i in self.levels:
            return len(self.levels[i].categories) - (not full)
        return len(value.suffixes) if isinstance(value, Columns) else 1

    def _columns(self, i: int, value: Any, full: bool) -> list[tuple[str, Any]]:
        name = self.terms.variables[i].text
        if i not in self.levels:
            if is_text(value):
                raise InputError(f"{name} was numbers in the fit, but is text here. Convert it.")
            if isinstance(value, Columns):
                return [
                    (name + suffix, column)
                    for suffix, column in zip(value.suffixes, value.values.T, strict=True)
                ]
            return [(name, numbers(value))]
        levels, given = self.levels[i].categories, as_factor(value)
        if len(new := given.categories.difference(levels)):
            raise InputError(
                f"{name} has the level {new[0]!r}, which the fit never saw. Remove those rows."
            )
        codes = given.set_categories(levels).codes
        if full or not self.levels[i].ordered:
            return [(name + level, codes == k) for k, level in enumerate(levels) if full or k]
        contrasts = np.asarray(PolyContrasts().get_coding_matrix(list(levels), reduced_rank=True))
        suffixes = [".L", ".Q", ".C", *(f"^{k}" for k in range(4, len(levels)))]
        return [
            (name + suffix, column[codes])
            for suffix, column in zip(suffixes, contrasts.T, strict=False)
        ]


def model(formula: str, frame: Any, weights: Any = None) -> tuple[Design, Problem, Any]:
    """A formula on a table: its design, its least-squares problem, and the offset taken from the response."""
    frame = as_frame(frame)
    design = Design(expand(formula, tuple(frame.columns)))
    values = design.values(frame, response=True)
    if is_text(values[0]) or isinstance(values[0], Columns):
        raise InputError(
            f"The response {design.terms.variables[0].text} must be one column of numbers. Convert it."
        )
    if isinstance(weights, str) and weights not in frame:
        raise InputError(f"There is no column {weights!r} for the weights. Check its spelling.")
    if weights is not None:
        checks.same_order(frame, weights=weights)
        values[-1] = checks.vector(
            "weights", frame[weights] if isinstance(weights, str) else weights, len(frame), "rows"
        )
    doubtful = {
        i: value
        for i, value in values.items()
        if is_text(value) or not checks.all_finite(_cells(value))
    }
    index, missing = frame.index, incomplete(doubtful, len(frame))
    if missing.all():
        gaps = {
            i: incomplete({i: value}, len(frame)).sum() for i, value in values.items() if i >= 0
        }
        worst = design.terms.variables[max(gaps, key=gaps.__getitem__)].text
        raise InputError(
            f"No row is complete in the columns used; {worst} has most gaps. Fill it in or take it out."
        )
    if missing.any():
        index, values = index[~missing], {i: _rows(value, ~missing) for i, value in values.items()}
    for i in doubtful.keys() & {0, *itertools.chain(*design.terms.terms), *design.terms.offsets}:
        if not is_text(values[i]) and not checks.all_finite(cells := _cells(values[i])):
            row = index[np.argwhere(np.isinf(cells))[0, 0]]
            place = (
                f"{index.name or 'row'} {row!r}"
                if isinstance(row, str)
                else f"{index.name or 'row'} {row}"
            )
            raise InputError(
                f"{design.terms.variables[i].text} is infinite at {place}. Remove the row, or make it NA."
            )
    design.learn_levels(values)
    X, names = design.matrix(values, len(index))
    if not names:
        raise FormulaError(f"{formula} has nothing to fit. Add a term.")
    y, offset = numbers(values[0]), design.offset(values)
    w = checks.weights(values[-1]) if -1 in values else None
    return design, Problem(X, y - offset, w, pd.Index(names), index, int(missing.sum())), offset


def as_frame(frame: Any) -> pd.DataFrame:
    try:
        frame = frame if isinstance(frame, pd.DataFrame) else pd.DataFrame(frame)
    except (ValueError, TypeError):
        raise InputError(
            'The data must be a DataFrame, or a dict of equally long lists such as {"a": [1]}.'
        ) from None
    return frame if frame.columns.dtype == "str" else frame.rename(columns=str)


def incomplete(values: dict[int, Any], rows: int) -> Any:
    missing = np.zeros(rows, bool)
    for value in values.values():
        gaps = pd.isna(_cells(value))
        missing |= gaps if gaps.ndim == 1 else gaps.any(axis=1)
    return missing


def _cells(value: Any) -> Any:
    return value.values if isinstance(value, Logical | Time | Columns) else value


def _rows(value: Any, keep: Any) -> Any:
    return (
        value._replace(values=value.values[keep])
        if isinstance(value, Logical | Time | Columns)
        else value[keep]
    )
