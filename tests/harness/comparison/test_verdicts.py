"""Wrong ports differ, right ports agree, and the verdict says what it left out."""

import datetime
import math
import re
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from port import lm
from port.harness import NA_REAL, ConversionError, compare

pytestmark = pytest.mark.filterwarnings("error")

S = pd.Series
AS_ROW_NUMBERS = ", other than as row numbers, which R counts from 1 and pandas from 0"
TENTHS = np.array([0.1, 0.2, 0.3])
NOON = "as.POSIXct('2021-01-04 12:00', tz = 'America/New_York')"
ROWS = "rbind(c(a = 1, b = 2), c(a = 3, b = 4))"
YEARS = "data.frame(`2001` = 1:2, `2002` = 3:4, check.names = FALSE)"
CYLINDERS = "data.frame(n = c(11, 7, 14), row.names = c('4', '6', '8'))"
FILTERED = "data.frame(x = 1:5)[c(2, 4), , drop = FALSE]"
MONTHLY = "ts(1:3, start = c(2000, 11), frequency = 12)"


def at(time, zone=None):
    return pd.Timestamp(f"2021-01-04 {time}", tz=zone)


def months(start):
    return S([1, 2, 3], pd.period_range(start, periods=3, freq="M"))


WRONG = [
    ("sort(c(a = 3, b = 1, c = 2))", S({"a": 3, "b": 1, "c": 2})),
    ("sort(c(a = 3, b = 1, c = 2))", S({"a": 3, "c": 2, "b": 1})),
    ("sort(c(a = 3, b = 1, c = 2))", {"a": 3, "b": 1, "c": 2}),
    ("c(a = 1, b = 1)", S({"b": 1, "a": 1})),
    (ROWS, pd.DataFrame({"b": [2, 4], "a": [1, 3]})),
    (ROWS, {"b": [2, 4], "a": [1, 3]}),
    (ROWS, [S({"b": 1, "a": 2}), S({"b": 3, "a": 4})]),
    (ROWS, [{"a": 1, "b": 2}, {"b": 3, "a": 4}]),
    (ROWS, [np.ma.array([1, 2], mask=[0, 1]), np.ma.array([3, 4])]),
    ("data.frame(a = 1:2, b = 3:4)", [{"a": 1, "b": 2}, {"a": 3, "b": 4}]),
    (CYLINDERS, pd.DataFrame({"n": [11, 7, 14]}, [8, 6, 4])),
    (CYLINDERS, pd.DataFrame({"n": [11, 7, 14]}, [4, 6, 9])),
    (FILTERED, pd.DataFrame({"x": [2, 4]}, [0, 2])),
    (YEARS, pd.DataFrame({2002: [1, 2], 2001: [3, 4]})),
    ("table(c(1, 1, 2, 3, 3, 3))", S([2, 1, 3])),
    ("table(c(1, 1, 2, 3, 3, 3))", {0: 2, 1: 1, 2: 3}),
    ("tapply(1:3, 1:3, sum)", S([1, 2, 3])),
    ("c(`2001` = 5, `2002` = 6)", S([5, 6], [2000, 2001])),
    ("lag(ts(1:3, start = 2000), -1)", S([1, 2, 3], [2000, 2001, 2002])),
    (MONTHLY, months("2000-12")),
    ("list(a = 1, a = 2, b = 3)", S([1, 2, 3], ["a", "b", "b"])),
    ("sum(as.numeric(1:100000))", 5000049999),
    ("sum(as.numeric(1:100000))", 5000050000.5),
    ("5000050000.4", 5000050000),
    ("c(0.5, 1e15)", [0.5, 1e15 + 1]),
    ("100", 100.00000001),
    ("c(2000000000L, NA)", [2000000001, None]),
    (NOON, at("17:00")),
    (NOON, at("12:00")),
    ("as.POSIXct('2021-01-04 12:00', tz = 'UTC-05:30')", at("06:30")),
    (NOON, at("17:00", "UTC")),
    ("as.Date('1600-01-01')", datetime.date(2184, 7, 20)),
    ("1e-20", 0),
    ("c(0.5, 1e-20)", [0.5, 3e-20]),
    ("c(-2.1, 0.3, -7, 1e-20)", [-2.1, 0.3, -7, 0]),
    ("c(estimate = -2.1, se = 0.3, t = -7, p = 1e-16)", [-2.1, 0.3, -7, 0]),
    ("cbind(c(-2, 3), c(0.5, 1e-16))", [[-2, 0.5], [3, 0]]),
    ("c(b0 = 118.8, b1 = -3.23, gdp = -4e-13)", [118.8, -3.23, 0]),
    ("c(118.8, -3.23, -4e-13)", [118.8, -3.23, 4e-13]),
    ("c(-4, 0.52, -7.7, 1.4e-14)", [-4, 0.52, -7.7, 7e-15]),
    ("c(min = -3, max = 3, lo = -1.96, hi = 1.96, p = 1e-20)", [-3, 3, -1.96, 1.96, 0]),
    ("factorial(171)", math.factorial(171)),
    ("data.frame(x = 1:2)[c(1, 1, 2), , drop = FALSE]", pd.DataFrame({"x": [1, 1, 2]}, [0, 0, 5])),
    ("c(-1e20, 1e20, 5, 3e20)", [-1e20, 1e20, 7, 3e20]),
    ("factor(c(4, 6))", pd.Categorical([4.0, 6.0], [6.0, 4.0])),
    ("list(a = NULL, b = 1)", {"a": np.nan, "b": 1}),
    ("NA", 1.5),
]

