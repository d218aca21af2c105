"""Explain a descent that did not meet its tolerance."""

import decimal

import pandas as pd

from port.errors import (
    ConvergenceError,
    EpochLimitError,
    StepTooLargeError,
    UnreachableToleranceError,
)
from port.numerics.iteration import Iterates, Stop


def failure_to_converge(
    run: Iterates, trace: pd.DataFrame, *, step: float, step_limit: float, tolerance: float
) -> ConvergenceError:
    """The error to raise. It blames the step if that is at or over its limit."""
    if step < step_limit * (1 - 1e-12):
        return falling_short(run, trace, step_limit=step_limit, tolerance=tolerance)
    message = (
        f"The step {step:g} is too large for these data, so the descent does not settle. "
        f"The largest step that works is {shown_below(step_limit)}; try {0.9 * step_limit:.2g}."
    )
    return StepTooLargeError(message, trace, step_limit)


def falling_short(
    run: Iterates, trace: pd.DataFrame, *, step_limit: float, tolerance: float
) -> ConvergenceError:
    """The error for a run that was stable, but got stuck or ran out of epochs."""
    if run.stop is Stop.REPEATED:
        message = (
            f"The tolerance {tolerance:g} cannot be reached: after {run.epochs:,} epochs, rounding "
            f"has the descent repeat itself. Raise it to {run.errors.min() * 1.1:.2g} or more, "
            f"or take a larger step (up to {shown_below(step_limit)})."
        )
        return UnreachableToleranceError(message, trace, step_limit)
    message = (
        f"After {run.epochs:,} epochs the error is still {run.errors[-1]:.3g}, above the tolerance "
        f"{tolerance:g}. Standardise the data, or raise the tolerance "
        f"or the step (up to {shown_below(step_limit)})."
    )
    return EpochLimitError(message, trace, step_limit)


def shown_below(limit: float) -> str:
    """A limit to four digits, rounded down so that the number shown is itself within it."""
    context = decimal.Context(prec=4, rounding=decimal.ROUND_DOWN)
    return f"{float(context.create_decimal(limit * (1 - 1e-9))):.4g}"
