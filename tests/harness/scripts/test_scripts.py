"""Checking whole scripts: their variables, their files, and the line at which they part."""

import json
from pathlib import Path

import pytest

from benchmarks.mistakes import PORTS
from port import InputError
from port.harness import (
    ConfinementError,
    Recorder,
    RecordError,
    Replayer,
    RError,
    RSession,
    ScriptError,
    check_script,
)
from tests.helpers import ROOT

pytestmark = pytest.mark.r_live

PAIRS = PORTS / "scripts"

WALK_R = """
x <- c(1.3, 2.9, 4.1)
spread <- sd(x)
for (i in 1:3) x[i] <- x[i] / spread
total <- sum(x)
"""
WALK = """
import numpy as np
x = np.array([1.3, 2.9, 4.1])
spread = x.std(ddof=1)
for i in range(3):
    x[i] = x[i] / spread
total = x.sum()
"""


def test_the_post_agrees_but_not_without_one_of_its_figures(tmp_path):
    result = check_script(ROOT / "docs/examples/post.R", ROOT / "docs/examples/post.py")
    assert result.agreed == ["figure1", "figure2", "figure3", "figure4"]
    assert result.ok and not result.only_python
    code = (ROOT / "docs/examples/post.py").read_text()
    (tmp_path / "post.py").write_text(code[: code.index("figure4 =")])
    result = check_script(ROOT / "docs/examples/post.R", tmp_path / "post.py")
    assert (result.status, result.only_r) == ("incomplete", ["figure4"])


def test_working_never_decides_the_verdict(scripts):
    r_code = WALK_R + "f <- function() 1; best <- which.max(x); top <- x[best]; lambda <- 3"
    code = WALK + "f = lambda: 2; own = 5; best = x.argmax(); top = x[best]; lambda_ = 3"
    assert str(scripts(r_code, code)).splitlines() == [
        "3 of 3 results agree.",
        "Agree: total; top; lambda.",
        "Only in Python: own.",
    ]


def test_the_first_line_that_departs_is_named(scripts):
    result = scripts(WALK_R, WALK.replace("ddof=1", ""))
    assert result.differed == ["total"]
    assert (result.departure.r.place, result.departure.python.place) == ("a.R:2", "a.py:3")
    assert "spread = x.std(ddof=1)" in str(result)


@pytest.mark.parametrize(
    ("r_code", "code"),
    [("for (i in 1:2) f <- sum", "for i in (1, 2): f = sum"), ("", "")],
)  # fmt: skip
def test_to_have_no_result_is_not_to_pass(scripts, r_code, code):
    assert scripts(r_code, code).status == "could not run"


def test_only_ignore_and_rename(scripts):
    code = WALK.replace("total = x.sum()", "total = 0; whole = x.sum()")
    assert scripts(WALK_R, code, only="spread").agreed == ["spread"]
    assert scripts(WALK_R, code, locate=False).differed == ["total"]
    assert scripts(WALK_R + "spread", code + "print(spread)", ignore="total").ok
    assert scripts(WALK_R, code, rename={"total": "whole"}).agreed == ["total"]


@pytest.mark.parametrize("folder", ["", "{}/"], ids=["relative", "absolute"])
def test_the_users_file_survives_and_the_two_tables_are_compared(scripts, tmp_path, folder):
    Path("results.csv").write_text("mine")
    Path("data.csv").write_text("v\n1.5\n2.25\n")
    folder = folder.format(tmp_path)
    r_code = f'write.csv(read.csv("data.csv") * 2, "{folder}results.csv"); unlink("data.csv")'
    code = f'import pandas as pd\n(pd.read_csv("data.csv") * 2).to_csv("{folder}results.csv", index=False)'
    assert scripts(r_code, code).agreed == ["results.csv"]
    result = scripts(r_code, code.replace("* 2", "* 3"))
    assert (result.differed, result.departure.python.line) == (["results.csv"], 2)
    assert Path("results.csv").read_text() == "mine"
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "a.R",
        "a.py",
        "data.csv",
        "results.csv",
    ]