RIGHT = [
    ("sort(c(a = 3, b = 1, c = 2))", {"b": 1, "c": 2, "a": 3}),
    ("list(a = 3, b = 1)", S({"b": 1, "a": 3})),
    (ROWS, [S({"a": 1, "b": 2}), S({"a": 3, "b": 4})]),
    ("data.frame(a = 1:2, b = 3:4)", [{"b": 3, "a": 1}, {"b": 4, "a": 2}]),
    (CYLINDERS, pd.DataFrame({"n": [11, 7, 14]}, [4, 6, 8])),
    (FILTERED, pd.DataFrame({"x": [2, 4]}, [1, 3])),
    ("tibble::tibble(x = c(2, 4))", pd.DataFrame({"x": [2, 4]}, [1, 3])),
    (YEARS, pd.DataFrame({2002: [3, 4], 2001: [1, 2]})),
    ("table(c(1, 1, 2, 3, 3, 3))", S([2, 1, 3], [1, 2, 3])),
    ("table(c(1e5, 2e5))", S([1, 1], [100_000, 200_000])),
    ("table(cut(1:4, c(0, 2, 4)))", pd.cut([1, 2, 3, 4], [0, 2, 4]).value_counts()),
    ("table(as.Date('2021-01-04'))", S([1], [at("00:00")])),
    ("lag(ts(1:3, start = 2000), -1)", S([1, 2, 3], [2001, 2002, 2003])),
    (MONTHLY, months("2000-11")),
    ("sum(as.numeric(1:100000))", 5000050000),
    ("2", 2 + 3e-14),
    ("cumsum(rep(0.1, 1e5))", np.cumsum(np.full(100_000, 0.1))),
    ("quantile(1:5)", S([1, 2, 3, 4, 5]).quantile([0, 0.25, 0.5, 0.75, 1])),
    ("mtcars[c(1, 1), 1, drop = FALSE]", pd.DataFrame({"mpg": 21}, ["Mazda RX4"] * 2)),
    ("exp(50)", np.exp(50) * (1 + 1e-12)),
    (NOON, at("12:00", "America/New_York")),
    ("factor(c(4, 6))", pd.Categorical([4.0, 6.0])),
    ("c(TRUE, NA)", [True, np.nan]),
    ("c('a', NA)", ["a", np.nan]),
    ("list(a = NA)", {"a": None}),
    ("NA_real_", None),
    ("c(0.25, 1.5)", [Fraction(1, 4), Decimal("1.5")]),
    ("as.vector(scale(c(0.1, 0.2, 0.3)))", (TENTHS - TENTHS.mean()) / TENTHS.std(ddof=1)),
]


