import json
import sys
from pathlib import Path

import pandas as pd
import pytest

from port.cli import progress
from tests.helpers import agree
from tests.tables.test_reader import SAVED_AS


@pytest.mark.parametrize(
    ("data", "formula"),
    [
        ("mtcars", "mpg ~ ."),
        ("airquality", "Ozone ~ ."),
        ("iris", "Petal.Width ~ Species * Sepal.Length"),
        ("cars", "dist ~ 0 + speed"),
    ],
)
def test_every_method_agrees_with_rs_lm(cli, r, data, formula):
    expected = r.eval(f"write.csv({data}, 't.csv'); coef(lm({formula}, {data}))")
    matrix = r.eval(f"model.matrix(lm({formula}, {data}))")
    response = r.eval(f"{data}${formula.split()[0]}").astype(float)
    status, out, _ = cli("fit", "t.csv", formula, "--method", "all", "--json")
    methods = json.loads(out)["methods"]
    assert status == 0 and len(methods) == 8
    for name in ["lm", "normal", "svd", "newton", "descent", *["pcr"] * (data != "cars")]:
        agree(expected, methods[name]["coefficients"], rtol=1e-6)
        agree(methods["lm"]["r_squared"], methods[name]["r_squared"])
    off = (pd.Series(methods["minibatch"]["coefficients"]) - expected) * matrix.std()
    assert off.abs().max() < 1e-3 * (pd.Series(response) ** 2).mean() ** 0.5
    shrunk = matrix @ pd.Series(methods["ridge"]["coefficients"])
    assert data == "cars" or shrunk.mean() == pytest.approx((matrix @ expected).mean())
    assert "cross-validation" in methods["ridge"]["note"]


@pytest.mark.parametrize("form", SAVED_AS)
def test_tables_saved_in_other_ways_give_the_same_fit(cli, form):
    answers = []
    for text in (SAVED_AS["clean"], SAVED_AS[form]):
        Path("t.csv").write_bytes(text.encode())
        answers.append(json.loads(cli("fit", "t.csv", "y ~ .", "--json")[1]))
    assert answers[0] == answers[1]


@pytest.fixture
def fit(cli):
    Path("t.csv").write_text("y,a,twice a,id\n1,1,2,p\n2,2,4,q\n2,3,6,r\nNA,4,8,s\n5,0,0,t\n")
    return lambda *arguments: cli("fit", "t.csv", *arguments)


def test_a_dropped_column_and_a_dropped_row(fit):
    answer = json.loads(fit("y ~ a + twice.a", "--json")[1])
    assert (answer["coefficients"]["twice.a"], answer["rows_dropped"]) == (None, 1)
    assert "1 not defined because of singularities" in fit("y ~ a + `twice a`")[1]
    status, out, _ = fit("y ~ . - id", "--method", "all")
    assert status == 0 and "distance from lm" in out and "normal: XᵀX is singular" in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["y ~ b"], "no column 'b'"),
        (["y ~ log(a)"], "log(a) is infinite at line 6"),
        (["y ~ a + twice.a", "--method", "normal"], "singular"),
        (["y ~ a", "--lam", "1"], "--lam is for --method ridge"),
        (["y ~ a", "--weights", "id"], "is text"),
        (["y"], "has no ~"),
    ],
)
def test_failures_are_one_line(fit, arguments, message):
    status, out, err = fit(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1) and message in err


@pytest.mark.parametrize("terminal", [True, False])
def test_a_long_run_shows_progress_only_on_a_terminal(fit, monkeypatch, terminal):
    monkeypatch.setattr(progress.time, "monotonic", iter(range(10**6)).__next__)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    assert ("epoch" in fit("y ~ a", "--method", "minibatch")[2]) == terminal


def test_the_lecture(cli):
    status, out, _ = cli("lecture")
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert status == 0
    assert {
        "normal equations 0.666667 0.5",
        "normal equations refused refused refused",
        "pseudoinverse 0.666667 0.25 0.25",
    } <= set(lines)
    assert sorted(each.stem for each in Path("figures").glob("*.png")) == [
        "exercise1",
        "exercise2",
        "exercise3",
        "figure5",
    ]


def coefficients(cli, text, formula, *options):
    Path("t.csv").write_text(text)
    status, out, err = cli("fit", "t.csv", formula, "--json", *options)
    assert status == 0, err
    return json.loads(out)["coefficients"]


@pytest.mark.parametrize("first", [10**16, 10**24])
@pytest.mark.parametrize("gap", ["", "NA,9\n"])
def test_long_ids_are_kept_apart(cli, first, gap):
    text = f"id,y\n{first + 1},1\n{first + 2},5\n{first + 1},3\n{gap}"
    expected = {"(Intercept)": 2, f"factor(id){first + 2}": 3}
    assert coefficients(cli, text, "y ~ factor(id)") == expected


def test_integers_in_a_file_are_labelled_as_integers(cli):
    assert "factor(id)100000" in coefficients(cli, "id,y\n7,1\n100000,2\n,3\n", "y ~ factor(id)")


@pytest.mark.parametrize("twin", ["Low", "low.", "lo\u200bw"])
def test_near_twins_stop_the_fit_until_they_are_kept(cli, twin):
    text = f"g,x,y\nlow,1,1\nhigh,2,5\n{twin},4,3\n"
    assert len(coefficients(cli, text, "y ~ g", "--keep-levels")) == 3
    assert len(coefficients(cli, text, "y ~ . - g")) == 2
    status, _, err = cli("fit", "t.csv", "y ~ g")
    assert status == 2 and f"'low' (line 2), {twin!r} (line 4)" in err and "--keep-levels" in err


def test_grades_and_accents_are_not_near_twins(cli):
    text = "g,y\nA+,1\nA-,2\nA,3\ncaf\u00e9,4\ncafe\u0301,5\n"
    assert len(coefficients(cli, text, "y ~ g")) == 4


@pytest.mark.parametrize("formula", ["y ~ x", "y ~ ."])
def test_names_match_in_another_case(cli, formula):
    assert list(coefficients(cli, "X,Y\n1,3\n2,5\n", formula).values()) == [1, 2]
