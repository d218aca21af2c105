"""A package's check finds its own inputs, and judges them fairly."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from port import InputError
from port.harness import RecordError, check, check_package, compare
from port.harness.package import exploring
from tests.helpers import ROOT, tree, write_all

pytestmark = pytest.mark.r_live

NP = "import math\nimport numpy as np\nimport pandas as pd\n"
DESCRIPTION = (ROOT / "docs/examples/tally/DESCRIPTION").read_text()


@pytest.fixture(autouse=True)
def in_an_empty_folder(cli):
    pass


def checked(r_code, code, **options):
    write_all({"a.R": r_code, "a.py": NP + code})
    return check_package("a.R", "a.py", **{"locate": False, "budget": 200} | options)


def package(r_code, namespace, **files):
    write_all(
        {"DESCRIPTION": DESCRIPTION, "NAMESPACE": namespace, "R/a.R": r_code} | files, Path("p")
    )


# R with one call, a right port, and a slip that this call does not show.
SLIPS = {
    "a constant": ("f <- function(x) sum(x >= 7, na.rm = TRUE); f(c(1, 9))", "def f(x): return (x >= 7).sum()", ">=", ">"),
    "a tiny constant": ("f <- function(x) sum(sign(x) * pmax(0.001, pmin(0.999, abs(x)))); f(c(1, -1, 1))", "def f(x): return np.sum(np.sign(x) * np.clip(abs(x), 0.001, 0.999))", "0.001", "0"),
    "ties": ("f <- function(x) rank(x, na.last = 'keep'); f(c(3, 1, 2))", "def f(x): return pd.Series(x).rank(method='average').to_numpy()", "average", "first"),
    "NA": ("f <- function(x) sum(x); f(c(1, 2))", "def f(x): return np.sum(x)", "np.sum", "np.nansum"),
    "half-way": ("f <- function(x) round(x); f(c(1.2, 3.7))", "def f(x): return np.round(x)", "np.round(x)", "np.floor(x + 0.5)"),
    "negative": ("f <- function(x) x %% 3; f(c(4, 8))", "def f(x): return np.mod(x, 3)", "np.mod", "np.fmod"),
    "a flag": ("f <- function(x, up = TRUE) if (up) x + 1 else x - 1; f(1:3)", "def f(x, up=True): return x + 1 if up else x - 1", "x - 1", "x"),
    "a choice": ("f <- function(x, how = c('a', 'b')) switch(match.arg(how), a = x, b = -x); f(1:3)", "def f(x, how='a'): return {'a': x, 'b': -x}[how]", "-x", "x"),
    "a default": ("f <- function(x, k = 2) x * k; f(1:3, 5)", "def f(x, k=2): return x * k", "k=2", "k=1"),
    "a refusal": ("f <- function(x, k) { if (k < 1) stop('k'); x * k }; f(1:3, 2)", "def f(x, k):\n    assert k >= 1\n    return x * k", "k >= 1", "k"),
    "a NULL default": ("f <- function(x, w = NULL) { if (is.null(w)) w <- rep(1, length(x)); sum(w * x) }; f(c(1, 5))", "def f(x, w=None): return np.sum(x if w is None else w * x)", "w * x", "x"),
    "text": ("f <- function(s) sub('.', '', s, fixed = TRUE); f(c('a.b', 'c'))", "def f(s): return [t and t.replace('.', '', 1) for t in s]", ", 1)", ")"),
    "a flag through the dots": ("f <- function(x, ...) sum(x, ...); f(c(1, 2))", "def f(x, **kw): return np.nansum(x) if kw.get('na_rm') else np.sum(x)", "kw.get('na_rm')", "False"),
    "more dots": ("f <- function(...) sum(...); f(1, 2)", "def f(*x): return np.sum(x)", "(x)", "(x[:2])"),
    "a table's keys": ("f <- function(k) unname(c(a = 1, zeta = 3)[k]); f('a')", "def f(k): return {'a': 1, 'zeta': 3}.get(k)", "3", "2"),
    "a table": ("f <- function(d) nrow(unique(d)); f(data.frame(g = c('a', 'b'), v = 1:2))", "def f(d): return len(d.drop_duplicates())", "()", "('g')"),
    "a changed argument": ("f <- function(x) sum(x * (x > 0)); f(c(1, 2))", "def f(x):\n    x = x.copy()\n    x[x < 0] = 0\n    return x.sum()", "x.copy()", "x"),
    "draws": ("f <- function(n = 2) runif(n, 0, n); f()", "def f(n=2, rng=None): return rng.runif(n, 0, n)", "0, n", "0, 2"),
}  # fmt: skip


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_that_the_examples_miss(name):
    r_code, code, right, wrong = SLIPS[name]
    assert code.count(right) == 1
    result = checked(r_code, code)
    assert result.ok, result
    assert checked(r_code, code.replace(right, wrong)).status == "differ"
    if name != "a default":
        assert checked(r_code, code.replace(right, wrong), budget=0).ok


FAIR = {
    "recycling": ("f <- function(x, y) x - y; f(1:4, c(2, 3, 4, 6)); f(1:4, 2)", "def f(x, y): return x - y"),
    "an accident": ("f <- function(x) if (x[1] > 0) 1 else 0; f(c(1, 2))", "def f(x): return int(x[0] > 0)"),
    "another type": ("f <- function(d) { stopifnot(is.data.frame(d)); ncol(d) }; f(data.frame(a = 1:2))", "def f(d): return len(d.columns)"),
    "frames": ("f <- function(m) colSums(m); f(diag(2))", "def f(m): return m.sum(skipna=False).to_numpy()"),
    "digits shown": ("f <- function(x) cat(round(sum(x) / 3)); f(c(1.5, 2))", "def f(x): print(np.sum(x) / 3)"),
    "dates": ("f <- function(a) as.numeric(a - as.Date('2020-01-01')); f(as.Date(c('2020-03-01', '2021-01-05')))", "def f(a): return (np.atleast_1d(a) - np.datetime64('2020-01-01')) / np.timedelta64(1, 'D')"),
    "nonsense": ("f <- function(x) sqrt(x); f(c(1, 2))", "def f(x): return [math.sqrt(v) for v in x]"),
    "lists": ("f <- function(x, y) c(x, y); f(1:2, 3:5)", "def f(x, y): return x + y"),
    "other names": ("logLoss <- function(actual, na.rm = FALSE) sum(actual, na.rm = na.rm); logLoss(1:3)", "def log_loss(y, narm=False): return np.nansum(y) if narm else np.sum(y)"),
    "a count stays whole": ("f <- function(x, k) rep(x, abs(k)); f(1:3, 2)", "def f(x, k): return np.tile(x, abs(k))"),
    "magnified rounding": ("f <- function(x) mean(x^2) - mean(x)^2; f(1e4 + c(0.1, 0.7, 1.3))", "def f(x): return np.mean(x**2) - np.mean(x) ** 2"),
}  # fmt: skip


@pytest.mark.parametrize("name", FAIR)
def test_a_right_port_needs_no_options(name):
    result = checked(*FAIR[name])
    assert result.ok, result


def test_a_fault_is_told_once_on_its_smallest_input_with_its_line(cli):
    write_all(
        {
            "a.R": "f <- function(x) {\n  big <- x >= 7\n  sum(big, na.rm = TRUE)\n}\nf(c(1, 9, 4))",
            "a.py": "def f(x):\n    big = x > 7\n    return big.sum()",
        }
    )
    status, out, _ = cli("compare", "a.R", "a.py", "--functions", "--json")
    (entry,) = json.loads(out)["checks"]
    (finding,) = entry["findings"]
    assert (status, entry["name"], entry["status"]) == (1, "f", "differ")
    assert finding["r"] == {"call": "f(7)", "answer": "1L"}
    assert finding["python"] == {"call": "f(np.array([7.0]))", "answer": "0"}
    assert finding["departure"]["python"]["line"] == 2
    assert "big = x >= 7" in finding["report"]


def test_false_against_true_is_not_taken_for_an_index():
    r_code = "f <- function(x) {\n  big <- x >= 7\n  mean(big)\n}"
    write_all({"a.R": r_code, "a.py": "def f(x):\n    big = x > 7\n    return float(big)"})
    assert check("a.R:f", "a.py:f", 7).departure.python.line == 2


def test_an_edit_that_fits_one_input_is_not_advised():
    r_code = "f <- function(x) {\n  k <- if (x > 7) floor(x / 3) else 1\n  k\n}\nf(2)"
    result = checked(r_code, "def f(x):\n    k = 1\n    return k", locate=True)
    assert result.status == "differ" and "agrees with R if" not in str(result), result


def test_the_calls_of_a_finding_can_be_pasted(r_session):
    d = "data.frame(g = factor(c('a\"b', 'é')), `v 1` = c(1.5, 2), check.names = FALSE)"
    r_code = f"f <- function(d, m) sum(d[[2]], m) + nlevels(d$g); f({d}, diag(2))"
    result = checked(r_code, "def f(d, m): return d.iloc[:, 1].sum() + m.sum()")
    finding = result.functions["f"].findings[0]
    r_session.eval(f"{r_code}; NULL")
    assert compare(r_session.eval(finding.r_call), r_session.eval(finding.r_answer)).ok
    variables = {"np": np, "pd": pd}
    exec(Path("a.py").read_text(), variables)
    assert float(eval(finding.python_call, variables)) == float(finding.python_answer)


S3_R = """fit <- function(x) structure(list(centre = mean(x), n.obs = length(x)), class = "shift")
predict.shift <- function(object, x, back = FALSE, ...) if (back) x + object$centre else x - object$centre
print.shift <- function(x, digits = 2, ...) {
  cat("centre", round(x$centre, digits))
  invisible(x)
}
"""
S3 = """class Other:
    def predict(self, x, clamp=False): pass