@pytest.mark.parametrize(
    ("r_code", "code"),
    [("writeLines('x', '{}')", ""), ("file.remove('{}')", ""), ("png('{}'); plot(1)", ""), ("", "open('{}', 'w')"), ("", "import os; os.remove('{}')")],
)  # fmt: skip
def test_nothing_outside_the_project_is_changed(scripts, tmp_path_factory, r_code, code):
    outside = tmp_path_factory.mktemp("outside") / "kept.txt"
    outside.write_text("mine")
    with pytest.raises(ConfinementError, match=f"tried to change {outside}"):
        scripts(r_code.format(outside), code.format(outside), locate=False)
    assert outside.read_text() == "mine"


def test_scripts_run_from_their_own_folders_and_reach_their_helpers(scripts):
    for folder in ("R", "python", "data"):
        Path(folder).mkdir()
    Path("data/v.txt").write_text("1.37 2.9")
    Path("R/helper.R").write_text("half <- function(v) {\n  v / 2\n}\n")
    Path("python/helper.py").write_text("def half(v):\n    return v / 3\n")
    r_code = 'source("helper.R")\ny <- half(scan("../data/v.txt"))'
    code = 'import numpy, helper\ny = helper.half(numpy.loadtxt("../data/v.txt"))'
    departure = scripts(r_code, code, ("R/a.R", "python/a.py")).departure
    assert (departure.python.file, departure.python.line) == (
        str(Path("python/helper.py").resolve()),
        2,
    )


def test_errors_name_their_lines(scripts):
    result = scripts("x <- 1\nstop('no good')", "x = 1")
    assert (result.status, result.endings["R"].error) == ("differ", "a.R:2: no good")
    result = scripts(WALK_R, WALK.replace("x.sum()", "x[3]"))
    assert result.status == "differ" and "a.py:6: IndexError" in str(result)
    assert result.departure.python.line == 6
    assert scripts("stop()", "1 / 0").status == "could not run"
    with pytest.raises(RError, match="no package called"):
        scripts("library(absent)", "")
    with pytest.raises(ScriptError, match="did not finish in 1 s"):
        scripts("x <- 1", "while True: pass", timeout=1)


def test_places_are_given_in_r_markdown_and_notebooks(scripts):
    markdown = "# Title\n\n```{r, eval=FALSE}\nstop()\n```\n\n```{r first}" + WALK_R + "```\n"
    first, second = WALK.replace("ddof=1", "").lstrip().split("spread =")
    cells = [
        ("markdown", "Text"),
        ("code", f"%matplotlib inline\n{first}"),
        ("code", f"spread ={second}"),
    ]
    cells = [{"cell_type": kind, "source": text.splitlines(True)} for kind, text in cells]
    found = scripts(
        markdown, json.dumps({"cells": cells}, indent=1), ("a.Rmd", "a.ipynb")
    ).departure
    assert found.r.place == "a.Rmd:9"
    assert found.python.cell == (3, 1)
    assert "spread = x.std()" in Path("a.ipynb").read_text().split("\n")[found.python.line - 1]


def test_plots_pair_by_their_marks_and_then_in_order(scripts, cli):
    r_code = """
    library(ggplot2)
    d <- data.frame(a = c(1, 2, 4), b = c(3, 9, 5))

    ggplot(d, aes(a, b)) + geom_point()
    print(ggplot(d, aes(a, b)) + geom_line())
    """
    code = """
    import pandas as pd
    from plotnine import *
    d = pd.DataFrame({"a": [1, 2, 4], "b": [3, 9, 5]})
    (ggplot(d, aes("a", "b")) + geom_point()).save("points.png", verbose=False)
    (ggplot(d, aes("b", "a"))
        + geom_line()).show()
    """
    result = scripts(r_code, code)
    assert (result.agreed, result.differed) == (["plot 1"], ["plot 2"])
    status, out, _ = cli("compare", "a.R", "a.py", "--json", "--report", "page.html")
    departure = json.loads(out)["departure"]
    assert (status, departure["r"]["line"], departure["python"]["line"]) == (1, 5, 5)
    assert Path("page.html").read_text().count("data:image/png") == 4
    assert cli("compare", "a.R", "a.py", "--only", "d")[0] == 0


