"""The options of `check` for R code that is awkward to call."""

import math
import subprocess
from pathlib import Path

import pytest

from port.harness import RError, RTimeoutError, Twin, check

pytestmark = pytest.mark.r_live


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_arguments_with_the_names_of_options(r_check, tmp_path):
    Path("f.R").write_text("f <- function(tolerance, seed, timeout) tolerance + seed * timeout")
    named = {"tolerance": 0.5, "seed": 2, "timeout": 3}

    def port(tolerance, seed, timeout):
        return tolerance + seed * timeout

    assert r_check(f"{tmp_path}/f.R:f", port, named=named) == 6.5


def test_a_time_limit(r_check):
    with pytest.raises(RTimeoutError):
        r_check("Sys.sleep", print, 30, timeout=0.2)


@pytest.mark.parametrize(
    ("r_limit", "python_limit", "is_ok"),
    [(0, 0, True), (0, -9, False), (-9, 0, False), (-9, -9, False)],
)
def test_both_fail(r_limit, python_limit, is_ok):
    Path("f.R").write_text(f'f <- function(x) if (x < {r_limit}) stop("negative") else 1')
    assert check("f.R:f", lambda x: math.sqrt(x - python_limit), -1, both_fail=True).ok is is_ok


def test_a_broken_call_is_not_a_failure_that_agrees():
    Path("f.R").write_text('f <- function(x) stop("no")')
    with pytest.raises(RError, match="no function named g"):
        check("f.R:g", math.sqrt, -1, both_fail=True)
    assert check("f.R:f", lambda: 1, -1, both_fail=True).status == "differ"


def test_twins():
    Path("f.R").write_text("f <- function(g, model) g(length(all.vars(model)))")
    Path("f.py").write_text(
        "def f(g, model): return g(len(model.split('~')))\ndef cube(x): return x**3"
    )
    cube = Twin(r="function(x) x^3", python=lambda x: x**3)
    result = check("f.R:f", lambda g, model: g(len(model)), cube, model=Twin("y ~ x", ["y", "x"]))
    assert (result.ok, result.from_r) == (True, 8)
    twins = ["--twin", "g", cube.r, "f.py:cube", "--twin", "model", "y ~ x", "y ~ x"]
    assert subprocess.run(["lsqport", "compare", "f.R:f", "f.py:f", *twins]).returncode == 0


def test_named_arguments_take_their_places_first_as_in_r():
    Path("f.R").write_text("f <- function(a, b, c) 100 * a + 10 * b + c")
    assert check("f.R:f", lambda a, b, c: 100 * a + 10 * b + c, 2, 3, a=1).from_python == 123
    assert check("f.R:f", lambda a, b, c: 100 * a + 10 * b + c, 3, b=2, a=1).ok


def test_a_folder_of_r_files():
    Path("R").mkdir()
    Path("R/a.R").write_text("f <- function(x) g(x) + 1")
    Path("R/b.r").write_text("g <- function(x) 2 * x")
    assert check("R:f", lambda x: 2 * x + 1, 4).ok


def test_only_the_definitions():
    Path("f.R").write_text(
        'library(absent)\nd <- read.csv("absent.csv")\nf <- function(x) x / 2\nf(d)'
    )
    assert check("f.R:f", lambda x: x / 2, 7, definitions_only=True).ok
    assert check("f.R:f", lambda x: x // 2, 7, definitions_only=True).departure.r.line == 3