class Model:
    def __init__(self, x):
        self.centre, self.n_obs, self.data = np.mean(x), len(x), x
    def predict(self, x, back=False):
        return x + self.centre if back else x - self.centre
    def __str__(self):
        return f"Shift({self.centre:.3f})"
def fit(x): return Model(x)
"""


def test_a_method_is_checked_on_each_sides_own_object():
    tests = (
        "test_that('it works', { m <- fit(c(1, 4)); print(m); expect_equal(predict(m, 1:2), 0) })"
    )
    namespace = (
        "export(fit)\nimportFrom(stats, predict)\nS3method(predict, shift)\nS3method(print, shift)"
    )
    package(S3_R, namespace, **{"tests/testthat/test-a.R": tests})

    def differing(code):
        write_all({"a.py": NP + code})
        result = check_package("p", "a.py", locate=False, budget=100)
        assert list(result.functions) == ["fit", "predict.shift", "print.shift"]
        return {name for name, each in result.functions.items() if each.status != "agree"}

    assert differing(S3) == set()
    assert differing(S3.replace("x + self", "x - self")) == {"predict.shift"}
    assert differing(S3.replace("{self.centre:", "{-self.centre:")) == {"print.shift"}
    assert differing(S3.replace("np.mean", "np.median")) == {"fit"}

    write_all({"a.py": NP + S3.replace("x + self", "x - self")})
    result = check_package("p", "a.py", only="predict.shift", budget=100)
    departure = result.functions["predict.shift"].findings[0].departure
    assert (departure.r.line, departure.python.line) == (2, 10), result


def test_a_package_is_loaded_with_its_compiled_code_and_its_data_and_is_left_alone():
    files = {
        "src/twice.c": "void twice(double *x) { *x *= 2; }\n",
        "data/sizes.R": "sizes <- c(1.5, 4)",
        "vignettes/v.Rmd": "```{r}\ndata(sizes, package = 'tally')\ntwice(sizes[1])\n```\n",
    }
    r_code = (
        'twice <- function(x) .C("twice", as.double(sum(x)), NAOK = TRUE, PACKAGE = "tally")[[1]]'
    )
    package(r_code, "useDynLib(tally)\nexport(twice)", **files)
    write_all(
        {
            "src/ported/__init__.py": "",
            "src/ported/a.py": "import numpy\ndef twice(x): return 2 * numpy.sum(x)",
        }
    )
    before = tree(Path())
    assert check_package("p", "src/ported", budget=30).ok
    assert tree(Path()) == before


def test_an_installed_package_and_an_importable_port():
    write_all({"mine.py": "def file_ext(x):\n    return ['txt' for _ in x]"})
    result = check_package("tools", "mine", only="file_ext", calls='file_ext(c("a.txt", "b.txt"))', examples=False)  # fmt: skip
    assert result.status == "differ" and result.functions["file_ext"].findings


INCOMPLETE = {
    "unported": ("f <- function(x) x; f(1)", "g = abs", "nothing of this name"),
    "no input": ("f <- function(x) x", "def f(x): return x", "No input was found"),
    "a function as input": ("f <- function(g) g(1); f(sqrt)", "def f(g): return g(1)", "cannot go to the port"),
    "a function as result": ("f <- function(x) function() x; f(1)", "def f(x): return lambda: x", "cannot leave R"),
    "draws": ("f <- function(n) runif(n); f(2)", "def f(n): return np.random.rand(n)", "a parameter rng"),
    "a plot": ("f <- function(x) { plot(x); 1 }; f(1:2)", "def f(x): return 1", "draws a plot"),
    "a file": ("f <- function(x) { saveRDS(x, 'x.rds'); 1 }; f(1:2)", "def f(x): return 1", "writes files"),
    "a broken port": ("f <- function(x) x; f(1)", "1 / 0", "stops as it is loaded"),
}  # fmt: skip


@pytest.mark.parametrize("name", INCOMPLETE)
def test_what_was_not_checked_does_not_agree(name):
    r_code, code, words = INCOMPLETE[name]
    result = checked(r_code, code, budget=10)
    assert result.status == "incomplete" and words in str(result), result
    assert not Path("x.rds").exists()


ENDS = {
    "a loop": "while True: pass",
    "a crash": "import os; os.abort()",
    "memory": "bytearray(10**11)",
}


@pytest.mark.parametrize("name", ENDS)
def test_a_port_that_never_answers_is_one_finding_and_the_run_goes_on(name):
    r_code = "f <- function(x) 1; g <- function(x) 2; f(1:2); g(1:2)"
    code = (
        f"def f(x):\n    if (x < 0).any():\n        {ENDS[name]}\n    return 1\ndef g(x): return 2"
    )
    result = checked(r_code, code, timeout=0.2)
    assert len(result.functions["f"].findings) == 1, result
    assert result.functions["g"].status == "agree"


@pytest.mark.parametrize("end", ["repeat {}", "tools::pskill(Sys.getpid(), 11)", "numeric(1e10)"])
def test_an_r_that_never_answers_is_told_and_not_held_against_the_port(end, monkeypatch):
    monkeypatch.setattr(exploring, "MOST_STUCK", 2)
    r_code = f"f <- function(x) {{ if (isTRUE(x[1] == 0)) {end}; 1 }}; f(1:2)"
    result = checked(r_code, "def f(x): return 1")
    assert result.ok and "R itself does not finish" in str(result), result


SETTINGS = """[tool.lsqport]
rename = { "f" = "other", "f$a" = "b" }
ignore = { "g" = "Not needed.", "f$when" = "It is the <clock>." }
calls = ["f(c(1, 2))"]
[[tool.lsqport.differences]]
function = "f"
when = "anyNA(x)"
reason = "The port skips NA."
"""
DECLARING_R = "f <- function(x) {\n  if (identical(x, pi)) stop('<b>')\n  list(a = sum(x), when = 1)\n}\ng <- sum"
DECLARING = "def other(x): return {'b': np.nansum(x)}"


def test_what_the_author_declares_is_followed_and_shown(cli):
    write_all({"a.R": DECLARING_R, "a.py": NP + DECLARING, "pyproject.toml": SETTINGS})
    status, out, error = cli("compare", "a.R", "a.py", "--functions", "--report", "r.html")
    assert status == 0 and "Meant to differ: f when anyNA(x)." in out, out + error
    page = Path("r.html").read_text()
    for words in (
        "The port skips NA.",
        "It is the &lt;clock&gt;.",
        "Not needed.",
        "relative 1e-09",
    ):
        assert words in page
    assert '<pre class="partly">  if (identical(x, pi)) stop(&#39;&lt;b&gt;&#39;)</pre>' in page
    write_all({"pyproject.toml": SETTINGS.replace("anyNA(x)", "FALSE")})
    assert cli("compare", "a.R", "a.py", "--functions", "--no-locate")[0] == 1


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"g" =', '"h" =', "no function h"),
        ("calls =", "call =", "no setting call"),
        ('reason = "The port skips NA."', "", "a reason"),
        ("anyNA(x)", "anyNA(y", "condition"),
        ("anyNA(x)", "anyNA(y)", "no argument of f"),
        ("f(c(1, 2))", "f(c(1, 2)", "the call f(c(1, 2) fails"),
    ],
)
def test_a_slip_in_the_settings_is_refused(old, new, words, cli):
    write_all({"a.R": DECLARING_R, "a.py": NP + DECLARING})
    write_all({"pyproject.toml": SETTINGS.replace(old, new)})
    status, _, error = cli("compare", "a.R", "a.py", "--functions")
    assert status == 2 and words in error, error


def test_a_record_keeps_past_findings_and_replays_without_r(cli, monkeypatch):
    r_code, code, right, wrong = SLIPS["a constant"]
    assert checked(r_code, code.replace(right, wrong), record="r.json").status == "differ"
    assert checked(r_code, code, record="r.json", budget=0).ok
    assert checked(r_code, "1 / 0", record="r.json").status == "incomplete"
    with pytest.raises(InputError, match="whole package"):
        checked(r_code, code, record="r.json", only="f")
    assert len(json.loads(Path("r.json").read_text())["cases"]["f"]) == 2

    monkeypatch.setenv("R_HOME", "absent")
    arguments = ("compare", "a.R", "a.py", "--functions", "--replay", "r.json")
    assert cli(*arguments)[0] == 0
    write_all({"a.py": code.replace(right, wrong)})
    assert cli(*arguments)[0] == 1
    with pytest.raises(RecordError, match=r"is a record of a\.R"):
        check_package("b.R", "a.py", replay="r.json")
    write_all({"a.R": r_code.replace("7", "8")})
    with pytest.raises(RecordError, match="stale"):
        check_package("a.R", "a.py", replay="r.json")


def test_a_record_is_stale_once_a_file_that_r_read_changes():
    write_all({"k.R": "k <- 2"})
    codes = ("source('k.R'); f <- function(x) x * k; f(1:3)", "def f(x): return x * 2")
    assert checked(*codes, budget=0).ok
    assert check_package("a.R", "a.py", budget=0, record="r.json").ok  # from the cache
    assert check_package("a.R", "a.py", replay="r.json").ok
    write_all({"k.R": "k <- 3"})
    with pytest.raises(RecordError, match=r"stale: k\.R has changed"):
        check_package("a.R", "a.py", replay="r.json")
    Path("a.R").unlink()
    assert check_package("a.R", "a.py", replay="r.json").ok


def test_s4_methods_and_r6_classes_keep_a_package_from_agreeing():
    r_code = """twice <- function(x) 2 * x
    setClass("Square", representation(side = "numeric"))
    setMethod("length", "Square", function(x) 4L)
    Box <- R6::R6Class("Box")"""
    package(r_code, "import(methods)\nexport(twice, Box)\nexportMethods(length)")
    write_all({"a.py": "def twice(x): return 2 * x\nclass Box: pass"})
    options = {"calls": ["twice(1:3)"], "budget": 0}
    result = check_package("p", "a.py", **options)
    statuses = {name: each.status for name, each in result.functions.items()}
    assert statuses == {"twice": "agree", "Box": "incomplete", "length": "incomplete"}
    assert "Box, length:\n  S4 methods and R6 classes cannot be checked." in str(result), result
    assert check_package("p", "a.py", ignore=["Box", "length"], **options).ok


def test_a_file_that_is_no_record_is_not_replaced():
    write_all({"mine.json": "[1]"})
    with pytest.raises(RecordError, match="not a package's record"):
        checked(*SLIPS["NA"][:2], record="mine.json")
    assert Path("mine.json").read_text() == "[1]"


def test_rs_answers_are_kept_until_r_changes(monkeypatch):
    write_all({"k.R": "k <- 2"})
    r_code = "source('k.R'); f <- function(x) x * as.numeric(Sys.getenv('FACTOR', k)); f(1:3)"
    write_all({"a.R": r_code, "a.py": "def f(x): return x * 2"})
    first = str(check_package("a.R", "a.py"))
    with monkeypatch.context() as patch:
        patch.setattr("port.harness.package.original.RSession", None)
        assert str(check_package("a.R", "a.py")) == first
    with monkeypatch.context() as patch:
        patch.setenv("FACTOR", "3")
        assert check_package("a.R", "a.py", locate=False).status == "differ"
    assert check_package("a.R", "a.py").ok
    write_all({"k.R": "k <- 30"})
    assert check_package("a.R", "a.py", locate=False).status == "differ"


def test_the_same_check_finds_the_same_inputs(tmp_path, monkeypatch):
    r_code, code, right, wrong = SLIPS["ties"]
    reports = set()
    for name in "ab":
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path.with_name(tmp_path.name + name)))
        reports.add(str(checked(r_code, code.replace(right, wrong))))
    assert len(reports) == 1


def test_a_probe_varies_the_arguments_that_are_given(cli):
    r_code = "f <- function(x) {\n  if (anyNA(x))\n    return(0)\n  sum(x)\n}"
    write_all({"a.R": r_code, "a.py": "def g(x): return x.sum()"})
    arguments = ("compare", "a.R:f", "a.py:g", "[1, 2]")
    assert cli(*arguments)[:2] == (
        0,
        "R and Python agree on 1 value.\nR never ran a.R:3. --probe tries more inputs.\n",
    )
    status, out, _ = cli(*arguments, "--probe", "--no-locate")
    assert status == 1 and "f(NA_real_)" in out, out
    assert check("a.R:f", lambda x: 0, [np.nan], r_coverage=True).unreached == ["a.R:4"]


def test_the_plugin_records_and_replays_a_package(pytester):
    r_code, code, right, wrong = SLIPS["a constant"]
    pytester.makefile(".R", a=r_code)
    pytester.makepyfile(
        a=code, test_a="def test_it(r_check_package): r_check_package('a.R', 'a.py')"
    )
    for mode in ("record", "replay", "auto"):
        pytester.runpytest_subprocess(f"--r-mode={mode}").assert_outcomes(passed=1)
    pytester.makepyfile(a=code.replace(right, wrong))
    pytester.runpytest_subprocess("--r-mode=replay").assert_outcomes(failed=1)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("absent/p", "a.py"), "does not exist"),
        ((".", "a.py"), "has no DESCRIPTION"),
        (("a.R", "absent.py"), "no Python file"),
    ],
)
def test_a_wrong_path_is_named(arguments, words):
    write_all({"a.R": "", "a.py": ""})
    with pytest.raises(InputError, match=words):
        check_package(*arguments)


def test_our_own_port_of_the_post():
    shutil.copy(Path(__file__).with_name("post") / "pyproject.toml", ".")
    shutil.copy(ROOT / "r_reference/post.R", ".")
    result = check_package("post.R", "port.post", locate=False)
    assert result.ok and list(result.functions) == ["error", "generate.data", "grad.desc"], result
    assert not list(result.unreached())


def test_what_a_function_prints_beside_its_value_is_named_as_not_compared():
    result = checked("f <- function(x) { cat(1); x }; f(1:2)", "def f(x): return x", budget=0)
    assert result.ok and "Not compared: in f, what it prints" in str(result), result


def test_a_port_that_changes_its_argument_is_not_excused_by_lists():
    code = "def f(x):\n    x -= np.mean(x)\n    return x"
    result = checked("f <- function(x) x - mean(x); f(c(1, 2.5))", code, budget=0)
    assert "changes an argument" in str(result), result


def test_a_port_may_be_named_port_and_still_draw():
    write_all({"a.R": "f <- function() rnorm(2) + sample(5, 1); f()"})
    write_all({"port.py": "def f(rng): return rng.rnorm(2) + rng.sample_int(5, 1)"})
    assert check_package("a.R", "port.py").ok


def test_a_package_whose_own_folder_is_named_r():
    files = {"DESCRIPTION": DESCRIPTION, "NAMESPACE": "export(f)", "setup.R": "stop('it ran')"}
    write_all(files | {"R/f.R": "f <- function(x) 2 * x"}, Path("R"))
    assert check("R:f", lambda x: 2 * x, 1.5).ok


def test_a_finding_spells_each_nan_as_it_was():
    r_code = "f <- function(a, b) sum(b %in% a); f(1:3, c(2, 5)); g <- function(x) x / x; g(2)"
    code = "def f(a, b): return sum(v in a + [] for v in b)\ndef g(x): return 1"
    report = str(checked(r_code, code))
    assert 'float("nan")' in report and re.search(r"g\(0\)\s+NaN", report), report
