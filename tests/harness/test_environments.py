"""A port runs in its own Python, which needs no lsqport."""

import datetime
import decimal
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

from port import InputError
from port.harness import NA_REAL, ScriptError, check, check_script, compare, counterpart, is_na
from port.harness.python.worker.decoding import loads
from port.harness.python.worker.encoding import dumps
from tests.helpers import write_all

pytestmark = pytest.mark.r_live

SCORES_R = "f <- function(x) {\n  centred <- x - mean(x)\n  centred / sd(x)\n}"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def venv(folder, *options):
    """A venv of the Python 3.10 that has pandas 2.2."""
    if "LSQPORT_FOREIGN" not in os.environ:
        pytest.skip("LSQPORT_FOREIGN does not name an environment with Python 3.10 and pandas 2.2")
    python = Path(os.environ["LSQPORT_FOREIGN"], "bin/python")
    subprocess.run([python, "-m", "venv", "--without-pip", *options, folder], check=True)
    probe = subprocess.run(
        [folder / "bin/python", "-c", "import port"], capture_output=True, cwd=folder
    )
    assert b"No module named 'port'" in probe.stderr
    return folder


@pytest.fixture(scope="module")
def old_pandas(tmp_path_factory):
    return venv(tmp_path_factory.mktemp("old"), "--system-site-packages")


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    return venv(tmp_path_factory.mktemp("bare"))


def test_a_function_and_its_slip_under_pandas_2_2(old_pandas):
    code = "import pandas as pd\ndef f(x):\n    x = pd.Series(x)\n    spread = x.std({})\n    return (x - x.mean()) / spread"
    write_all({"f.R": SCORES_R, "port.py": code.format(""), "slip.py": code.format("ddof=0")})
    x = np.array([1.3, 2.9, 4.1, 9.7])
    result = check("f.R:f", "port.py:f", x, python=old_pandas)
    assert result.ok and result.versions["pandas"].startswith("2.2.")
    departure = check("f.R:f", "slip.py:f", x, python=old_pandas / "bin/python").departure
    assert (departure.python.file, departure.python.line) == (str(Path("slip.py").resolve()), 4)
    assert departure.is_certain and "agrees with R if" in str(departure)


def test_a_script_and_its_slip_in_the_active_environment(old_pandas, cli, monkeypatch):
    r_code = 'd <- read.csv("d.csv")\nspread <- tapply(d$x, d$g, sd)\nprint(spread / 2)'
    code = 'import pandas as pd\nassert pd.__version__ < "2.3"\nd = pd.read_csv("d.csv")\nspread = d.groupby("g").x.std({})\nprint(spread / 2)'
    write_all(
        {
            "a.R": r_code,
            "a.py": code.format(""),
            "b.py": code.format("ddof=0"),
            "d.csv": "g,x\na,1\na,4\nb,2\nb,9",
        }
    )
    monkeypatch.setenv("VIRTUAL_ENV", str(old_pandas))
    assert cli("compare", "a.R", "a.py")[0] == 0
    status, out, _ = cli("compare", "a.R", "b.py")
    assert status == 1 and "They part at `spread`" in out and "b.py:4" in out


def test_a_port_with_no_library_at_all(bare, cli):
    code = "import statistics\ndef f(x):\n    mean = sum(x) / (len(x){})\n    return [(each - mean) / statistics.stdev(x) for each in x]"
    write_all(
        {
            "f.R": SCORES_R,
            "f.py": code.format(""),
            "g.py": code.format(" - 1"),
            "h.py": "import numpy",
        }
    )
    assert cli("compare", "f.R:f", "f.py:f", "[1.3,2.9,4.1]", "--python", bare)[0] == 0
    status, out, _ = cli("compare", "f.R:f", "g.py:f", "[1.3,2.9,4.1]", "--python", bare)
    assert status == 1 and "g.py:3 reads" in out
    with pytest.raises(ScriptError, match=r"imports numpy.*--python"):
        check_script("f.R", "h.py", python=bare)


def test_rs_generator_is_lent_to_an_environment_that_lacks_it(old_pandas):
    write_all({"f.py": "def f(n, rng):\n    return rng.rnorm(n)"})
    for n in (5, 300_000):
        assert check("rnorm", "f.py:f", n, seed=1, tolerance={"ulps": 0}, python=old_pandas).ok


