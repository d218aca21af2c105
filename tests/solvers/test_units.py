"""No solver's answer depends on the columns' units."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import port
from port import RRandom, lm_fit, pcr, prcomp, pseudoinverse, ridge, svd_solve
from tests.exact import exact
from tests.helpers import a, agree, b, design, y

VANISHING = Fraction(1, 10**200)  # ridge tends to the shortest solution

SOLVERS = {
    "lm_fit": lambda X, y: lm_fit(X, y).coefficients,
    "normal equations": lambda X, y: port.normal_equations(X, y).coefficients,
    "newton": lambda X, y: port.newton(X, y).coefficients,
    "svd": lambda X, y: svd_solve(X, y).coefficients,
    "pseudoinverse": lambda X, y: pseudoinverse(X) @ y,
    "ridge": lambda X, y: ridge(X, y, 0).coefficients,
    "standardised ridge": lambda X, y: ridge(X, y, 0, standardise=True).coefficients,
    "pcr": lambda X, y: pcr(X[:, 1:], y, X.shape[1] - 1).coefficients,
    "scaled pcr": lambda X, y: pcr(X[:, 1:], y, X.shape[1] - 1, scale=True).coefficients,
    "descent": lambda X, y: port.gradient_descent(X, y, tol=1e-11, standardise=True).coefficients,
    "mini-batch": lambda X, y: (
        port.minibatch_descent(X, y, batch_size=len(y), tol=1e-11, standardise=True).coefficients
    ),
}

seeds = st.integers(0, 10**6)
powers = st.lists(st.integers(-12, 15), min_size=1, max_size=5)


def rescaled(seed, powers, rows=20):
    rng = np.random.default_rng(seed)
    X = design(*rng.normal(1, 1, (len(powers), rows)))
    response = X @ rng.uniform(1, 2, X.shape[1]) + 0.1 * rng.normal(size=rows)
    return X * 10.0 ** np.array([0, *powers]), response


@pytest.mark.parametrize("solver", SOLVERS)
@given(seeds, powers)
def test_every_solver_matches_fractions_in_any_units(solver, seed, powers):
    X, y = rescaled(seed, powers)
    agree(exact(X, y), SOLVERS[solver](X, y), rtol=1e-10)


@given(seeds, powers, st.sampled_from([1e-20, 1e-3, 1.0, 1e12]), st.sampled_from([3, 20]))
def test_ridge_cuts_nothing(seed, powers, lam, rows):
    X, y = rescaled(seed, powers, rows)
    agree(exact(X, y, penalty=lam), ridge(X, y, lam).coefficients, rtol=1e-8)


@given(seeds, powers)
def test_standardised_ridge_in_any_units(seed, powers):
    X, y = rescaled(seed, powers)
    penalty = np.append(0, 2 * X[:, 1:].var(axis=0))
    agree(exact(X, y, penalty=penalty), ridge(X, y, 2, standardise=True).coefficients, rtol=1e-10)


@given(seeds, powers, st.integers(-30, 30))
def test_the_shortest_solution_with_a_repeated_column_in_any_units(seed, powers, doublings):
    X, y = rescaled(seed, powers)
    X = np.column_stack([X, X[:, -1] * 2.0**doublings])
    fit = svd_solve(X, y)
    assert fit.rank == X.shape[1] - 1
    agree(exact(X, y, penalty=VANISHING), fit.coefficients, rtol=1e-8)
    agree(exact(X, y, penalty=1), ridge(X, y, 1).coefficients, rtol=1e-8)


@pytest.mark.parametrize("rows", [40, 12_000])
def test_rates_beside_dollars(rows):
    rate, score, dollars, noise = RRandom(1).rnorm(4 * rows).reshape(4, rows)
    X = design(0.05 + 0.01 * rate, 50 + 10 * score, 3e13 + 5e12 * dollars)
    y = 3 + rate + score + dollars + noise
    agree(exact(X, y, penalty=1), ridge(X, y, 1).coefficients, rtol=1e-10)
    best = exact(X, y)
    agree(best, svd_solve(X, y).coefficients, rtol=1e-13)
    agree(best, pcr(X[:, 1:], y, 3).coefficients, rtol=1e-10)


def test_cross_validation_in_any_units():
    X, y = rescaled(1, [-9, 2, 14], rows=8)
    misses = []
    for i in range(8):
        beta = exact(np.delete(X, i, 0), np.delete(y, i), penalty=1)
        misses.append(y[i] - X[i] @ beta)
    for folds in (None, 8):
        agree(np.mean(np.square(misses)), ridge(X, y, [1, 9], folds=folds).cv_errors[1])


def test_unix_times_a_minute_apart_keep_their_slope():
    X = design(1.7e9 + 60 * a)
    agree(exact(X, y), svd_solve(X, y).coefficients, rtol=1e-14)


def test_a_difference_of_two_timestamps_is_seen_to_depend_on_them():
    start = 1.7e9 + 3600 * a
    assert svd_solve(design(start, start + b, b), y).rank == 3


def test_a_small_component_keeps_its_digits():
    X, _ = rescaled(2, [15, -12])
    unexplained = lm_fit(X[:, :2], X[:, 2]).residuals
    agree(np.std(unexplained, ddof=1), prcomp(X[:, 1:]).sdev[1])


def test_components_that_do_not_vary_still_have_directions():
    pca = prcomp(np.column_stack([a, 2 * a, 1e9 * b]))
    assert pca.sdev[2] == 0
    agree(np.eye(3), pca.rotation.T @ pca.rotation, atol=1e-14)


def test_prcomp_uses_a_given_centre_and_scale(r):
    Z = pd.DataFrame({"a": a, "b": b})
    from_r = r.eval("prcomp(Z, center = c(1, 5), scale. = c(2, 30))", Z=Z)
    pca = prcomp(Z, center=[1, 5], scale=[2, 30])
    agree(from_r["sdev"], pca.sdev)
    agree(np.abs(from_r["x"]), np.abs(pca.x))
    for options, message in [
        ({"center": [1]}, "1 values but there are 2 columns"),
        ({"scale": [1, 0]}, "holds a zero"),
        ({"center": Z.mean()[::-1]}, "another order"),
    ]:
        with pytest.raises(port.InputError, match=message):
            prcomp(Z, **options)


@pytest.mark.parametrize("shape", [(20, 1000), (150, 130), (70, 200)])
def test_wide_and_dependent_columns_are_dropped_as_in_r(r, shape):
    rng = np.random.default_rng(0)
    X = rng.normal(size=shape)
    X[:, 5::3] = X[:, 4:-1:3] - 2 * X[:, :1]
    X[:, 10::7] = 0
    response = rng.normal(size=len(X))
    agree(r.call("lm.fit.coefficients", X, response), lm_fit(X, response).coefficients, rtol=1e-8)
