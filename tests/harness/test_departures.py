"""The line at which a port parts from its R."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

from benchmarks.mistakes import PORTS, checked, mistakes, outcome
from port.harness import Recorder, Replayer, RSession, check

pytestmark = pytest.mark.r_live

PAIRS = PORTS / "functions"

WALK_R = """
f <- function(n) {
  x <- 0.123456
  for (i in 1:n) {
    step <- sin(i) / 7
    x <- 0.9 * x + step
  }
  x
}
"""
WALK = """
import math
def f(n):
    x = 0.123456
    for i in range(1, n + 1):
        step = math.sin(i) / 7
        x = 0.9 * x + step
    return x
"""


@pytest.mark.parametrize("r_file", sorted(PAIRS.glob("*.R")), ids=lambda file: file.stem)
def test_the_pairs_are_right_before_a_mistake_is_planted(r_file, tmp_path):
    port = r_file.with_suffix(".py")
    result = checked(port, port.read_text(), tmp_path)
    assert result.ok
    assert result.departure is None


A_FEW = {
    "functions": ["adam", "bootstrap", "epidemic", "golden", "kalman", "sales"],
    "scripts": ["orders", "river", "stock"],
}


def last_of_a_few_ports():
    """The benchmarks score them all."""
    for name, stems in A_FEW.items():
        last = {each.port.stem: each for each in mistakes(PORTS / name)}
        yield from (pytest.param(last[stem], id=f"{name}-{stem}") for stem in stems)


@pytest.mark.parametrize("mistake", [*last_of_a_few_ports()])
def test_a_planted_mistake_is_named_at_its_line(mistake, tmp_path):
    found, result = outcome(mistake, tmp_path)
    assert found == "right line", result


def test_the_report_names_the_variable_the_pass_and_the_inputs(pair):
    result = pair(WALK_R, WALK.replace("0.9 * x", "0.8 * x"), 5)
    assert str(result.departure).splitlines() == [
        "They part at `x`, in pass 1 of the loop at f.R:3.",
        "  f.R:5   x <- 0.9 * x + step   0.231321",
        "  f.py:6  x = 0.8 * x + step    0.218975",
        "Its inputs `x` and `step` still agreed.",
        "On these inputs, the port agrees with R if f.py:6 reads:",
        "  x = 0.9 * x + step",
    ]
    assert str(result).endswith(str(result.departure))


def test_an_input_that_r_goes_on_to_change_is_not_said_to_agree(pair):
    r_code = """
    f <- function(x) {
      score <- sqrt(x) / 7
      score <- besselJ(score, 2)
      score
    }
    """
    code = """
    def f(x):
        score = x**0.5 / 7
        return score
    """
    report = str(pair(r_code, code, 2.3).departure)
    assert "still agreed" not in report and "until R changed it, at f.R:3" in report, report


def test_it_can_be_turned_off(pair):
    result = pair(WALK_R, WALK.replace("0.9", "0.8"), 5, locate=False)
    assert not result.ok
    assert result.departure is None


def test_a_difference_that_changes_nothing_is_passed_over(pair):
    r_code = WALK_R.replace("  x <- 0.123456", "  unused <- exp(n); x <- 0.123456")
    python_code = WALK.replace("    x = 0.123456", "    unused = math.exp(-n); x = 0.123456")
    assert pair(r_code, python_code.replace("/ 7", "/ 6"), 5).departure.variable == "step"


def test_a_departure_late_in_a_long_run(pair):
    python_code = WALK.replace("/ 7", "/ (7 if i < 15_003 else 6)")
    departure = pair(WALK_R, python_code, 20_000).departure
    assert (departure.variable, departure.in_pass, departure.is_certain) == ("step", 15_003, True)


def test_a_branch_that_rounding_tipped(pair):
    r_code = """
    f <- function(a, b, c) {
      gap <- (a + b) + c - 0.6
      if (gap > 0) y <- a else y <- b
      y
    }
    """
    python_code = """
    def f(a, b, c):
        gap = a + (b + c) - 0.6
        if gap > 0:
            y = a
        else:
            y = b
        return y
    """
    departure = pair(r_code, python_code, 0.1, 0.2, 0.3).departure
    assert departure.python.line == 3
    assert departure.r.value == "true, 1.11022e-16 against 0"
    assert departure.python.value == "false, 0 against 0"
    assert "the port may well be right" in str(departure)


DRAWS_R = """
f <- function(n) {
  a <- rnorm(n)
  b <- rnorm(2)
  sum(a) + sum(b)
}
"""


def test_an_extra_draw(pair):
    python_code = """
    def f(n, rng):
        a = rng.rnorm(n)
        rng.rnorm(1)
        b = rng.rnorm(2)
        return a.sum() + b.sum()
    """
    departure = pair(DRAWS_R, python_code, 198, seed=1).departure
    assert departure.python.line == 3
    assert "R has drawn 198 normals here and Python 199." in str(departure)


def test_a_port_with_numpys_generator(pair):
    python_code = """
    import numpy as np
    def f(n, seed):
        rng = np.random.default_rng(seed)
        a = rng.normal(size=n)
        b = rng.normal(size=2)
        return a.sum() + b.sum()
    """
    assert "never used `RRandom`" in str(pair(DRAWS_R, python_code, 5, seed=1))


def test_no_line_is_named_without_a_seed(pair):
    result = pair(DRAWS_R, "def f(n):\n    return 1.5", 5)
    assert result.departure is None
    assert "Pass a seed" in str(result)


def test_a_port_that_raises_after_it_has_departed(pair):
    python_code = WALK.replace("/ 7", "* -7").replace("return x", "return math.sqrt(x)")
    result = pair(WALK_R.replace("  x\n", "  sqrt(x)\n"), python_code, 2)
    assert result.departure.variable == "step"
    assert "had already departed" in str(result)


def test_a_port_that_raises_with_nothing_amiss(pair):
    result = pair(WALK_R, WALK.replace("/ 7", "/ 0"), 2)
    assert "No value that this line reads had differed" in str(result)


def test_an_if_that_both_take_alike_is_not_blamed_for_a_later_error(pair):
    r_code = "f <- function(x) {\n  if (anyNA(x)) return(NA)\n  mean(x)\n}"
    python_code = """
    import statistics
    def f(x):
        if any(each != each for each in x):
            return None
        return statistics.mean(x.tolist())
    """
    result = pair(r_code, python_code, np.array([]))
    assert result.departure.python.line == 5
    assert "condition" not in str(result)


def test_no_line_is_named_for_a_field_too_many(pair):
    r_code = "f <- function(x) {\n  s <- sd(x)\n  list(m = mean(x), s = s)\n}"
    python_code = """
    def f(x):
        s = x.var(ddof=1)
        n = len(x)
        return {"m": x.mean(), "s": s**0.5, "n": n}
    """
    result = pair(r_code, python_code, np.array([1.3, 2.9, 4.7]))
    assert not result.ok
    assert result.departure is None


def test_what_reads_a_model_that_was_not_compared_is_uncertain(pair):
    r_code = "f <- function(x) {\n  fit <- ecdf(x)\n  p <- fit(3) / 7\n  p\n}"
    python_code = """
    from scipy import stats
    def f(x):
        fit = stats.gaussian_kde(x)
        p = fit(3)[0] / 7
        return p
    """
    departure = pair(r_code, python_code, np.array([1.3, 2.9, 4.7])).departure
    assert not departure.is_certain
    assert "f.py:3" in str(departure)


def test_an_argument_that_r_never_evaluates(pair):
    r_code = """
    g <- function(x, dups, use) {
      if (use) x <- x * dups
      y <- x + 1
      y
    }
    f <- function(x, use = FALSE) {
      if (use) dups <- 2
      g(x, dups, use)
    }
    """
    departure = pair(r_code, "def f(x):\n    y = x + 2\n    return y", 1.5).departure
    assert (departure.r.line, departure.python.line, departure.is_certain) == (3, 2, True)


def test_two_names_for_one_array(pair):
    r_code = """
    f <- function(x) {
      old <- x * 1.5
      new <- old
      new <- new + sin(x)
      sum(new - old)
    }
    """
    python_code = """
    import numpy as np
    def f(x):
        old = x * 1.5
        new = old
        new += np.sin(x)
        return np.sum(new - old)
    """
    departure = pair(r_code, python_code, np.array([0.31, 1.7])).departure
    assert departure.python.line == 4
    assert "are one array" in str(departure)


def test_helpers_in_other_files_are_watched(pair, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    Path("halving.R").write_text("half <- function(x) {\n  y <- sin(x) / 2\n  y\n}\n")
    Path("halving.py").write_text(
        "import math\ndef half(x):\n    y = math.sin(x) / 3\n    return y\n"
    )
    r_code = 'source("halving.R")\nf <- function(x) half(x) + 1'
    departure = pair(
        r_code, "from halving import half\ndef f(x):\n    return half(x) + 1", 2
    ).departure
    assert (departure.r.place, departure.python.place) == ("halving.R:2", "halving.py:3")


def test_watching_leaves_the_port_and_r_as_they_were(tmp_path):
    (tmp_path / "f.R").write_text(WALK_R)

    def port(n):
        return n / 3

    code = port.__code__
    with RSession() as r:
        assert check(f"{tmp_path}/f.R:f", port, 4, session=r).departure
        assert r.eval('exists(".watch")') is False
        r.eval("writeLines('free again', path)", path=str(tmp_path / "own.txt"))
    assert (tmp_path / "own.txt").read_text() == "free again\n"
    assert port.__code__ is code


def test_under_replay_it_says_that_it_needs_r(pair):
    with RSession() as r:
        recorder = Recorder(r, "record.json")
        assert pair(WALK_R, WALK.replace("0.9", "0.8"), 5, session=recorder).departure
        recorder.save()
    result = pair(WALK_R, WALK.replace("0.9", "0.8"), 5, session=Replayer("record.json"))
    assert result.departure is None
    assert "needs R" in str(result)


def test_the_json_the_page_and_the_notebook(pair):
    result = pair(WALK_R, WALK.replace("0.9 * x + step", "0.8 * x + step  # <b>"), 5)
    command = "lsqport compare f.R:f f.py:f 5 --json --report page.html"
    python_file = Path("f.py")
    python_file.write_text(python_file.read_text().replace("n + 1", "int(n) + 1"))
    departure = json.loads(subprocess.run(command.split(), capture_output=True).stdout)["departure"]
    assert (departure["variable"], departure["r"]["line"], departure["python"]["line"]) == (
        "x",
        5,
        6,
    )
    for page in (Path("page.html").read_text(), result._repr_html_()):
        assert page.count('class="row departs"') == 2
        assert 'class="row agreed"' in page
        assert "largest gap in x" in page
        assert "# &lt;b&gt;" in page
    quiet = subprocess.run([*command.split(), "--no-locate"], capture_output=True)
    assert json.loads(quiet.stdout)["departure"] is None


def test_a_call_that_the_r_file_makes_as_it_loads_is_not_taken_for_the_checks(tmp_path):
    (tmp_path / "a.R").write_text(
        "f <- function(x) {\n  big <- x >= 7\n  sum(big)\n}\nf(c(1, 9, 4))"
    )
    (tmp_path / "a.py").write_text("def f(x):\n    big = x > 7\n    return big.sum()")
    result = check(f"{tmp_path}/a.R:f", f"{tmp_path}/a.py:f", np.array([7.0, 8.5]))
    assert (result.departure.r.line, result.departure.python.line) == (2, 2), result
