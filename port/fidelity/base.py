"""What R gives for free."""

from functools import partial
from typing import Any

import numpy as np

from port import RRandom, lm_fit, r_round, seq
from port.fidelity.pair import Pair
from port.harness import Comparison, compare
from port.harness.session.caller import Caller

DRAWS: list[list[Any]] = [
    ["runif", 20, -1.0, 3.0],
    ["rnorm", 40, [0.0, 10.0], [1.0, 0.0, 2.5]],
    ["sample.int", 12, 12, False],
    ["sample.int", 70_000, 10, True],
    ["sample.int", 1e10, 5, False],
    ["runif", 3, 0.0, 1.0],
]


def check_draws(seed: int, kind: Any, draws: list[list[Any]], r: Caller) -> Comparison:
    rng = RRandom(seed, sample_kind=kind)
    ours = [getattr(rng, name.replace(".", "_"))(*arguments) for name, *arguments in draws]
    return compare(r.call("draw.in.turn", seed, kind, draws), ours, ulps=0)


def _round(r: Caller) -> Comparison:
    ties = np.arange(-95, 700, 10) / 1000
    return compare(r.call("round", ties, 2), r_round(ties, 2), ulps=0)


def _seq(r: Caller) -> Comparison:
    cases = [(0.0, 0.3, 0.1), (1.0, 1.2, 0.1), (7.0, 11.2, 0.1), (1.0, -1.0, -0.3)]
    return compare(
        tuple(r.call("seq", *case) for case in cases), [seq(*case) for case in cases], ulps=0
    )


def check_control(x: Any, y: Any, r: Caller) -> Comparison:
    return compare(
        r.call("control", x, y),
        lm_fit(np.column_stack([np.ones(len(x)), x]), y).coefficients,
        rtol=1e-11,
    )


def _control(r: Caller) -> Comparison:
    x, noise = RRandom(1).runif(100, 0, 8).reshape(2, 50)
    return check_control(x, 10 + 2 * x + noise, r)


PAIRS = [
    Pair(
        "runif, rnorm, sample.int in turn",
        "base.R",
        partial(check_draws, -2024, "Rejection", DRAWS),
    ),
    Pair("the sampler before R 3.6", "base.R", partial(check_draws, 7, "Rounding", DRAWS)),
    Pair("round", "base.R", _round),
    Pair("seq", "base.R", _seq),
    Pair("lm: the positive control", "base.R", _control),
]
