"""What the four figures show: one set of points, descended twice."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from port.errors import InputError
from port.figures.surface import Surface, published_surface, surface_around
from port.numerics import checks
from port.numerics.checks import Floats
from port.numerics.iteration import path_of
from port.post import grad_desc
from port.solvers.simple_regression import POST_START, POST_STEP, POST_TOLERANCE, Line

SMALLER = 0.6  # Figure 4's step as a share of Figure 2's. The post's text says a half; its figure shows this.


@dataclass(frozen=True, eq=False)
class Study:
    """Two descents on one line. Steps, tolerance, start and traces are in the descent's coordinates."""

    line: Line
    step: float
    small_step: float
    tolerance: float
    start: Floats
    trace: pd.DataFrame
    small_trace: pd.DataFrame
    generated: bool

    @cached_property
    def is_published(self) -> bool:
        """Whether Figure 2 is the post's own, and Figure 4 fits on it."""
        settings = (self.step, self.tolerance, tuple(self.start), self.line.standardised)
        same = (
            settings == (POST_STEP, POST_TOLERANCE, POST_START, False)
            and self.small_step <= self.step
        )
        return same and self.generated and np.array_equal(self.line.b, Line.generated().b)

    @cached_property
    def surface(self) -> Surface:
        if self.is_published:
            return published_surface(self.line, self.trace)
        return surface_around(
            self.line, self.start, [self.path(self.trace), self.path(self.small_trace)]
        )

    def path(self, trace: pd.DataFrame) -> Floats:
        """Every iterate of a trace, one a row, from the start."""
        return path_of(self.start, trace)

    def end(self, trace: pd.DataFrame) -> Floats:
        """The last intercept and slope of a trace, in the data's own units."""
        return self.line.in_data_units(*self.path(trace)[-1])


def post_study(line: Line | None = None, **settings: Any) -> Study:
    """The post's experiment. Give it `Line.generated(seed, ...)` for other data, or `table_study`'s settings.

    The post's step, tolerance and start are the defaults wherever they work on the data.
    """
    line = line or Line.generated()
    step = POST_STEP if 0.98 * line.step_limit > POST_STEP else line.good_step()
    if not settings.get("standardise") and line.settles(step * SMALLER, POST_TOLERANCE, POST_START):
        posts = {"step": step, "tolerance": POST_TOLERANCE, "start": POST_START}
        settings = posts | {name: value for name, value in settings.items() if value is not None}
    return _study(line, True, **settings)


def table_study(
    frame: pd.DataFrame,
    x: str,
    y: str,
    *,
    step: float | None = None,
    small_step: float | None = None,
    tolerance: float | None = None,
    start: ArrayLike | None = None,
    standardise: bool | None = None,
) -> Study:
    """The same experiment on two columns of a table. Settings left out are derived from the data.

    The data are standardised if plain descent would be too slow, unless a step or a tolerance is
    given: those belong to one set of coordinates. `start` is always in the data's own units.
    """
    for name in (x, y):
        if name not in frame:
            raise InputError(
                f"There is no column {name!r}. Choose from: {', '.join(map(str, frame))}."
            )
    line = Line.of(frame[x], frame[y], str(x), str(y))
    return _study(line, False, step, small_step, tolerance, start, standardise)


def _study(
    line: Line,
    generated: bool,
    step: float | None = None,
    small_step: float | None = None,
    tolerance: float | None = None,
    start: ArrayLike | None = None,
    standardise: bool | None = None,
) -> Study:
    given = (
        None
        if start is None
        else checks.finite("start", checks.vector("start", start, 2, "coefficients"))
    )
    if standardise is None and step is None and small_step is None and tolerance is None:
        first = line.good_start() if given is None else given
        standardise = not line.settles(line.good_step() * SMALLER, line.good_tolerance(), first)
    if standardise:
        line = replace(line, standardised=True)
    step = line.good_step() if step is None else step
    small_step = float(f"{step * SMALLER:.12g}") if small_step is None else small_step
    tolerance = line.good_tolerance() if tolerance is None else tolerance
    first = line.good_start() if given is None else line.in_descent_units(*given)
    trace, small_trace = (
        grad_desc(line.A, line.b, each, tolerance, first) for each in (step, small_step)
    )
    return Study(line, step, small_step, tolerance, first, trace, small_trace, generated)
