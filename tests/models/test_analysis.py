"""All that an analysis asks of `lm`, against live R."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import polars
import pyarrow
import pytest

import port
from benchmarks.nist import correct_digits, load
from port import InputError, PortError, add1, anova, drop1, lm, lm_fit, step, update
from port.base.lowess import lowess
from port.fidelity.lm import analysis
from port.harness import RSession, compare
from tests.exact import exact_standard_errors
from tests.helpers import ROOT, agree

pytestmark = pytest.mark.filterwarnings("ignore::port.harness.RWarning")

CARS = pd.read_csv(ROOT / "docs/cars.csv", index_col=0)
NEAR = {"rtol": 1e-7, "atol": 1e-9}
TERMS = """a; b; g; h; o; a:g; g:h; I(2 * a); I(a - b); poly(c, k); poly(c, e, degree = 2); splines::bs(c, 4);
splines::ns(b, df = 3); splines::bs(e, knots = c(-0.5, 0.5), degree = 2); cut(c, 3); cut(e, c(-Inf, 0, 1, Inf));
interaction(g, h); C(g, helmert); C(g, base = 2); C(o, poly, 2); factor(h, labels = c("no", "yes"));
cbind(c, e); offset(e); cut(c, quantile(c), include.lowest = TRUE, right = FALSE)"""


def table(seed, n=90):
    rng = np.random.default_rng(seed)
    d = pd.DataFrame(rng.normal(size=(n, 5)), columns=list("abcey"))
    d["g"] = pd.Categorical(rng.choice(list("pqr"), n))
    d["h"] = rng.choice(["u", "v"], n)
    d["o"] = pd.Categorical(rng.choice(list("wxyz"), n), ordered=True)
    d["y"] += d.a + (d.g == "q")
    return d


def printed(r, code, **values):
    return r.eval(f"capture.output(print({code}))", **values).tolist()


@pytest.mark.parametrize("seed", range(200))
def test_generated_models(r, seed):
    rng = np.random.default_rng(seed)
    d = table(seed)
    terms = rng.choice(
        [term.strip() for term in TERMS.split(";")], rng.integers(1, 5), replace=False
    )
    formula = f"y ~ {' + '.join(terms)}" + rng.choice(["", " - 1"], p=[0.8, 0.2])
    options = {}
    if rng.random() < 0.5:
        d.loc[rng.choice(90, 4), rng.choice(["a", "y", "b"])] = np.nan
        options["na_action"] = str(rng.choice(["na.omit", "na.exclude"]))
    if rng.random() < 0.5:
        # With both zero weights and na.exclude, R's measures of influence fail or lose their rows.
        least = 0.25 if options.get("na_action") == "na.exclude" else 0
        options["weights"] = rng.choice([least, 0.5, 1, 1, 2, 3], 90)
    if rng.random() < 0.3:
        options["subset"] = rng.random(90) < 0.9
    if rng.random() < 0.2:
        options["offset"] = rng.normal(size=90)
    if "g" in terms:
        options["contrasts"] = {
            "g": str(rng.choice(["contr.sum", "contr.helmert", "contr.SAS", "contr.poly"]))
        }
    fit = lm(formula, d, **options, **({"k": 3} if ", k)" in formula else {}))

    named = {name.replace("_", "."): value for name, value in options.items()}
    r.eval("k <<- 3; NULL")
    agree(r.call("lm.analysis.of", formula, d, named=named), analysis(fit), **NEAR)
    if (
        "offset" not in options
        and "quantile" not in formula
        and "cut(c" not in formula
        and not fit.aliased
    ):
        new = table(seed + 1000, 12)
        code = "predict(do.call(lm, c(list(as.formula(f), d), options)), new, se.fit = TRUE, interval = 'confidence')"
        from_r = r.eval(code, f=formula, d=d, options=named, new=new)
        agree(from_r, fit.predict(new, se_fit=True, interval="confidence"), **NEAR)


@pytest.mark.r_live
def test_every_lm_in_rs_help_pages():
    with RSession(timeout=600, echo=False) as r:
        code = Path(__file__).with_name("examples.R").read_text()
        cases = r.eval(f"({code})(c('datasets', 'stats', 'MASS'))")
    refused = []
    for case in cases:
        options = {name: case[name] for name in ("subset", "weights", "offset", "na_action")}
        try:
            fit = lm(
                case["formula"], contrasts=dict(case["contrasts"]), **options, **case["values"]
            )
        except PortError as problem:
            refused.append(f"{case['page']}: {problem}")
            continue
        ours = {
            "coefficients": fit.coefficients,
            "anova": anova(fit),
            "leverages": fit.hatvalues().to_numpy(),
        }
        if case["aic"] is not None:
            ours["aic"] = fit.aic()
        if not ours["coefficients"].size:
            del ours["coefficients"]
        result = compare({name: case[name] for name in ours}, ours, rtol=1e-6, atol=1e-9)
        assert result.ok, f"{case['page']}: {case['formula']}\n{result}"
    assert len(cases) >= 90
    assert len(refused) <= 3, refused


@pytest.mark.parametrize("seed", range(25))
def test_step_add1_and_models_against_each_other(r, seed):
    d = table(seed)
    weights = 1 + np.arange(90) % 3
    start = ["y ~ a * g + b + h", "y ~ 1", "y ~ a + I(2 * a) + g:h + c"][seed % 3]
    upper = "~ (a + b + g + h + c)^2 + I(2 * a)"
    direction = ["both", "backward", "forward"][seed // 3 % 3]
    k = [2, 4.5][seed % 2]
    code = """
    fit <- lm(as.formula(start), d, weights = w)
    chosen <- step(fit, as.formula(upper), direction = direction, k = k, trace = 0)
    plain <- function(table) as.matrix(as.data.frame(table))
    list(coef(chosen), unname(plain(chosen$anova[-1])), plain(add1(fit, as.formula(upper), test = "F")),
         plain(drop1(fit, test = "Chisq")), unname(plain(anova(update(fit, ~ 1), fit, update(fit, ~ . + e), fit))))
    """
    from_r = r.eval(code, start=start, d=d, w=weights, upper=upper, direction=direction, k=k)
    fit = lm(start, d, weights=weights)
    chosen = step(fit, upper, direction=direction, k=k)
    between = anova(update(fit, "~ 1"), fit, update(fit, "~ . + e"), fit)
    tables = [add1(fit, upper, test="F"), drop1(fit, test="Chisq"), between.to_numpy()]
    agree(from_r, [chosen.coefficients, chosen.path.iloc[:, 1:].to_numpy(), *tables], **NEAR)


@pytest.mark.parametrize(
    "formula",
    ["mpg ~ wt * factor(cyl) + hp", "disp ~ qsec + drat", "I(mpg / 1e4) ~ carb", "mpg ~ 0"],
)
def test_tables_print_as_in_r(r, formula):
    fit = lm(formula, CARS)
    r.eval(f"fit <- lm({formula}, mtcars)")
    assert str(anova(fit)).splitlines() == printed(r, "anova(fit)")
    assert (
        str(drop1(fit, test="F")).splitlines() == printed(r, "drop1(fit, test = 'F')")
        or not fit.names
    )
    if fit.names:
        larger = update(fit, "~ . + am")
        assert str(anova(fit, larger)).splitlines() == printed(
            r, "anova(fit, update(fit, ~ . + am))"
        )


@pytest.mark.parametrize(
    "change", ["~ . - wt", "log(.) ~ .^2", "~ . + 1", "~ am + . - hp:wt", "qsec ~ . * am", "~ 1"]
)
def test_update(r, change):
    old = "mpg ~ 0 + wt * hp + offset(gear)"
    assert update(lm(old, CARS), change).formula == r.eval(f"deparse1(update({old}, {change}))")


def test_several_responses_and_a_matrix_as_a_variable(r):
    X = CARS[["wt", "hp"]]
    model = lm("cbind(mpg, q = log(qsec)) ~ X", CARS, X=X)
    code = "X <- as.matrix(mtcars[c('wt', 'hp')]); f <- lm(cbind(mpg, q = log(qsec)) ~ X, mtcars)"
    from_r = r.eval(f"{code}; list(coef(f), vcov(f), resid(f), as.matrix(anova(f)))")
    agree(from_r, [model.coefficients, model.vcov(), model.residuals, anova(model)], **NEAR)
    agree(model.fitted_values[:2], model.predict({"X": X[:2]}))


@pytest.mark.parametrize(
    ("ours", "in_r"),
    [
        ({"subset": "wt > 2 & am == 0"}, "subset = wt > 2 & am == 0"),
        ({"subset": "-(1:4)"}, "subset = -(1:4)"),
        ({"subset": [0, 0, 2, 3, 4, 7, 11]}, "subset = c(1, 1, 3, 4, 5, 8, 12)"),
        ({"weights": "1 / wt^2", "offset": "hp / 100"}, "weights = 1 / wt^2, offset = hp / 100"),
        ({"contrasts": {"factor(cyl)": ("treatment", 6)}}, "contrasts = list(`factor(cyl)` = contr.treatment(c(4, 6, 8), 2))"),
        ({"contrasts": {"factor(cyl)": [[1], [0], [-2]]}}, "contrasts = list(`factor(cyl)` = cbind(c(1, 0, -2)))"),
    ],
)  # fmt: skip
def test_arguments(r, ours, in_r):
    fit = lm("mpg ~ wt + factor(cyl)", data=CARS, **ours)
    from_r = r.eval(
        f"f <- lm(mpg ~ wt + factor(cyl), mtcars, {in_r}); list(coef(f), predict(f, mtcars))"
    )
    agree(from_r, [fit.coefficients, fit.predict(CARS)])


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: lm("mpg ~ wt", frame=CARS), "no argument frame"),
        (lambda: lm("mpg ~ wt", CARS, weight="hp"), "no argument weight"),
        (lambda: update(lm("mpg ~ wt", CARS), weight="hp"), "no argument weight"),
        (lambda: lm("mpg ~ wt", CARS, contrasts={"cyl": "contr.sum"}), "factors are: none"),
        (lambda: lm("mpg ~ wt", CARS, subset=[-1]), "positions from 0"),
        (lambda: lm("mpg ~ log(wt - 2)", CARS, na_action="na.fail"), "na.fail"),
        (lambda: anova(lm("mpg ~ wt", CARS), lm("mpg ~ log(wt - 2)", CARS)), "different rows"),
        (lambda: step(lm("mpg ~ log(wt - 2) + qsec", CARS), k=100), "missing values first"),
    ],
)
def test_refusals(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()


@pytest.mark.parametrize("convert", [polars.from_pandas, pyarrow.table])
def test_polars_and_arrow_tables(r, convert):
    d = table(1).assign(n=pd.array([None, *range(89)], "Int64"), o=lambda d: d.o.astype(str))
    formula = "y ~ a + g + h + n"
    agree(lm(formula, d).coefficients, lm(formula, convert(d)).coefficients, ulps=0)
    agree(lm(formula, d).predict(d), lm(formula, d).predict(convert(d)), ulps=0)
    agree(
        lm_fit(d[["a", "b"]], d.y).coefficients,
        lm_fit(convert(d[["a", "b"]]), convert(d)["y"]).coefficients,
    )
    agree(port.prcomp(d[["a", "b"]]).rotation, port.prcomp(convert(d[["a", "b"]])).rotation)
    agree(r.call("identity", convert(d)), convert(d))


@pytest.mark.parametrize(
    "name",
    [
        "Norris",
        "Pontius",
        "NoInt1",
        "NoInt2",
        "Filip",
        "Longley",
        "Wampler3",
        "Wampler4",
        "Wampler5",
    ],
)
def test_nists_standard_errors_have_rs_digits(r, shared, name):
    X, y, certified = load(shared, name)
    from_r = r.eval("coef(summary(lm(y ~ X - 1, tol = 1e-10)))[, 2]", X=X, y=y)
    ours = lm_fit(X, y, tol=1e-10).standard_errors
    digits = [
        correct_digits(np.atleast_1d(each), certified["std_error"]) for each in (ours, from_r)
    ]
    limit = correct_digits(exact_standard_errors(X, y), certified["std_error"])
    assert digits[0] >= min(digits[1], limit) - 0.1  # R can pass the limit only by luck


@pytest.mark.parametrize("offset", [0, 3, 100, 1e6])
def test_standard_errors_keep_their_digits_on_either_route(offset):
    rng = np.random.default_rng(0)
    X = np.column_stack([np.ones(15_000), rng.integers(-1000, 1000, (15_000, 2)) / 1024 + offset])
    y = rng.integers(-99, 99, 15_000) / 8
    agree(exact_standard_errors(X, y), lm_fit(X, y).standard_errors, rtol=2e-14)


@pytest.mark.parametrize("n", [3, 11, 60, 5000])
def test_lowess(r, n):
    rng = np.random.default_rng(n)
    x = rng.normal(size=n).round(1 if n == 60 else 9)
    y = x**2 + rng.standard_t(2, n)
    from_r = r.call("lowess", x, y)
    agree(from_r["y"], np.interp(from_r["x"], *lowess(x, y)), atol=1e-9)


def test_the_plots_label_rs_points_and_stay_small():
    plots = lm("mpg ~ wt + hp", CARS).plot()
    named = [set(plot.layers[1].geom.data["label"].str.strip()) for plot in plots]
    assert named[0] == {"Chrysler Imperial", "Fiat 128", "Toyota Corolla"}
    assert named[3] == {"Chrysler Imperial", "Maserati Bora", "Toyota Corolla"}
    assert all(len(plot.data) < 40_000 for plot in lm("y ~ a + g", table(1, 200_000)).plot())


def test_the_command(cli):
    cars = ROOT / "docs/cars.csv"
    Path("new.csv").write_text("wt,hp\n3,100\n,90\n")
    options = ["--anova", "--predict", "new.csv", "--json"]
    status, out, _ = cli(
        "fit", cars, "mpg ~ wt", "mpg ~ wt + hp", *options, "--diagnostics", "plots"
    )
    small, large = (lm(formula, CARS) for formula in ("mpg ~ wt", "mpg ~ wt + hp"))
    result = json.loads(out)
    assert (status, len(list(Path("plots").glob("*.png")))) == (0, 8)
    assert result["anova"]["2"]["F"] == pytest.approx(anova(small, large)["F"].iloc[1])
    first, second = result["models"][1]["predictions"]
    assert first["fit"] == pytest.approx(large.predict({"wt": [3], "hp": [100]})[0])
    assert second == {"line": 3, "fit": None, "lwr": None, "upr": None}
    weighted = cli("fit", cars, "mpg ~ wt", "--weights", "cyl", "--predict", "new.csv")
    assert "intervals for a row of weight 1" in weighted[1]


@pytest.mark.parametrize(("gap", "named"), [(np.log(32), True), (1e-12, False), (0.3, False)])
def test_the_count_of_parameters_is_named_only_for_its_own_gap(gap, named):
    result = compare({"bic": 170.25 + gap}, {"bic": 170.25}, ulps=0)
    assert ("one parameter more" in str(result)) == named


def test_two_responses_are_not_tested_against_each_other(cli):
    model = lm("cbind(mpg, qsec) ~ wt", CARS)
    with pytest.raises(InputError, match="different responses"):
        anova(*model.fits.values())
    status, _, error = cli("fit", ROOT / "docs/cars.csv", "cbind(mpg, qsec) ~ wt", "--anova")
    assert status == 2 and "one response" in error
    with pytest.raises(AttributeError, match=r"fits\['mpg'\].aic"):
        model.aic()


def test_a_saturated_model_has_no_finite_likelihood():
    assert lm("y ~ a", table(0, 2)).aic() == -np.inf
