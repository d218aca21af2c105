"""R's `lm`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from port.base.formatting import format_named, format_numbers
from port.formula.model_matrix import Design, as_frame, incomplete, model
from port.models.lm_fit import LinearFit, least_squares
from port.numerics.checks import Floats


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LinearModel(LinearFit):
    """A fit that knows its formula, and so can predict from a table."""

    design: Design
    offset: Any

    @property
    def call(self) -> str:
        return f"lm(formula = {self.design.terms.text})"

    @property
    def has_intercept(self) -> bool:
        return self.design.terms.intercept

    @cached_property
    def fitted_values(self) -> pd.Series:
        return self.problem.by_row(self.problem.y - self.exact_residuals + self.offset)

    def _new_rows(self, X: Any) -> tuple[Floats, Any]:
        frame = as_frame(X)
        values = self.design.values(frame, response=False)
        rows, _ = self.design.matrix(values, len(frame))
        rows[incomplete(values, len(frame))] = np.nan
        return rows, pd.Series(
            rows @ np.nan_to_num(self.coefficients) + self.design.offset(values), frame.index
        )

    def __repr__(self) -> str:
        texts = [text.replace("NaN", "NA") for text in format_numbers(self.coefficients, 4)]
        return "\n".join(
            ["Call:", self.call, "", "Coefficients:", *format_named(self.names, texts)]
        )


def lm(
    formula: str, frame: Any, *, weights: ArrayLike | str | None = None, tol: float = 1e-7
) -> LinearModel:
    """`lm(formula, frame, weights)`. `weights` is a vector or a column's name.

    A formula means what it does in R, or is refused by name. Its variables come from the table
    alone, and it can run no code. docs/lm.md lists the deliberate differences from R.
    """
    design, problem, offset = model(formula, frame, weights)
    return LinearModel(**vars(least_squares(problem, tol)), design=design, offset=offset)
