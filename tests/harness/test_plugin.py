import json
from pathlib import Path

import numpy as np
import pytest

from port.harness import RecordError, Replayer, is_na
from port.harness.session import installation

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
    [("<<<<<<<", "damaged"), ("[]", "damaged"), ('{"format": 2}', "Upgrade")],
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
        from port.harness import RError

        def test_pairs(r_check):
            with pytest.raises(RError, match="non-numeric"):
                r_check("sqrt", float, "a")
            r_check("*", lambda a, b: a * b, 100000, 100000)
            r_check("sum", lambda x, na_rm: x[0], [1.5, None], **{"na.rm": True})
        """
    )
    for mode in ("record", "replay"):
        run(project, f"--r-mode={mode}").assert_outcomes(passed=1)
