"""The post's own experiment: the numbers that it chose."""

from typing import NamedTuple


class Sample(NamedTuple):
    """The arguments of `generate_data`, in its order."""

    N: int
    slope: float
    intercept: float
    mean: float
    sd: float


class Experiment(NamedTuple):
    """A seed, the data to draw from it, and the settings of `grad_desc`."""

    seed: int
    sample: Sample
    eps: float
    delta: float
    start: tuple[float, float]


POST = Experiment(
    seed=1,
    sample=Sample(N=50, slope=2.0, intercept=10.0, mean=0.0, sd=3.0),
    eps=0.001,
    delta=0.1,
    start=(8.0, 0.5),
)

FIGURE4_EPS = 0.0006
"""The step that Figure 4 was drawn with."""

FIGURE4_EPS_IN_THE_TEXT = 0.0005