def test_a_python_that_is_none():
    with pytest.raises(InputError, match="no Python at absent"):
        check("abs", "builtins:abs", 1, python="absent")
    with pytest.raises(ScriptError, match="cannot run the port"):
        check("abs", "builtins:abs", 1, python="false")
    with pytest.raises(InputError, match="by its name"):
        check("abs", abs, 1, python=sys.executable)


def test_a_library_on_pythonpath_is_not_taken_for_the_users_code(bare, monkeypatch):
    (packages,) = Path(os.environ["LSQPORT_FOREIGN"]).glob("lib/python3.10/site-packages")
    Path("elsewhere").symlink_to(packages)
    monkeypatch.setenv("PYTHONPATH", str(Path("elsewhere").absolute()))
    write_all(
        {
            "study/f.R": SCORES_R,
            "study/f.py": "import pandas as pd\ndef f(x):\n    return (x - x.mean()) / pd.Series(x).std(ddof=0)",
        }
    )
    monkeypatch.chdir("study")
    assert (
        check("f.R:f", "f.py:f", np.array([1.3, 2.9, 4.1]), python=bare).departure.python.line == 3
    )


def test_a_users_counterpart_serves_for_an_object_in_another_process():
    @counterpart("summit", "__main__.Summit")
    def fields(summit):
        return {"y": summit.height()}

    write_all({"a.R": 's <- structure(list(y = 2.125), class = "summit")'})
    for height, status in [(2.125, "agree"), (2.5, "differ")]:
        write_all({"a.py": f"class Summit:\n    def height(self): return {height}\ns = Summit()"})
        assert check_script("a.R", "a.py", locate=False).status == status


TIMES = pd.date_range("2021-03-13", periods=3, tz="America/New_York")
FRAME = pd.DataFrame(
    {
        "real": [0.1, np.nan, -np.inf],
        "long": [2**62 + 1, 0, -1],
        "text": ["é", None, "\0"],
        "factor": pd.Categorical(["b", None, "a"], ["b", "a"], ordered=True),
        "cut": pd.cut([1, 2, 9], [0, 5, 10]),
        "count": pd.array([1, None, 3]),
        "flag": pd.array([True, None, False]),
        "time": TIMES,
        "wait": TIMES - TIMES[0],
        "month": pd.period_range("2020-01", periods=3, freq="M"),
        "mixed": [[1.5], {"a": 1}, None],
    }
)


@pytest.mark.parametrize(
    "frame",
    [FRAME, FRAME[:0], FRAME[[]], FRAME.set_index(["long", "factor"]), FRAME.set_index("time"), FRAME.iloc[::-1, [0, 0]]],
    ids=range(6),
)  # fmt: skip
def test_a_table_crosses_as_it_is(frame):
    pd.testing.assert_frame_equal(loads(dumps(frame)), frame, check_exact=True, check_freq=False)


@pytest.mark.parametrize(
    "value",
    [
        {"a": (1, [2.5, None]), 3: {4}, (1, "x"): range(2)},
        [10**400, 1j, b"\0", "\ud800", decimal.Decimal("0.1"), True, -0.0],
        [datetime.date(2020, 1, 2), TIMES[0], TIMES[0].to_pydatetime().replace(tzinfo=None), pd.NA, pd.NaT],
        np.arange(6, dtype=">i2").reshape(2, 3).T,
        np.ma.array([1.5, 2], mask=[0, 1]),
        np.array(["a", "bc"]),
        np.float32(0.1),
    ],
    ids=range(7),
)  # fmt: skip
def test_any_other_value_crosses_as_it_is(value):
    assert repr(loads(dumps(value))) == repr(value)


def test_na_and_polars_cross():
    assert is_na([loads(dumps(NA_REAL)), *loads(dumps([NA_REAL]))]).all()
    columns = {
        "x": [1.5, None],
        "n": [1, None],
        "s": ["a", None],
        "d": [datetime.date(2020, 1, 2)] * 2,
    }
    table = pl.DataFrame(columns).with_columns(e=pl.Series(["b", "a"], dtype=pl.Enum(["b", "a"])))
    assert compare(loads(dumps(table.lazy())), table).ok
