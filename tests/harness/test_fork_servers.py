"""A worker that is forked with its libraries loaded does just what a new process would."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from port.harness import ConfinementError, RCrashError, RError, check, check_script
from port.harness.python import fork_server
from port.harness.r import preloading
from tests.helpers import ROOT, python, write_all

pytestmark = pytest.mark.r_live


@pytest.fixture(autouse=True)
def in_an_empty_folder(cli):
    write_all({"f.R": "f <- function() 1"})


def returned(code):
    write_all({"f.py": code})
    return check("f.R:f", "f.py:f", locate=False).from_python


@pytest.mark.parametrize(
    ("code", "modules"),
    [
        ('"""A port."""\nimport math\nimport pandas as pd', {"numpy", "pandas"}),
        ("from scipy import stats, nothing", {"numpy", "scipy", "scipy.stats"}),
        ("import numpy\nx = 1\nimport pandas", {"numpy"}),
        ("import helper, pandas", set()),
        ("import numpy\nfrom sklearn.experimental import enable_iterative_imputer", {"numpy"}),
        ("from . import helper\nimport pandas", set()),
        ("import pandas\n(", set()),
    ],
)
def test_only_the_leading_imports_are_run_ahead(code, modules):
    import pandas as pd

    folder = Path(pd.__file__).parents[1]
    libraries = {name: str(folder / name) for name in ("numpy", "pandas", "scipy", "sklearn")}
    assert fork_server.leading_imports(code, libraries) == modules


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has fork servers for ports")
def test_two_checks_share_an_import_and_nothing_else():
    code = """
    import os, tempfile
    import numpy.random
    def f():
        was_marked = hasattr(numpy, "mark")
        numpy.mark = 1
        return [os.getppid(), was_marked, numpy.random.rand(), os.path.isdir(tempfile.mkdtemp())]
    """
    first, second = returned(code), returned(code)
    assert first[0] == second[0] != os.getpid()
    assert first[1::2] == second[1::2] == [False, True]
    assert first[2] != second[2]


def test_a_fork_has_its_threads_and_a_further_run_has_one(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    code = """
    import numpy as np, pandas, threadpoolctl
    def f():
        assert (np.ones((600, 600)) @ np.ones((600, 600))).min() == 600
        return threadpoolctl.threadpool_info()[0]["num_threads"]
    """
    assert returned(code) == min(2, os.process_cpu_count())
    if os.process_cpu_count() > 1:
        assert "changes from run to run" in str(check("f.R:f", "f.py:f"))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has fork servers for ports")
def test_the_server_that_the_command_starts_early_is_the_one_that_it_uses(monkeypatch):
    monkeypatch.delenv("KMP_DUPLICATE_LIB_OK", raising=False)
    write_all({"f.py": "import numpy\ndef f(): return 1"})
    code = """
import port.cli, port.harness.python.fork_server as servers
assert port.cli.main(["compare", "f.R:f", "f.py:f"]) == 0
assert servers._servers.cache_info().misses == 1
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_caller_with_over_1024_files_open():
    code = """
import os, resource
from port.harness import check
resource.setrlimit(resource.RLIMIT_NOFILE, (2048, 2048))
files = [os.open(os.devnull, os.O_RDONLY) for _ in range(1100)]
assert check("f.R:f", "f.py:f").departure
"""
    write_all({"f.py": "def f(): return 2"})
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_port_lacks_what_only_an_earlier_one_imported():
    code = "import sys\nimport {}\ndef f(): return 'numpy.ma' in sys.modules"
    assert returned(code.format("numpy.ma")) is True
    assert returned(code.format("numpy")) is False


def test_a_file_beside_the_port_hides_a_library():
    code = "import numpy\ndef f(): return numpy.pi"
    assert returned(code) > 3.1
    write_all({"numpy.py": "pi = __version__ = 3"})
    assert returned(code) == 3


@pytest.mark.parametrize(
    ("name", "code", "status"),
    [
        ("numbers", "import numpy\nprint(2.5)", "differ"),
        ("copy", "from copy import own\nprint(own)", "agree"),
        ("json", "print(2.5)", "agree"),
    ],
)
def test_a_file_beside_a_script_hides_one_of_pythons_own_modules(name, code, status):
    write_all({"a.R": "5 / 2", "a.py": code, f"{name}.py": "own = 2.5"})
    assert (python("a.py").returncode == 0) == (status == "agree")
    assert check_script("a.R", "a.py").status == status


