from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread

from port import InputError
from port.files import write_files
from tests.helpers import ROOT, python


def test_the_default_run_writes_the_committed_figures(cli):
    status, out, _ = cli("figures")
    assert status == 0
    assert all(
        part in out
        for part in ["526 epochs", "878 epochs", "0.00997 from the control", "--small-step 0.0005"]
    )
    assert len(pd.read_csv("figures/trace.csv")) == 526
    for n in range(1, 5):
        name = f"figures/figure{n}.png"
        gap = imread(name) - imread(ROOT / name)
        if matplotlib.__version_info__ < (3, 11):  # it measures text otherwise, by a pixel or two
            gap = gap[:720, :1280].reshape(36, 20, 64, 20, 4).mean(axis=(1, 3))
        assert np.abs(gap).mean() < 0.01


@pytest.mark.parametrize(("format", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_formats_and_the_step_of_the_text(cli, format, start):
    _, out, _ = cli("figures", "--out", "a/b", "--format", format, "--small-step", 0.0005)
    assert "1,054 epochs" in out and "as published" not in out
    assert Path(f"a/b/figure4.{format}").read_bytes().startswith(start)


def test_another_experiment(cli):
    options = "--seed 42 --n 20 --slope -1.5 --intercept 4 --sd 1 --step 2e-3 --tolerance 0.05 --start -0e0 0"
    assert "837 epochs" in cli("figures", *options.split())[1]


def test_a_users_table(cli):
    Path("t.csv").write_text("Survey\nyear;rate\n2001;0,0011\n2002;\n2003;0,0013\n2004;0,0014\n")
    status, out, _ = cli("figures", "--data", "t.csv", "--x", "year", "--y", "rate")
    assert status == 0
    assert "3 rows (1 with missing values dropped)" in out and "standardised" in out
    assert pd.read_csv("figures/trace.csv").slope.iloc[-1] == pytest.approx(1e-4, rel=1e-4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--step 0.01", "0.001098"),
        ("--step nan", "finite"),
        ("--tolerance 1e-30", "cannot be reached"),
        ("--n 1", "two points"),
        ("--x a", "all three"),
        ("--data no.csv --x a --y b", "Cannot read no.csv"),
        ("--data figures/trace.csv --x a --y b --seed 1", "--seed is for generated data"),
        ("--data figures/trace.csv --x a --y b", "would replace your data"),
        ("--out figures/trace.csv", "Cannot write"),
        ("--format gif", "invalid choice"),
    ],
)
def test_a_failure_is_one_line_and_loses_nothing(cli, options, message):
    Path("figures").mkdir()
    Path("figures/trace.csv").write_text("a,b\n1,2\n2,5\n")
    status, out, err = cli("figures", *options.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert [each.read_text() for each in Path("figures").iterdir()] == ["a,b\n1,2\n2,5\n"]


def test_files_are_replaced_all_or_none(tmp_path):
    (tmp_path / "first").write_text("old")
    (tmp_path / "second").mkdir()
    with pytest.raises(InputError, match="folder"):
        write_files({tmp_path / "first": b"new", tmp_path / "second": b"new"})
    assert (tmp_path / "first").read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2


def test_help_loads_no_numpy():
    assert "numpy" not in python("-X", "importtime", "-m", "port", "--help").stderr
