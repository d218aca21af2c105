"""A check changes no file of the user's, and leaves nothing behind."""

import os
import signal
import socket
import sqlite3
import subprocess
import sys
import time
import tomllib
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from port import InputError
from port.harness import ConfinementError, Recorder, Replayer, RSession, check, check_script
from port.harness.running import confinement, project, workspace
from port.harness.running.policy import Policy
from tests.helpers import ends, tree, write_all

pytestmark = pytest.mark.r_live

CASES = tomllib.loads(Path(__file__).with_name("writes.toml").read_text())


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("name", CASES)
def test_a_pair_that_writes_where_it_should_not(name, cli, folder, monkeypatch):
    write_all(CASES[name]["files"])
    Path("home").mkdir(exist_ok=True)
    with closing(sqlite3.connect("home/runs.sqlite")) as database:
        database.execute("create table runs(a)")
    monkeypatch.setenv("HOME", str(folder / "home"))
    before = tree(folder)
    for line, expected, words in CASES[name]["checks"]:
        status, out, error = cli("compare", *line.format(folder).split())
        assert status == expected and words.format(folder) in out + error, out + error
    assert tree(folder) == before


def test_a_project_that_is_reached_by_a_link(cli, folder, monkeypatch):
    r_code = f'setwd("{folder}/study")\ndata.table::fwrite(list(x = 1:3), "res.csv")'
    write_all({"real/res.csv": "precious", "real/a.py": "x = 1", "real/a.R": r_code})
    Path("study").symlink_to("real")
    monkeypatch.chdir("study")
    status, _, error = cli("compare", "a.R", "a.py")
    assert status == 2 and f"R tried to change {folder}/real/res.csv" in error
    assert Path("res.csv").read_text() == "precious"


R_WRITERS = [
    'writeLines("x", p)',
    'cat("x", file = p, append = TRUE)',
    "unlink(p, recursive = TRUE)",
    "unlink(dirname(p), recursive = TRUE)",
    'file.rename(p, "moved")',
    'file.copy("f.R", p, overwrite = TRUE)',
    "dir.create(p, recursive = TRUE)",
    "saveRDS(1, p)",
    "data.table::fwrite(list(x = 1), p)",
    "{ pdf(p); plot(1); dev.off() }",
    'system2("sh", c("-c", shQuote(paste("echo x >", p))))',
    '{ file.link(p, "hard"); writeLines("x", "hard") }',
    '{ file.symlink(p, "soft"); writeLines("x", "soft") }',
    'Sys.chmod(p, "0400")',
    'Sys.setFileTime(p, "2001-01-01")',
    'fs::file_chmod(p, "a+x")',
]
PYTHON_WRITERS = [
    "open(p, 'w').write('x')",
    "open(p, 'r+b').write(b'x')",
    "os.truncate(p, 0)",
    "os.open(p, os.O_RDONLY | os.O_TRUNC)",
    "os.remove(p)",
    "shutil.rmtree(os.path.dirname(p) or '.')",
    "shutil.move(p, 'moved')",
    "os.replace('f.py', p)",
    "sqlite3.connect(p).execute('create table t(a)')",
    "os.system(f'echo x >> {p}')",
    "os.link(p, 'hard'); open('hard', 'w').write('x')",
    "ctypes.CDLL(None).unlink(p.encode())",
    "os.fchmod(os.open(p, os.O_RDONLY), 0o400)",
    "os.utime(p, (1, 1))",
    "os.system(f'chmod -R go-r {p}; touch -c {p}')",
]
TARGETS = [
    "data.csv",
    "big.bin",
    "out/keep.txt",
    "new.txt",
    "linked/keep.txt",
    "alias.csv",
    ".git/HEAD",
]
TARGETS += ["../outside/keep.txt", "../outside/new.txt"]


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.sampled_from(R_WRITERS), st.sampled_from(TARGETS), st.booleans()), min_size=1, max_size=4),
    st.lists(st.tuples(st.sampled_from(PYTHON_WRITERS), st.sampled_from(TARGETS), st.booleans()), min_size=1, max_size=4),
    st.booleans(),
)  # fmt: skip
def test_whatever_the_two_write_the_tree_stays_as_it_was(
    tmp_path_factory, r_writes, writes, as_scripts
):
    top = tmp_path_factory.mktemp("tree")
    study = top / "study"
    names = ["study/data.csv", "study/out/keep.txt", "study/.git/HEAD", "outside/keep.txt"]
    write_all(dict.fromkeys(names, "precious") | {"study/big.bin": "precious" * 2000}, top)
    (study / "linked").symlink_to(top / "outside")
    (study / "alias.csv").symlink_to(top / "outside/keep.txt")

    def path(target, is_absolute):
        """An absolute path is spelt in two halves, so that only the system can tell where it leads."""
        text = os.path.normpath(study / target) if is_absolute else target
        return repr(text[:2]), repr(text[2:])

    r_code = "".join(
        f"p <- paste0({', '.join(path(*aim))}); try({code}, silent = TRUE)\n"
        for code, *aim in r_writes
    )
    code = "import ctypes, os, shutil, sqlite3\n"
    for writer, *aim in writes:
        code += f"p = {' + '.join(path(*aim))}\ntry: {writer}\nexcept Exception: pass\n"
    write_all(
        {
            "f.R": f"{r_code}f <- function() 1.5\nx <- f()",
            "f.py": f"{code}def f(): return 2.5\nx = f()",
        },
        study,
    )
    before = tree(top)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(study)
        patch.setattr(workspace, "COPIED_BYTES", 5000)
        patch.setattr("port.harness.explain.trials.MOST_LINES", 1_000_000)
        try:
            assert not (check_script("f.R", "f.py") if as_scripts else check("f.R:f", "f.py:f")).ok
        except ConfinementError as refusal:
            assert "tried to change" in str(refusal)
    assert tree(top) == before


