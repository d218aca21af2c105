import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from port import FormulaError, InputError, factor, lm, lm_fit
from port.fidelity.lm import check_lm
from tests.helpers import a, agree, b, design, y

FORMULAS = [
    ("mtcars", "mpg ~ wt"),
    ("mtcars", "mpg ~ ."),
    ("mtcars", "mpg ~ . - disp - 1"),
    ("mtcars", "mpg ~ 1"),
    ("mtcars", "mpg~0+wt+hp"),
    ("mtcars", "mpg ~ wt * hp * qsec"),
    ("mtcars", "mpg ~ (wt + hp + drat)^2 - wt:drat"),
    ("mtcars", "mpg ~ hp:wt + wt"),
    ("mtcars", "log(mpg) ~ log(hp, base=2) + sqrt(disp) + I(1/wt)"),
    ("mtcars", "mpg ~ factor(cyl) * factor(am)"),
    ("mtcars", "mpg ~ factor(cyl):factor(gear)"),
    ("mtcars", "mpg ~ wt + I(wt*2) + hp"),
    ("mtcars", "mpg ~ ordered(carb) + I(hp > 100 & !am)"),
    ("mtcars", "mpg ~ relevel(factor(cyl), ref = '8') + scale(wt)"),
    ("mtcars", "mpg ~ wt + offset(-0.03 * hp)"),
    ("mtcars", "I(100/mpg) ~ I(-wt^2) + I(hp %% 7) + pmin(disp, 2e2) + I(cyl %in% c(4, 6))"),
    (
        "mtcars",
        "mpg ~ factor(gear, levels = c(5, 3, 4)) + ifelse(vs == 1, 'v', 's') + I(wt - mean(wt))",
    ),
    ("transform(cars, dist = 1e7 * (dist - 42))", "dist ~ 1"),
    ("cars", "dist ~ speed + I(speed**2)"),
    ("cars", "dist ~ poly(speed, 3)"),
    ("cars", "dist ~ poly(speed, degree = 2, raw = TRUE)"),
    ("cars", "dist ~ poly(speed, 1) + sin(speed * pi/7)"),
    ("iris", "Sepal.Length ~ ."),
    ("iris", "Sepal.Length ~ 0 + Species + Petal.Width"),
    ("iris", "Sepal.Width ~ Species / Petal.Length"),
    ("iris", "log(Petal.Width) ~ .^2"),
    ("iris[51:150, ]", "Sepal.Width ~ Species + I(Species == 'virginica'):Petal.Width"),
    ("airquality", "Ozone ~ Solar.R + Wind * Temp"),
    ("airquality", "Ozone ~ . - Solar.R"),
    ("airquality", "Temp ~ as.factor(Month) + is.na(Ozone) + scale(Solar.R)"),
    ("warpbreaks", "breaks ~ wool * tension"),
    ("warpbreaks", "breaks ~ wool + tension %in% wool"),
    ("esoph", "ncases ~ agegp + alcgp * tobgp"),
    ("ToothGrowth", "len ~ supp * factor(dose) - 1"),
    ("npk", "yield ~ block + N * P * K"),
    ("transform(chickwts, feed = as.character(feed))", "weight ~ feed"),
    ("as.data.frame(state.x77)", "`Life Exp` ~ Murder + `HS Grad` + log(`Area`)"),
    ("data.frame(ChickWeight)", "weight ~ poly(Time, 2) * Diet"),
    ("longley", "Employed ~ ."),
    ("swiss[1:8, ]", "Fertility ~ Education + Catholic"),
    ("transform(women, day = as.Date('2020-01-01') + height^2)", "weight ~ day"),
]


@pytest.mark.filterwarnings("ignore::port.harness.RWarning")
@pytest.mark.parametrize(("data", "formula"), FORMULAS)
def test_formulas_mean_and_print_what_they_do_in_r(r, data, formula):
    frame = r.eval(data)
    result = check_lm(formula, frame, None, r)
    assert result.ok, str(result)

    fit, rows = lm(formula, frame), frame.iloc[::-3]
    width = max(
        80, *(len(line) + 1 for line in str(fit.summary()).splitlines()[4:])
    )  # we never wrap the table
    code = "fit <- lm(as.formula(f), d); o <- options(width = width); on <- capture.output(summary(fit)); options(o)"
    printed, predicted = r.eval(
        f"{code}; list(on, predict(fit, new, interval = 'prediction'))",
        f=formula,
        d=frame,
        new=rows,
        width=width,
    )
    assert str(fit.summary()).splitlines()[4:] == printed[4:-1].tolist()
    agree(predicted.to_numpy(), fit.predict(rows, interval="prediction").to_numpy(), rtol=1e-8)


def test_weights(r):
    frame, weights = r.eval("mtcars"), np.arange(32.0) % 5
    assert check_lm("mpg ~ wt + hp", frame, weights, r).ok
    fit = lm("mpg ~ wt + hp", frame, weights="disp")
    printed, bands = r.eval(
        "f <- lm(mpg ~ wt + hp, mtcars, weights = disp); "
        "list(capture.output(summary(f)), predict(f, interval = 'conf', level = 0.8))"
    )
    assert str(fit.summary()).splitlines()[4:] == printed[4:-1].tolist()
    agree(bands, fit.predict(interval="confidence", level=0.8))
    agree(frame.disp, fit.weights)


