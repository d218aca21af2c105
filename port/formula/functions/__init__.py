"""The functions and operators that a formula may use, with R's meanings.

To add one, register it under its R name. It takes and returns `Value`s, and raises a ValueError
that completes "Cannot work out f(x): …". One with a `memory` parameter gets a dict in which to
keep what it learns from the fitted data, so that `predict` treats new rows alike.
"""

from port.formula.functions import arithmetic, bases, factors
from port.formula.functions.registry import FUNCTIONS

__all__ = ["FUNCTIONS", "arithmetic", "bases", "factors"]
