import dataclasses
from collections import namedtuple

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from port import InputError
from port.harness import NA_REAL, RList, Tolerance, compare

rng = np.random.default_rng(0)
V, M = rng.normal(size=12), rng.normal(size=(6, 3))
T = pd.DataFrame({"x.old": V, "n": np.arange(1, 13), "side": ["ODD", "EVEN"] * 6})
Point = namedtuple("Point", "x_old n")


@dataclasses.dataclass
class Result:
    x_old: float
    n: int


def test_the_default_finds_one_cell_in_100000():
    r = rng.normal(size=100_000)
    python = r * (1 + 1e-15 * rng.normal(size=len(r)))
    assert compare(r, python).ok
    python[77_776] *= 1 + 1e-6
    result = compare(r, python)
    assert (result.differing, result.first, result.cause) == (
        1,
        ("from_r[77777]", "from_python[77776]"),
        None,
    )


@pytest.mark.parametrize(
    ("r", "python"),
    [
        (1.0, np.array([1])),
        (V[:, None], V.tolist()),
        (pd.Series({"a.b": 1.0, "c": 2.0}), pd.Series({"a_b": 1, "c": 2})),
        (pd.Series({"a": 1.0}), {"a": 1}),
        ({"x.old": 1.0, "n": 2}, Result(1.0, 2)),
        ({"n": 2, "x.old": 1.0}, Point(1.0, 2)),
        (RList([1.0, "a", None]), (1, "a", None)),
        (T, T.rename(columns={"x.old": "x_old"}).iloc[:, ::-1].astype({"side": "category"})),
        (T, T.to_dict("list")),
        ([NA_REAL, np.inf, -0.0], [np.nan, np.inf, 0]),
        (pd.array([1, None]), [1, np.nan]),
        (pd.NA, np.nan),
        (np.datetime64("2021-03-14"), pd.Timestamp("2021-03-14", tz="UTC")),
        (np.empty(0), []),
    ],
)
def test_the_same_value_in_another_container_agrees(r, python):
    assert compare(r, python).ok, str(compare(r, python))


@pytest.mark.parametrize(
    ("r", "python"),
    [
        *[
            (1e-20, 3e-20),
            (0.0, 1e-300),
            (np.inf, 1e308),
            (np.inf, -np.inf),
            (1.0, np.nan),
            (1j, -1j),
            (2 * 10**9, 2 * 10**9 + 1),
        ],
        *[
            (1.0, "1"),
            (True, 1.0),
            (None, 0),
            (None, []),
            ("a", None),
            ([], [1]),
        ],
        *[
            (V, V[:-1]),
            (M, M.ravel()),
            (V[:, None], V[None]),
            (np.ones(3), 1.0),
            ({"a": 1}, {"b": 1}),
            ({"a": 1}, {}),
        ],
        *[
            (T, T.drop(columns="n")),
            (T, T.iloc[:0]),
            (T, T.assign(side=None)),
            (T, T.assign(n=T.n.astype(str))),
        ],
        (pd.Series({"a": 1.0, "b": 2.0}), pd.Series({"b": 1.0, "a": 2.0})),
        ({"a.b": 1, "a_b": 2}, {"a.b": 2, "a_b": 1}),
        (pd.Categorical(["a"], ["a", "b"]), pd.Categorical(["a"], ["b", "a"])),
        (pd.DataFrame({"a": [1]}, ["p"]), pd.DataFrame({"a": [1]}, ["q"])),
        (pd.DataFrame({"a": [[1, 2], "x"]}), pd.DataFrame({"a": [[1, 3], "x"]})),
        (np.datetime64("2021-03-14"), np.datetime64("2021-03-15")),
        ([1.0, 2.0], np.ma.array([1.0, 2.0], mask=[0, 1])),
    ],
)
def test_these_differ_and_say_where(r, python):
    result = compare(r, python)
    assert not result.ok and not result
    assert result.first is not None and len(str(result).splitlines()) > 1


def test_tolerances():
    near = np.nextafter(np.nextafter(1.0, 2), 2)
    assert compare(1.0, near, ulps=2).ok and not compare(1.0, near, ulps=1).ok
    assert compare(0.0, 1e-9, atol=1e-8).ok and not compare(1e6, 1e6 + 1e-7, atol=1e-8).ok
    assert compare(100, 101, rtol=0.02).ok and not compare(NA_REAL, np.nan, strict_na=True).ok
    loose = {"x_old": Tolerance(atol=0.1)}
    for form in (lambda t: t, lambda t: t.to_dict("list"), lambda t: t.iloc[0, :2].astype(float)):
        assert compare(form(T), form(T.assign(**{"x.old": V + 0.01})), columns=loose).ok
        assert not compare(form(T), form(T.assign(n=T.n + 0.01)), columns=loose).ok
    for options in ({"columns": {"typo": Tolerance()}}, {"columns": {"n": 0.1}}, {"rtol": np.nan}):
        with pytest.raises(InputError):
            compare(T, T, **options)


