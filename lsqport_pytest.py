"""The pytest plugin of lsqport.

pytest loads it for every project, and a project may have a `port` of its own. So it stands outside
that package, and imports it only for a test that asks for a fixture. Its hook wrappers are of the
kind that every version of pluggy knows.
"""

from collections.abc import Callable, Generator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from port import harness
    from port.harness.r.caller import Caller

REMEDY = "Where R is installed, run: pytest --r-mode=record"
ONE_RECORD = "A package's check has the test's record to itself. Give it a test of its own."


def pytest_addoption(parser: pytest.Parser) -> None:
    """Add --r-mode, --r-prune and --r-no-locate."""
    group = parser.getgroup("lsqport")
    group.addoption(
        "--r-mode",
        choices=["auto", "record", "replay", "live"],
        default="auto",
        help="auto: require fresh records, and use R if it is installed or the records if not; "
        "record: run R and write the records; replay: never start R; "
        "live: run R and ignore the records",
    )
    group.addoption(
        "--r-prune",
        action="store_true",
        help="run no tests, but delete the records of R's results whose tests are gone",
    )
    group.addoption(
        "--r-no-locate",
        action="store_true",
        help="do not run a failed check again to find the line at which R and Python part",
    )


def pytest_configure(config: pytest.Config) -> None:
    """Set up one run's state."""
    config.addinivalue_line("markers", "r_live: the test needs R itself, and not a record")
    config.pluginmanager.register(_Run(config.getoption("--r-mode")), "lsqport-run")
    if config.getoption("--r-prune"):
        config.pluginmanager.register(_Pruner(config), "lsqport-pruner")


@pytest.fixture(scope="session")
def r_session(pytestconfig: pytest.Config) -> harness.RSession:
    """One live `RSession` for the whole run."""
    return _run(pytestconfig).session("tests")


@pytest.fixture(scope="session")  # or Hypothesis would object; `_Run` knows which test is asking
def r_check(pytestconfig: pytest.Config) -> Callable[..., Any]:
    """`r_check("model.R:fit", fit, *arguments, **keywords)` fails the test unless the two agree.

    It takes the options of `port.harness.check` apart from `session`, finds the R file from the
    test's folder, and returns R's result.
    """
    return _run(pytestconfig).check


@pytest.fixture(scope="session")
def r_check_script(pytestconfig: pytest.Config) -> Callable[..., Any]:
    """`r_check_script("analysis.R", "analysis.py")` fails the test unless the two scripts agree.

    It takes the options of `port.harness.check_script` apart from `session`, finds both files from
    the test's folder, and returns R's variables.
    """
    return _run(pytestconfig).check_script


@pytest.fixture(scope="session")
def r_check_package(pytestconfig: pytest.Config) -> Callable[..., Any]:
    """`r_check_package("stats_kit", "kit.py")` fails the test unless every function agrees.

    It takes the options of `port.harness.check_package` apart from `record` and `replay`, finds
    files and folders from the test's folder, and returns the result.
    """
    return _run(pytestconfig).check_package


def _run(config: pytest.Config) -> _Run:
    run = config.pluginmanager.get_plugin("lsqport-run")
    assert isinstance(run, _Run)
    return run


def _harness() -> Any:
    __tracebackhide__ = True
    import port

    if not Path(port.__file__ or "").with_name("harness").is_dir():
        pytest.fail(
            f"{port.__file__} hides lsqport's package, which is also called port. Rename it.",
            pytrace=False,
        )
    return import_module("port.harness")


def _record_path(item: pytest.Item) -> Path:
    _harness()
    from port.harness.records import folders

    return folders.record_path(item.path, item.nodeid.split("::", 1)[-1])


