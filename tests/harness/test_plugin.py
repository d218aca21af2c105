import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from port.harness import RecordError, Replayer, is_na
from port.harness.r import installation

pytestmark = pytest.mark.r_live

TEST = """
import numpy as np

def test_spread(r_check):
    r_check("model.R:spread", lambda x: np.std(x, ddof=1), [1.0, 2.0, 4.5])
    r_check("sum", sum, [1.0, 2.0])
"""


@pytest.fixture
def project(pytester):
    pytester.makefile(
        ".R",
        model='source("helper.R")\nspread <- function(x) root(var(x))\n',
        helper="root <- sqrt",
    )
    pytester.makepyfile(test_model=TEST)
    return pytester


def run(project, *options):
    return project.runpytest_inprocess("-p", "no:cacheprovider", *options)


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_record_then_replay_where_there_is_no_r(project, monkeypatch):
    run(project).stdout.fnmatch_lines(["*no record*--r-mode=record*", "*1 failed*"])
    printed = run(project, "--r-mode=replay").stdout.str()
    assert "recording.py" not in printed and "replayed" not in printed
    assert not (project.path / "r_records").exists()
    run(project, "--r-mode=record").assert_outcomes(passed=1)
    record = json.loads((project.path / "r_records/test_model/test_spread.json").read_text())
    assert record["versions"]["R"].startswith("4.") and list(record["steps"][0]["files"]) == [
        "model.R",
        "helper.R",
    ]
    assert "replayed" not in run(project).stdout.str()

    monkeypatch.setenv("R_HOME", str(project.path))
    assert not installation.r_is_installed()
    (project.path / "model.R").write_bytes(
        (project.path / "model.R").read_bytes().replace(b"\n", b"\r\n")
    )
    run(project).stdout.fnmatch_lines(["R did not run*", "*1 passed*"])
    edit(project.path / "test_model.py", "ddof=1", "ddof=0")
    run(project).stdout.fnmatch_lines(["*Likely cause*for n = 3*", "*1 failed*"])


def test_a_stale_record_fails_and_stays_as_it_is(project):
    run(project, "--r-mode=record")
    [record] = project.path.glob("r_records/*/*")
    before = record.read_bytes()
    for file, old, new, why in [
        ("model.R", "var(x)", "var(x) + 0", "model.R has changed"),
        ("helper.R", "sqrt", "abs", "helper.R has changed"),
        ("test_model.py", "4.5", "4.25", "inputs*have changed"),
        ("test_model.py", '"sum", sum', '"base::max", max', "no call of 'base::max'"),
    ]:
        edit(project.path / file, old, new)
        for mode in ("auto", "replay"):
            run(project, f"--r-mode={mode}").stdout.fnmatch_lines(
                [f"*is stale*{why}*", "*1 failed*"]
            )
        edit(project.path / file, new, old)
    edit(project.path / "test_model.py", "ddof=1", "ddof=0")
    run(project, "--r-mode=record").assert_outcomes(failed=1)
    assert record.read_bytes() == before


def test_under_xdist_each_test_has_its_own_record(project):
    project.makepyfile(
        test_many="""
        import pytest

        @pytest.mark.parametrize("text", ["a", "A", "../a", "é"])
        def test_upper(r_check, text):
            r_check("toupper", str.upper, text)
        """
    )
    project.runpytest_subprocess("-n2", "--r-mode=record").assert_outcomes(passed=5)
    assert len(list(project.path.glob("r_records/test_many/*.json"))) == 4
    run(project, "--r-mode=replay").assert_outcomes(passed=5)


def test_hypothesis_shrinks_to_an_input_that_differs(project):
    project.makepyfile(
        test_model="""
        from hypothesis import given, settings, strategies as st

        @settings(derandomize=True, deadline=None)
        @given(st.integers(0, 1000))
        def test_capped(r_check, n):
            r_check("identity", lambda n: min(n, 41), n)
        """
    )
    project.runpytest_subprocess().stdout.fnmatch_lines(["*n=42,*", "*1 failed*"])
    run(project, "--r-mode=replay", "-m", "not r_live").assert_outcomes(deselected=1)


