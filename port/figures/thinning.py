"""Leave out marks that others would hide, so that drawing takes about as long for any amount of data."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from port.numerics.checks import Floats

EVERY_EPOCH = 1200
SPOTS = 300  # along each axis; a point is several spots wide


def visible_epochs(count: int) -> NDArray[np.int64]:
    """Indices from 0 to count - 1: all the early ones, where the descent moves, and a spread of the rest."""
    if count <= 2 * EVERY_EPOCH:
        return np.arange(count)
    later = np.geomspace(EVERY_EPOCH, count - 1, EVERY_EPOCH).round().astype(np.int64)
    return np.union1d(np.arange(EVERY_EPOCH), later)


def visible_points(x: Floats, y: Floats) -> pd.DataFrame:
    """All the points of a small table, and one for each occupied spot of a large one."""
    points = pd.DataFrame({"x": x, "y": y})
    if len(points) <= 5000:
        return points
    column, row = (
        ((each - each.min()) / (np.ptp(each) or 1) * (SPOTS - 1)).astype(np.int64)
        for each in (x, y)
    )
    keep = ~pd.Series(column * SPOTS + row).duplicated().to_numpy()
    keep[[x.argmin(), x.argmax(), y.argmin(), y.argmax()]] = True
    return points[keep]
