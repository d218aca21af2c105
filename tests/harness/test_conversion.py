import datetime
import json
import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from port.harness import ConversionError, Recorder, Replayer, RList, compare, is_na
from tests.helpers import ROOT


def round_trips(r, code):
    r.eval(f"original <- {code}")
    return r.eval("identical(original, back)", back=r.eval("original"))


@pytest.mark.parametrize(
    "code",
    [
        *(
            "NULL",
            "NA",
            "NA_integer_",
            "NA_real_",
            "NA_character_",
            "NA_complex_",
            "NaN",
            "-0",
            "list()",
            "raw()",
        ),
        *(
            "character()",
            "c(a = 1)[0]",
            "list(a = NULL)",
            "list(1, 2)",
            "list(a = 1, a = 2, 3)",
            "strrep('é', 20000)",
        ),
        *(
            "iris",
            "mtcars",
            "airquality[c(5, 2), ]",
            "iris[0, ]",
            "iris[, 0]",
            "data.frame()",
            "Titanic",
            "state.x77",
        ),
        *(
            "AirPassengers",
            "scale(diag(2))",
            "prcomp(USArrests)",
            "t.test(1:5)",
            "table(c(1, 1, 2))",
            "rle(c(1, 1))",
        ),
        *(
            "Sys.time()",
            "as.POSIXlt(Sys.time())",
            ".Date(c(0.5, Inf))",
            ".Date(1:2)",
            ".POSIXct(1 / 3, 'UTC')",
        ),
        *(
            ".POSIXct(1e9, 'Not/AZone')",
            "as.POSIXct('9999-12-31', tz = 'UTC')",
            "addNA(factor(c('a', NA)))",
        ),
        *(
            "tibble::tibble(l = list(1, 'a'), m = diag(2))",
            "tibble::tibble(l = list(1, 2), n = c(a = 1, b = 2))",
        ),
        *(
            "data.frame(a = I(list(1, NULL)))",
            "tibble::tibble(t = tibble::tibble(a = 1))",
            "matrix(list(1, 'a'), 1)",
        ),
        *(
            "iconv('é', 'UTF-8', 'latin1')",
            "matrix(NA_character_, 2, 2)",
            "matrix(0L, 0, 3)",
            "matrix(1)",
        ),
    ],
)
def test_what_comes_from_r_goes_back_identical(r, code):
    assert round_trips(r, code) is True


def test_1000_generated_values_survive_the_trip_and_a_record(r, tmp_path):
    r.source(ROOT / "tests/harness/generate.R")
    recorder = Recorder(r, tmp_path / "record.json")
    live = [recorder.call("random.value", 3, seed=seed) for seed in range(1000)]
    recorder.save()
    replayer = Replayer(tmp_path / "record.json")
    for seed, value in enumerate(live):
        replayed = replayer.call("random.value", 3, seed=seed)
        same = r.eval(
            "x <- random.value(3); c(identical(x, a), identical(x, b))",
            seed=seed,
            a=value,
            b=replayed,
        )
        assert same.all(), r.eval("paste(deparse(random.value(3)), collapse = '')", seed=seed)
        assert compare([seed, value], [seed, replayed], ulps=0, strict_na=True).ok
    assert len({type(each) for each in live}) >= 12
    assert json.loads((tmp_path / "record.json").read_text())["format"] == 3


def test_na_is_never_a_number(r):
    i, logical, d = r.eval("list(c(7L, NA, 2L), c(TRUE, NA, FALSE), c(1.5, NA, NaN))")
    assert (i.sum(), logical.sum()) == (9, 1)
    assert i.sum(skipna=False) is pd.NA and logical[1] is pd.NA
    assert is_na(d).tolist() == [False, True, False]
    assert r.call("is.nan", d).tolist() == [False, False, True]
    assert np.isnan(r.eval("matrix(c(1L, NA))")[1, 0])


def test_dates_and_factors_arrive_as_themselves(r):
    assert r.eval('as.Date(c("2021-03-14", NA))').astype(str).tolist() == ["2021-03-14", "NaT"]
    factor = r.eval('factor(c("20", "5", NA, "20"), levels = c("5", "20"))')
    assert factor.equals(pd.Categorical(["20", "5", None, "20"], ["5", "20"]))
    assert r.eval('as.POSIXct("2021-03-14 12:00", tz = "Asia/Tokyo")') == pd.Timestamp(
        "2021-03-14 03:00Z"
    )


