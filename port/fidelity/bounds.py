"""How far two correct descents can drift apart by rounding alone. docs/fidelity.md derives these bounds."""

import math

import numpy as np

from port.harness import Tolerance
from port.numerics.checks import Floats

ROUNDOFF = 2.0**-53


def gradient_noise(A: Floats, b: Floats, size: Floats) -> float:
    """The most by which two evaluations of (AᵀA)x − Aᵀb can differ, where |x| is at most `size`."""
    terms = np.abs(A).T @ (np.abs(A) @ size + np.abs(b))
    return 2 * (sum(A.shape) + 2) * ROUNDOFF * math.hypot(*terms)


def trace_tolerances(A: Floats, b: Floats, eps: float, path: Floats) -> tuple[Tolerance, Tolerance]:
    """For the coefficients and for the errors. `path` has one iterate a row."""
    size = np.abs(path).max(axis=0)
    noise = gradient_noise(A, b, size)
    each_step = eps * noise + 6 * ROUNDOFF * math.hypot(*size)
    curvatures = np.linalg.eigvalsh(A.T @ A)
    # Along each eigenvector, every later step multiplies a slip by |1 − eps·λ|.
    memory = 1 / np.maximum(1 - np.abs(1 - eps * curvatures), 1 / len(path))
    errors = each_step * math.hypot(*curvatures * memory) + noise
    return Tolerance(atol=each_step * math.hypot(*memory)), Tolerance(atol=errors, ulps=4)