@pytest.mark.parametrize(
    ("content", "message"),
    [("<<<<<<<", "damaged"), ("[]", "damaged"), ('{"format": 4}', "Upgrade")],
)
def test_unreadable_records(tmp_path, content, message):
    (tmp_path / "record.json").write_text(content)
    with pytest.raises(RecordError, match=message):
        Replayer(tmp_path / "record.json")


def test_a_record_in_format_1_still_opens():
    """format_1.json was written by the first release. It must never be recorded again."""
    replayer = Replayer(Path(__file__).with_name("format_1.json"))
    sent = {
        "d": np.array([0.1, np.nan, np.inf]),
        "s": ["é", None],
        "m": np.eye(2, dtype=int),
        "b": b"\0",
        "z": 1j,
        "l": True,
    }
    value = replayer.call("c", sent, na=[1.0, None], seed=1)
    assert value["d"][0] == 0.1 and not is_na(value["d"][1]) and is_na(value["na2"])
    assert (value["s"].tolist(), value["m"].tolist()) == (["é", None], [[1, 0], [0, 1]])
    assert (value["b"], value["z"], value["l"]) == (b"\0", 1j, True)


def test_errors_are_recorded_and_arguments_are_as_typed_in_r(project):
    project.makepyfile(
        test_model="""
        import pytest

        def test_pairs(r_check):
            with pytest.raises(AssertionError, match="R stopped: .*non-numeric"):
                r_check("sqrt", len, "a")
            r_check("*", lambda a, b: a * b, 100000, 100000)
            r_check("sum", lambda x, na_rm: x[0], [1.5, None], **{"na.rm": True})
        """
    )
    for mode in ("record", "replay"):
        run(project, f"--r-mode={mode}").assert_outcomes(passed=1)


READERS = {
    "sys.source": ('sys.source("k.R", globalenv()); f <- function() k', "k.R"),
    "base::source": ('base::source("k.R"); f <- function() k', "k.R"),
    "source in a function": ('f <- function() { source("k.R"); k }', "k.R"),
    "a loop": (
        'for (p in list.files("R", full.names = TRUE)) source(p); f <- function() k',
        "R/b.R",
    ),
    "a tree": ('f <- function() length(dir(".", "k.R", recursive = TRUE)) / 2', "R/k.R"),
    "a glob": ('f <- function() length(Sys.glob("R/*.R"))', "R/b.R"),
    "a table": ('f <- function() read.csv("k.csv")$k', "k.csv"),
    "a probe by Filter": ('f <- function() 1 + length(Filter(file.exists, "local.R"))', "local.R"),
    "file_test": ('f <- function() 1 + file_test("-f", "local.R")', "local.R"),
    "an absent file": ('f <- function() { try(suppressWarnings(load("d")), TRUE); 1 }', "d"),
    "a probe": ('f <- function() 1 + file.exists("local.R")', "local.R"),
}


@pytest.mark.parametrize("way", READERS)
def test_a_record_depends_on_all_that_r_read(pytester, way):
    code, changed = READERS[way]
    files = {"m.R": code, "k.R": "k <- 1", "R/a.R": "k <- 1", "k.csv": "k\n1", "other/k.R": ""}
    for name, text in files.items():
        (pytester.path / name).parent.mkdir(exist_ok=True)
        (pytester.path / name).write_text(f"{text}\n")
    pytester.makepyfile(test_m='def test_f(r_check):\n    r_check("m.R:f", lambda: 1)')
    run(pytester, "--r-mode=record").assert_outcomes(passed=1)
    run(pytester, "--r-mode=replay").assert_outcomes(passed=1)
    (pytester.path / changed).write_text("k <- 2\n")
    run(pytester, "--r-mode=replay").stdout.fnmatch_lines(["*is stale*changed*", "*1 failed*"])


def test_a_relative_path_ties_a_record_to_its_working_folder(pytester, monkeypatch):
    pytester.makefile(".R", m='f <- function() scan("k.txt", quiet = TRUE)')
    pytester.maketxtfile(k="1")
    test = pytester.makepyfile(test_m='def test_f(r_check):\n    r_check("m.R:f", lambda: 1)')
    run(pytester, "--r-mode=record").assert_outcomes(passed=1)
    monkeypatch.chdir(pytester.mkdir("elsewhere"))
    run(pytester, "--r-mode=replay", test).stdout.fnmatch_lines(["*stale*working folder*"])