@pytest.mark.parametrize(("code", "python"), WRONG, ids=range(len(WRONG)))
def test_wrong_ports_differ(r, code, python):
    result = compare(r.eval(code), python)
    assert result.status == "differ", str(result)
    assert result.first is not None and len(str(result).splitlines()) > 1


@pytest.mark.parametrize(("code", "python"), RIGHT, ids=range(len(RIGHT)))
def test_right_ports_agree_with_nothing_left_out(r, code, python):
    result = compare(r.eval(code), python)
    assert result.ok and not result.uncompared, str(result)


@pytest.mark.parametrize(
    ("code", "python", "left_out"),
    [
        ("structure(c(1, 2), p.value = 0.03)", [1, 2], "the attribute p.value of from_r"),
        ("list(a = structure(1, class = 'money'))", [1], "the attribute class of from_r$a"),
        ("structure(1, units = 'kg')", 1, "the attribute units of from_r"),
        ("c(a = 1, b = 2)", [1, 2], "the names of from_r"),
        ("c(1, 2)", S({"a": 1, "b": 2}), "the names of from_python"),
        ("factor(c('a', 'b'))", ["a", "b"], "the levels of from_r"),
        ("c(1, 2)", S([1, 2], [10, 20]), "the names of from_python"),
        ("c(table(c(1, 1, 2)))", S([2, 1]), f"the names of from_r{AS_ROW_NUMBERS}"),
        (
            "data.frame(x = 1:2)[c(1, 1, 2), , drop = FALSE]",
            pd.DataFrame({"x": [1, 1, 2]}, [0, 0, 1]),
            f"the row names of from_r{AS_ROW_NUMBERS}",
        ),
        (
            "data.frame(x = 1:2, row.names = 2001:2002)",
            pd.DataFrame({"x": [1, 2]}, [2000, 2001]),
            f"the row names of from_r{AS_ROW_NUMBERS}",
        ),
        ("ts(1:2, start = 2000)", [1, 2], "the times of from_r"),
        (FILTERED, pd.DataFrame({"x": [2, 4]}), "the row names of from_r"),
    ],
)
def test_what_was_left_uncompared_is_named(r, code, python, left_out):
    result = compare(r.eval(code), python)
    assert result.ok and left_out in result.uncompared and left_out in str(result)


@pytest.mark.parametrize(
    ("r", "python", "words"),
    [
        (None, None, "nothing to compare"),
        ({"a": None}, {"a": None}, "nothing to compare"),
        (1.0, object(), "from_python is of type object"),
        (object(), object(), "from_r is of type object"),
        ([1.0, 2.0], {1.0, 2.0}, "of type set"),
        ([1.0, 2.0], [1.0, print], "from_python[1] is of type builtin"),
        ({"a": 1.0, "b": 2.0}, {"a": 1.0, "b": iter([2])}, 'from_python["b"] is of type'),
    ],
)
def test_what_cannot_be_compared_neither_agrees_nor_differs(r, python, words):
    result = compare(r, python)
    assert result.status == "could not run" and not result.ok and words in str(result)


def test_bottomless_values_are_refused():
    nested = 1
    for _ in range(2000):
        nested = {"a": nested}
    with pytest.raises(ConversionError, match="nested"):
        compare(nested, nested)


@pytest.mark.parametrize(
    ("code", "python", "wrong"),
    [
        ("c(a = 3, b = 1)", S({"b": 1, "a": 3}), S({"b": 3, "a": 1})),
        ("c(3, 1, 1)", [1, 3, 1], [3, 3, 1]),
        ("c('a', 'b')", {"b", "a"}, {"b", "c"}),
        (ROWS, [[3, 4], [1, 2]], [[1, 4], [3, 2]]),
        ("c(a = 1, a = 2, b = 3)", S([3, 2, 1], [*"baa"]), S([3, 2, 1], [*"aab"])),
        (
            "data.frame(x = c(0.3, 0.1 + 0.2), g = c(2, 1))",
            {"x": [0.3, 0.1 + 0.2], "g": [1, 2]},
            {"x": [0.3, 0.4], "g": [1, 2]},
        ),
        (
            "data.frame(g = c('p', 'q'), x = c(1.5, 2.5))",
            {"g": ["q", "p"], "x": [2.5, 1.5]},
            {"g": ["q", "p"], "x": [1.5, 2.5]},
        ),
    ],
)
def test_ignore_order_excuses_only_the_order(r, code, python, wrong):
    assert not compare(r.eval(code), python).ok
    assert compare(r.eval(code), python, ignore_order=True).ok
    assert compare(r.eval(code), wrong, ignore_order=True).status == "differ"


