"""`MASS::mvrnorm`: normal draws, turned by the eigenvectors of their covariance."""

import numpy as np
from numpy.typing import ArrayLike

from port.errors import InputError
from port.numerics import checks
from port.numerics.checks import Floats
from port.random import distributions
from port.random.mersenne_twister import State


def normal(
    state: State, n: int, mu: ArrayLike, Sigma: ArrayLike, tol: float, empirical: bool
) -> Floats:
    """One draw in each of n rows."""
    from scipy.linalg import eigh

    covariance = checks.finite("Sigma", checks.matrix("Sigma", np.atleast_1d(Sigma)))
    p = len(covariance)
    if covariance.shape != (p, p):
        raise InputError(f"Sigma must be a square matrix; its shape is {covariance.shape}.")
    centre = checks.vector("mu", np.atleast_1d(mu), p, "rows in Sigma")
    values, vectors = eigh(covariance, lower=True, driver="evr")  # R's routine, and so R's signs
    if values[0] < -tol * abs(values[-1]):
        raise InputError(
            f"Sigma has the eigenvalue {values[0]:.3g}, so it is no covariance. Mend it."
        )
    if empirical and n <= p:
        raise InputError(f"empirical=True needs more than {p} draws. Raise n.")

    Z = distributions.normal(state, n * p, 0.0, 1.0).reshape((n, p), order="F")
    if empirical:
        Z = Z - Z.mean(axis=0)
        Z = Z @ np.linalg.svd(Z, full_matrices=False).Vh.T
        Z /= Z.std(axis=0, ddof=1)
    root = vectors[:, ::-1] * np.sqrt(np.maximum(values[::-1], 0))
    return centre + Z @ root.T