@pytest.mark.parametrize("to", ['"out.rds"', 'con <- gzfile("out.rds")'])
def test_a_file_that_r_wrote_is_no_dependency(pytester, to):
    pytester.makefile(".rds", out="left by an earlier run")
    pytester.makefile(".R", m=f'f <- function() {{ saveRDS(1, {to}); readRDS("out.rds") }}')
    pytester.makepyfile(
        test_m='def test_f(r_check):\n    r_check("m.R:f", lambda: 1, ignore="out.rds")'
    )
    run(pytester, "--r-mode=record").assert_outcomes(passed=1)
    (pytester.path / "out.rds").unlink()
    run(pytester, "--r-mode=replay").assert_outcomes(passed=1)


def install_package(library, version, answer):
    source = library.parent / "source"
    (source / "R").mkdir(parents=True, exist_ok=True)
    (source / "DESCRIPTION").write_text(f"Package: answers\nVersion: {version}\n")
    (source / "NAMESPACE").write_text("export(answer)\n")
    (source / "R/answer.R").write_text(f"answer <- function() {answer}\n")
    library.mkdir(exist_ok=True)
    command = ["R", "CMD", "INSTALL", "--no-test-load", "--no-docs", "-l", library, source]
    subprocess.run(command, check=True, capture_output=True)


def test_auto_fails_once_a_package_answers_otherwise(pytester, monkeypatch, tmp_path):
    monkeypatch.setenv("R_LIBS", str(tmp_path / "library"))
    test = 'def test_f(r_check):\n    r_check("answers::answer", lambda: 1, tolerance={"atol": 5})'
    pytester.makepyfile(test_m=test)
    install_package(tmp_path / "library", "1.0", "1")
    run(pytester, "--r-mode=record").assert_outcomes(passed=1)
    install_package(tmp_path / "library", "1.1", "1 + 1e-15")
    run(pytester).assert_outcomes(passed=1)
    install_package(tmp_path / "library", "2.0", "2")
    run(pytester).stdout.fnmatch_lines(["*is out of date*--r-mode=record*", "*1 failed*"])


MEDDLERS = """
import numpy as np

def test_sum_contrasts(r_check):
    r_check("sums.R:baseline", lambda: "contr.sum")
    r_check("plain.R:baseline", lambda: "contr.treatment")

def test_plain(r_check):
    r_check("plain.R:baseline", lambda: "contr.treatment")
    r_check("plain.R:draw", lambda rng: rng.sample_int(10), seed=1)

def test_wrong(r_check):
    r_check("sums.R:draw", lambda rng: rng.sample_int(10), seed=1)
"""


@pytest.mark.filterwarnings("ignore::port.harness.RWarning")
def test_verdicts_and_records_are_the_same_in_any_order_alone_or_together(project):
    plain = "baseline <- function() getOption('contrasts')[[1]]; draw <- function() sample(10)"
    sums = "library(MASS); options(contrasts = c('contr.sum', 'contr.poly')); RNGversion('3.5.0')"
    project.makefile(".R", plain=plain, sums=f"{sums}\n{plain}")
    project.makepyfile(test_meddlers=MEDDLERS)
    names = [f"test_meddlers.py::test_{name}" for name in ("sum_contrasts", "wrong", "plain")]
    names.append("test_model.py::test_spread")

    def outcome(*runs):
        shutil.rmtree(project.path / "r_records", ignore_errors=True)
        printed = "".join(run(project, "--r-mode=record", *tests).stdout.str() for tests in runs)
        records = {path.name: path.read_text() for path in project.path.glob("r_records/*/*")}
        return re.findall(r"^FAILED (\S+)", printed, re.MULTILINE), records

    failed, records = outcome(names)
    assert failed == [names[1]] and len(records) == 4
    assert outcome(names[::-1]) == (failed, records)
    assert outcome(*([name] for name in names)) == (failed, records)


def test_hypothesis_passes_with_its_default_settings(project):
    project.makefile(".R", slow="Sys.sleep(0.25); f <- identity")
    project.makepyfile(
        test_model="""
        from hypothesis import given, strategies as st

        @given(st.booleans())
        def test_same(r_check, x):
            r_check("slow.R:f", bool, x)
        """
    )
    project.runpytest_subprocess("-p", "no:cacheprovider").assert_outcomes(passed=1)


