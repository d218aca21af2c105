"""Checking whole scripts: their variables, their files, and the line at which they part."""

import json
import textwrap
from pathlib import Path

import pytest

from port import InputError
from port.harness import (
    Recorder,
    RecordError,
    Replayer,
    RError,
    RSession,
    ScriptError,
    check_script,
)
from port.harness.departures.departure import departure_of
from tests.harness.planting import score
from tests.helpers import ROOT

pytestmark = pytest.mark.r_live

PAIRS = Path(__file__).with_name("pairs")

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


@pytest.fixture
def scripts(tmp_path, monkeypatch):
    """Write a pair of scripts, whose first lines are line 1, and check them."""
    monkeypatch.chdir(tmp_path)

    def run(r_code, code, names=("a.R", "a.py"), **options):
        for name, text in zip(names, (r_code, code), strict=True):
            Path(name).write_text(textwrap.dedent(text).lstrip())
        return check_script(*names, **options)

    return run


def test_the_post_agrees_on_every_variable_and_figure():
    result = check_script(ROOT / "docs/examples/post.R", ROOT / "docs/examples/post.py")
    assert result.ok and not result.only_r and not result.only_python
    plots = [item.plots for item in result.items if item.plots]
    assert [each.layers_compared for each in plots] == [len(each.r.layers) for each in plots]
    assert len(plots) == 4


def test_the_verdict_lists_each_sort_of_variable(scripts):
    r_code = (
        WALK_R + "f <- function() 1; extra <- 2; best <- which.max(x); top <- x[best]; lambda <- 3"
    )
    code = WALK + "f = lambda: 2; own = 5; best = x.argmax(); top = x[best]; lambda_ = 3"
    assert str(scripts(r_code, code)).splitlines() == [
        "R and Python agree on 6 variables.",
        "Agree: x, spread, total, best (counted from 0), top, lambda.",
        "Only in R: extra.",
        "Only in Python: own.",
    ]


def test_the_first_line_that_departs_is_named(scripts):
    result = scripts(WALK_R, WALK.replace("ddof=1", ""))
    assert result.differed == ["x", "spread", "total"]
    assert (result.departure.r.place, result.departure.python.place) == ("a.R:2", "a.py:3")
    assert "spread = x.std(ddof=1)" in str(result)


@pytest.mark.parametrize(
    ("r_code", "code"),
    [("a <- 1", "b = 1"), ("for (i in 1:2) f <- sum", "for i in (1, 2): f = sum"), ("", ""), ("a <- 1; b <- 2", "a = 1; b = object()")],
)  # fmt: skip
def test_to_share_nothing_or_what_cannot_be_compared_is_not_to_pass(scripts, r_code, code):
    assert scripts(r_code, code).status == "could not run"


def test_only_ignore_and_rename(scripts):
    code = WALK.replace("total = x.sum()", "total = 0; whole = x.sum()")
    assert scripts(WALK_R, code, only="spread").agreed == ["spread"]
    assert scripts(WALK_R, code, ignore="total").ok
    assert scripts(WALK_R, code, rename={"total": "whole"}).agreed == ["x", "spread", "total"]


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
    [("writeLines('x', '{}')", ""), ("file.remove('{}')", ""), ("png('{}')", ""), ("", "open('{}', 'w')"), ("", "import os; os.remove('{}')")],
)  # fmt: skip
def test_nothing_outside_the_project_is_changed(scripts, tmp_path_factory, r_code, code):
    outside = tmp_path_factory.mktemp("outside") / "kept.txt"
    outside.write_text("mine")
    with pytest.raises((RError, ScriptError), match="outside its project"):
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
    with pytest.raises(RError, match=r"a\.R:2: no good"):
        scripts("x <- 1\nstop('no good')", "x = 1")
    with pytest.raises(ScriptError, match=r"a\.py:6: IndexError") as caught:
        scripts(WALK_R, WALK.replace("x.sum()", "x[3]"))
    assert departure_of(caught.value).python.line == 6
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


