"""What R gives for free: its random stream, `round`, `seq`, and a line by `lm`."""

from functools import partial
from typing import Any

import numpy as np

from port import RRandom, lm_fit, r_round, seq
from port.fidelity.pair import Pair
from port.harness import Comparison, compare
from port.harness.r.caller import Caller
from port.numerics.checks import Floats
from port.random.generator import SampleKind

Draw = list[Any]
"""The name of one of R's samplers, and then its arguments."""

DRAWS: list[Draw] = [
    ["runif", 20, -1.0, 3.0],
    ["rnorm", 40, [0.0, 10.0], [1.0, 0.0, 2.5]],
    ["sample.int", 12, 12, False],
    ["sample.int", 70_000, 10, True],
    ["sample.int", 1e10, 5, False],
    ["runif", 3, 0.0, 1.0],
]

SAMPLERS: dict[str, list[Any]] = {
    "rexp": [[0.5, 4.0]],
    "rgamma": [[0.4, 1.0, 5.0, 40.0], 2.0],
    "rbeta": [[0.3, 2.0], [0.8, 5.0, 1.5]],
    "rchisq": [[1.0, 7.0]],
    "rt": [[2.5, 30.0]],
    "rf": [3.0, [4.0, 20.0]],
    "rlnorm": [1.0, 0.5],
    "rweibull": [1.5, 2.0],
    "rlogis": [1.0, 2.0],
    "rcauchy": [1.0, 2.0],
    "rbinom": [[1.0, 12.0, 400.0], [0.3, 0.8]],
    "rpois": [[0.5, 6.0, 80.0]],
    "rgeom": [0.2],
    "rnbinom": [3.0, [0.1, 0.6]],
    "rhyper": [[10.0, 500.0], [7.0, 400.0], [8.0, 300.0]],
    "rmultinom": [50.0, [1.0, 2.0, 5.0]],
}
"""The parameters with which each of the other samplers is checked."""
LIBRARY_ULPS = 64
"""A record holds R's numbers from one maths library. Under the same one, they match exactly."""


def check_draws(
    seed: int, kind: SampleKind, draws: list[Draw], r: Caller, ulps: int = 0
) -> Comparison:
    """These draws in turn from one stream, bit for bit."""
    rng = RRandom(seed, sample_kind=kind)
    ours = []
    for name, *arguments in draws:
        sampler = getattr(rng, name.replace(".", "_"))
        ours.append(sampler(*arguments))
    return compare(r.call("draw.in.turn", seed, kind, draws), ours, ulps=ulps)


def check_control(x: Floats, y: Floats, r: Caller) -> Comparison:
    """The line through some points."""
    fit = lm_fit(np.column_stack([np.ones(len(x)), x]), y)
    return compare(r.call("control", x, y), fit.coefficients, rtol=1e-11)


def _sampler(name: str, r: Caller) -> Comparison:
    """Two uniforms follow, which show that the stream is left where R leaves it."""
    draws = [[name, 12, *SAMPLERS[name]], ["runif", 2]]
    return check_draws(1, "Rejection", draws, r, ulps=0 if r.live else LIBRARY_ULPS)


def _weighted_samples(r: Caller) -> Comparison:
    ties = [1.0, 3.0, 3.0, 1.0, 2.0, 3.0]
    many = (1.0 + np.arange(300) % 7).tolist()
    draws: list[Draw] = [
        ["sample", list("abcdef"), 10, True, ties],
        ["sample.int", 6, 5, False, ties],
        ["sample.int", 300, 10, True, many],
    ]
    return check_draws(1, "Rejection", draws, r)


def _multivariate(r: Caller) -> Comparison:
    arguments = (5, [0.0, 10.0], np.array([[2.0, 1.0], [1.0, 3.0]]))
    return compare(r.call("MASS::mvrnorm", *arguments, seed=1), RRandom(1).mvrnorm(*arguments))


def _round(r: Caller) -> Comparison:
    ties = np.arange(-95, 700, 10) / 1000
    return compare(r.call("round", ties, 2), r_round(ties, 2), ulps=0)


def _seq(r: Caller) -> Comparison:
    cases = [(0.0, 0.3, 0.1), (1.0, 1.2, 0.1), (7.0, 11.2, 0.1), (1.0, -1.0, -0.3)]
    from_r = [r.call("seq", *case) for case in cases]
    return compare(from_r, [seq(*case) for case in cases], ulps=0)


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
    *(Pair(name, "base.R", partial(_sampler, name)) for name in SAMPLERS),
    Pair("sample with prob", "base.R", _weighted_samples),
    Pair("MASS::mvrnorm", "base.R", _multivariate),
    Pair("round", "base.R", _round),
    Pair("seq", "base.R", _seq),
    Pair("lm: the positive control", "base.R", _control),
]
