"""Columns and functions mean in a formula what they do in R."""

import datetime
import unicodedata

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from port import InputError, factor, lm
from port.fidelity.lm import check_lm
from port.formula.polynomials import polynomial_contrasts
from tests.helpers import a, agree, y

DOSES = pd.DataFrame({"dose": [1.0, 10, 100, 100, 1000, 1000], "y": [1.0, 2, 4, 3, 7, 9]})
IDS = pd.DataFrame({"id": [100_000, 100_000, 7, 7, 2_000_000, 2_000_000], "y": y})


def assert_as_in_r(r, formula, frame):
    result = check_lm(formula, frame, None, r)
    assert result.ok, str(result)


@pytest.mark.parametrize(
    "term",
    ["floor(log(dose, 10))", "ceiling(log(1/dose, base = 10))", "ceiling(log(2^(y^2 + 28), 2))"],
)
def test_logs_to_bases_10_and_2_are_exact_at_their_powers(r, term):
    assert_as_in_r(r, f"y ~ {term}", DOSES)


@pytest.mark.parametrize("dtype", ["int64", "Int32", "float64"])
@pytest.mark.parametrize(
    "term",
    [
        "factor(id)",
        "factor(id * 2L)",
        "factor(id * 2)",
        "factor(abs(-id))",
        'I(id %in% c("100000", "7"))',
        'I(id == "100000" | id == "1e+05" & y > 4)',
    ],
)
def test_integers_and_doubles_have_their_own_labels(r, term, dtype):
    assert_as_in_r(r, f"y ~ {term}", IDS.astype({"id": dtype}))


def test_an_integer_finds_its_level_in_a_prediction():
    fit = lm("y ~ id", IDS.astype({"id": str}))
    agree(4.0, fit.predict({"id": [100_000]}))


@pytest.mark.parametrize("dtype", ["int64", "Int64", object])
def test_long_ids_stay_apart(dtype):
    ids = pd.Series([10**16 + 1, 10**16 + 2, 10**16] * 2, dtype=dtype)
    assert lm("y ~ factor(id)", {"id": ids, "y": y}).names[1:] == [
        "factor(id)10000000000000001",
        "factor(id)10000000000000002",
    ]
    assert len(factor([1e16, 1e16 + 2]).categories) == 2


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
def test_times_at_midnight_count_seconds_in_any_storage(r, unit):
    times = np.datetime64("2020-01-01") + a.astype(int)
    assert_as_in_r(r, "y ~ t", pd.DataFrame({"t": times.astype(f"M8[{unit}]"), "y": y}))


def test_dates_count_days_however_they_are_held(r):
    days = np.datetime64("2020-01-01") + a.astype(int)
    from_r = r.eval("data.frame(t, y)", t=days, y=y)
    expected = r.eval("coef(lm(y ~ t, d))", d=from_r)
    dates = [datetime.date(2020, 1, 1) + datetime.timedelta(each) for each in a]
    for data in (from_r, from_r.astype({"t": "M8[us]"}), {"t": days, "y": y}, {"t": dates, "y": y}):
        agree(expected, lm("y ~ t", data).coefficients)


def test_polynomial_contrasts_are_rs_while_rs_are_right(r):
    for levels in (2, 3, 8, 15):
        agree(r.eval(f"unname(contr.poly({levels}))"), polynomial_contrasts(levels), atol=1e-10)


@pytest.mark.parametrize("levels", [24, 30, 95])
def test_polynomial_contrasts_stay_right_where_rs_do_not(r, levels):
    """Times x, an orthogonal polynomial has no part along those two or more degrees above it."""

    def flaw(contrasts):
        x = np.linspace(-1, 1, levels)
        return np.abs(np.triu(contrasts.T @ (x[:, None] * contrasts), 2)).max()

    ours = polynomial_contrasts(levels)
    agree(np.eye(levels - 1), ours.T @ ours, atol=1e-14)
    assert flaw(ours) < 1e-14 and (ours[-1] > 0).all()
    assert flaw(r.eval(f"unname(contr.poly({levels}))")) > 1e-3


def test_a_nested_scale_predicts_the_fitted_values_where_r_does_not(r):
    frame = pd.DataFrame({"x": a, "y": y})
    fit = lm("y ~ I(scale(x)^2)", frame)
    fitted, predicted = r.eval(
        "f <- lm(y ~ I(scale(x)^2), d); list(fitted(f)[1:3], predict(f, d[1:3, ]))", d=frame
    )
    agree(fitted, fit.predict(frame[:3]))
    assert not np.allclose(fitted, predicted)


@given(st.lists(st.text("abeostzAEZ019 –—-_.,(<°½²ßæøåéèÅñçłµ€£$%+±×αΩяЖ", max_size=4), min_size=2))
def test_any_levels_sort_as_in_r(r, words):
    agree(r.eval("levels(factor(x))", x=words), factor(words).categories)


def test_an_accent_is_one_level_however_it_is_encoded():
    composed = "café"
    decomposed = unicodedata.normalize("NFD", composed)
    data = {decomposed: [composed, decomposed, "tea"] * 2, "y": y}
    assert lm(f"y ~ {composed}", data).names == ["(Intercept)", "cafétea"]


def wide(columns, rows=30):
    values = np.random.default_rng(0).normal(size=(rows, columns + 1))
    return pd.DataFrame(values, columns=["y", *(f"x{j}" for j in range(columns))])


def test_large_crossings_that_are_within_the_limit_are_fitted(r):
    frame = wide(8, rows=400)
    agree(r.eval("coef(lm(y ~ .^7, d))", d=frame), lm("y ~ .^7", frame).coefficients, rtol=1e-6)
    for power in (18, 10**9):
        assert lm(f"y ~ (x0 + x1)^{power}", frame).names[1:] == ["x0", "x1", "x0:x1"]


def test_long_sums_are_fitted():
    frame = wide(2)
    agree(lm("y ~ x0", frame).coefficients, lm("y ~ x0" + " + x0" * 18_000, frame).coefficients)
    summed = lm("y ~ I(x0" + "+x0" * 4095 + ")", frame).coefficients.iloc[1]
    agree(lm("y ~ x0", frame).coefficients.iloc[1], 4096 * summed)


@pytest.mark.parametrize(
    ("right", "message"),
    [
        (".^3", "too many terms"),
        ("*".join(f"x{j}" for j in range(19)), "too many terms"),
        ("(" + "*".join(f"x{j}" for j in range(13)) + ")^2", "crosses too many"),
        ("(" * 2000 + "x0" + ")" * 2000, "nested"),
        ("I(" + "-" * 2000 + "x0)", "nested"),
        ("ordered(x0)", "limit is 95"),
    ],
    ids=range(6),
)
def test_formulas_past_a_limit_are_refused(right, message):
    with pytest.raises(InputError, match=message):
        lm(f"y ~ {right}", wide(100, rows=100))


def test_each_column_knows_its_term():
    frame = IDS.assign(x=a)
    assert lm("y ~ factor(id) * x", frame).assign == [0, 1, 1, 2, 3, 3]
