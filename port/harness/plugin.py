"""The pytest plugin. pytest loads it for every project, so it imports the harness only when a test asks."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Generator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from port import harness
from port.errors import InputError

if TYPE_CHECKING:
    from port.harness.session.r_session import Caller, RSession

REMEDY = "Where R is installed, run: pytest --r-mode=record"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("lsqport").addoption(
        "--r-mode",
        choices=["auto", "record", "replay", "live"],
        default="auto",
        help="auto: require fresh records, and use R if it is installed or the records if not; "
        "record: run R and write the records; replay: never start R; live: run R and ignore the records",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "r_live: the test needs R itself, so a record cannot stand in"
    )
    config.pluginmanager.register(_Run(config.getoption("--r-mode")), "lsqport-run")


@pytest.fixture(scope="session")
def r_session(pytestconfig: pytest.Config) -> RSession:
    """One live `RSession` for the whole run."""
    return _run(pytestconfig).session()


@pytest.fixture(scope="session")  # or Hypothesis would object; `_Run` knows which test is asking
def r_check(pytestconfig: pytest.Config) -> Callable[..., Any]:
    """`r_check("model.R:fit", fit, *arguments, **keywords)` fails the test unless the two agree.

    The R file is found from the test's folder. `seed=` calls `set.seed` first, and `tolerance=`
    holds the options of `compare`. It returns R's result.
    """

    def check(
        original: str,
        port: Callable[..., Any],
        /,
        *arguments: Any,
        seed: int | None = None,
        tolerance: dict[str, Any] | None = None,
        **keywords: Any,
    ) -> Any:
        __tracebackhide__ = True
        from port.harness.checking import call_original, call_port, split_target

        if not isinstance(tolerance, dict | None):
            raise InputError(
                f'tolerance takes the options of compare, as in tolerance={{"rtol": {tolerance!r}}}.'
            )
        file, function = split_target(original)
        from_r = call_original(_run(pytestconfig).caller(file), function, arguments, keywords, seed)
        result = harness.compare(
            from_r, call_port(port, arguments, keywords, seed), **tolerance or {}
        )
        if not result.ok:
            raise AssertionError(str(result))
        return from_r

    return check


def _run(config: pytest.Config) -> _Run:
    run = config.pluginmanager.get_plugin("lsqport-run")
    assert isinstance(run, _Run)
    return run


class _Run:
    """One run of pytest: its R, and the record of the test under way."""

    def __init__(self, mode: str) -> None:
        self.mode = mode
        self.item: pytest.Item | None = None
        self._sessions: dict[str, RSession] = {}
        self._caller: Caller | None = None
        self._sourced: set[str] = set()
        self._replayed = False

    def session(self, purpose: str = "tests") -> RSession:
        """Checks have an R apart from `r_session`, since they clear its workspace."""
        if self.mode == "replay":
            raise harness.RUnavailableError(
                'This test needs R itself. Leave it out with -m "not r_live".'
            )
        if purpose not in self._sessions:
            self._sessions[purpose] = harness.RSession()
        return self._sessions[purpose]

    def caller(self, file: str | None) -> Caller:
        if self.item is None:
            raise harness.RecordError(
                "r_check belongs in a test's body. Move it out of the fixture."
            )
        self._caller = self._caller or self._open(self.item)
        if file and file not in self._sourced:
            self._caller.source(self.item.path.parent / file)
            self._sourced = {file}
        return self._caller

    def _open(self, item: pytest.Item) -> Caller:
        from port.harness.session.installation import r_is_installed

        live = self.mode == "live" or item.get_closest_marker("r_live")
        if not live and (self.mode == "replay" or (self.mode == "auto" and not r_is_installed())):
            item.user_properties.append(("r_results", "replayed"))
            return harness.Replayer(_record_path(item), remedy=REMEDY)
        session = self.session("checks")
        session.forget()
        if live:
            return session
        if self.mode == "record":
            return harness.Recorder(session, _record_path(item))
        return harness.Replayer(_record_path(item), session=session, remedy=REMEDY)

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        fixtures = getattr(item, "fixturenames", ())
        searches = getattr(getattr(item, "obj", None), "is_hypothesis_test", False)
        if "r_session" in fixtures or ("r_check" in fixtures and searches):
            item.add_marker("r_live")

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        self.item, self._caller, self._sourced = item, None, set()
        try:
            yield
            self._save(finished=True)
        except AssertionError:  # R's answer is worth keeping when it is the port that is wrong
            self._save(finished=False)
            raise
        finally:
            self.item = None

    def _save(self, finished: bool) -> None:
        if self._caller and isinstance(self._caller, harness.Recorder):
            self._caller.save(finished=finished)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._replayed |= ("r_results", "replayed") in map(tuple, report.user_properties)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._replayed:
            terminalreporter.write_line("R did not run: its results were replayed from records.")

    def pytest_unconfigure(self) -> None:
        for session in self._sessions.values():
            session.close()


def _record_path(item: pytest.Item) -> Path:
    name = item.nodeid.split("::", 1)[-1]
    safe = re.sub(r"[^a-z0-9_]+", "-", name.lower()).strip("-")[:80]
    if safe != name:  # two tests must not share a file, even where file names ignore case
        safe += "-" + hashlib.sha256(name.encode()).hexdigest()[:8]
    return item.path.parent / "r_records" / item.path.stem / f"{safe}.json"