def test_names_and_shapes_arrive(r):
    assert r.eval("c(a = 1, b = 2)").to_dict() == {"a": 1, "b": 2}
    assert r.eval("state.x77").loc["Ohio", "Frost"] == 124
    assert r.eval("matrix(letters[1:4], 2)").tolist() == [["a", "c"], ["b", "d"]]
    assert r.eval("Titanic").attributes["dimnames"]["Sex"].tolist() == ["Male", "Female"]
    assert r.eval("tibble::tibble(l = list(1, 'a'))")["l"].tolist() == [1, "a"]


def test_arrays_own_their_memory(r):
    r.eval("kept <- c(1, 2)")
    r.eval("kept")[0] = 99
    assert r.eval("kept").tolist() == [1, 2]


@pytest.mark.parametrize(
    ("value", "in_r"),
    [
        (None, "NULL"),
        (np.array([1.0, 2.0]), "c(1, 2)"),
        (np.arange(6).reshape(2, 3), "matrix(0:5, 2, byrow = TRUE)"),
        (np.arange(6.0)[::2].astype(">f4"), "c(0, 2, 4)"),
        (np.ma.array([1, 2], mask=[0, 1]), "c(1L, NA)"),
        (np.array(["a", "é"]), "c('a', 'é')"),
        ((1, 2.5, None), "c(1, 2.5, NA)"),
        ([np.nan], "NaN"),
        ([True, None], "c(TRUE, NA)"),
        ([1, "a"], "list(1L, 'a')"),
        ([True, 2], "list(TRUE, 2L)"),
        (RList([1, 2]), "list(1L, 2L)"),
        ({"a": {"b": None}}, "list(a = list(b = NULL))"),
        (-(2**31), "-2^31"),
        (pd.DataFrame({"big": [2**31, 1]}), "data.frame(big = c(2^31, 1))"),
        (
            pd.DataFrame({"s": ["a", None], "f": pd.array([1.5, None])}),
            "data.frame(s = c('a', NA), f = c(1.5, NA))",
        ),
        (datetime.date(2021, 3, 14), "as.Date('2021-03-14')"),
        (
            pd.Timestamp("2021-03-14 01:00", tz="Europe/Paris"),
            "as.POSIXct('2021-03-14 01:00', tz = 'Europe/Paris')",
        ),
        (datetime.timedelta(minutes=1), "as.difftime(60, units = 'secs')"),
        ('"); stop("ran"); ("', """'"); stop("ran"); ("'"""),
    ],
)
def test_python_values_in_r(r, value, in_r):
    assert r.eval(f"identical(x, {in_r})", x=value) is True


def test_a_fixed_offset_keeps_its_clock_time(r):
    assert r.call("format", pd.Timestamp("2020-01-01 00:10+05:30")) == "2020-01-01 00:10:00"


def test_doubles_cross_bit_for_bit(r):
    doubles = np.random.default_rng(0).integers(0, 2**63 - 2**53, 100_000).view(np.float64)
    assert r.call("identity", doubles).tobytes() == doubles.tobytes()


def test_a_changed_value_goes_back_changed(r):
    frame = r.eval("tibble::tibble(d = as.Date('2021-03-14') + 0:1, n = 1:2)")
    changed = pickle.loads(pickle.dumps(frame.iloc[:1].assign(n=0.5)))
    assert r.eval("identical(x, tibble::tibble(d = as.Date('2021-03-14'), n = 0.5))", x=changed)
    frame["d"] = ["one", "two"]
    assert r.eval("identical(x$d, c('one', 'two'))", x=frame)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("list(a = 1, f = sum)", r'result\[\["f"\]\] is of class function'),
        ("list(1, globalenv())", r"result\[\[2\]\] is of class environment"),
        ("structure(1, how = y ~ x)", r'attr\(result, "how"\) is of class formula'),
        ("getClass('numeric')", "classRepresentation"),
        ("'\\xff'", "not valid UTF-8"),
    ],
)
def test_r_values_are_refused_by_name(r, code, message):
    with pytest.raises(ConversionError, match=message):
        r.eval(code)


@pytest.mark.parametrize(
    "value",
    [
        2**53 + 1,
        np.array([2**60]),
        Fraction(1, 3),
        {1},
        "a\0b",
        "\ud800",
        {1: 2},
        np.ones(1, np.longdouble),
        print,
    ],
    ids=range(9),
)
def test_python_values_are_refused_by_name(r, value):
    with pytest.raises(ConversionError, match=r"argument 1\['inner'\]"):
        r.call("identity", {"inner": value})