def test_models_cross_from_the_scripts_own_process(scripts):
    r_code = "d <- data.frame(x = c(1, 2, 4, 7), y = c(2, 5, 6, 9)); fit <- lm(y ~ x, d)"
    code = """
    import statsmodels.formula.api as smf
    fit = smf.ols("y ~ x", {"x": [1, 2, 4, 7], "y": [2, 5, 6, 9]}).fit()
    """
    assert scripts(r_code, code).agreed == ["fit"]
    assert scripts(r_code, code.replace("~ x", "~ x - 1")).departure.python.line == 2


def test_a_record_stands_in_for_r_until_it_or_its_data_change(scripts):
    Path("v.txt").write_text("1.5")
    pair = (
        "v <- scan('v.txt'); write.csv(v, 'out.csv')",
        "open('out.csv', 'w').write('x\\n' + open('v.txt').read())",
    )
    with RSession() as r:
        recorder = Recorder(r, "record.json")
        assert scripts(*pair, session=recorder).ok
        recorder.save()
        assert scripts(*pair, session=Replayer("record.json", session=r)).ok
    assert "lsqport-" not in Path("record.json").read_text()
    assert scripts(*pair, session=Replayer("record.json")).ok
    with pytest.raises(RecordError, match=r"\.R has changed"):
        scripts(f"{pair[0]}; print(v * 2)", pair[1], session=Replayer("record.json"))
    Path("v.txt").write_text("2.5")
    with pytest.raises(RecordError, match=r"v\.txt has changed"):
        scripts(*pair, session=Replayer("record.json"))


def test_the_plugin_records_and_replays_a_script(pytester):
    pytester.makefile(".R", a=WALK_R)
    pytester.makepyfile(
        a=WALK,
        test_a="def test_it(r_check_script):\n    assert r_check_script('a.R', 'a.py')['total']",
    )
    for mode in ("record", "replay"):
        pytester.runpytest_subprocess(f"--r-mode={mode}").assert_outcomes(passed=1)


@pytest.mark.parametrize("r_file", sorted(PAIRS.glob("*.R*")), ids=lambda file: file.name)
def test_scripts_in_other_styles_agree(r_file):
    result = check_script(r_file, r_file.with_suffix(".py"))
    assert result.ok, result


def test_what_comes_from_an_iteration_is_as_exact_as_that(scripts):
    r_code = "p <- fitted(glm(c(0, 1, 0, 1, 1) ~ c(1, 2, 3, 4, 6), binomial))[[1]]; q <- 1 / 3"
    p = scripts(r_code, "q = 1 / 3").from_r["p"]
    assert scripts(r_code, f"p = {p * (1 + 1e-7)}; q = 1 / 3").ok
    result = scripts(r_code, f"p = {p * (1 + 1e-4)}; q = 0.33333333", locate=False)
    assert result.differed == ["p", "q"]


@pytest.mark.parametrize(
    "options", [{"rename": {"b": "bta"}}, {"only": ["a", "c"]}, {"ignore": "c"}]
)
def test_a_name_that_pairs_with_nothing_is_refused(scripts, options):
    with pytest.raises(InputError, match="names"):
        scripts("a <- 1; b <- 2", "a = 1; beta = 2", **options)


def test_years_that_label_a_tables_rows_are_compared(scripts):
    r_code = 'write.csv(data.frame(v = c(1.5, 2), row.names = 2001:2002), "t.csv")'
    code = 'import pandas\npandas.DataFrame({"v": [1.5, 2]}, [2001, 2002]).to_csv("t.csv")'
    assert scripts(r_code, code).ok
    assert scripts(r_code, code.replace("2001, 2002", "2000, 2001")).differed == ["t.csv"]


def test_chunks_and_cells_run_as_in_knitr_and_jupyter(scripts):
    chunks = ["{r}\nknitr::opts_chunk$set(eval = FALSE)", "{r, eval=TRUE}\nb <- 2", "{r}\nb <- 8"]
    cells = [
        {"cell_type": "code", "source": text}
        for text in ("%time b = 2", "len?", "!echo hi", "%%timeit\nb = 3")
    ]
    markdown = "".join(f"```{chunk}\n```\n" for chunk in chunks)
    assert scripts(markdown, json.dumps({"cells": cells}), ("a.Rmd", "a.ipynb")).ok
