"""The lecture's methods. Each check takes an X whose first column is ones, and a response."""

import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

import port
from port import RRandom
from port.fidelity.pair import Pair
from port.harness import Comparison, compare
from port.harness.r.caller import Caller
from port.numerics.checks import Floats

Both = tuple[object, object]
"""R's result, and the port's."""

LAMBDAS = np.array([0.01, 1, 10, 1000])


def _trace(path: Floats) -> pd.DataFrame:
    return pd.DataFrame(path).add_prefix("beta")


def _normal(r: Caller, X: Floats, y: Floats) -> Both:
    return r.call("normal.equations", X, y), port.normal_equations(X, y).coefficients


def _newton(r: Caller, X: Floats, y: Floats) -> Both:
    start = np.arange(1.0, X.shape[1] + 1)
    return r.call("newton.step", X, y, start), port.newton(X, y, start=start).path[1]


def _descent(r: Caller, X: Floats, y: Floats) -> Both:
    rate = 0.25 / len(y)
    fit = port.gradient_descent(X, y, rate, 150)
    from_r = r.call("gradient.descent", X, y, rate, 150)
    r_trace = _trace(from_r["path"]).assign(loss=from_r["losses"])
    return r_trace, _trace(fit.path).assign(loss=fit.losses)


def _minibatch(size: int, decay: float, r: Caller, X: Floats, y: Floats) -> Both:
    rate = 0.1 / len(y)
    fit = port.minibatch_descent(X, y, rate, 40, batch_size=size, decay=decay, rng=RRandom(5))
    from_r = r.call("minibatch.descent", X, y, rate, 40, size, decay, seed=5)
    return _trace(from_r), _trace(fit.path)


def _ridge(r: Caller, X: Floats, y: Floats) -> Both:
    return r.call("ridge", X, y, 2.0), port.ridge(X, y, 2).coefficients


def _mass_ridge(r: Caller, X: Floats, y: Floats) -> Both:
    fit = port.ridge(X, y, 2, standardise=True)
    ours = {name: getattr(fit, name) for name in ("coefficients", "scaled_coefficients", "gcv")}
    return r.call("mass.ridge", X, y, 2.0), ours


def _cross_validation(
    folds: int | None, standardise: bool, r: Caller, X: Floats, y: Floats
) -> Both:
    fit = port.ridge(X, y, LAMBDAS, folds=folds, standardise=standardise, rng=RRandom(5))
    return r.call("ridge.cv", X, y, LAMBDAS, folds, standardise, seed=5), np.asarray(fit.cv_errors)


def _pseudoinverse(r: Caller, X: Floats, y: Floats) -> Both:
    repeated = np.column_stack([X, X[:, 1]])[:12]
    inverse = r.call("MASS::ginv", repeated)
    shortest = port.svd_solve(repeated, y[:12]).coefficients
    return (inverse, inverse @ y[:12]), (port.pseudoinverse(repeated), shortest)


def _truncated(r: Caller, X: Floats, y: Floats) -> Both:
    fit = port.svd_solve(X, y, rank=2)
    ours = {"coefficients": fit.coefficients, "singular_values": fit.singular_values}
    return r.call("svd.solve", X, y, 2), ours


def _components(scale: bool, r: Caller, X: Floats, y: Floats) -> Both:
    pca = port.prcomp(X[:, 1:], scale=scale)
    signs = np.sign(np.asarray(pca.rotation)[0])
    ours = {
        "sdev": pca.sdev,
        "rotation": pca.rotation * signs,
        "x": pca.x * signs,
        "rebuilt": pca.reconstruct(2),
        "error": pca.reconstruction_errors()[2],
    }
    return r.call("components", X[:, 1:], scale, 2), ours


def _pcr(r: Caller, X: Floats, y: Floats) -> Both:
    fit = port.pcr(X[:, 1:], y, 2, scale=True)
    return r.call("component.regression", X[:, 1:], y, 2, True), fit.coefficients


METHODS: dict[str, Callable[[Caller, Floats, Floats], Both]] = {
    "normal equations": _normal,
    "Newton's method": _newton,
    "gradient descent": _descent,
    "mini-batch descent": partial(_minibatch, 7, 0.0),
    "stochastic descent with decay": partial(_minibatch, 1, 0.01),
    "ridge: the lecture's": _ridge,
    "ridge: MASS::lm.ridge": _mass_ridge,
    "ridge: leave-one-out": partial(_cross_validation, None, False),
    "ridge: 5 folds": partial(_cross_validation, 5, False),
    "ridge: 3 folds, standardised": partial(_cross_validation, 3, True),
    "pseudoinverse: MASS::ginv": _pseudoinverse,
    "truncated SVD": _truncated,
    "prcomp": partial(_components, False),
    "prcomp, scaled": partial(_components, True),
    "regression on components": _pcr,
}


def example(rows: int = 24) -> tuple[Floats, Floats]:
    """A well-conditioned X, whose first column is ones, and a response."""
    a, b, c, noise = RRandom(4).runif(4 * rows, -1, 1).reshape(4, rows)
    X = np.column_stack([np.ones(rows), 2 * a, a + b, 0.5 + c])
    return X, 3 + 2 * a - b + c / 2 + noise / 4


def check_method(name: str, rows: int, r: Caller) -> Comparison:
    """The values are near 1 and the condition number is under 10, so 1e-12 is generous."""
    # The paths are cut short on purpose.
    with warnings.catch_warnings(action="ignore", category=port.ConvergenceWarning):
        from_r, ours = METHODS[name](r, *example(rows))
    return compare(from_r, ours, rtol=1e-11, atol=1e-12)


PAIRS = [Pair(name, "lecture.R", partial(check_method, name, 24)) for name in METHODS]
