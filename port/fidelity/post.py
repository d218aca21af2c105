"""The post's three functions."""

from functools import partial
from typing import NamedTuple

import numpy as np

from port import RRandom, error, generate_data, grad_desc
from port.fidelity.bounds import gradient_noise, trace_tolerances
from port.fidelity.pair import Pair
from port.harness import Comparison, compare
from port.harness.session.caller import Caller
from port.numerics.checks import Floats
from port.numerics.iteration import path_of


class Experiment(NamedTuple):
    seed: int = 1
    arguments: tuple[int, float, float, float, float] = (50, 2.0, 10.0, 0.0, 3.0)
    eps: float = 0.001
    delta: float = 0.1
    start: tuple[float, float] = (8.0, 0.5)

    def design(self, r: Caller) -> tuple[Floats, Floats]:
        """R's data, so that a fault in generating them does not spill into the other checks."""
        data = np.asarray(r.call("generate.data", *self.arguments, seed=self.seed))
        return np.column_stack([np.ones(len(data)), data[:, 0]]), data[:, 1]


POST = Experiment()
FALLING = Experiment(42, (20, -1.5, 4.0, 2.0, 1.0), 0.002, 2.0, (0.0, 0.0))


def check_data(experiment: Experiment, r: Caller) -> Comparison:
    from_r = r.call("generate.data", *experiment.arguments, seed=experiment.seed)
    return compare(
        from_r, generate_data(*experiment.arguments, rng=RRandom(experiment.seed)), ulps=0
    )


def check_errors(experiment: Experiment, r: Caller) -> Comparison:
    A, b = experiment.design(r)
    points = np.array([experiment.start, (0, 0), (10, 2), (-3.5, 7.25), (1, -1)])
    from_r = [r.call("error", A, x, b) for x in points]
    noise = gradient_noise(A, b, np.abs(points).max(axis=0))
    return compare(np.ravel(from_r), [error(A, x, b) for x in points], atol=noise, ulps=4)


def check_trace(experiment: Experiment, r: Caller) -> Comparison:
    A, b = experiment.design(r)
    arguments = (A, b, experiment.eps, experiment.delta, np.array(experiment.start))
    from_r, trace = r.call("grad.desc", *arguments), grad_desc(*arguments)
    path = path_of(experiment.start, trace)
    coefficients, errors = trace_tolerances(A, b, experiment.eps, path)
    columns = dict.fromkeys(["x.old", "y.old", "x.new", "y.new"], coefficients)
    return compare(
        from_r, trace, ulps=0, columns=columns | {"error.old": errors, "error.new": errors}
    )


PAIRS = [
    Pair(name, "post.R", partial(check, experiment))
    for name, check, experiment in [
        ("generate.data: the post's data", check_data, POST),
        ("generate.data: a falling line, biased noise", check_data, FALLING),
        ("error: five points", check_errors, POST),
        ("grad.desc: the post's run", check_trace, POST),
        ("grad.desc: Figure 4", check_trace, POST._replace(eps=0.0006)),
        ("grad.desc: a falling line", check_trace, FALLING),
        ("grad.desc: a start within the tolerance", check_trace, POST._replace(delta=1e4)),
    ]
]