@pytest.fixture(scope="module")
def mixed():
    rng = np.random.default_rng(1)
    columns = {name: rng.normal(size=40) for name in ("y", "u", "v.w")}
    columns |= {
        "f": rng.choice(["b", "A", "c"], 40),
        "g": rng.choice(["p", "q"], 40),
        "l": rng.random(40) < 0.5,
    }
    return pd.DataFrame(columns | {"o": pd.Categorical(rng.integers(3, size=40), ordered=True)})


leaves = st.sampled_from(["u", "v.w", "f", "g", "l", "o", "poly(u, 2)"])
sides = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.builds("{} {} {}".format, inner, st.sampled_from([*"++-*:/", "%in%"]), inner),
        st.builds("({}){}".format, inner, st.sampled_from(["", "", "^2", "^3"])),
    ),
    max_leaves=7,
)


@settings(max_examples=400)
@given(
    st.sampled_from(["", "", "0 + ", "-1 + ", "1 + "]),
    sides,
    st.sampled_from(["", "", " - 1", " + 1", " + 0", " - 0"]),
)
def test_any_formula_gives_rs_model_matrix(r, mixed, before, side, after):
    formula = f"y ~ {before}{side}{after}"
    names, assign, cells = r.eval(
        "X <- model.matrix(as.formula(f), d);"
        "list(as.list(colnames(X)), as.list(attr(X, 'assign')), matrix(X, nrow(X)))",
        f=formula,
        d=mixed,
    )
    fit = lm(formula, mixed)
    assert (fit.names, fit.assign) == (names, assign)
    agree(cells, fit.model_matrix().to_numpy(), atol=1e-12)


SMALL = pd.DataFrame({"y": y, "a": a, "b": b, "a2": 2 * a, "g": ["low", "mid", "high"] * 2})
SMALL["h"] = pd.Categorical(SMALL.g, ["low", "mid", "high"])
SMALL = SMALL.assign(o=SMALL.h.cat.as_ordered(), t1=1.7e9 + 3600 * a, t2=1.7e9 + 60 * a)


@pytest.mark.parametrize(
    ("formula", "expected"),  # coef(lm(formula))
    [
        (
            "y ~ a + a2 + b",
            {
                "1": 1.7433728981206704,
                "a": 1.1610121991427633,
                "a2": np.nan,
                "b": 0.024919221892515664,
            },
        ),
        (
            "y ~ a2 + a + b",
            {
                "1": 1.7433728981206704,
                "a2": 0.58050609957138166,
                "a": np.nan,
                "b": 0.024919221892515664,
            },
        ),
        ("y ~ t1", {"1": -599303.36144473916, "t1": 0.00035253267974257995}),
        ("y ~ I(t2 - 1.7e9)", {"1": 2.1941176470588264, "I(t2 - 1.7e+09)": 0.021151960784313716}),
        ("y ~ I(a + 20000)", {"1": -25380.158823555746, "I(a + 20000)": 1.2691176470601395}),
        (
            "y ~ a + g",
            {
                "1": 1.7878787878787865,
                "a": 1.278787878787879,
                "glow": 0.025757575757574491,
                "gmid": 1.0575757575757574,
            },
        ),
        (
            "y ~ a + h",
            {
                "1": 1.813636363636363,
                "a": 1.278787878787879,
                "hmid": 1.0318181818181829,
                "hhigh": -0.02575757575757465,
            },
        ),
        (
            "y ~ a + o",
            {
                "1": 2.1489898989898979,
                "a": 1.278787878787879,
                "o.L": -0.01821335648510735,
                "o.Q": -0.85299150386313261,
            },
        ),
    ],
)
def test_values_that_r_printed(formula, expected):
    coefficients = lm(formula, SMALL).coefficients.rename({"(Intercept)": "1"})
    assert list(coefficients.index) == list(expected)
    agree(pd.Series(expected), coefficients, rtol=1e-10)


def test_a_dependent_column_is_named():
    fit = lm("y ~ a + a2 + b", SMALL)
    assert (fit.aliased, fit.rank, fit.df_residual) == (["a2"], 3, 3)


def test_timestamps_keep_their_slope_where_r_drops_it():
    assert lm("y ~ t2", SMALL).coefficients["t2"] == pytest.approx(0.021151960784313716, rel=1e-14)
    two = SMALL.assign(k=list("pq") * 3)
    for formula in ("y ~ 0 + k + {}", "y ~ k * {}"):
        slopes = [lm(formula.format(x), two).coefficients.iloc[-1] for x in ("t2", "I(60 * a)")]
        assert slopes[0] == pytest.approx(slopes[1], rel=1e-14)


