"""What the four figures show: one set of points, descended twice."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypedDict, Unpack

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from port.errors import InputError
from port.experiment import FIGURE4_EPS, POST
from port.figures.surface import Surface, published_surface, surface_around
from port.numerics import checks
from port.numerics.checks import Floats
from port.post import grad_desc
from port.solvers.simple_regression import SimpleRegression
from port.solvers.traces import path_of

SMALLER = FIGURE4_EPS / POST.eps


class Settings(TypedDict, total=False):
    """How to descend. `table_study` describes each. One that is None or absent is derived."""

    step: float | None
    small_step: float | None
    tolerance: float | None
    start: ArrayLike | None
    standardise: bool | None


@dataclass(frozen=True, eq=False)
class Study:
    """Two descents towards one line, which every figure function can draw.

    Attributes
    ----------
    line : SimpleRegression
        The points, and the line that `lm` finds as `line.control`.
    step, small_step, tolerance, start
        The settings, in the descent's coordinates: the data's own, or standardised ones.
    trace, small_trace : DataFrame
        What `grad_desc` gave for each step.
    generated : bool
        Whether the points came from `generate_data`.

    Notes
    -----
    The post's R keeps these in global variables.

    Examples
    --------
    >>> from port.figures import post_study
    >>> study = post_study()
    >>> len(study.trace), len(study.small_trace)
    (526, 878)
    """

    line: SimpleRegression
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
        return (
            (self.step, self.tolerance, tuple(self.start)) == (POST.eps, POST.delta, POST.start)
            and self.small_step <= self.step
            and self.generated
            and not self.line.standardised
            and np.array_equal(self.line.b, SimpleRegression.generated().b)
        )

    @cached_property
    def surface(self) -> Surface:
        """The loss, on a grid that holds both paths."""
        if self.is_published:
            return published_surface(self.line, self.trace)
        paths = [self.path(self.trace), self.path(self.small_trace)]
        return surface_around(self.line, self.start, paths)

    def path(self, trace: pd.DataFrame) -> Floats:
        """Return every iterate of a trace, one in each row, from the start."""
        return path_of(self.start, trace)

    def end(self, trace: pd.DataFrame) -> Floats:
        """Return the last intercept and slope of a trace, in the data's own units."""
        return self.line.scaling.to_data_units(self.path(trace)[-1])


def post_study(line: SimpleRegression | None = None, **settings: Unpack[Settings]) -> Study:
    """Run the post's experiment.

    Parameters
    ----------
    line : SimpleRegression, optional
        Other generated data, from `SimpleRegression.generated`.
    **settings
        As in `table_study`. The post's own are the defaults, wherever they work on the data.

    Returns
    -------
    Study

    Notes
    -----
    The smaller step is 0.0006, as the post's Figure 4 was drawn, though its text says 0.0005.

    Examples
    --------
    >>> from port.figures import post_study
    >>> len(post_study(small_step=0.0005).small_trace)
    1054
    """
    line = line or SimpleRegression.generated()
    step = POST.eps if 0.98 * line.loss.step_limit > POST.eps else line.good_step()
    if not settings.get("standardise") and line.settles(step * SMALLER, POST.delta, POST.start):
        if settings.get("step") is None:
            settings["step"] = step
        if settings.get("tolerance") is None:
            settings["tolerance"] = POST.delta
        if settings.get("start") is None:
            settings["start"] = POST.start
    return _study(line, generated=True, **settings)


def table_study(frame: pd.DataFrame, x: str, y: str, **settings: Unpack[Settings]) -> Study:
    """Run the post's experiment on two columns of a table.

    Parameters
    ----------
    frame : DataFrame
    x, y : str
        The names of the predictor and the response.
    step, tolerance : float, optional
        The post's `eps` and `delta`. Like the other settings, they are derived if left out.
    small_step : float, optional
        For Figure 4.
    start : array_like, optional
        An intercept and a slope, always in the data's own units.
    standardise : bool, optional
        By default the data are standardised if plain descent would be too slow, unless a step or
        a tolerance is given, since those belong to one set of coordinates.

    Returns
    -------
    Study

    Notes
    -----
    The post's settings, grid and labels suit only its own data. These suit any.

    Examples
    --------
    >>> import pandas as pd
    >>> from port.figures import table_study
    >>> study = table_study(pd.DataFrame({"x": [1, 2, 3], "y": [1, 2, 2]}), "x", "y")
    >>> study.end(study.trace).round(3)
    array([0.667, 0.5  ])
    """
    for name in (x, y):
        if name not in frame:
            choices = ", ".join(map(str, frame))
            raise InputError(f"There is no column {name!r}. Choose from: {choices}.")
    line = SimpleRegression.of(frame[x], frame[y], str(x), str(y))
    return _study(line, generated=False, **settings)


def _study(
    line: SimpleRegression,
    *,
    generated: bool,
    step: float | None = None,
    small_step: float | None = None,
    tolerance: float | None = None,
    start: ArrayLike | None = None,
    standardise: bool | None = None,
) -> Study:
    given_start = None
    if start is not None:
        given_start = checks.finite("start", checks.vector("start", start, 2, "coefficients"))
    if standardise is None and step is None and small_step is None and tolerance is None:
        first = line.good_start() if given_start is None else given_start
        standardise = not line.settles(line.good_step() * SMALLER, line.good_tolerance(), first)
    if standardise:
        line = replace(line, standardised=True)

    if step is None:
        step = line.good_step()
    if small_step is None:
        small_step = float(f"{step * SMALLER:.12g}")
    if tolerance is None:
        tolerance = line.good_tolerance()
    first = line.good_start() if given_start is None else line.scaling.to_scaled_units(given_start)
    trace = grad_desc(line.A, line.b, step, tolerance, first)
    small_trace = grad_desc(line.A, line.b, small_step, tolerance, first)
    return Study(line, step, small_step, tolerance, first, trace, small_trace, generated)
