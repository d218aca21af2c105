"""A model of several responses: R's `mlm`."""

from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from port.models.model import LinearModel
from port.models.summary import Summary
from port.numerics.checks import Floats


@dataclass(frozen=True, eq=False, repr=False)
class MultipleModel:
    """What `lm` returns for a formula such as "cbind(y1, y2) ~ x".

    Attributes
    ----------
    fits : dict
        A `LinearModel` for each response, all fitted to the rows that have every response.

    Notes
    -----
    As in R, the coefficients, residuals and predictions have a column for each response. For
    anything else, ask the response's own fit, as in `model.fits["y1"].rstandard()`.

    Examples
    --------
    >>> from port import lm
    >>> lm("cbind(y, z) ~ x", {"x": [1, 2, 3], "y": [1, 2, 2], "z": [2, 4, 6]}).coefficients.shape
    (2, 2)
    """

    fits: dict[str, LinearModel]

    def __getattr__(self, name: str) -> NoReturn:
        remedy = ""
        if not name.startswith("_") and hasattr(LinearModel, name):
            remedy = f" Ask one response's fit, as in model.fits[{next(iter(self.fits))!r}].{name}."
        raise AttributeError(f"A model of several responses has no {name}.{remedy}")

    @property
    def first(self) -> LinearModel:
        """The first response's fit, which has all that the responses share."""
        return next(iter(self.fits.values()))

    @property
    def coefficients(self) -> pd.DataFrame:
        """R's `coef(fit)`."""
        return pd.DataFrame({name: fit.coefficients for name, fit in self.fits.items()})

    @property
    def residuals(self) -> pd.DataFrame:
        """R's `residuals(fit)`."""
        return pd.DataFrame({name: fit.residuals for name, fit in self.fits.items()})

    @property
    def fitted_values(self) -> pd.DataFrame:
        """R's `fitted(fit)`."""
        return self.predict()

    @property
    def df_residual(self) -> int:
        """The rows that have some weight, less the rank."""
        return self.first.df_residual

    def predict(self, X: Any = None) -> pd.DataFrame:
        """Predict every response, for new rows or for the fitted ones."""
        return pd.DataFrame({name: fit.predict(X) for name, fit in self.fits.items()})

    def summary(self) -> dict[str, Summary]:
        """Return each response's summary."""
        return {name: fit.summary() for name, fit in self.fits.items()}

    def deviance(self) -> pd.Series:
        """Return each response's weighted residual sum of squares."""
        return pd.Series({name: fit.deviance() for name, fit in self.fits.items()})

    def hatvalues(self) -> Any:
        """Return the leverages, which are the same for every response."""
        return self.first.hatvalues()

    def vcov(self) -> pd.DataFrame:
        """Return the covariance of all the coefficients, response by response."""
        values = np.kron(
            self.residual_products() / self.df_residual, self.first.unscaled_covariance()
        )
        labels = [f"{response}:{name}" for response in self.fits for name in self.first.names]
        return pd.DataFrame(values, labels, labels)

    def residual_products(self) -> Floats:
        """Return the weighted sums of squares and products of the residuals."""
        residuals = np.column_stack([fit.influence.residuals for fit in self.fits.values()])
        return residuals.T @ residuals

    def __repr__(self) -> str:
        return f"Call:\n{self.first.call}\n\nCoefficients:\n{self.coefficients}"
