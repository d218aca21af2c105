"""`check`: each pair runs in a clean R, on arguments that it must leave alone."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from port import RRandom
from port.harness import ConversionError, RError, check

pytestmark = pytest.mark.r_live


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def from_file(code, *arguments, **options):
    Path("m.R").write_bytes(code if isinstance(code, bytes) else code.encode())
    return check("m.R:f", lambda *_: 0, *arguments, **options).from_r


@pytest.mark.filterwarnings("ignore::port.harness.RWarning")
@pytest.mark.parametrize(
    "setting", ['RNGversion("3.5.0")', 'RNGkind("Wichmann-Hill")', 'RNGkind("L\'Ecuyer-CMRG")', ""]
)
def test_a_seed_gives_what_it_gives_under_rscript(setting):
    code = f"{setting}\nf <- function() sample(10)\n"
    Path("script.R").write_text(f"{code}set.seed(1); cat(f())")
    printed = subprocess.check_output([shutil.which("Rscript"), "script.R"], text=True)
    assert from_file(code, seed=1).tolist() == [int(each) for each in printed.split()]


STATE = """f <- function() c(
  search(), loadedNamespaces(), getOption("contrasts"), RNGkind(), Sys.getenv("LEAK"), getwd(),
  ls(globalenv(), all.names = TRUE), list.files(tempdir()), Sys.getlocale(), .libPaths(),
  format(structure(1, class = "leak")), sink.number()
)"""
LEAKS = """library(MASS); options(contrasts = c("contr.sum", "contr.poly")); RNGkind("Super-Duper")
Sys.setenv(LEAK = 1); .libPaths(getwd()); setwd(tempdir()); writeLines("", "left")
Sys.setlocale("LC_COLLATE", "C"); registerS3method("format", "leak", function(x, ...) "leaked")
f <- function() { left <<- runif(1); sink(nullfile()); 0 }"""


def test_nothing_passes_from_one_check_to_the_next():
    before = from_file(STATE).tolist()
    assert from_file(LEAKS) == 0
    assert from_file(STATE).tolist() == before


def test_r_sees_pythons_present_environment_and_folder(monkeypatch):
    Path("inner").mkdir()
    with monkeypatch.context() as patch:
        patch.setenv("LEAK", "set")
        patch.chdir("inner")
        assert check("Sys.getenv", lambda name: "set", "LEAK").ok
        assert check("getwd", lambda: str(Path.cwd())).ok
    assert check("Sys.getenv", lambda name: "", "LEAK").ok


def test_a_files_own_setwd_lasts_for_its_check():
    Path("data").mkdir()
    assert from_file("setwd('data'); f <- function() basename(getwd())") == "data"


def test_a_file_must_define_its_function():
    Path("m.R").write_text("library(MASS)")
    for name in ("sd", "ginv"):
        with pytest.raises(RError, match=rf"no function named {name} in m\.R"):
            check(f"m.R:{name}", np.std, [1, 2])


@pytest.mark.parametrize("start", [b"# gr\xf6\xdfe\n", b"\xef\xbb\xbf"])
def test_the_whole_file_runs_whatever_its_comments_hold(start):
    assert from_file(start + b"f <- function() 1\r\nf <- function() 2\r\n") == 2


@pytest.mark.parametrize(
    ("code", "line"),
    [(b"f <- function() 1\nx <- 'gr\xf6\xdfe'\n", ":2:"), (b"\xef\xbb\xbf\n# \xf6\n", "line 2")],
)
def test_or_else_the_line_is_named(code, line):
    with pytest.raises(RError, match=line):
        from_file(code)


def double_in_place(x):
    x *= 2
    return x


def add_a_column(frame):
    frame["new"] = 1
    return len(frame)


def sort_inside(x):
    x["values"].sort()
    return 1


@pytest.mark.parametrize(
    ("code", "port", "argument"),
    [
        ("function(x) x * 2", double_in_place, np.array([1.0, np.nan])),
        ("nrow", add_a_column, pd.DataFrame({"a": [1, 2]})),
        ("length", sort_inside, {"values": [2, 1]}),
    ],
)
def test_a_port_that_changes_its_argument_differs(code, port, argument):
    Path("m.R").write_text(f"f <- {code}")
    before = repr(argument)
    result = check("m.R:f", port, argument)
    assert result.status == "differ" and result.differing == 0
    assert "The port changed argument 1" in str(result) and repr(argument) == before


def test_untouched_arguments_of_every_kind_pass():
    frame = pd.DataFrame({"f": pd.Categorical(["a", None]), "l": [[1, np.nan], None]})
    argument = [frame, pd.array([1, None]), np.ma.array([1, 2], mask=[0, 1]), pd.NA, {"x": np.nan}]
    assert check("length", len, argument).ok


def test_a_seed_reaches_the_port_as_seed_or_as_rng():
    assert check("rnorm", lambda n, rng: rng.rnorm(n), 3, seed=5, tolerance={"ulps": 0}).ok
    assert check("rnorm", lambda n, *, seed: RRandom(seed).rnorm(n), 3, seed=5).ok


def test_an_n_must_come_from_the_arguments():
    x = RRandom(1).rnorm(12)
    assert "(n − 1)/n for n = 12, the length of argument 1" in check("var", np.var, x).cause.text
    assert check("var", lambda x: x.var(ddof=1) * 20 / 21, x).cause is None
    assert check("median", lambda x: 4, [1, 2, 3, 4, 4.5, 6, 7, 8, 9]).cause is None


def test_missing_values_are_blamed_only_if_the_data_have_some():
    assert check("mean", np.nanmean, [1.5, np.nan]).cause.kind == "missing"
    assert check("mean", lambda x: np.nan, [1.5, 2.5]).cause is None


def test_a_bottomless_argument_is_refused():
    nested = 1
    for _ in range(2000):
        nested = {"a": nested}
    with pytest.raises(ConversionError, match="nested"):
        check("length", len, nested)