def test_matplotlibs_settings_are_read_as_they_are_now(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("settings")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder))
    code = "import matplotlib\ndef f(): return matplotlib.rcParams['hist.bins']"
    for file in (folder / "matplotlib/matplotlibrc", Path("matplotlibrc")):
        for bins in (7, 8):
            write_all({file: f"hist.bins: {bins}"})
            assert returned(code) == bins
        file.unlink()
        assert returned(code) == 10
    write_all({"own.rc": "hist.bins: 9"})
    monkeypatch.setenv("MATPLOTLIBRC", "own.rc")
    assert returned(code) == 9


def test_a_library_that_is_edited_breaks_or_crashes(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("libraries")
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    code = "import patsy\ndef f(): return patsy.version"
    for version in (1, 22):
        write_all({"patsy/__init__.py": f"version = {version}"}, folder)
        assert returned(code) == version

    write_all({"seaborn/__init__.py": "1 / 0", "lifelines/__init__.py": "import os; os.abort()"}, folder)  # fmt: skip
    for library, words in {"seaborn": "ZeroDivisionError", "lifelines": "it ended"}.items():
        for _ in range(2):
            write_all({"a.R": "1", "a.py": f"import {library}\n1"})
            assert words in str(check_script("a.R", "a.py", locate=False))
    assert returned(code) == 22


def test_a_fork_cannot_write_in_the_copy_that_r_works_in():
    code = """
    import pathlib, tempfile
    def f(): pathlib.Path(tempfile.gettempdir()).parents[2].joinpath("x").write_text("x")
    """
    with pytest.raises(ConfinementError, match="tried to change"):
        returned(code)


@pytest.mark.parametrize(
    ("code", "packages"),
    [
        ("# library(car)\n\nlibrary(MASS) # why\nsuppressMessages(require('dplyr'))", ("MASS", "dplyr")),
        ("library(MASS); x <- 1; library(dplyr)", ("MASS",)),
        ("library(own); library(MASS)", ()),
        ("library(MASS, lib.loc = 'old')", ()),
    ],
)  # fmt: skip
def test_only_the_leading_packages_are_loaded_ahead(code, packages):
    assert preloading.leading_packages(code) == packages


def from_r(code):
    write_all({"f.R": code})
    return check("f.R:f", lambda: 0, locate=False).from_r


def test_two_checks_share_a_package_and_nothing_else():
    code = """
    library(MASS)
    f <- function() {
      table <- asNamespace("MASS")[[".__S3MethodsTable__."]]
      on.exit(table$mark <- 1)
      list(as.integer(system("ps -o ppid= -p $PPID", intern = TRUE)), is.null(table$mark), runif(1))
    }
    """
    first, second = from_r(code), from_r(code)
    assert list(first)[:2] == list(second)[:2] and first[1]
    assert first[2] != second[2]
    assert from_r("f <- function() isNamespaceLoaded('MASS')") is False
    with pytest.raises(RCrashError, match="status 3"):
        from_r("library(MASS); f <- function() quit(status = 3)")


def test_a_package_that_is_missing_and_then_installed_twice(tmp_path_factory, monkeypatch):
    library = tmp_path_factory.mktemp("library")
    monkeypatch.setenv("R_LIBS", str(library))
    monkeypatch.setattr(preloading, "PACKAGES", "tally")
    code = "library(tally); f <- function() edition"
    with pytest.raises(RError, match="no package called"):
        from_r(code)
    description = (ROOT / "docs/examples/tally/DESCRIPTION").read_text()
    for edition in (1, 2):
        files = {"DESCRIPTION": description, "NAMESPACE": "export(edition)"}
        write_all(files | {"R/a.R": f"edition <- {edition}"}, Path("p"))
        subprocess.run(["R", "CMD", "INSTALL", "--no-test-load", "-l", library, "p"], check=True)
        assert from_r(code) == edition


@pytest.mark.parametrize("zone", [None, "America/Lima"])
def test_a_package_is_loaded_in_the_scripts_own_time_zone(zone, monkeypatch):
    monkeypatch.delenv("TZ", raising=False)
    if zone:
        monkeypatch.setenv("TZ", zone)
    r_code = "library(lubridate); Sys.setenv(TZ = 'Asia/Tokyo'); zone <- Sys.timezone(); cat(zone)"
    write_all({"a.R": r_code, "a.py": ""})
    printed = subprocess.run(["Rscript", "a.R"], capture_output=True, text=True).stdout
    assert check_script("a.R", "a.py", locate=False).from_r["zone"] == printed