def test_ignore_labels_excuses_only_the_labels(r):
    named = r.eval("c(a = 3, b = 1)")
    assert compare(named, S({"p": 3, "q": 1}), ignore_labels=True).ok
    assert not compare(named, S({"b": 1, "a": 3}), ignore_labels=True).ok
    assert compare(named, S({"p": 1, "q": 3}), ignore_labels=True, ignore_order=True).ok


def test_residuals_of_a_cell_with_one_car_agree_and_are_counted(r):
    ours = lm("mpg ~ factor(carb)", r.eval("mtcars")).residuals
    result = compare(r.eval("resid(lm(mpg ~ factor(carb), mtcars))"), ours)
    assert result.ok and result.near_zero == 2
    assert "counting 2 as rounding noise around zero" in str(result)


def suggested_tolerance(result):
    assert result.cause.kind == "zero"
    return {name: float(value) for name, value in re.findall(r"(.tol)=([\de+-]+)", str(result))}


@pytest.mark.parametrize(
    ("r", "python"),
    [
        ([5e-15, 3.0], [3e-30, 3.0]),
        ([5e-10, 3e6 + 0.1], [0, 3e6 + 0.1001]),
        ([2e-16, -4e-16, 1e-16], [0, 1e-31, 0]),
    ],
)
def test_likely_noise_differs_and_gives_the_atol_to_pass(r, python):
    result = compare(r, python)
    assert result.status == "differ"
    assert compare(r, python, **suggested_tolerance(result)).ok


def test_a_tiny_p_value_is_not_excused():
    assert compare([0.5, 1e-20], [0.5, 0]).cause is None
    assert compare([6.3, 3e-10], [6.3, 1.5e-10]).cause is None
    assert compare({"n": 1e7, "p": 6e-9}, {"n": 1e7, "p": 3e-9}).cause is None


def test_groups_numbered_from_0_keep_their_labels_in_any_order(r):
    means = r.eval("tapply(c(1.5, 2.5), 0:1, mean)")
    assert compare(means, S([2.5, 1.5], [1, 0]), ignore_order=True).ok
    assert not compare(means, S([2.5, 1.5]), ignore_order=True).ok


def test_a_posixlt_is_not_called_different(r):
    result = compare(r.eval("as.POSIXlt('2021-01-04')"), at("00:00"))
    assert result.status == "could not run" and "as.POSIXct" in str(result)


def test_100_small_integer_anovas(r):
    rng = np.random.default_rng(7)
    agreeing = 0
    with_noise = 0
    for _ in range(100):
        groups = np.repeat([*"abcde"][: rng.integers(2, 6)], rng.integers(2, 7))
        data = pd.DataFrame({"g": groups, "y": rng.integers(0, rng.choice([6, 21]), len(groups))})
        from_r = r.eval("resid(lm(y ~ g, d))", d=data)
        ours = lm("y ~ g", data).residuals
        result = compare(from_r, ours)
        agreeing += result.ok
        with_noise += result.near_zero > 0
        assert result.ok or compare(from_r, ours, **suggested_tolerance(result)).ok
    assert agreeing >= 95 and with_noise >= 20


def test_a_missing_value_is_reported_without_arithmetic():
    assert "off by" not in str(compare(NA_REAL, 2.5))
    lines = str(compare(NA_REAL, np.nan, strict_na=True)).splitlines()
    assert lines[2:] == ["  R       NA", "  Python  NaN", "1 of 1 value differs."]


def test_texts_are_shown_where_they_part():
    report = str(compare("a" * 300 + "left", "a" * 300 + "right"))
    assert "aleft" in report and "aright" in report and "from character 271" in report
    assert r"caf\xe9" in str(compare("caf\u00e9", "cafe\u0301"))
