"""The list of methods that `lsqport fit` offers beside `lm`, each set up to need no tuning.

The command reads this list before it knows whether it has anything to solve. So each method
imports its own solver, and this module loads without NumPy.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from port.errors import InputError

if TYPE_CHECKING:
    from port.numerics.iteration import Progress
    from port.numerics.problem import Fit
    from port.solvers.standardised import Standardised

# Of each standardised coefficient, in standard deviations of y.
DESCENT_ACCURACY = 1e-9
MINIBATCH_ACCURACY = 1e-3
MINIBATCH_WORK = 10**10  # multiplications, after which it gives up


class Options(NamedTuple):
    """What the user may set. Each method reads only its own."""

    lam: float | None
    components: int | None
    seed: int
    progress: Progress | None


class Answer(NamedTuple):
    """A fit to the standardised data, and a note on how it was reached."""

    fit: Fit
    note: str


def _normal(data: Standardised, options: Options) -> Answer:
    from port.solvers.normal_equations import normal_equations

    return Answer(normal_equations(data.X, data.y), "Cholesky factors, refined")


def _svd(data: Standardised, options: Options) -> Answer:
    from port.solvers.svd import svd_solve

    fit = svd_solve(data.X, data.y)
    return Answer(fit, f"rank {fit.rank}, condition number {fit.condition_number:.3g}")


def _newton(data: Standardised, options: Options) -> Answer:
    from port.solvers.normal_equations import newton

    return Answer(newton(data.X, data.y), "one step")


def _descent(data: Standardised, options: Options) -> Answer:
    from port.solvers.descent import gradient_descent

    tol = data.gradient_tolerance(DESCENT_ACCURACY)
    fit = gradient_descent(data.X, data.y, tol=tol, progress=options.progress)
    return Answer(fit, f"{fit.epochs:,} epochs at rate {fit.rate:.3g}")


def _minibatch(data: Standardised, options: Options) -> Answer:
    from port.random.generator import RRandom
    from port.solvers.minibatch import minibatch_descent

    size = min(32, max(1, len(data.y) // 4))
    fit = minibatch_descent(
        data.X,
        data.y,
        epochs=min(2_000_000, max(100, MINIBATCH_WORK // data.X.size)),
        batch_size=size,
        tol=data.gradient_tolerance(MINIBATCH_ACCURACY),
        rng=RRandom(options.seed),
        progress=options.progress,
    )
    closeness = f"to within {MINIBATCH_ACCURACY:g} of the spread of y"
    return Answer(fit, f"{fit.epochs:,} epochs in batches of {size}, {closeness}")


def _pcr(data: Standardised, options: Options) -> Answer:
    from port.solvers.pca import pcr

    predictors = data.X.shape[1] - 1
    if data.scaling.intercept != 0 or predictors == 0:
        raise InputError(
            "Regression on components needs an intercept and a predictor. Change the formula."
        )
    k = min(predictors, len(data.y)) if options.components is None else options.components
    return Answer(pcr(data.X[:, 1:], data.y, k), f"{k} of {predictors} components")


def _ridge(data: Standardised, options: Options) -> Answer:
    from port.solvers.ridge import ridge

    fit = ridge(data.X, data.y, options.lam, standardise=True)
    note = f"λ = {fit.lam:.4g}"
    if options.lam is None:
        note += ", chosen by leave-one-out cross-validation"
    return Answer(fit, note)


METHODS: dict[str, Callable[[Standardised, Options], Answer]] = {
    "normal": _normal,
    "svd": _svd,
    "newton": _newton,
    "descent": _descent,
    "minibatch": _minibatch,
    "pcr": _pcr,
    "ridge": _ridge,
}
