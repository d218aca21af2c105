import numpy as np
import pandas as pd
import pytest

import port
from port import (
    RRandom,
    gradient_descent,
    lm_fit,
    minibatch_descent,
    prcomp,
    pseudoinverse,
    ridge,
    svd_solve,
)
from port.fidelity.lecture import METHODS, check_method, example
from tests.helpers import a, agree, b, design, y

X = design(a, b)
BEST = [1.7433728981206704, 1.1610121991427633, 0.024919221892515664]  # coef(lm(y ~ a + b))

SOLVERS = {
    "lm_fit": lm_fit,
    "normal equations": port.normal_equations,
    "newton": port.newton,
    "svd": svd_solve,
    "ridge": lambda X, y: ridge(X, y, 0),
    "standardised ridge": lambda X, y: ridge(X, y, 0, standardise=True),
    "descent": lambda X, y: gradient_descent(X, y, tol=1e-11, standardise=True),
}
PROBLEMS = {
    "the lecture's": (design([1, 2, 3]), [1, 2, 2], [2 / 3, 1 / 2]),
    "unscaled": (X, y, BEST),
    "one column": ([1, 2], [2, 4], [2]),
    "a constant that is not 1, last": (
        np.column_stack([a, b, np.full(6, 2)]),
        y,
        [*BEST[1:], BEST[0] / 2],
    ),
    "a missing row": (np.vstack([X, X[0]]), [*y, np.nan], BEST),
    "no response": (X, np.zeros(6), [0, 0, 0]),
}


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("solver", SOLVERS)
def test_every_solver_on_every_known_answer(solver, problem):
    X, y, expected = PROBLEMS[problem]
    fit = SOLVERS[solver](X, y)
    assert isinstance(fit, port.Fit)
    agree(expected, fit.coefficients, rtol=1e-9)
    agree(np.array(y)[~np.isnan(y)], fit.fitted_values + fit.residuals)


@pytest.mark.parametrize("solver", SOLVERS)
def test_labels_carry_through_and_bad_input_is_refused(solver):
    frame = pd.DataFrame(X, list("uvwxyz"), ["one", "a", "b"])
    fit = SOLVERS[solver](frame, y)
    assert fit.coefficients.index.equals(frame.columns) and fit.residuals.index.equals(frame.index)
    for arguments in [(X, y[:-1]), (X * np.inf, y), (np.empty((0, 2)), []), ([["a"]], [1])]:
        with pytest.raises(port.InputError):
            SOLVERS[solver](*arguments)


@pytest.mark.parametrize(
    "name", [name for name in METHODS if "leave-one-out" not in name and "stochastic" not in name]
)
def test_tall_problems_against_r(r, name):
    result = check_method(name, 45_000 if "folds" in name else 15_000, r)
    assert result.ok, str(result)


@pytest.mark.parametrize("solver", [port.normal_equations, port.newton])
@pytest.mark.parametrize("columns", [(a, 2 * a), (1.7e9 + 60 * a,), (0 * a,), (a * 1e200,)])
def test_normal_equations_never_return_noise(solver, columns):
    with pytest.raises(port.IllConditionedError, match=r"Use lm.*svd_solve"):
        solver(design(*columns), y)


def test_normal_equations_keep_the_digits_that_solve_loses():
    agree(
        lm_fit(design(1.7e9 + 3600 * a), y).coefficients,
        port.normal_equations(design(1.7e9 + 3600 * a), y).coefficients,
        ulps=4,
    )


def test_ridge_as_mass_printed_it():
    fit = ridge(X, y, 2, standardise=True)  # MASS::lm.ridge(y ~ a + b, lambda = 2)
    agree(
        [2.8880031107005344, 0.84125983371677737, 0.033985678224900132],
        fit.coefficients,
        rtol=1e-13,
    )
    agree(
        [2.3124021020025483, 0.77042533349225251, 0.2283303393392481],
        [*fit.scaled_coefficients, fit.gcv],
        rtol=1e-13,
    )


def test_leave_one_out_with_an_intercept_is_refitting():
    X, y = example()
    Z = (X[:, 1:] - X[:, 1:].mean(0)) / X[:, 1:].std(0)
    full, penalty = design(*Z.T), np.diag([0, 5, 5, 5])
    rests = [(np.delete(full, i, 0), np.delete(y, i)) for i in range(len(y))]
    misses = [
        y[i] - full[i] @ np.linalg.solve(A.T @ A + penalty, A.T @ b)
        for i, (A, b) in enumerate(rests)
    ]
    agree(np.mean(np.square(misses)), ridge(X, y, [5, 50], standardise=True).cv_errors[5])