@pytest.mark.parametrize("rows", [6, 60_000])
def test_rounding_noise_is_never_taken_for_a_predictor(rows):
    x, group = np.resize(a, rows), np.arange(rows) % 2
    t = 1.7e9 + 0.1 * x
    for columns in (
        [t, x],
        [x, t],
        [t, 3 * t],
        [x, np.where(group, 0.1 + 0.2, 0.3)],
        [group, 1 - group],
    ):
        assert np.isnan(lm_fit(design(*columns), np.resize(y, rows)).coefficients).tolist() == [
            False,
            False,
            True,
        ]


def test_missing_rows_are_dropped_and_inf_is_refused():
    gappy = SMALL.assign(y=np.where(a == 2, np.nan, y), b=np.where(a == 7, np.nan, b))
    for fit in (lm("y ~ a + b", gappy), lm_fit(gappy.assign(one=1)[["one", "a", "b"]], gappy.y)):
        # coef(lm(y2 ~ a + b2)), whose residuals are named 1, 3, 4, 6
        agree(
            [1.7533333333333312, 1.1888888888888889, 0.013555555555555638],
            fit.coefficients,
            rtol=1e-13,
        )
        assert (fit.rows_dropped, fit.residuals.index.tolist()) == (2, [0, 2, 3, 5])
    for name in ("a", "y"):
        infinite = SMALL.assign(**{name: np.where(a == 4, np.inf, a)})
        with pytest.raises(InputError, match=f"{name} is infinite at row 2"):
            lm("y ~ a", infinite)
        with pytest.raises(InputError, match=r"\[2.* is inf"):
            lm_fit(infinite.a, infinite.y)


def test_levels_sort_as_in_r(r):
    assert factor(["b", "A", "a", "B"]).categories.tolist() == ["a", "A", "b", "B"]
    words = [
        "a b",
        "ab",
        "a_b",
        "a-b",
        "a.b",
        "Ab",
        "10",
        "9",
        "é",
        "è",
        "e",
        "E",
        "ez",
        "Ärger",
        "zz",
        "<5",
        ">5",
        "",
        "ø",
        "oz",
    ]
    agree(r.eval("levels(factor(x))", x=words), factor(words).categories)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ a + absent", "no column 'absent'"),
        ("y ~ loess(a)", "loess is not available"),
        ("y ~ __import__('os')", "cannot have '_'"),
        ("y ~ a + (1 | g)", r"1 \| g cannot be a term"),
        ("y ~ d$a", r"cannot have '\$'"),
        ("y ~ 2 * a", "2 cannot be a term"),
        ("y ~ a +", "ends too soon"),
        ("a + b", "has no ~"),
        ("~ a", "cannot have '~'"),
        ("y ~ log(g)", r"log\(g\).*text"),
        ("y ~ factor(a, exclude = b)", r"arguments of factor\(a, exclude = b\)"),
        ("y ~ mean(a)", "one value a row"),
        ("g ~ a", "must be numbers"),
        ("y ~ factor(a > 0)", "only one level"),
        ("y ~ " + "*".join(f"I(a^{k})" for k in range(19)), "too many"),
    ],
)
def test_what_is_refused_is_named(formula, message):
    with pytest.raises(InputError, match=message):
        lm(formula, SMALL)


def test_prediction_refuses_a_new_level_and_passes_on_gaps():
    fit = lm("y ~ a + g", SMALL)
    assert fit.predict({"a": [1, None, 1], "g": ["low", "low", None]}).isna().tolist() == [
        False,
        True,
        True,
    ]
    with pytest.raises(InputError, match="level 'new'"):
        fit.predict({"a": [1], "g": ["new"]})


def test_a_notebook_shows_names_as_text():
    page = lm("y ~ .", {"y": y, "<b>": a}).summary()._repr_html_()
    assert "<table>" in page and "&lt;b&gt;" in page and "<b>" not in page


def test_a_model_with_no_degrees_of_freedom_still_prints():
    assert "ALL 2 residuals are 0" in str(lm("y ~ a + b", SMALL[:2]).summary())


@pytest.mark.parametrize(
    "formula", ["y ~ time", "y ~ day", "y ~ I(as.numeric(time) %% 7L)", "y ~ I((a > 3) %in% 1)"]
)
def test_times_count_in_seconds_and_dates_in_days(r, formula):
    time = pd.Timestamp("2020-01-01") + pd.to_timedelta(a, "D")
    result = check_lm(formula, SMALL.assign(time=time, day=time.date), None, r)
    assert result.ok, str(result)


def test_arithmetic_on_times_is_refused():
    with pytest.raises(FormulaError, match=r"as\.numeric"):
        lm("y ~ I(time - 1)", SMALL.assign(time=pd.to_datetime(a)))


def test_a_series_in_another_order_is_refused():
    for attempt in (
        lambda: lm("y ~ a", SMALL, weights=SMALL.b.sort_values()),
        lambda: lm_fit(SMALL[["a"]], SMALL.y[::-1]),
    ):
        with pytest.raises(InputError, match="another order"):
            attempt()


def test_predicting_no_rows():
    assert lm("y ~ a + g", SMALL).predict(SMALL[:0]).empty
