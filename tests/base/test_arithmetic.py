import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from port import InputError, r_round, seq
from tests.helpers import agree


def test_values_that_r_printed():
    # round(c(0.45, 0.65), 1); round(c(0.065, 0.075, 0.545, 4.015), 2); seq(0, 0.3, by = 0.1); seq(1, 1.2, by = 0.1)
    assert r_round([0.45, 0.65], 1).tolist() == [0.4, 0.7]
    assert r_round([0.065, 0.075, 0.545, 4.015], 2).tolist() == [0.06, 0.07, 0.54, 4.02]
    assert seq(0, 0.3, 0.1).tolist() == [0, 0.1, 0.2, 0.3]
    assert seq(1, 1.2, 0.1).tolist() == [1, 1.1, 1.2]
    assert r_round(2.5) == 2.0


@pytest.mark.parametrize("digits", [*range(-6, 18), -200, -30, 25, 40, 77, 300])
def test_round_is_rs(r, digits):
    rng = np.random.default_rng(0)
    ties = (np.arange(-3000, 3000) + 0.5) / 10.0**digits
    spread = rng.normal(size=6000) * 10.0 ** (rng.integers(-3, 18, 6000) - digits)
    x = np.concatenate([ties, spread, [0, np.inf, -np.inf, np.nan, 1e308, 5e-324]])
    agree(r.call("round", x, digits), r_round(x, digits), ulps=0)


tenths = st.integers(-300, 300).map(lambda n: n / 10)


@given(tenths, tenths, st.sampled_from([0.1, 0.3, 0.05, 1.0, 1 / 3]), st.integers(0, 30))
def test_seq_is_rs(r, start, stop, size, count):
    by = size if stop >= start else -size
    agree(r.call("seq", start, stop, by), seq(start, stop, by), ulps=0)
    agree(r.call("seq", start, stop), seq(start, stop), ulps=0)
    agree(r.call("seq", start, stop, length_out=count), seq(start, stop, length_out=count), ulps=0)


@pytest.mark.parametrize("arguments", [(0, 1, -1), (0, 1, 0), (0, np.inf, 1), (0, 1, 1e-15)])
def test_seq_refuses_what_never_ends(arguments):
    with pytest.raises(InputError):
        seq(*arguments)