def test_cross_validation_shrinks_noise_and_spares_signal():
    rng = np.random.default_rng(0)
    wide = design(*rng.normal(size=(30, 40)))
    for options in ({}, {"folds": 5, "rng": RRandom(1)}):
        signal, noise = (
            ridge(wide, each, None, standardise=True, **options)
            for each in (wide.sum(1), rng.normal(size=40))
        )
        assert signal.lam < 0.01 and noise.lam > 30
        assert signal.lam == signal.cv_errors.idxmin()


def test_the_pseudoinverses_cut():
    M, far = np.diag([4, 1e-9]), design(a + 20000)
    agree([0.25, 0], np.diag(pseudoinverse(M, rtol=2**-26)))  # MASS::ginv(M)
    agree(
        [2.0283397491379636e-08, 0.00040576261334338183],
        svd_solve(far, y, rtol=2**-26).coefficients,
    )  # ginv(X) %*% y
    agree([0.25, 1e9], np.diag(pseudoinverse(M)))
    agree([-25380.158823555746, 1.2691176470601395], svd_solve(far, y).coefficients)


@pytest.mark.parametrize("units", [1e-15, 1, 1e6])
def test_the_shortest_solution_in_any_units(units):
    fit = svd_solve(design(a, 2 * a, b) * units, y * units)
    agree([BEST[0], BEST[1] / 5, 2 * BEST[1] / 5, BEST[2]], fit.coefficients)
    assert fit.rank == 3 and fit.condition_number > 1e15
    assert (svd_solve(X * units, y, rtol=0, atol=1e-12).rank == 0) == (units == 1e-15)


def test_pca_as_r_printed_it():
    Z = pd.DataFrame({"a": a, "b": b})
    pca = prcomp(Z)
    agree([24.883776851029513, 2.5555787918789172], pca.sdev, rtol=1e-13)
    agree(
        [[0.064332991644965407, -0.99792848751100827], [0.99792848751100827, 0.064332991644965407]],
        pca.rotation,
    )
    agree({"PC1": -8.5519583652899449, "PC2": 3.122962857165652}, pca.x.iloc[0])
    agree([1.2353264454470525, 0.68845375529453656], prcomp(Z, scale=True).sdev, rtol=1e-13)
    agree(Z, pca.reconstruct(2))
    agree(BEST, port.pcr(Z, y, 2).coefficients)
    with pytest.raises(port.InputError, match="'c' is constant"):
        prcomp(Z.assign(c=0.1), scale=True)


def test_a_diverging_rate_raises_even_before_it_overflows():
    """R's gd(rate, steps) divides by the 6 rows and has no factor 2, so its rate is 12 of ours."""
    with pytest.raises(port.StepTooLargeError) as caught:
        gradient_descent(X, y, 0.01 / 12, 10)
    assert 12 * caught.value.step_limit == pytest.approx(0.00099664008346494657)
    agree(
        [-22242966828.974384, -123028958212.91685, -1148857264527.1963],
        caught.value.trace[["x_new", "y_new", "x3_new"]].to_numpy()[-1],
    )
    for options in ({"epochs": 1000}, {"tol": 1e-8}):
        with pytest.raises(port.StepTooLargeError):
            gradient_descent(X, y, 0.01 / 12, **options)
        with pytest.raises(port.StepTooLargeError, match="Rates up to"):
            minibatch_descent(X, y, 0.01, batch_size=2, rng=RRandom(1), **options)


def test_falling_short_is_never_silent():
    with pytest.warns(port.ConvergenceWarning, match="After 1,000 epochs"):
        fit = gradient_descent(X, y, 0.0005 / 12, 1000)
    agree(
        [0.2724892794087414, 1.2457008210098122, 0.044327779689950927], fit.coefficients, rtol=1e-12
    )  # gd(0.0005, 1000)
    assert not fit.converged and len(fit.losses) == 1001 and (np.diff(fit.losses) < 0).all()
    with pytest.warns(port.ConvergenceWarning):
        assert not gradient_descent(design(1.7e9 + 60 * a), y).converged
    with pytest.warns(port.ConvergenceWarning):
        assert not minibatch_descent(X, y, batch_size=2).converged
    for solver in (gradient_descent, minibatch_descent):
        with pytest.raises(port.EpochLimitError):
            solver(X, y, epochs=5, tol=1e-8)


@pytest.mark.filterwarnings("error")
def test_the_lectures_settings_and_a_rate_of_our_choosing():
    X, y = example(300)
    for fit in (gradient_descent(X, y, 1e-3), gradient_descent(X, y)):
        assert fit.converged and fit.epochs == 10_000
        agree(lm_fit(X, y).coefficients, fit.coefficients)
    for size in (1, 32, 1000):
        agree(
            lm_fit(X, y).coefficients,
            minibatch_descent(X, y, batch_size=size, rng=RRandom(1)).coefficients,
            atol=0.01,
        )


def test_a_start_is_in_the_datas_units():
    agree([5, -1, 2], gradient_descent(X, y, start=[5, -1, 2], standardise=True).path[0])
