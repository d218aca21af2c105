"""Other people's projects, settings and consoles."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from port.fidelity import verify
from port.harness import RError, RSession
from port.harness.session import installation
from tests.helpers import ROOT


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
def test_verify_replays_where_r_lacks_a_package(cli, monkeypatch):
    monkeypatch.setattr(sys.modules[verify.__name__], "PACKAGES", ["absent"])
    status, out, error = cli("verify")
    assert status == 0 and "R did not run" in out and 'install.packages("absent")' in error


def test_a_system_with_no_fork_counts_as_having_no_r(monkeypatch):
    monkeypatch.delattr(os, "fork")
    assert not installation.r_is_installed()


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
