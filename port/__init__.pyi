from .base.factor import factor
from .base.rounding import r_round
from .base.seq import seq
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
from .models.anova import anova
from .models.anova_table import AnovaTable
from .models.lm import lm, update
from .models.lm_fit import LinearFit, lm_fit
from .models.model import LinearModel
from .models.responses import MultipleModel
from .models.selection import add1, drop1, step
from .models.summary import Summary
from .numerics.problem import Fit
from .post import error, generate_data, grad_desc
from .random.generator import RRandom
from .solvers.descent import DescentFit, gradient_descent
from .solvers.minibatch import minibatch_descent
from .solvers.normal_equations import newton, normal_equations
from .solvers.pca import Components, pcr, prcomp
from .solvers.ridge import RidgeFit, ridge
from .solvers.simple_regression import SimpleRegression
from .solvers.svd import SVDFit, pseudoinverse, svd_solve
from .solvers.traces import as_trace
from .tables.reader import read_table
from .tables.table import Table

__all__ = [
    "AnovaTable",
    "Components",
    "ConvergenceError",
    "ConvergenceWarning",
    "DescentFit",
    "EpochLimitError",
    "Fit",
    "FormulaError",
    "IllConditionedError",
    "InputError",
    "LinearFit",
    "LinearModel",
    "MultipleModel",
    "PortError",
    "RRandom",
    "RidgeFit",
    "SVDFit",
    "SimpleRegression",
    "StepTooLargeError",
    "Summary",
    "Table",
    "UnreachableToleranceError",
    "add1",
    "anova",
    "as_trace",
    "drop1",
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
    "step",
    "svd_solve",
    "update",
]
