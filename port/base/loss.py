"""The squared loss at many points, in time that does not grow with the rows."""

import numpy as np

from port.base.checks import Floats


def losses(X: Floats, y: Floats, points: Floats, anchor: Floats, *, XtX: Floats | None = None) -> Floats:
    """‖y − Xβ‖² for each row β of `points`. Expanding about an `anchor` near the least spares cancellation."""
    residuals, offsets = y - X @ anchor, points - anchor
    with np.errstate(all="ignore"):
        slopes = offsets @ (X.T @ X if XtX is None else XtX) - 2 * (X.T @ residuals)
        return np.maximum(residuals @ residuals + np.einsum("ij,ij->i", slopes, offsets), 0)
