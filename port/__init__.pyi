from .base.arithmetic import r_round, seq
from .base.factor import factor
from .errors import (
    ConvergenceError,
    ConvergenceWarning,
    EpochLimitError,
    FormulaError,
    IllConditionedError,
    InputError,
    PortError,
    StepTooLargeError,
    UnreachableToleranceError,
)
from .models.lm import lm
from .models.lm_fit import lm_fit
from .numerics.problem import Fit
from .post import as_trace, error, generate_data, grad_desc
from .random.generator import RRandom
from .solvers.descent import gradient_descent
from .solvers.minibatch import minibatch_descent
from .solvers.normal_equations import newton, normal_equations
from .solvers.pca import pcr, prcomp
from .solvers.ridge import ridge
from .solvers.svd import pseudoinverse, svd_solve
from .tables.reader import read_table

__all__ = [
    "ConvergenceError",
    "ConvergenceWarning",
    "EpochLimitError",
    "Fit",
    "FormulaError",
    "IllConditionedError",
    "InputError",
    "PortError",
    "RRandom",
    "StepTooLargeError",
    "UnreachableToleranceError",
    "as_trace",
    "error",
    "factor",
    "generate_data",
    "grad_desc",
    "gradient_descent",
    "lm",
    "lm_fit",
    "minibatch_descent",
    "newton",
    "normal_equations",
    "pcr",
    "prcomp",
    "pseudoinverse",
    "r_round",
    "read_table",
    "ridge",
    "seq",
    "svd_solve",
]