def test_a_large_file_is_read_through_a_link_and_copied_only_to_be_written(monkeypatch):
    monkeypatch.setattr(workspace, "COPIED_BYTES", 1000)
    r_code = """
    look <- function() nzchar(Sys.readlink("big.txt"))
    add <- function() { cat("y", file = "big.txt", append = TRUE); file.size("big.txt") }
    """
    code = """
    import os
    def look(): return os.path.islink("big.txt")
    def add():
        with open("big.txt", "a") as file: file.write("y")
        return os.path.getsize("big.txt")
    """
    write_all({"big.txt": "x" * 5000, "f.R": r_code, "f.py": code})
    assert check("f.R:look", "f.py:look").from_r is True
    result = check("f.R:add", "f.py:add")
    assert result.ok and result.from_r == 5001
    assert Path("big.txt").stat().st_size == 5000


def test_permissions_and_times_change_in_the_copy_alone(folder, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(workspace, "COPIED_BYTES", 1000)
    outside = tmp_path_factory.mktemp("outside")
    write_all({"keep.txt": "precious"}, outside)
    r_code = f"""
    f <- function() {{
      Sys.chmod(c("big.txt", "{outside}/keep.txt"), "0400")
      Sys.setFileTime(c("big.txt", "{outside}"), "2001-01-01")
      stopifnot(format(file.mode("big.txt")) == "400", format(file.mtime("big.txt"), "%Y") == "2001")
      writeLines("echo 7", program <- tempfile())
      Sys.chmod(program, "0700")
      as.numeric(system(program, intern = TRUE))
    }}
    """
    code = f"""
    import ctypes, os, shutil, tempfile
    def f():
        os.chmod("big.txt", 0o400)
        os.symlink("{outside}/keep.txt", link := tempfile.mktemp())
        os.utime(link, (1, 1), follow_symlinks=False)
        assert ctypes.CDLL(None).chmod(ctypes.c_void_p(2**64 - 1), 0) == -1
        os.chmod(f"/dev/fd/{{tempfile.mkstemp()[0]}}", 0o400)
        os.utime(copy := shutil.copy2("f.R", tempfile.mktemp()), (7, 7))
        return os.stat(copy).st_mtime
    def g(): os.chmod("{outside}/keep.txt", 0o400)
    """
    write_all({"big.txt": "x" * 5000, "f.R": r_code, "f.py": code})
    before = tree(folder) | tree(outside)
    assert check("f.R:f", "f.py:f", ignore="big.txt").ok
    with pytest.raises(ConfinementError, match=f"tried to change {outside}/keep.txt"):
        check("f.R:f", "f.py:g")
    assert tree(folder) | tree(outside) == before


def test_a_copy_serves_again_but_never_with_what_a_check_wrote_or_the_user_changed():
    r_code = 'f <- function() { k <- scan("k.txt", quiet = TRUE); cat(k + 1, file = "k.txt"); k }'
    write_all({"f.R": r_code, "k.txt": "1"})
    assert [check("f.R:f", lambda: 1, ignore="k.txt").from_r for _ in range(2)] == [1, 1]
    Path("k.txt").write_text("7")
    assert check("f.R:f", lambda: 7, ignore="k.txt").ok


def test_a_packages_function_that_writes_is_kept_to_a_copy_too():
    write_all({"a.txt": "precious"})
    assert check("file.remove", lambda _: True, "a.txt").ok
    assert Path("a.txt").read_text() == "precious"


def test_what_a_function_writes_is_a_result():
    write_all({"f.R": 'f <- function() write.csv(data.frame(v = 1.5), "t.csv", row.names = FALSE)'})
    assert check("f.R:f", lambda: None).status == "incomplete"
    assert check("f.R:f", lambda: Path("t.csv").write_text("v\n1.50") and None).ok
    assert check("f.R:f", lambda: None).status == "incomplete"  # the old file is not the port's
    assert check("f.R:f", lambda: Path("t.csv").write_text("v\n2.5") and None).status == "differ"


def test_a_folder_can_be_allowed_and_each_side_then_writes_there_once(cli, tmp_path_factory):
    log = tmp_path_factory.mktemp("outside") / "log.txt"
    r_code = f'cat("r", file = "{log}", append = TRUE)\nx <- 1.5'
    write_all(
        {"a.R": r_code, "a.py": f'print("p", end="", file=open("{log}", "a"), flush=True)\nx = 2.5'}
    )
    assert cli("compare", "a.R", "a.py")[0] == 2 and not log.exists()
    status, out, _ = cli("compare", "a.R", "a.py", "--allow-write", log.parent)
    assert status == 1 and f"what is written in {log.parent}" in out
    assert log.read_text() == "pr"


def test_a_callable_runs_here_once_and_further_runs_have_no_network(tmp_path_factory):
    log = tmp_path_factory.mktemp("outside") / "log.txt"
    write_all({"f.R": "f <- function(x) x / 3"})
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()

        def port(x):
            for effect in (
                lambda: socket.create_connection(address),
                lambda: log.open("a"),
            ):
                try:
                    with effect() as opened:
                        getattr(opened, "write", len)("x")
                except PermissionError:
                    pass
            return x / 4

        result = check("f.R:f", port, 1.7)
        assert result.departure and result.departure.python.code == "return x / 4", str(result)
        server.setblocking(False)
        server.accept()[0].close()
        with pytest.raises(BlockingIOError):
            server.accept()
    assert log.read_text() == "x"


def test_a_profile_cannot_write_even_while_its_libraries_are_asked_for(folder):
    write_all(
        {".Rprofile": 'try(cat("x", file = "log.txt"))', "a.R": "x <- 1.5", "a.py": "x = 1.5"}
    )
    before = tree(folder)
    assert check_script("a.R", "a.py", ignore="log.txt").ok and tree(folder) == before


def test_with_no_confinement_nothing_runs_until_the_user_says_so(monkeypatch):
    write_all({"f.R": "f <- function(x) x / 3", "f.py": "def f(x): return x / 4"})
    with RSession() as r:
        recorder = Recorder(r, "record.json")
        check("f.R:f", lambda x: x / 3, 1.5, session=recorder)
        recorder.save()
    monkeypatch.setattr(confinement, "landlock_version", lambda: 0)
    monkeypatch.setattr(confinement.shutil, "which", lambda _: None)
    with pytest.raises(ConfinementError, match="LSQPORT_UNCONFINED=1"):
        check("f.R:f", "f.py:f", 1.5)
    assert check("f.R:f", lambda x: x / 3, 1.5, session=Replayer("record.json")).ok
    assert check("abs", abs, -1.5).ok
    monkeypatch.setenv("LSQPORT_UNCONFINED", "1")
    result = check("f.R:f", "f.py:f", 1.5)
    assert result.status == "differ" and "could not be confined" in str(result)


def test_the_profile_for_macos_refuses_all_but_the_folders_given():
    rules = confinement.sandbox_profile(Policy(['/a "b"'], is_isolated=True)).splitlines()
    assert rules[2].startswith("(deny file-write*") and rules[-1] == "(deny network*)"
    assert '(subpath "/a \\"b\\"")' in rules[3]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets a process adopt orphans")
def test_a_program_that_is_left_in_the_background_ends_with_the_check():
    command = "setsid sleep 600 > /dev/null 2>&1 & echo $!"
    r_code = f"f <- function() as.integer(system('{command}', intern = TRUE))"
    code = f"import os\ndef f(): return int(os.popen('{command}').read())"
    write_all({"f.R": r_code, "f.py": code})
    result = check("f.R:f", "f.py:f", locate=False)
    assert ends(result.from_r, result.from_python)


def test_a_project_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(project, "MOST_ENTRIES", 3)
    write_all({f"{name}.R": "f <- function() 1" for name in "abcd"})
    with pytest.raises(InputError, match="holds over 3 files"):
        check("a.R:f", lambda: 1)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize(
    "start",
    [["-m", "port", "compare", "a.R", "a.py"], ["-c", "import port.harness as h; h.check_script('a.R', 'a.py')"]],
    ids=["command", "library"],
)  # fmt: skip
def test_nothing_is_left_after_a_signal(start, number, tmp_path_factory):
    temporary = tmp_path_factory.mktemp("temporary")
    r_code = 'writeLines(as.character(Sys.getpid()), "pid"); Sys.sleep(600)'
    write_all(
        {
            "a.R": r_code,
            "a.py": "import os, time\nprint(os.getpid(), file=open('pid', 'w'), flush=True)\ntime.sleep(600)",
        }
    )
    options = {"env": os.environ | {"TMPDIR": str(temporary)}, "stderr": subprocess.DEVNULL}
    options["preexec_fn"] = lambda: signal.signal(number, signal.SIG_DFL)  # a runner may ignore it
    with subprocess.Popen([sys.executable, *start], **options) as process:
        pids = []
        while len(pids) < 2:
            assert process.poll() is None
            time.sleep(0.05)
            pids = [int(text) for path in temporary.rglob("pid") if (text := path.read_text())]
        process.send_signal(number)
    assert ends(*pids)
    deadline = time.monotonic() + 20
    while any(temporary.iterdir()) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert list(temporary.iterdir()) == []