def test_unnamed_plots_pair_in_order_and_base_graphics_are_listed(scripts, cli):
    r_code = """
    library(ggplot2)
    d <- data.frame(a = c(1, 2, 4), b = c(3, 9, 5))
    plot(d$a, d$b)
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
    assert (result.agreed, result.differed) == (["d", "plot 1"], ["plot 2"])
    assert "the base graphics at a.R:3" in result.uncompared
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


def test_a_record_stands_in_for_r_until_its_data_change(scripts):
    Path("v.txt").write_text("1.5")
    pair = ("v <- scan('v.txt'); write.csv(v, 'out.csv')", "v = float(open('v.txt').read())")
    with RSession() as r:
        recorder = Recorder(r, "record.json")
        assert scripts(*pair, session=recorder).ok
        recorder.save()
        assert scripts(*pair, session=Replayer("record.json", session=r)).ok
    assert "lsqport-" not in Path("record.json").read_text()
    assert scripts(*pair, session=Replayer("record.json")).ok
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


def test_their_mistakes_are_named_at_their_lines(tmp_path):
    counts = score(PAIRS, tmp_path, are_scripts=True)
    assert counts.total() == 25
    assert counts["right"] >= 0.9 * counts.total()


def test_what_comes_from_an_iteration_is_as_exact_as_that(scripts):
    r_code = "p <- fitted(glm(c(0, 1, 0, 1, 1) ~ c(1, 2, 3, 4, 6), binomial))[[1]]; q <- 1 / 3"
    p = scripts(r_code, "q = 1 / 3").from_r["p"]
    assert "p to 1e-05" in str(scripts(r_code, f"p = {p * (1 + 1e-7)}"))
    result = scripts(r_code, f"p = {p * (1 + 1e-4)}; q = 0.33333333", locate=False)
    assert result.differed == ["p", "q"]


@pytest.mark.parametrize(
    "options", [{"rename": {"b": "bta"}}, {"only": ["a", "b"]}, {"ignore": "c"}]
)
def test_a_name_that_pairs_with_nothing_is_refused(scripts, options):
    with pytest.raises(InputError, match="names"):
        scripts("a <- 1; b <- 2", "a = 1; beta = 3", **options)


def test_years_that_label_a_tables_rows_are_compared(scripts):
    r_code = 'write.csv(data.frame(v = c(1.5, 2), row.names = 2001:2002), "t.csv")'
    code = 'import pandas\npandas.DataFrame({"v": [1.5, 2]}, [2001, 2002]).to_csv("t.csv")'
    assert scripts(r_code, code).ok
    assert scripts(r_code, code.replace("2001, 2002", "2000, 2001")).differed == ["t.csv"]


def test_chunks_and_cells_run_as_in_knitr_and_jupyter(scripts):
    chunks = ["{r}\nknitr::opts_chunk$set(eval = FALSE)", "{r, eval=TRUE}\nb <- 2", "{r}\nb <- 8"]
    cells = [
        {"cell_type": "code", "source": text} for text in ("%time b = 2", "len?", "%%timeit\nb = 3")
    ]
    markdown = "".join(f"```{chunk}\n```\n" for chunk in chunks)
    assert scripts(markdown, json.dumps({"cells": cells}), ("a.Rmd", "a.ipynb")).ok


def in_function(code, header="def main():", call='if __name__ == "__main__":\n    main()'):
    body = textwrap.indent(code.replace("import numpy as np\n", "").strip(), "    ")
    return f"import sys\nimport numpy as np\nn = 3\n{header}\n{body}\n{call}\n"


@pytest.mark.parametrize(
    ("header", "call", "is_located"),
    [
        ("def main():", 'if __name__ == "__main__":\n    main()', True),
        ("def main() -> int:", "    return 0\nsys.exit(main())", True),
        ("def analyse():", 'if __name__ == "__main__":\n    analyse()', True),
        ("async def main():", "import asyncio\nasyncio.run(main())", False),
        ("def main(argv):", "main(sys.argv)", False),
        ("def main():", "def later(): return total\nmain()", False),
    ],
)
def test_the_variables_of_main_are_the_scripts(scripts, header, call, is_located):
    r_code = "n <- 3" + WALK_R
    assert scripts(r_code, in_function(WALK, header, call)).agreed == ["n", "x", "spread", "total"]
    result = scripts(r_code, in_function(WALK.replace("ddof=1", ""), header, call))
    assert result.differed == ["x", "spread", "total"]
    assert ("a.py:6 " if is_located else "No line is named") in str(result)


def test_the_variables_of_rs_main_are_the_scripts(scripts):
    r_code = f"n <- 3\nmain <- function() {{{WALK_R}}}\nmain()"
    assert scripts(r_code, in_function(WALK)).agreed == ["n", "x", "spread", "total"]
    result = scripts(r_code, in_function(WALK.replace("ddof=1", "")))
    assert result.differed == ["x", "spread", "total"] and "No line is named" in str(result)


SUM_R = "x <- c(1, 2, 4)\ns <- sum(x)"
LOAD = "def load(): return [1, 2, 4]\nx = load()\n"


@pytest.mark.parametrize(
    ("r_code", "code"),
    [
        ("s <- 7", "def main():\n    s = 7\n    return 2 * s\ns = main()"),
        ("main <- function() { s <- 7; 2 * s }\ns <- main()", "s = 7"),
        ("s <- 1\nif (sys.nframe() == 0) s <- 2", "s = 1"),
        ("s <- 1\nif (length(sys.calls()) == 0) s <- 2", "s = 1"),
        ("k <- 1\nmain <- function() s <- 7\nif (sys.nframe() == 0) main()", "k = 1\ns = 4"),
        ("s <- length(grep('^--file=.*a.R$', commandArgs()))", "s = 0"),
    ],
)
def test_a_wrong_result_in_or_beside_a_function_differs(scripts, r_code, code):
    assert scripts(r_code, code, locate=False).differed == ["s"]


@pytest.mark.parametrize(
    ("r_code", "code"),
    [
        (SUM_R, LOAD + "def f(x):\n    s = max(x)\nf(x)\nprint()"),
        (SUM_R, LOAD + "def f(x): return dict(s=max(x))\nresult = f(x)"),
        (SUM_R, LOAD + "class A:\n    def __init__(self): self.s = max(x)\nA()"),
        (SUM_R, LOAD + "import helper\nhelper.f(x)"),
        (SUM_R, LOAD + "def main():\n    1 / 0\n    s = 7\ntry: main()\nexcept Exception: pass"),
        ("x <- c(1, 2, 4)\nf <- function() s <- sum(x)\nf()\ncat()", LOAD + "s = max(x)"),
        ("k <- 1\nrun <- function(k) s <- 7\nrun(k)", "k = 1\ns = 4"),
        (SUM_R + "\nn <- length(x)", LOAD + "def f():\n    s = max(x)\nf()\nn = len(x)"),
        ("k <- 1\nlocal({ s <- 7 })", "k = 1\ns = 4"),
        ("k <- 1\nf <- function() s <- 7\na <- f()", "k = 1\ndef g():\n    s = 4\nb = g()"),
    ],
)  # fmt: skip
def test_shared_inputs_do_not_pass_for_a_result_that_a_function_hides(scripts, r_code, code):
    Path("helper.py").write_text("def f(x):\n    s = max(x)")
    result = scripts(r_code, code)
    assert result.status == "could not run" and "could not be compared: s, which" in str(result)


def test_a_hidden_step_towards_a_result_that_agrees_is_only_listed(scripts):
    result = scripts(
        SUM_R + "\nm <- s / 3", LOAD + "def f():\n    s = sum(x)\n    return s / 3\nm = f()"
    )
    assert result.ok and result.uncompared == ["s, which Python keeps in f()"]


@pytest.mark.parametrize(
    ("function", "calls", "differing"),
    [
        ("analyse", "analyse(x)\nprint(1)", ["s in analyse()"]),
        ("main", "main(x)", ["s in main()"]),
        ("report", "print(report(1))\nreport(x)", ["s in call 2 of report()"]),
    ],
)
def test_functions_that_both_call_as_statements_are_compared(scripts, function, calls, differing):
    r_code = (
        f"s <- 0\nx <- 1 + 2\n{function} <- function(x) {{\nfor (i in 1:2) s <- x^2\ns }}\n{calls}"
    )
    code = f"s = 0\nx = s + 3\ndef {function}(x):\n    for i in range(2): s = x**2\n    return s\n{calls}"
    assert scripts(r_code, code).ok
    assert scripts(r_code, code.replace("**2", "**3")).differed == differing
    assert scripts(r_code, code.replace("**2", "**3"), ignore="s").ok


def test_a_helpers_variable_is_not_taken_for_the_other_sides_global(scripts):
    assert scripts("x <- 1:3\nm <- mean(x)", "m = 2\ndef draw():\n    x = [0.5]\ndraw()").ok


def test_no_line_is_named_for_a_variable_that_python_imports(scripts):
    Path("h.py").write_text("k = 1.96")
    result = scripts("k <- qnorm(0.975)\nm <- 1.5", "from h import *\nm = 1.5")
    assert result.differed == ["k"] and "Python imports `k`" in str(result)


def test_a_main_that_assigns_nothing(scripts):
    r_code = "f <- function() { s <- 7 }\nmain <- function() f()\nmain()"
    code = "def f():\n    s = 4\ndef main():\n    f()\nmain()"
    assert scripts(r_code, code).differed == ["s in f()"]


def test_a_function_that_only_python_guards(scripts):
    code = "def run():\n    s = 7\nif __name__ == '__main__':\n    run()"
    result = scripts("run <- function() { s <- 7 }\nrun()", code)
    assert result.ok and result.agreed == ["s in run()"] and not result.only_python
