"""The post's three functions."""

from functools import partial

import numpy as np

from port import RRandom, error, generate_data, grad_desc
from port.experiment import FIGURE4_EPS, POST, Experiment, Sample
from port.fidelity.bounds import gradient_noise, trace_tolerances
from port.fidelity.pair import Pair
from port.harness import Comparison, compare
from port.harness.r.caller import Caller
from port.numerics.checks import Floats
from port.solvers.traces import path_of

FALLING = Experiment(42, Sample(20, -1.5, 4.0, 2.0, 1.0), eps=0.002, delta=2.0, start=(0.0, 0.0))


def design_from_r(experiment: Experiment, r: Caller) -> tuple[Floats, Floats]:
    """A and b from R's data, so that a fault in drawing them does not spill into other checks."""
    data = np.asarray(r.call("generate.data", *experiment.sample, seed=experiment.seed))
    return np.column_stack([np.ones(len(data)), data[:, 0]]), data[:, 1]


def check_data(experiment: Experiment, r: Caller) -> Comparison:
    """`generate_data`, bit for bit."""
    from_r = r.call("generate.data", *experiment.sample, seed=experiment.seed)
    return compare(from_r, generate_data(*experiment.sample, rng=RRandom(experiment.seed)), ulps=0)


def check_errors(experiment: Experiment, r: Caller) -> Comparison:
    """`error`, at five points."""
    A, b = design_from_r(experiment, r)
    points = np.array([experiment.start, (0, 0), (10, 2), (-3.5, 7.25), (1, -1)])
    from_r = [r.call("error", A, x, b) for x in points]
    noise = gradient_noise(A, b, np.abs(points).max(axis=0))
    return compare(np.ravel(from_r), [error(A, x, b) for x in points], atol=noise, ulps=4)


def check_trace(experiment: Experiment, r: Caller) -> Comparison:
    """`grad_desc`, cell by cell."""
    A, b = design_from_r(experiment, r)
    arguments = (A, b, experiment.eps, experiment.delta, np.array(experiment.start))
    from_r = r.call("grad.desc", *arguments)
    trace = grad_desc(*arguments)
    columns = trace_tolerances(A, b, experiment.eps, path_of(experiment.start, trace))
    return compare(from_r, trace, ulps=0, columns=columns)


PAIRS = [
    Pair(name, "post.R", partial(check, experiment))
    for name, check, experiment in [
        ("generate.data: the post's data", check_data, POST),
        ("generate.data: a falling line, biased noise", check_data, FALLING),
        ("error: five points", check_errors, POST),
        ("grad.desc: the post's run", check_trace, POST),
        ("grad.desc: Figure 4", check_trace, POST._replace(eps=FIGURE4_EPS)),
        ("grad.desc: a falling line", check_trace, FALLING),
        ("grad.desc: a start within the tolerance", check_trace, POST._replace(delta=1e4)),
    ]
]
