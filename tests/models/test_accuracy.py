"""`lm_fit` against certified and exact solutions."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.nist import correct_digits, load
from port import lm_fit
from port.numerics import compiling
from tests.exact import exact
from tests.helpers import agree, design

LIMITS = {
    "Norris": 14.1,
    "Pontius": 13.5,
    "NoInt1": 14.7,
    "NoInt2": 15,
    "Filip": 7.6,
    "Longley": 14.6,
}
LIMITS |= {"Wampler1": 15, "Wampler2": 13.2, "Wampler3": 15, "Wampler4": 15, "Wampler5": 15}


@pytest.mark.parametrize("name", LIMITS)
def test_nist(shared, name):
    X, y, certified = load(shared, name)
    fit = lm_fit(X, y, tol=1e-10 if name == "Filip" else 1e-7)
    assert correct_digits(fit.coefficients, certified["estimate"]) >= LIMITS[name] - 0.5
    assert fit.summary().r_squared == pytest.approx(float(certified["r_squared"]), rel=1e-8)
    agree(
        [float(each) for each in certified["std_error"]], fit.standard_errors, rtol=1e-6, atol=1e-13
    )


@given(
    st.integers(0, 10**6),
    st.integers(2, 7),
    st.integers(0, 11),
    st.sampled_from([0, 1e-8, 1, 1e4]),
    st.booleans(),
)
def test_ill_conditioned_problems_are_solved_to_the_last_digit(
    seed, p, log_condition, noise, weighted
):
    rng = np.random.default_rng(seed)
    left, right = (np.linalg.qr(rng.normal(size=shape))[0] for shape in [(25, p), (p, p)])
    X = (left * np.logspace(0, -log_condition, p)) @ right
    y = X @ rng.uniform(1, 2, p) + noise * rng.normal(size=25)
    X, weights = X * 10.0 ** rng.integers(-8, 9, p), rng.uniform(0.1, 3, 25) if weighted else None
    agree(exact(X, y, weights), lm_fit(X, y, tol=1e-14, weights=weights).coefficients, rtol=3e-15)


@pytest.mark.parametrize("offset", [0, 20, 1e7])
def test_tall_problems_by_either_factorisation(offset):
    rng = np.random.default_rng(0)
    X = design(*rng.integers(-1000, 1000, (2, 15_000)) / 1024 + offset)
    y = X @ [1e-3, 1, 2] + rng.normal(size=len(X))
    agree(exact(X, y), lm_fit(X, y).coefficients, ulps=2)


@pytest.mark.parametrize("scale", [2.0**-600, 2.0**600])
def test_extreme_units_change_nothing(scale):
    X, y = design(np.arange(9.0), np.arange(9.0) ** 3), np.sin(np.arange(9.0))
    plain, scaled = lm_fit(X, y), lm_fit(X * scale, y * scale)
    agree(plain.summary().coefficients, scaled.summary().coefficients, rtol=1e-12)


def test_interpreted_and_compiled_refinement_give_the_same_bits(monkeypatch):
    x, results = np.linspace(1, 2, 300), []
    for form in ("interpreted", "compiled"):
        monkeypatch.setattr(
            compiling.HotLoop, "for_work", lambda loop, units, form=form: getattr(loop, form)
        )
        results.append(lm_fit(x[:, None] ** np.arange(7), np.sin(9 * x), weights=x).residuals)
    agree(*results, ulps=0)


def test_memory_stays_below_the_size_of_the_data():
    X = np.random.default_rng(0).normal(size=(200_000, 10))
    lm_fit(X, X[:, 0])
    tracemalloc.start()
    lm_fit(X, X[:, 0])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 2
