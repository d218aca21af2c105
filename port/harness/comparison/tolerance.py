"""How far apart two numbers may be."""

import numbers
from dataclasses import dataclass
from typing import Any

import numpy as np

from port.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Tolerance:
    """A number may be off R's by `atol`, plus `rtol` times R's size, plus `ulps` steps between doubles."""

    rtol: float = 0
    atol: float = 0
    ulps: float = 0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not (isinstance(value, numbers.Real) and 0 <= float(value) < np.inf):
                raise InputError(f"{name} must be a finite number, zero or more, not {value!r}.")

    def allowed(self, reference: Any) -> Any:
        size = np.abs(reference)
        return self.atol + self.rtol * size + (self.ulps * np.spacing(size) if self.ulps else 0)

    def __str__(self) -> str:
        parts = [
            (self.rtol, "relative {:.2g}"),
            (self.atol, "absolute {:.2g}"),
            (self.ulps, "{:g} ULPs"),
        ]
        return " + ".join(form.format(value) for value, form in parts if value) or "exact"


EXACT = Tolerance()
DEFAULT = Tolerance(rtol=1e-9)
"""Wide enough for rounding in a stable computation, and narrow enough to catch single precision."""
