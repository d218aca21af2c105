"""Everything that the port raises on purpose."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


class PortError(Exception):
    """The root of every deliberate error. The message names the cause and the remedy."""


class InputError(PortError, ValueError):
    """An argument or a file cannot be used as it is."""


class FormulaError(InputError):
    """A formula is not valid R, or uses a part of R that is not ported."""


class IllConditionedError(PortError):
    """The method would return noise on these data."""


class ConvergenceError(PortError):
    """A descent ended without meeting its tolerance.

    Attributes
    ----------
    trace : DataFrame
        The steps taken so far.
    step_limit : float
        Steps below this one converge on these data.
    """

    def __init__(self, message: str, trace: pd.DataFrame, step_limit: float) -> None:
        super().__init__(message)
        self.trace = trace
        self.step_limit = step_limit

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (str(self), self.trace, self.step_limit)


class StepTooLargeError(ConvergenceError):
    """Each step overshoots by at least as much as it corrects."""


class UnreachableToleranceError(ConvergenceError):
    """The iterates repeat, so no number of epochs would meet the tolerance."""


class EpochLimitError(ConvergenceError):
    """The cap on epochs came before the tolerance."""


class ConvergenceWarning(UserWarning):
    """A descent ran the epochs that it was asked to, and they were not enough."""
