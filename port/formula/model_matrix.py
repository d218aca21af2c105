"""R's `model.matrix`: the columns of numbers that a model frame stands for."""

import itertools
import math
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from port.errors import InputError
from port.formula.contrasts import Column, coded, indicators
from port.formula.model_frame import ModelFrame, Recipe
from port.formula.terms import Terms
from port.formula.values import Columns
from port.numerics.checks import MAX_COLUMNS, MAX_LENGTH, Floats
from port.numerics.threads import by_parts


@dataclass(frozen=True)
class ModelMatrix:
    """The matrix, with each column's name and term."""

    values: Floats
    names: list[str]
    assign: list[int]
    """As in R: 0 for the intercept, and otherwise the number of the column's term, from 1."""


class _Coding(NamedTuple):
    """How one variable enters one term."""

    position: int
    keeps_all_levels: bool


def model_matrix(frame: ModelFrame) -> ModelMatrix:
    """Build the model matrix, with R's columns in R's order."""
    terms = frame.recipe.terms
    rows = len(frame.index)
    codings = _codings(frame.recipe)
    widths = []
    for term in codings:
        widths.append(math.prod(_width(frame, each) for each in term))
    _check_size(terms, widths, rows)

    # Each column of the matrix is a product, with one factor for each variable in its term.
    products: list[tuple[Column, ...]] = []
    assign = []
    if terms.intercept:
        products.append((Column("(Intercept)", np.ones(rows, bool)),))
        assign.append(0)
    columns = {coding: _columns(frame, coding) for coding in set(itertools.chain(*codings))}
    for number, term in enumerate(codings, start=1):
        # R varies the first variable fastest, and itertools the last.
        for backwards in itertools.product(*(columns[coding] for coding in reversed(term))):
            products.append(backwards[::-1])
            assign.append(number)

    X = np.empty((rows, len(products)), order="F")

    def fill(part: slice) -> None:
        for j, (first, *others) in enumerate(products):
            X[part, j] = first.values[part]
            for other in others:
                X[part, j] *= other.values[part]

    by_parts(fill, *X.shape)
    names = [":".join(column.name for column in product) for product in products]
    return ModelMatrix(X, names, assign)


def _codings(recipe: Recipe) -> list[list[_Coding]]:
    """Decide, for each factor in each term, whether it keeps all its levels.

    A factor gives up one level if the rest of its term lies within an earlier term. Without an
    intercept, the first factor keeps them all, and so stands in for the intercept.
    """
    earlier_terms_with: dict[int, set[int]] = defaultdict(set)
    needs_stand_in = not recipe.terms.intercept
    codings = []
    for number, term in enumerate(recipe.terms.terms):
        coding = []
        for position in term:
            keeps_all_levels = False
            if position in recipe.levels:
                rest = [earlier_terms_with[other] for other in term if other != position]
                has_margin = not rest or bool(set.intersection(*rest))
                keeps_all_levels = needs_stand_in or not has_margin
                needs_stand_in = False
            coding.append(_Coding(position, keeps_all_levels))
        codings.append(coding)
        for position in term:
            earlier_terms_with[position].add(number)
    return codings


def _width(frame: ModelFrame, coding: _Coding) -> int:
    predictor = frame.predictors[coding.position]
    if isinstance(predictor, Columns):
        return len(predictor.suffixes)
    if coding.keeps_all_levels:
        return len(predictor.categories)
    contrasts = frame.recipe.contrasts[coding.position]
    return len(predictor.categories) - 1 if contrasts is None else len(contrasts.suffixes)


def _columns(frame: ModelFrame, coding: _Coding) -> list[Column]:
    name = frame.recipe.terms.variables[coding.position].text
    predictor = frame.predictors[coding.position]
    if isinstance(predictor, Columns):
        suffixes = predictor.suffixes if len(predictor.suffixes) > 1 else [""]
        return [Column(name + suffix, predictor.values[:, j]) for j, suffix in enumerate(suffixes)]
    if coding.keeps_all_levels:
        return indicators(name, predictor)
    return coded(name, predictor, frame.recipe.contrasts[coding.position])


def _check_size(terms: Terms, widths: list[int], rows: int) -> None:
    width = sum(widths) + int(terms.intercept)
    if width <= MAX_COLUMNS and width * rows <= MAX_LENGTH:
        return
    widest = terms.label(terms.terms[widths.index(max(widths))])
    raise InputError(
        f"The model has {width:,} columns, {max(widths):,} of them for {widest}. "
        f"The limits are {MAX_COLUMNS:,} columns and {MAX_LENGTH:,} cells. Take out a term."
    )
