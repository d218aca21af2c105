"""An error or a warning on either side is an outcome, which the text, JSON, page and record hold."""

import json
import math
import warnings
from pathlib import Path

import pytest

from port.harness import Recorder, Replayer, RSession, check, compare
from tests.helpers import write_all

pytestmark = pytest.mark.r_live

R_CODE = """
root <- function(x) {
  if (x < 0) stop("x must not be negative")
  if (x == 0) warning("zero is dull")
  sqrt(x)
}
"""
CODE = """
import math, os
def lenient(x): return abs(x) ** 0.5
def strict(x):
    return math.sqrt(x - 10)
def typed(x): return x + "a"
def crash(x): os.abort()
def leave(x): raise SystemExit(3)
"""


@pytest.fixture(autouse=True)
def files(cli):
    write_all({"f.R": R_CODE, "f.py": CODE, "broken.py": "def f(:"})


@pytest.mark.parametrize(
    ("line", "expected", "r_error", "error"),
    [
        ("f.py:lenient -4", 1, "x must not be negative", None),
        ("f.py:strict 4", 1, None, "f.py:4: ValueError"),
        ("f.py:crash 4", 1, None, "it crashed"),
        ("f.py:leave 4", 1, None, "SystemExit: 3"),
        ("broken.py:f 4", 1, None, "broken.py:1: SyntaxError"),
        ("f.py:strict -4", 2, "x must not be negative", "ValueError"),
        ("f.py:typed -4 --both-fail", 0, "x must not be negative", "TypeError"),
    ],
)
def test_errors(cli, line, expected, r_error, error):
    status, out, _ = cli("compare", "f.R:root", *line.split(), "--json", "--report", "page.html")
    (entry,) = json.loads(out)["checks"]
    assert status == expected
    for side, words in (("r", r_error), ("python", error)):
        assert (entry[side]["error"] is None) == (words is None)
        if words:
            assert all(
                words in each
                for each in (entry[side]["error"], entry["report"], Path("page.html").read_text())
            )


def test_a_warning_is_a_note_and_the_arguments_are_shown(cli):
    status, out, _ = cli(
        "compare", "f.R:root", "f.py:lenient", "x=0", "--json", "--report", "page.html"
    )
    (entry,) = json.loads(out)["checks"]
    assert status == 0 and entry["r"]["warnings"] == ["in root(): zero is dull"]
    assert entry["arguments"] == {"the argument x": "0"}
    page = Path("page.html").read_text()
    assert "R warned: in root(): zero is dull" in page and "the argument x: 0" in page


def test_a_record_holds_them_and_replays_them():
    def port(x):
        warnings.warn("careful", stacklevel=1)
        return math.log(x)

    with RSession() as r, pytest.warns(UserWarning, match="careful"):
        recorder = Recorder(r, "record.json")
        live = check("f.R:root", port, 0, session=recorder, locate=False)
        recorder.save()
        replayed = check("f.R:root", port, 0, session=Replayer("record.json"), locate=False)
    step = json.loads(Path("record.json").read_text())["steps"][-1]
    assert (step["warnings"], step["arguments"]) == (
        ["in root(): zero is dull"],
        {"argument 1": "0"},
    )
    assert "ValueError" in step["port"]["error"] and step["port"]["warnings"] == [
        "UserWarning: careful"
    ]
    assert str(replayed) == str(live) and isinstance(live.exception, ValueError)


PLAIN = """
class Fit:
    def __init__(self, penalty):
        self.lambda_ = penalty
        self._cache = object()
        self.data = [1, 2]
    @property
    def n_obs(self): return 2
    def predict(self): pass
def fit(): return Fit({})
"""


@pytest.mark.parametrize(("penalty", "status"), [(0.5, "agree"), (0.25, "differ")])
def test_a_plain_object_compares_by_its_public_attributes(penalty, status):
    write_all(
        {
            "fit.R": 'fit <- function() structure(list(lambda = 0.5, n.obs = 2), class = "fit")',
            "fit.py": PLAIN.format(penalty),
        }
    )
    namespace = {}
    exec(PLAIN.format(penalty), namespace)
    for port in ("fit.py:fit", namespace["fit"]):
        result = check("fit.R:fit", port, locate=False)
        assert (result.status, result.compared) == (status, 2)
        assert "from_python.data, which R lacks" in result.uncompared


def test_an_argument_named_lambda_reaches_lambda_():
    write_all({"g.R": "g <- function(x, lambda) x * lambda"})
    assert check("g.R:g", lambda x, lambda_: x * lambda_, 2, named={"lambda": 1.5}).ok
    assert check("g.R:g", lambda x, lambda_: x * lambda_, 2, lambda_=1.5).ok


@pytest.mark.parametrize("folder", ["pkg", "pkg/R"])
def test_a_packages_code_has_what_it_imports(folder):
    files = {
        "DESCRIPTION": "Package: pkg\nVersion: 1.0\n",
        "NAMESPACE": "importFrom(MASS, ginv)\nexport(f)\n",
    }
    write_all(files | {"R/f.R": "f <- function(x) drop(ginv(x))"}, Path("pkg"))
    assert check(f"{folder}:f", lambda x: 1 / x, 4).ok


def test_the_attributes_of_many_columns_make_one_note(r):
    table = r.eval("list2DF(lapply(mtcars, structure, label = 'a', format.stata = '%9.0g'))")
    assert compare(table, table).uncompared == [
        "the attributes label, format.stata of 11 columns of from_r"
    ]
