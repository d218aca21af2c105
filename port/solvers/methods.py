"""Every method by name, set up so that it needs no tuning: on standardised columns, to a tolerance."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from port.errors import InputError
from port.numerics.iteration import Progress
from port.numerics.problem import Fit, Problem
from port.numerics.squared_loss import Bowl
from port.numerics.standardising import Scaling
from port.random.generator import RRandom
from port.solvers.descent import gradient_descent
from port.solvers.minibatch import minibatch_descent
from port.solvers.normal_equations import newton, normal_equations
from port.solvers.pca import pcr
from port.solvers.ridge import ridge
from port.solvers.svd import svd_solve

DESCENT_ACCURACY, MINIBATCH_ACCURACY = (
    1e-9,
    1e-3,
)  # of each standardised coefficient, in spreads of y
MINIBATCH_WORK = 10**10  # multiplications, after which it gives up

Answer = tuple[Fit, str]
"""A fit on the standardised columns, and a note on how it was reached."""


@dataclass(frozen=True)
class Methods:
    problem: Problem
    lam: float | None = None
    components: int | None = None
    seed: int = 1
    progress: Progress | None = None

    def solve(self, name: str) -> Answer:
        """The fit in the data's own units, and a note."""
        method: Callable[[], Answer] = getattr(self, f"_{name}")
        fit, note = method()
        scaled = np.array(fit.coefficients)
        if self._scaling.intercept is not None:
            scaled[self._scaling.intercept] += self.problem.y.mean()
        return Fit(
            fit.method,
            self.problem.by_column(self._scaling.to_data_units(scaled)),
            self.problem,
            fit.rank,
        ), note

    @cached_property
    def _scaling(self) -> Scaling:
        return Scaling.of(self.problem.X)

    @cached_property
    def _data(self) -> tuple[np.ndarray, np.ndarray]:
        y = self.problem.y
        return self._scaling.apply(
            self.problem.X
        ), y if self._scaling.intercept is None else y - y.mean()

    @cached_property
    def _bowl(self) -> Bowl:
        return Bowl(*self._data)

    def _tolerance(self, accuracy: float) -> float:
        """A gradient this short puts the coefficients within `accuracy` of the best, unless rounding hides it."""
        bowl, y = self._bowl, self._data[1]
        floor = 1e-14 * bowl.curvatures[0] * np.linalg.norm(bowl.bottom)
        return float(2 * max(accuracy * np.sqrt(np.mean(y**2)) * bowl.curvatures[-1], floor))

    def _normal(self) -> Answer:
        return normal_equations(*self._data), "Cholesky factors, refined"

    def _newton(self) -> Answer:
        return newton(*self._data), "one step"

    def _svd(self) -> Answer:
        fit = svd_solve(*self._data)
        return fit, f"rank {fit.rank}, condition number {fit.condition_number:.3g}"

    def _descent(self) -> Answer:
        fit = gradient_descent(
            *self._data, tol=self._tolerance(DESCENT_ACCURACY), progress=self.progress
        )
        return fit, f"{fit.epochs:,} epochs at rate {fit.rate:.3g}"

    def _minibatch(self) -> Answer:
        X, y = self._data
        size, cap = min(32, max(1, len(y) // 4)), min(2_000_000, max(100, MINIBATCH_WORK // X.size))
        tol, rng = self._tolerance(MINIBATCH_ACCURACY), RRandom(self.seed)
        fit = minibatch_descent(
            X, y, None, cap, batch_size=size, tol=tol, rng=rng, progress=self.progress
        )
        return (
            fit,
            f"{fit.epochs:,} epochs in batches of {size}, to within {MINIBATCH_ACCURACY:g} of the spread of y",
        )

    def _ridge(self) -> Answer:
        fit = ridge(*self._data, self.lam, standardise=True)
        return fit, f"λ = {fit.lam:.4g}" + ", chosen by leave-one-out cross-validation" * (
            self.lam is None
        )

    def _pcr(self) -> Answer:
        X, y = self._data
        if self._scaling.intercept != 0 or X.shape[1] < 2:
            raise InputError(
                "Regression on components needs an intercept and a predictor. Change the formula."
            )
        k = min(X.shape[1] - 1, len(y)) if self.components is None else self.components
        return pcr(X[:, 1:], y, k), f"{k} of {X.shape[1] - 1} components"