def test_a_run_says_what_it_could_not_compare(project):
    project.makefile(".R", m="f <- function() structure(1, p.value = 0.03); g <- function() NULL")
    project.makepyfile(
        test_model="""
        def test_f(r_check):
            r_check("m.R:f", lambda: 1)

        def test_g(r_check):
            r_check("m.R:g", lambda: None)
        """
    )
    lines = ["*ComparisonError*nothing to compare*", "Not compared: *p.value*test_f*", "*1 failed*"]
    run(project, "--r-mode=live").stdout.fnmatch_lines(lines)


def test_pruning_deletes_only_the_records_of_tests_that_are_gone(project):
    test = 'def test_{}(r_check):\n    r_check("abs", abs, 1)\n'
    project.makepyfile(
        test_gone=test.format("a"),
        test_broken=test.format("b"),
        test_model=test.format("kept") + test.format("deselected") + test.format("renamed"),
    )
    run(project, "--r-mode=record").assert_outcomes(passed=5)
    (project.path / "r_records/test_model/notes.json").write_text("{}")
    (project.path / "test_gone.py").unlink()
    project.makepyfile(test_broken="import absent")
    edit(project.path / "test_model.py", "renamed", "new")

    assert run(project, "--r-prune", "test_model.py::test_kept").ret == pytest.ExitCode.USAGE_ERROR
    project.runpytest_subprocess("--r-prune", "-n2", "-k", "kept").stdout.fnmatch_lines(
        ["*pruned: 2*"]
    )
    left = sorted(path.stem for path in project.path.glob("r_records/*/*"))
    assert left == ["notes", "test_b", "test_deselected", "test_kept"]


def test_a_plugin_record_in_format_1_still_replays(pytester):
    """format_1_project was recorded by the first release. It must never be recorded again."""
    shutil.copytree(Path(__file__).with_name("format_1_project"), pytester.path, dirs_exist_ok=True)
    (pytester.path / "test_model.txt").rename(pytester.path / "test_model.py")
    for mode in ("replay", "auto"):
        run(pytester, f"--r-mode={mode}").assert_outcomes(passed=1)


def test_records_in_format_2_still_replay_and_a_scripts_says_that_it_is_old(pytester):
    """format_2_project was recorded by that release. It must never be recorded again."""
    shutil.copytree(Path(__file__).with_name("format_2_project"), pytester.path, dirs_exist_ok=True)
    for name in ("a", "test_a"):
        (pytester.path / f"{name}.txt").rename(pytester.path / f"{name}.py")
    result = run(pytester, "--r-mode=replay")
    result.assert_outcomes(passed=2)
    result.stdout.fnmatch_lines(["*too old to hold what R showed*"])
    run(pytester).stdout.fnmatch_lines(["*mean(d$y) is not accounted for*", "*1 failed, 1 passed*"])
    for right, wrong in [
        ("std()", "std(ddof=0)"),
        ('"x", "y")', '"y", "x")'),
        ("d.to_", "d[1:].to_"),
    ]:
        edit(pytester.path / "a.py", right, wrong)
        run(pytester, "--r-mode=replay").assert_outcomes(passed=1, failed=1)
        edit(pytester.path / "a.py", wrong, right)


def test_a_record_depends_on_a_folder_that_compiled_code_listed(pytester):
    (pytester.mkdir("data") / "a.csv").write_text("x\n1\n3\n")
    pytester.makefile(
        ".R", a='m <- mean(data.table::rbindlist(lapply(fs::dir_ls("data"), data.table::fread))$x)'
    )
    pytester.makepyfile(
        a="m = 2", test_a='def test_s(r_check_script): r_check_script("a.R", "a.py")'
    )
    run(pytester, "--r-mode=record").assert_outcomes(passed=1)
    run(pytester, "--r-mode=replay").assert_outcomes(passed=1)
    (pytester.path / "data/b.csv").write_text("x\n99\n")
    run(pytester, "--r-mode=replay").stdout.fnmatch_lines(["*is stale*data*"])