class _Run:
    """One run of pytest: its R, and the record of the test under way."""

    def __init__(self, mode: str) -> None:
        self.mode = mode
        self.item: pytest.Item | None = None
        self._sessions: dict[str, harness.RSession] = {}
        self._caller: Caller | None = None
        self._has_checked_a_package = False
        self._replayed = False
        self._remarks: dict[str, None] = {}

    def check(
        self, original: str, port: Callable[..., Any] | str, /, *arguments: Any, **keywords: Any
    ) -> Any:
        __tracebackhide__ = True
        harness = _harness()
        from port.harness.names import split_target

        item = self._present_test()
        file, function = split_target(original)
        if file:
            original = f"{item.path.parent / file}:{function}"
        if isinstance(port, str) and ".py:" in port:
            port = str(item.path.parent / port)
        if "session" in keywords:  # the session is ours to choose, so this is an argument
            keywords["named"] = {"session": keywords.pop("session"), **keywords.get("named", {})}
        result = harness.check(original, port, *arguments, **self._options(item) | keywords)
        return _passed(result, item, function)

    def check_script(self, original: str | Path, port: str | Path, /, **options: Any) -> Any:
        __tracebackhide__ = True
        item = self._present_test()
        folder = item.path.parent
        result = _harness().check_script(
            folder / original, folder / port, **self._options(item) | options
        )
        return _passed(result, item, Path(original).name)

    def check_package(self, original: str | Path, port: str | Path, /, **options: Any) -> Any:
        __tracebackhide__ = True
        harness = _harness()
        from port.harness.r.installation import r_is_installed

        item = self._present_test()
        if self._has_checked_a_package or self._caller is not None:
            raise harness.RecordError(ONE_RECORD)
        self._has_checked_a_package = True
        folder = item.path.parent
        both = [folder / each if (folder / each).exists() else each for each in (original, port)]
        options = {"locate": not item.config.getoption("--r-no-locate")} | options
        record = _record_path(item)
        is_recorded = not (self.mode == "live" or item.get_closest_marker("r_live"))
        if is_recorded and self.mode == "record":
            options["record"] = record
        elif is_recorded:
            result = harness.check_package(*both, replay=record, **options)
            if self.mode == "replay" or not r_is_installed():
                item.user_properties.append(("r_results", "replayed"))
                return _agreed(result)
            if result.status != "differ":  # or R can say more of why
                _agreed(result)
        return _agreed(harness.check_package(*both, **options))

    def _present_test(self) -> pytest.Item:
        if self.item is None:
            raise _harness().RecordError(
                "r_check belongs in a test's body. Move it out of the fixture."
            )
        return self.item

    def _options(self, item: pytest.Item) -> dict[str, Any]:
        if self._has_checked_a_package:
            raise _harness().RecordError(ONE_RECORD)
        if self._caller is None:
            self._caller = self._open(item)
        return {"session": self._caller, "locate": not item.config.getoption("--r-no-locate")}

    def session(self, purpose: str) -> harness.RSession:
        """Checks have an R apart from `r_session`, since each of them resets it."""
        if self.mode == "replay":
            raise _harness().RUnavailableError(
                'This test needs R itself. Leave it out with -m "not r_live".'
            )
        if purpose not in self._sessions:
            self._sessions[purpose] = _harness().RSession()
        return self._sessions[purpose]

    def _open(self, item: pytest.Item) -> Caller:
        from port import harness
        from port.harness.r.installation import r_is_installed

        if self.mode == "live" or item.get_closest_marker("r_live"):
            return self.session("checks")
        if self.mode == "record":
            return harness.Recorder(self.session("checks"), _record_path(item))
        if self.mode == "auto" and r_is_installed():
            session = self.session("checks")
            return harness.Replayer(_record_path(item), session=session, remedy=REMEDY)
        replayer = harness.Replayer(_record_path(item), remedy=REMEDY)
        item.user_properties.append(("r_results", "replayed"))
        return replayer

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        fixtures = getattr(item, "fixturenames", ())
        test = getattr(item, "obj", None)
        searches = "r_check" in fixtures and getattr(test, "is_hypothesis_test", False)
        if searches:
            _lift_deadline(test)
        if searches or "r_session" in fixtures:
            item.add_marker("r_live")

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, Any]:
        self.item = item
        self._caller = None
        self._has_checked_a_package = False
        outcome = yield
        self.item = None
        failure = outcome.excinfo and outcome.excinfo[1]
        if type(failure).__name__ == "RecordError":  # where lsqport noticed it is of no use
            _end_traceback_at_the_plugin(failure)
        # R's answer is worth keeping when it is the port that is wrong.
        if self._caller and (not failure or isinstance(failure, AssertionError)):
            try:
                self._save(finished=not failure)
            except Exception as problem:
                outcome.force_exception(problem)

    def _save(self, *, finished: bool) -> None:
        if isinstance(self._caller, _harness().Recorder):
            self._caller.save(finished=finished)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Under xdist the tests run elsewhere, and only their reports come here."""
        for name, value in report.user_properties:
            if name == "r_results":
                self._replayed = True
            elif name == "r_remark":
                self._remarks[f"{value} ({report.nodeid})."] = None

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for line in self._remarks:
            terminalreporter.write_line(line)
        if self._replayed:
            terminalreporter.write_line("R did not run: its results were replayed from records.")

    def pytest_unconfigure(self) -> None:
        for session in self._sessions.values():
            session.close()


def _passed(result: harness.Comparison, item: pytest.Item, subject: str) -> Any:
    """Return R's result, or fail the test."""
    __tracebackhide__ = True
    if result.status == "could not run":
        raise _harness().ComparisonError(str(result)) from result.exception
    if not result.ok:
        raise AssertionError(str(result)) from result.exception
    remarks = [f"Not compared: {what}" for what in result.uncompared[:5]]
    remarks += [each.removesuffix(".") for each in result.remarks]
    for remark in remarks:
        note = ("r_remark", f"{remark}, in the check of {subject}")
        if note not in item.user_properties:
            item.user_properties.append(note)
    return result.from_r


