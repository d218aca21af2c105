"""The ways in which users get lsqport, each on a machine with no R. These fetch packages."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import ROOT

pytestmark = [pytest.mark.installs, pytest.mark.xdist_group("installing")]

# A folder that holds git has to stay, even if it holds an R too.
FOLDERS = [
    each
    for each in os.get_exec_path()
    if not Path(each, "R").exists() or Path(each, "git").exists()
]
WITHOUT_R = {name: value for name, value in os.environ.items() if name != "R_HOME"}
WITHOUT_R |= {"PATH": os.pathsep.join(FOLDERS)}
# Only what is imported gets compiled, and only once.
WITHOUT_R |= {"PIP_COMPILE": "no", "PYTHONDONTWRITEBYTECODE": ""}
FIGURES = [sys.executable, "run", "figures", "--out", "out"]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=WITHOUT_R, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a clone")
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).stdout.splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for command in (
        "init",
        "add .",
        "-c user.name=test -c user.email=test@example.org commit -m all",
    ):
        run("git", *command.split(), cwd=folder)
    return folder


@pytest.fixture(scope="module")
def first_runs(clone):
    """./run is killed as it installs, and then run twice. Both tests use what that builds."""
    with subprocess.Popen(
        FIGURES, cwd=clone, env=WITHOUT_R, stderr=subprocess.PIPE, start_new_session=True
    ) as first:
        assert any(b"installing lsqport" in line for line in first.stderr)
        os.killpg(first.pid, signal.SIGKILL)
    return run(*FIGURES, cwd=clone), run(*FIGURES, cwd=clone)


def test_run_recovers_reuses_and_notices_changes(clone, first_runs):
    second, third = first_runs
    assert "making a Python environment" in second.stderr and "526 epochs" in second.stdout
    assert third.stderr == ""
    settings = clone / "pyproject.toml"
    settings.write_text(
        settings.read_text().replace("dependencies = [", 'dependencies = ["iniconfig",', 1)
    )
    assert "iniconfig" in run(*FIGURES, cwd=clone).stderr


def test_a_wheel_and_a_git_url_work_outside_the_checkout(clone, first_runs, tmp_path):
    pip, lsqport = clone / ".envs/python/bin/pip", clone / ".envs/python/bin/lsqport"
    run(pip, "wheel", "--no-deps", clone, cwd=tmp_path)
    for source in (next(tmp_path.glob("*.whl")), f"git+{clone.as_uri()}"):
        run(pip, "uninstall", "--yes", "lsqport", cwd=tmp_path)
        run(pip, "install", source, cwd=tmp_path)
        assert "Editable" not in run(pip, "show", "lsqport", cwd=tmp_path).stdout
        assert "526 epochs" in run(lsqport, "figures", cwd=tmp_path).stdout
        assert "R did not run" in run(lsqport, "verify", cwd=tmp_path).stdout
