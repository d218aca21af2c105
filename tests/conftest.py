import os
import shutil
from pathlib import Path

import matplotlib
import pytest
from hypothesis import HealthCheck, settings

from port.cli import main
from port.fidelity.pair import R_REFERENCE

pytest_plugins = ["pytester"]

for name in ("VIRTUAL_ENV", "CONDA_PREFIX"):  # or ports would run in the developer's environment
    os.environ.pop(name, None)
matplotlib.use("agg")
settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"In CI a skip is a failure: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """R's answers for a package must not be kept in the developer's cache. Fonts may be."""
    matplotlib_folder = matplotlib.get_cachedir()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(cache := tmp_path_factory.mktemp("cache")))
        shutil.copytree(matplotlib_folder, cache / "matplotlib")
        yield


@pytest.fixture(scope="session")
def shared():
    if "LSQPORT_SHARED" not in os.environ:
        pytest.skip(
            "LSQPORT_SHARED does not name the folder with the post's figures and NIST's data"
        )
    return Path(os.environ["LSQPORT_SHARED"])


@pytest.fixture(scope="session")
def r(r_session):
    """Live R, with all of r_reference."""
    for file in sorted(R_REFERENCE.glob("*.R")):
        r_session.source(file)
    return r_session


def pytest_collection_modifyitems(items):
    for item in items:
        if "r" in item.fixturenames:
            item.add_marker("r_live")


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run lsqport in an empty folder, and return its status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        try:
            status = main([str(each) for each in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run
