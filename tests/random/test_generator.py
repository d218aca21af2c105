import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from port import InputError, RRandom
from port.fidelity.base import check_draws
from port.numerics import compiling
from port.random import binomial
from tests.helpers import agree

SEEDS = [0, 1, -1, 2, 42, -42, 2024, 69069, 2**31 - 1, -(2**31) + 1, 2**30, -(2**30), 65535, 65536]
SEEDS += [123456789, -987654321, 624, 625, 10**9, -(10**9)]


def test_values_that_r_printed():
    # set.seed(2024) before each of: runif(3); rnorm(3); sample(10); sample(1e5, 3); sample(1e10, 3)
    assert RRandom(2024).runif(3).tolist() == [
        0.83694254048168659,
        0.32086753263138235,
        0.68036332819610834,
    ]
    assert RRandom(2024).rnorm(3).tolist() == [
        0.98196941135044102,
        0.46871504003608722,
        -0.10797133221644341,
    ]
    assert RRandom(2024).sample_int(10).tolist() == [2, 5, 9, 4, 1, 8, 7, 6, 10, 3]
    assert RRandom(2024).sample_int(1e5, 3).tolist() == [86565, 45756, 45969]
    assert RRandom(2024).sample_int(1e10, 3).tolist() == [5673102893, 1302323305, 8168535039]
    # set.seed(2024, sample.kind = "Rounding"); sample(10)
    assert RRandom(2024, sample_kind="Rounding").sample_int(10).tolist() == [
        9,
        3,
        6,
        5,
        10,
        4,
        2,
        1,
        7,
        8,
    ]


def test_ten_million_mixed_draws(r):
    draws = [
        ["runif", 100_001, -3.0, 7.5],
        ["rnorm", 150_000, 1.5, 0.3],
        ["sample.int", 70_000, 70_000, False],
        ["rnorm", 60_000, [0.0, -5.0, 1e6], [1.0, 0.0]],
        ["sample.int", 1000, 50_000, True],
        ["sample.int", 10_000_001, 30_000, False],
        ["runif", 30_000, [0.0, 1.0], [1.0, 2.0, 3.0]],
        ["sample.int", 4e15, 10_000, True],
    ]
    results = [
        check_draws(seed, ["Rejection", "Rounding"][i % 4 == 3], draws, r)
        for i, seed in enumerate(SEEDS)
    ]
    assert all(results), [str(each) for each in results if not each]
    assert len(set(SEEDS)) == 20
    assert sum(each.compared for each in results) >= 10_000_000


sizes = st.integers(0, 700)
parameters = st.lists(
    st.sampled_from([0.0, 1.0, -2.5, 1e-300, 1e300, np.inf, np.nan]), min_size=1, max_size=3
)
populations = st.one_of(
    st.integers(1, 300), st.builds(lambda k, d: 2**k + d, st.integers(24, 51), st.integers(-1, 1))
)
samples = st.builds(
    lambda n, size, replace: ["sample.int", n, size if replace else min(n, size), replace],
    populations,
    sizes,
    st.booleans(),
)
draws = st.one_of(
    st.tuples(st.sampled_from(["runif", "rnorm"]), sizes, parameters, parameters).map(list), samples
)


@pytest.mark.filterwarnings("ignore:.*produced")
@given(
    st.integers(-(2**31) + 1, 2**31 - 1),
    st.sampled_from(["Rejection", "Rounding"]),
    st.lists(draws, max_size=5),
)
def test_any_interleaving(r, seed, kind, draws):
    result = check_draws(seed, kind, [*draws, ["runif", 2, 0.0, 1.0]], r)
    assert result.ok, str(result)


@pytest.mark.parametrize("n", [10_000_000, 10_000_001])
def test_both_sides_of_the_switch_to_redrawing(r, n):
    assert check_draws(3, "Rejection", [["sample.int", n, 200_000, False]], r).ok


def test_interpreted_and_compiled_loops_give_the_same_bits(monkeypatch):
    def draw(form):
        monkeypatch.setattr(compiling.HotLoop, "for_work", lambda loop, units: getattr(loop, form))
        rng = RRandom(5)
        samples = [rng.sample_int(*each) for each in [(900, 900), (4e15, 300), (7, 300, True)]]
        return np.concatenate([rng.runif(1500), rng.rnorm(3000), *samples])

    assert np.array_equal(draw("interpreted"), draw("compiled"))


def test_state_goes_to_r_and_comes_back(r):
    rng = RRandom(9)
    rng.rnorm(400)
    result = r.eval(
        "assign('.Random.seed', s, globalenv()); list(rnorm(5), .Random.seed)", s=rng.random_seed
    )
    agree(result[0], rng.rnorm(5), ulps=0)
    agree(r.eval("runif(700)"), RRandom.from_random_seed(result[1]).runif(700), ulps=0)


@pytest.mark.parametrize(
    "words", [(0, 0), (0, 1), (316568675, 316568675), (316568675, 0), (2**31, 5)]
)
def test_the_extremes_of_the_stream(r, words):
    """0 tempers to 0, and 316568675 to 2³² − 1. R shows the word 2³¹ as NA."""
    state = RRandom(1).random_seed
    state[1], state[3:5] = 1, np.array(words, np.uint32).view(np.int32)
    for function in ("runif", "rnorm"):
        code = f"s <- suppressWarnings(as.integer(s)); assign('.Random.seed', s, globalenv()); list({function}(2), s)"
        drawn, as_r_shows_it = r.eval(code, s=state)
        agree(drawn, getattr(RRandom.from_random_seed(as_r_shows_it), function)(2), ulps=0)


def test_impossible_parameters_warn_as_in_r():
    with pytest.warns(RuntimeWarning, match="NaN produced"):
        assert np.isnan(RRandom(1).rnorm(2, sd=-1)).all()


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: RRandom(2**31), "seed must be a whole number"),
        (lambda: RRandom(1, sample_kind="old"), "Rounding"),
        (lambda: RRandom(1).runif(-1), "n must be"),
        (lambda: RRandom(1).rnorm(1e12), "1,000,000,000"),
        (lambda: RRandom(1).sample_int(3, 4), "replace=True"),
        (lambda: RRandom.from_random_seed([10403, 1]), "626"),
        (lambda: RRandom.from_random_seed([10407] + [1] * 625), "RNGkind"),
    ],
)
def test_refusals(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()


def test_the_seed_of_an_r_with_a_binomial_kind_goes_there_and_back():
    seed = RRandom(3).random_seed
    seed[0] = 110403
    rng = RRandom.from_random_seed(seed)
    assert rng.random_seed.tolist() == RRandom(3, binom_kind="BTPE").random_seed.tolist()
    assert rng.rnorm(700).tolist() == RRandom(3).rnorm(700).tolist()
    assert rng.random_seed[0] == 110403
    draws = [RRandom(3, binom_kind=kind).rbinom(10**6, 250, 0.5) for kind in ("BTPE", "Buggy BTPE")]
    assert not np.array_equal(*draws)


@pytest.mark.parametrize("count", [95, 104, 146, 155])
def test_the_corrected_binomial_accepts_by_the_exact_chances(count):
    prepared = binomial.prepare_binomial(250.0, 0.5, 0.0)
    ratio = math.comb(250, count) / math.comb(250, 125)
    assert binomial._is_under_the_curve(count, ratio * (1 - 1e-10), prepared, True)
    assert not binomial._is_under_the_curve(count, ratio * (1 + 1e-10), prepared, True)
