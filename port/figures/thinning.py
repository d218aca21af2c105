"""Leave out marks that others would hide, so that drawing takes no longer for more data."""

import numpy as np
import pandas as pd

from port.numerics.checks import Floats, Integers

EARLY_EPOCHS = 1200
MOST_POINTS = 5000
SPOTS = 300  # along each axis; a point is several spots wide


def visible_epochs(count: int) -> Integers:
    """Indices below `count`: all the early ones, where the descent moves, and some of the rest."""
    if count <= 2 * EARLY_EPOCHS:
        return np.arange(count)
    later = np.geomspace(EARLY_EPOCHS, count - 1, EARLY_EPOCHS).round().astype(np.int64)
    return np.union1d(np.arange(EARLY_EPOCHS), later)


def visible_points(x: Floats, y: Floats) -> pd.DataFrame:
    """All the points of a small table, and one for each occupied spot of a large one."""
    points = pd.DataFrame({"x": x, "y": y})
    if len(points) <= MOST_POINTS:
        return points
    spots = pd.Series(_spot(x) * SPOTS + _spot(y))
    keep = ~spots.duplicated().to_numpy()
    keep[[x.argmin(), x.argmax(), y.argmin(), y.argmax()]] = True
    return points[keep]


def _spot(values: Floats) -> Integers:
    shares = (values - values.min()) / (np.ptp(values) or 1)
    return (shares * (SPOTS - 1)).astype(np.int64)