def _agreed(result: harness.PackageComparison) -> harness.PackageComparison:
    __tracebackhide__ = True
    if not result.ok:
        raise AssertionError(str(result))
    return result


def _end_traceback_at_the_plugin(problem: BaseException) -> None:
    step = problem.__traceback__
    while step is not None:
        if step.tb_next is not None and step.tb_next.tb_frame.f_code.co_filename == __file__:
            step.tb_next = None
        step = step.tb_next


def _lift_deadline(test: Any) -> None:
    """Hypothesis would count R's start, and its packages', against an example's 200 ms.

    It has no public way to change a test's settings, so this is the one use of its private names.
    """
    from hypothesis import settings

    function = getattr(test, "__func__", test)
    lifted = settings(function._hypothesis_internal_use_settings, deadline=None)
    function._hypothesis_internal_use_settings = lifted


class _Pruner:
    """Collects the tests, and deletes the records that none of them could use."""

    def __init__(self, config: pytest.Config) -> None:
        if any("::" in argument for argument in config.args) or config.getoption("lf", False):
            raise pytest.UsageError("--r-prune must see whole files. Leave out --lf and any ::.")
        config.option.collectonly = True
        self.folders: set[Path] = set()
        self.files: set[Path] = set()
        self.doubtful_files: set[Path] = set()
        self.in_use: set[Path] = set()
        self.deleted: list[Path] = []

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any]:
        report = (yield).get_result()
        if not report.passed:
            self.doubtful_files.add(collector.path)
        elif isinstance(collector, pytest.Module):
            self.files.add(collector.path)
        elif isinstance(collector, pytest.Directory):
            self.folders.add(collector.path)

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self.in_use.add(_record_path(item))

    def pytest_collection_finish(self) -> None:
        _harness()
        from port.harness.records import folders

        self.deleted = folders.orphans(self.folders, self.files - self.doubtful_files, self.in_use)
        for record in self.deleted:
            record.unlink()
            if not any(record.parent.iterdir()):
                record.parent.rmdir()

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for record in self.deleted:
            terminalreporter.write_line(f"Deleted {record}")
        terminalreporter.write_line(f"Records pruned: {len(self.deleted)}.")
