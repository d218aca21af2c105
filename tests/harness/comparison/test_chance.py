"""A cause is named only if it could not be chance."""

import numpy as np
import pytest

from port.harness import NA_REAL, compare

EIGHT = np.random.default_rng(0).normal(size=8)


@pytest.mark.parametrize(
    ("r", "python"),
    [
        (0.96, 0.92),  # an accuracy
        (4.5, 4),  # a median
        (0.0431772, 0.0215886),  # a one-sided p-value
        (2, 1),  # which.max
        (-123.456789, 123.456789),  # a negated log-likelihood
        (np.nan, 1.25),  # the root of a negative variance
        (NA_REAL, 1.25),
        (EIGHT.var(ddof=1), EIGHT.var()),  # nothing here says that n is 8
        ([1, 2], [2, 4]),
    ],
)
def test_too_few_digits_prove_nothing(r, python):
    result = compare(r, python)
    assert result.status == "differ" and result.cause is None


@pytest.mark.parametrize(
    ("python", "text"),
    [
        (EIGHT / 1.05, "a constant factor: Python's values are 0.9523809524 times R's"),
        (EIGHT / 2, "a constant factor: Python's values are 0.5 times R's"),
        (-EIGHT, "flipped signs: Python's values are R's negated"),
    ],
)
def test_a_pattern_is_stated_with_no_story(python, text):
    assert compare(EIGHT, python).cause.text == text


def test_under_1_in_100_unrelated_differences_get_a_cause():
    rng = np.random.default_rng(9)
    draws = [
        lambda n: rng.normal(size=n),
        lambda n: rng.integers(0, 2, n),
        lambda n: rng.integers(1, 6, n),
        lambda n: rng.integers(-10, 11, n) / 2,
        lambda n: rng.integers(1, 10, n) * 10.0 ** rng.integers(0, 4, n),
        lambda n: rng.integers(20, 26, n) / 25,
        lambda n: rng.uniform(0, 1, n).round(2),
    ]
    named = []
    while len(named) < 1000:
        draw = draws[rng.integers(len(draws))]
        n = rng.integers(1, rng.choice([5, 51]))
        r = draw(n)
        python = np.where(rng.random(n) < rng.choice([0.3, 1]), draw(n), r)
        if (r != python).any():
            named.append(compare(r, python).cause is not None)
    assert sum(named) < 10
