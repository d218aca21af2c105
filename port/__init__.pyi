from .base.arithmetic import r_round, seq
from .base.linear.fit import lm_fit
from .base.random import RRandom
from .errors import (
    ConvergenceError,
    EpochLimitError,
    InputError,
    PortError,
    StepTooLargeError,
    UnreachableToleranceError,
)
from .post import error, generate_data, grad_desc

__all__ = [
    "ConvergenceError",
    "EpochLimitError",
    "InputError",
    "PortError",
    "RRandom",
    "StepTooLargeError",
    "UnreachableToleranceError",
    "error",
    "generate_data",
    "grad_desc",
    "lm_fit",
    "r_round",
    "seq",
]
