"""Other people's projects, settings and consoles."""

import os
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest

from port.fidelity import verify
from port.harness import RError, RSession, RTimeoutError, check_script
from port.harness.r import installation
from port.harness.running.workspace import without_base
from tests.helpers import ROOT, ends


def command(*words, **variables):
    return subprocess.run([sys.executable, *words], env=os.environ | variables, capture_output=True)


def test_a_project_with_a_port_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("port.py").write_text("NUMBER = 80")
    Path("test_own.py").write_text("import port\ndef test_it(): assert port.NUMBER == 80")
    Path("test_r.py").write_text("def test_it(r_check): r_check('sum', sum, [1.0])")
    assert command("-m", "pytest", "test_own.py").returncode == 0
    assert b"port.py hides lsqport's package" in command("-m", "pytest", "test_r.py").stdout


@pytest.mark.r_live
@pytest.mark.parametrize(
    ("file", "text"), [(".Renviron", "R_LIBS={}"), (".Rprofile", "cat(1); .libPaths('{}'); x <- 1")]
)
def test_r_has_the_libraries_that_rscript_has(tmp_path, monkeypatch, file, text):
    library = tmp_path.resolve() / "library"
    library.mkdir()
    (tmp_path / file).write_text(text.format(library) + "\n")
    with RSession() as r:
        monkeypatch.chdir(tmp_path)
        r.reset()
        assert r.eval("list(.libPaths()[1], exists('x'))") == [str(library), False]
        with pytest.raises(RError, match=r"install\.packages"):
            r.eval("library(absent)")


@pytest.mark.r_live
@pytest.mark.parametrize(("profile", "start"), [("study", "."), ("study", "study"), (".", ".")])
def test_a_script_has_its_projects_libraries(tmp_path, monkeypatch, profile, start):
    """As under renv, the profile sources a file in a folder that is not copied."""
    for folder in ("study", f"{profile}/renv/library"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / profile / ".Rprofile").write_text("source('renv/activate.R')\n")
    (tmp_path / profile / "renv/activate.R").write_text(".libPaths('renv/library')\n")
    (tmp_path / "study/a.R").write_text(
        "stopifnot(grepl('renv', .libPaths()[1]))\nx <- 1.5\ny <- x + 1"
    )
    (tmp_path / "study/a.py").write_text("x = 1.5\ny = x + 2")
    monkeypatch.chdir(tmp_path / start)
    assert "a.py:2 " in str(check_script(tmp_path / "study/a.R", tmp_path / "study/a.py"))


@pytest.mark.r_live
def test_verify_replays_where_r_lacks_a_package(cli, monkeypatch):
    monkeypatch.setattr(sys.modules[verify.__name__], "PACKAGES", ["absent"])
    status, out, error = cli("verify")
    assert status == 0 and "R did not run" in out and 'install.packages("absent")' in error


@pytest.mark.r_live
def test_verify_says_why_it_replays(cli, monkeypatch):
    monkeypatch.setattr(installation, "find_spec", lambda name: None)
    status, out, error = cli("verify")
    assert status == 0 and "R did not run" in out and "pip install rpy2" in error


WITHOUT_UNIX = """
import multiprocessing, os, select, signal, sys
import psutil
del os.fork, os.killpg, select.poll, select.epoll, signal.setitimer
sys.modules["fcntl"] = sys.modules["resource"] = None
multiprocessing.get_all_start_methods = lambda: ["spawn"]
"""
SESSION = """
import psutil, pytest
from pathlib import Path
from port.harness import RCrashError, RSession, RTimeoutError, check_script
with RSession(echo=False) as r:
    first = r.eval("x <- 1; cat('said'); Sys.getpid()")
    assert r.output == "said"
    r.reset()
    assert not r.eval("exists('x')") and not psutil.pid_exists(first)
    with pytest.raises(RCrashError, match="status 3"):
        r.eval("quit(status = 3)")
    with pytest.raises(RTimeoutError):
        r.eval("system('echo $$ > pid; exec sleep 600')", timeout=2)
    assert r.call("sum", [1.5, 2]) == 3.5
Path("a.R").write_text("x <- c(1.5, 2, 9)\\nspread <- sd(x)")
Path("a.py").write_text("import numpy as np\\nx = np.array([1.5, 2, 9])\\nspread = x.std()")
print(check_script("a.R", "a.py"))
"""


@pytest.mark.r_live
def test_r_runs_on_a_system_with_no_fork_and_no_process_groups(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sitecustomize.py").write_text(WITHOUT_UNIX)
    done = command("-c", SESSION, PYTHONPATH=str(tmp_path), LSQPORT_UNCONFINED="1")
    assert done.returncode == 0 and not done.stderr, done.stderr.decode()
    assert b"spread differs" in done.stdout and b"a.py:3" in done.stdout
    assert ends(int(Path("pid").read_text()))


@pytest.mark.r_live
def test_a_process_that_left_rs_group_ends_with_it(tmp_path):
    leaver = f"import os, time; os.setsid(); open('{tmp_path}/pid', 'w').write(str(os.getpid())); time.sleep(600)"
    with RSession() as r, pytest.raises(RTimeoutError):
        r.eval(
            "system2(python, c('-c', shQuote(code)))", python=sys.executable, code=leaver, timeout=2
        )
    assert ends(int((tmp_path / "pid").read_text()))


def test_r_is_found_by_its_windows_name(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/R.exe").touch()
    monkeypatch.setenv("R_HOME", str(tmp_path))
    monkeypatch.setattr(installation, "find_spec", lambda name: True)
    assert installation.r_home() == str(tmp_path)


def test_a_copys_windows_paths_lead_back_to_the_projects_drive():
    text = r"C:\tmp\1\study\a.R and C:/tmp/1/study/b.R"
    restored = without_base(text, PureWindowsPath("C:/tmp/1"), PureWindowsPath("D:/study"))
    assert restored == r"D:\study\a.R and D:/study/b.R"


def test_output_redirected_under_a_windows_code_page():
    fit = ["-m", "port", "fit", ROOT / "docs/cars.csv", "mpg ~ wt", "--method", "ridge"]
    assert "λ" in command(*fit, PYTHONIOENCODING="cp1252").stdout.decode()


def test_a_matplotlibrc_changes_no_figure(tmp_path):
    (tmp_path / "matplotlibrc").write_text("savefig.bbox: tight\ntext.usetex: True\n")
    for name, variables in {"plain": {}, "own": {"MATPLOTLIBRC": str(tmp_path)}}.items():
        assert not command("-m", "port", "figures", "--out", tmp_path / name, **variables).stderr
    assert (tmp_path / "own/figure2.png").read_bytes() == (
        tmp_path / "plain/figure2.png"
    ).read_bytes()
