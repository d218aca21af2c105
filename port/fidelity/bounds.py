"""How far two correct descents can drift apart by rounding alone. docs/fidelity.md derives this."""

import math

import numpy as np

from port.harness import Tolerance
from port.numerics.checks import Floats
from port.numerics.refinement import ROUNDOFF


def gradient_noise(A: Floats, b: Floats, size: Floats) -> float:
    """The most by which two evaluations of (AᵀA)x − Aᵀb can differ, where |x| is at most `size`."""
    n, p = A.shape
    terms = np.abs(A).T @ (np.abs(A) @ size + np.abs(b))
    return 2 * (n + p + 2) * ROUNDOFF * math.hypot(*terms)


def trace_tolerances(A: Floats, b: Floats, eps: float, path: Floats) -> dict[str, Tolerance]:
    """The tolerance of each inexact column of a trace. `path` has one iterate in each row."""
    size = np.abs(path).max(axis=0)
    noise = gradient_noise(A, b, size)
    slip = eps * noise + 6 * ROUNDOFF * math.hypot(*size)
    curvatures = np.linalg.eigvalsh(A.T @ A)
    # Along each eigenvector, every later step multiplies a slip by |1 − eps·λ|.
    memory = 1 / np.maximum(1 - np.abs(1 - eps * curvatures), 1 / len(path))
    coefficients = Tolerance(atol=slip * math.hypot(*memory))
    errors = Tolerance(atol=slip * math.hypot(*(curvatures * memory)) + noise, ulps=4)
    return {
        **dict.fromkeys(["x.old", "y.old", "x.new", "y.new"], coefficients),
        **dict.fromkeys(["error.old", "error.new"], errors),
    }