@pytest.mark.parametrize(
    ("r", "python", "kind", "words"),
    [
        (V, 2 * V, "factor", "2 times"),
        (V[:2], V[:2] / 2, "factor", "0.5 times"),
        (V, V * 11 / 12, "factor", "(n − 1)/n for n = 12, the length of the result"),
        (M / M.std(0, ddof=1), M / M.std(0), "factor", "square root of n/(n − 1) for n = 6"),
        (
            T,
            T.assign(n=T.n - 1),
            "offset",
            "minus 1 (in column n)",
        ),
        (M, M * [1, -1, -1], "sign", "(in column 2, 3)"),
        (M, M.T, "transpose", "transpose"),
        (M[:3], M[:3].T, "transpose", "transpose"),
        (V.reshape(4, 3, order="F"), V.reshape(4, 3), "fill order", 'order="F"'),
        (V[1:], V[:-1], "shift", "one row later"),
        (T, T[1:], "shift", "Python lacks the first row"),
        (T, T[:-1], "last row", "Python stops one row early"),
        (T, T.sample(frac=1, random_state=0), "order", "another order"),
        (V, V.astype(np.float32), "single precision", "float32"),
        (T, T.assign(side=T.side[::-1].to_numpy()), "swapped", "swapped labels"),
        (V, 1 + 0.9 * V, "rescaled", "1 plus 0.9 times"),
        (np.ones(99), 1 + 1e-16 * 1.3 ** np.arange(99), "growth", "a gap that grows"),
    ],
)
def test_causes(r, python, kind, words):
    cause = compare(r, python).cause
    assert cause.kind == kind and words in cause.text


@given(
    st.integers(0, 10**6),
    st.integers(1, 40),
    st.integers(1, 3),
    st.sampled_from([1e-7, 1e-3, 1]),
    st.booleans(),
)
def test_no_cause_is_named_without_evidence(seed, rows, columns, size, one_cell):
    rng = np.random.default_rng(seed)
    r, noise = rng.normal(size=(2, rows, columns))
    if one_cell:
        noise *= np.arange(r.size).reshape(r.shape) == rng.integers(r.size)
    assert compare(r, r + size * noise).cause is None


@pytest.mark.parametrize(
    ("r", "python"), [(3.0, 2.0), (6, 5), (1.2345, 1.0), (np.zeros(20), np.arange(20) == 7)]
)
def test_coincidences_are_not_evidence(r, python):
    assert compare(r, python * 1.0).cause is None


def test_locations_can_be_pasted_into_both_languages(r):
    for code, place in [
        (
            "list(`a b` = list(0, data.frame(x.old = c(1, 2, CELL))))",
            'from_r[["a b"]][[2]]$x.old[3]',
        ),
        (
            "list(m = matrix(c(1, 2, CELL, 4), 2, dimnames = list(c('p', 'q'), NULL)))",
            'from_r$m["p", 2]',
        ),
        ("array(c(1:6, CELL, 8), c(2, 2, 2))", "from_r[1, 2, 2]"),
        ("tibble::tibble(l = list('a', c(1, CELL)))", "from_r$l[2][[1]][2]"),
    ]:
        from_r, from_python = r.eval(code, CELL=55.0), r.eval(code, CELL=66.0)
        first = compare(from_r, from_python).first
        assert first.r == place
        assert (r.eval(f"unname({first.r})", from_r=from_r), eval(first.python)) == (55, 66)


def test_the_wording_of_a_report():
    r = pd.DataFrame({"epoch": [1.0, 2, 3, 4], "x.old": [8, 8.5142676833866, 8.1, 8.4]})
    python = pd.DataFrame({"epoch": [1, 2, 3], "x_old": [8, 8.5142677, 9], "extra": 0})
    assert str(compare(r, python)).splitlines() == [
        "R and Python differ.",
        'Structure: Only Python has "extra".',
        "Structure: R has 4 rows and Python has 3.",
        'First difference: from_r$x.old[2] in R, from_python["x_old"].iloc[1] in Python',
        "  R       8.5142676834",
        "  Python  8.5142677",
        "  off by  1.66e-08 (2e-09 of R's); tolerance: relative 1e-09",
        "2 of 6 values differ.",
        'Worst difference: from_r$x.old[3] in R, from_python["x_old"].iloc[2] in Python',
        "  R       8.1",
        "  Python  9",
        "  off by  0.9 (0.11 of R's); tolerance: relative 1e-09",
    ]
    assert str(compare(r, r)) == "R and Python agree on 8 values."


def test_counts_and_group_means_match_by_their_labels(r):
    cars, counts = r.eval("mtcars"), r.eval("table(c(4, 6, 6))")
    assert compare(r.eval("table(mtcars$cyl)"), cars.cyl.astype(int).value_counts().sort_index()).ok
    assert compare(
        r.eval("with(mtcars, tapply(mpg, cyl, mean))"), cars.groupby("cyl").mpg.mean()
    ).ok
    assert compare(
        r.eval("c(with(mtcars, tapply(mpg, interaction(am, vs), mean)))"),
        cars.groupby(["am", "vs"]).mpg.mean().sort_index(level="vs"),
    ).ok
    assert compare(
        r.eval("resid(lm(Ozone ~ 1, airquality))"),
        r.eval("airquality").Ozone.dropna().pipe(lambda ozone: ozone - ozone.mean()),
    ).ok
    for form in (pd.Series, dict):
        assert compare(counts, form({4: 1, 6: 2})).ok
        assert compare(counts, form({6: 2, 4: 1}), ignore_order=True).ok
        assert (
            not compare(counts, form({4: 2, 6: 1})).ok
            and not compare(counts, form({8: 1, 9: 2})).ok
        )


def test_one_value_does_not_explain_the_parts_after_it():
    assert compare({"a": 1.5, "b": [1, 7, 3]}, {"a": 3.0, "b": [4, 4, 9]}).cause is None
    assert compare({"a": 1.5, "b": [1, 7, 3]}, {"a": 3.0, "b": [2, 14, 6]}).cause.kind == "factor"
