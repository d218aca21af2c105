"""`lsqport verify` and `lsqport compare`."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from port.fidelity import PAIRS
from port.fidelity.pair import R_REFERENCE
from port.harness import compare
from port.harness.reports.page import as_html
from port.harness.reports.report import Outcome, Report

pytestmark = pytest.mark.r_live
CHECKS = len(PAIRS) + 6  # with the runs of the post's own listing
POST = (R_REFERENCE / "post.R").read_text()


def test_verify_with_a_report(cli):
    status, out, _ = cli("verify", "--json", "--report", "report.html")
    answer, page = json.loads(out), Path("report.html").read_text()
    assert (status, answer["ok"], answer["replayed"], len(answer["checks"])) == (
        0,
        True,
        False,
        CHECKS,
    )
    assert f"All {CHECKS} checks agree" in page and f"R {answer['versions']['R']}" in page
    assert page.count("<tr>") == CHECKS + 1 and 'class="curve' in page
    assert not any(word in page for word in ("http", "src=", "<script"))


def test_without_r_verify_says_that_it_replayed(cli, monkeypatch):
    monkeypatch.setenv("R_HOME", ".")
    status, out, _ = cli("verify")
    assert status == 0 and "R did not run" in out
    assert cli("verify", "--reference", R_REFERENCE / "post.R")[0] == 2


@pytest.mark.parametrize(
    ("listing", "expected", "words"),
    [
        (
            f"library(tibble)\n{POST}\nprint(generate.data(3, 1, 1, 0, 1)); plot(1:3); warning('w')",
            0,
            "checks agree",
        ),
        (POST.replace("N, 0, 10", "N, 1, 10"), 1, "another range"),
        (POST.replace('"EVEN"', '"<b>"'), 1, "even.odd[2]"),
        (POST.replace("grad.desc", "descend"), 2, "no function named grad.desc"),
        ("generate.data <- function(...) 'text'", 1, "R has text"),
        ("library(absent)", 2, "no package called"),
    ],
    ids=range(6),
)
def test_a_users_own_listing(cli, listing, expected, words):
    Path("mine.R").write_text(listing)
    status, out, err = cli("verify", "--reference", "mine.R", "--report", "report.html")
    assert status == expected and words in out + err
    assert {each.name for each in Path().iterdir()} <= {"mine.R", "report.html"}
    assert not Path("report.html").exists() or "<b>" not in Path("report.html").read_text()


@pytest.fixture
def pair(cli):
    Path("model.R").write_text(
        "fit <- function(d, k = 1, na.rm = FALSE) { print(1); list(mean.y = k * k * mean(d$y, na.rm = na.rm)) }\n"
        "draw <- function(n) rnorm(n)"
    )
    Path("model.py").write_text(
        "def fit(d, k=1, na_rm=False):\n    print(2)\n    return {'mean_y': k * k * d.y.mean()}\n"
        "def draw(n, rng):\n    return rng.rnorm(n)\n"
    )
    Path("d.csv").write_text("x;y\n1;2,5\n2;NA\n4;3\n")
    return lambda line: cli("compare", *line.split())


@pytest.mark.parametrize(
    ("line", "expected", "words"),
    [
        ("model.R:fit model.py:fit @d.csv k=100000 na.rm=true --json", 0, '"ok": true'),
        ("model.R:fit model.py:fit @d.csv", 1, "R has NA where Python has a number"),
        ("model.R:draw model.py:draw 5 --seed 3 --ulps 0", 0, "agree on 5 values"),
        ("sd numpy:std @d.csv:x", 1, "for n = 3"),
        ("t numpy:transpose @d.csv:x,y", 0, "agree on 6 values"),
        ("model.R:absent model.py:fit", 2, "no function named absent"),
        ("model.R:draw model.py:absent 1", 2, "no attribute 'absent'"),
        ("model.R:draw model.py:fit 1", 1, "Python stopped: model.py:3: AttributeError"),
        ("absent.R:f model.py:fit", 2, "no R file"),
        ("median numpy:median --rtol 1e-3 [1,2]", 0, "agree"),
        ("median numpy:median [1,NA]", 2, "not valid JSON"),
        ("model.R model.py:fit", 2, "model.R:FUNCTION"),
        ("sum absent.py:f", 2, "no Python file"),
        ("Sys.sleep time:sleep 5 --timeout 0.2", 2, "did not finish"),
    ],
)
def test_compare(pair, line, expected, words):
    status, out, err = pair(line)
    assert status == expected and words in (err if expected == 2 else out)
    assert "[1] 1" not in out


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("invisible builtins:print null", "nothing to compare"),
        ("identity builtins:iter [1]", "which compare does not know"),
        ("identity builtins:abs " + "[" * 100_000, "nested"),
        ("model.R:sd numpy:std [1,2]", "no function named sd in model.R"),
        ("identity absent_module:f 1", "name it with --python"),
    ],
    ids=range(5),
)
def test_a_check_that_cannot_run_exits_with_2_and_leaves_no_old_verdict(pair, line, words):
    assert pair("abs builtins:abs 1 --report report.html")[0] == 0
    status, out, _ = pair(f"{line} --report report.html --json")
    assert status == 2 and json.loads(out)["status"] == "could not run" and words in out
    assert "The check could not run." in Path("report.html").read_text()


def test_order_and_labels_can_be_ignored(pair):
    assert pair("sort numpy:flip [1,2]")[0] == 1
    assert pair("sort numpy:flip [1,2] --ignore-order --ignore-labels")[0] == 0


def test_a_full_disk_is_not_a_difference():
    command = [sys.executable, "-m", "port", "compare", "abs", "builtins:abs", "1"]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (
        done.returncode == 2 and "No space left" in done.stderr and "Traceback" not in done.stderr
    )


def test_the_page_plots_the_failing_column_among_many():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 30))).add_prefix("c")
    page = as_html(Report([Outcome.of("wide", compare(table, table.assign(c29=0)))], {}))
    assert "</i>c29<" in page and "Columns not drawn: 23" in page


@pytest.mark.parametrize(
    ("words", "remedy"),
    [("a.py a.R", "Give R's side first"), ("no/such a.py", "such does not exist")],
)
def test_a_slip_in_the_two_names(cli, words, remedy):
    Path("a.py").write_text("x = 1")
    status, _, error = cli("compare", *words.split())
    assert status == 2 and remedy in error
