import numpy as np


def hampel(x, half, cutoff, alpha):
    repaired = x.copy()
    outliers = []
    for j, value in enumerate(x):
        window = x[max(0, j - half) : j + half + 1]
        middle = np.median(window)
        spread = 1.4826 * np.median(np.abs(window - middle))
        if abs(value - middle) > cutoff * spread:
            repaired[j] = middle
            outliers.append(j + 1)
    level = repaired[0]
    levels = [level]
    for value in repaired[1:]:
        level += alpha * (value - level)
        levels.append(level)
    errors = x - levels
    rmse = np.sqrt(np.mean(errors**2))
    return {"smooth": np.array(levels), "flagged": np.array(outliers), "rmse": rmse}


ARGUMENTS = (np.array([5.1, 5.4, 4.9, 11.2, 5.6, 5.9, 6.3, 6.0, 0.4, 6.6, 7.1, 6.8]), 2, 2.5, 0.3)
