import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from port import InputError, PortError
from port.harness import RCrashError, RError, RSession, RTimeoutError, RUnavailableError, RWarning
from port.harness.r import installation
from tests.helpers import ends, python

pytestmark = pytest.mark.r_live


PIDS = "c(Sys.getpid(), as.integer(system('sleep 600 > /dev/null & echo $!', intern = TRUE)))"
DEATHS = {
    "error": ("stop('no good')", RError, "no good"),
    "recursion": (
        "options(expressions = 5e5); f <- function() f(); f()",
        RError,
        "stack|recursion|crashed",
    ),
    "quit": ("quit(status = 3)", RCrashError, "quit with status 3"),
    "crash": ("tools::pskill(Sys.getpid(), 11); Sys.sleep(5)", RCrashError, "crashed"),
    "endless loop": ("repeat try(repeat {})", RTimeoutError, "did not finish in 0.1 s"),
    "ctrl-c": (f"tools::pskill({os.getpid()}, 2); repeat {{}}", KeyboardInterrupt, None),
}


@pytest.fixture
def interruptible():
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


@pytest.mark.parametrize("way", DEATHS)
def test_each_way_of_killing_r_twenty_times(way, tmp_path, interruptible):
    code, expected, message = DEATHS[way]
    (tmp_path / "model.R").write_text("twice <- function(x) 2 * x")
    pids, folders = [], set()
    with RSession(echo=False) as r:
        r.source(tmp_path / "model.R")
        for i in range(20):
            pids += r.eval(PIDS).tolist()
            folders.add(Path(r.eval("tempdir()")).parent)
            with pytest.raises(expected, match=message) as caught:
                r.eval(code, timeout=0.1 if way == "endless loop" else None)
            assert caught.type is RError or ends(*pids)
            assert isinstance(caught.value, PortError) != (way == "ctrl-c")
            assert r.call("twice", i) == 2 * i
        pids.append(r.eval("Sys.getpid()"))
    assert ends(*pids)
    assert not any(folder.exists() for folder in folders)


@pytest.mark.parametrize("ending", ["os.kill(os.getpid(), 9)", "pass"])
def test_a_plain_script_leaves_nothing_running_however_it_ends(ending):
    script = f"""import os, threading, time
from port.harness import RSession
r = RSession()
print(*r.eval({PIDS!r}), flush=True)
threading.Thread(target=r.eval, args=["repeat {{}}"], daemon=True).start()
time.sleep(0.3)
{ending}"""
    pids = python("-c", script).stdout.split()
    assert len(pids) == 2 and ends(*pids)


def test_endless_printing_still_meets_the_time_limit():
    with RSession(echo=False, timeout=0.5) as r, pytest.raises(RTimeoutError):
        r.eval("system('yes')")


def test_warnings_and_output_reach_the_caller(r, capsys):
    with pytest.warns(RWarning, match=r"in log\(\): NaNs produced"):
        r.eval("print('é'); message('note'); system('echo child'); log(-1)")
    assert capsys.readouterr() == ('[1] "é"\nchild\n', "note\n")
    assert "note" in r.output


def test_a_seed_per_call(r):
    assert r.call("runif", 1, seed=2024) == r.eval("runif(1)", seed=2024) == 0.83694254048168659
    r.eval("own <- function(x, seed = 0, timeout = 0) seed + timeout")
    assert r.call("own", 1, seed=5, named={"timeout": 2}) == 7
    with pytest.raises(InputError, match="seed"):
        r.call("runif", 1, seed=0.5)


def test_names_are_data_too(r):
    assert r.call("mean", [1, None, 2], na_rm=True) == 1.5
    assert r.call("stats::median", [1, 2, 9]) == 2
    with pytest.raises(RError, match="no function named"):
        r.call("stop('ran'); c")


def test_user_code_cannot_break_the_channel():
    with RSession() as r:
        r.eval(
            "closeAllConnections(); c <- list <- writeBin <- function(...) 0; sink(nullfile()); plot(1)"
        )
        assert r.eval("readLines('stdin')").size == 0
        assert r.eval("1 + 1") == 2
    assert not Path("Rplots.pdf").exists()


def test_threads_take_turns(r):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda i: r.call("identity", i), range(200))) == list(range(200))


def test_the_users_profile_and_locale_change_nothing(tmp_path, monkeypatch):
    (tmp_path / ".Rprofile").write_text("options(OutDec = ','); leaked <- 1")
    (tmp_path / ".Renviron").write_text("LEAKED=1")
    monkeypatch.chdir(tmp_path)
    settings = {
        "HOME": tmp_path,
        "R_PROFILE_USER": tmp_path / ".Rprofile",
        "LC_ALL": "C",
        "TZ": "Asia/Tokyo",
        "LANGUAGE": "de",
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, str(value))
    with RSession() as r:
        seen = r.eval(
            "c(exists('leaked'), Sys.getenv('LEAKED'), format(1.5), format(.POSIXct(0)), sort(c('B', 'a')), nchar('é'))"
        )
    assert seen.tolist() == ["FALSE", "", "1.5", "1970-01-01", "a", "B", "1"]


def test_a_missing_r_or_rpy2_names_the_remedy(monkeypatch, tmp_path):
    monkeypatch.setattr(installation, "find_spec", lambda name: None)
    with pytest.raises(RUnavailableError, match="pip install rpy2"):
        RSession()
    monkeypatch.setenv("R_HOME", str(tmp_path))
    with pytest.raises(RUnavailableError, match="holds no R"):
        RSession()
    monkeypatch.delenv("R_HOME")
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    with pytest.raises(RUnavailableError, match="R was not found"):
        RSession()


def test_an_rpy2_too_new_for_its_r_names_the_remedy(monkeypatch, tmp_path):
    (tmp_path / "rpy2.py").write_text("raise ImportError('undefined symbol: R_getVar')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(RUnavailableError, match=r"R_getVar.*rpy2==3\.5\.17"):
        RSession()


def test_the_harness_knows_nothing_of_least_squares():
    script = "import sys; from port.harness import *; print(*sys.modules)"
    loaded = [
        name for name in python("-c", script).stdout.split() if name.startswith(("port.", "rpy2"))
    ]
    assert {name for name in loaded if ".harness" not in name} == {
        "port.errors",
        "port.files",
        "port.numerics",
        "port.numerics.exact_csv",
        "port.numerics.frames",
        "port.random",
        "port.random.kinds",
    }


def test_loading_a_package_reads_nothing_of_the_users():
    with RSession() as r:
        r.eval("MASS::ginv(diag(2))")
        assert r.reads == []


def test_r_has_the_folders_and_the_libraries_that_its_launcher_gives():
    code = 'c(R.home("share"), R.home("doc"), R.home("include"), Sys.getenv("LD_LIBRARY_PATH"))'
    rscript = Path(installation.r_home(), "bin", "Rscript")
    printed = subprocess.check_output([rscript, "-e", f"writeLines({code})"], text=True)
    with RSession() as r:
        assert list(r.eval(code)) == printed.splitlines()


def test_the_r_that_the_command_starts_early_is_the_one_that_it_uses(monkeypatch):
    monkeypatch.delenv("KMP_DUPLICATE_LIB_OK", raising=False)
    code = """
from port.harness.r import process
process.start_early()
(early,) = process._started_early
import port.cli.compare
assert process.ready_worker() is early
"""
    subprocess.run([sys.executable, "-c", code], check=True)
