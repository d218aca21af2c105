import math

import numpy as np


def autocorrelation(values):
    centred = values - values.mean()
    return np.dot(centred[1:], centred[:-1]) / np.dot(centred, centred)


def blockboot(x, width, reps, rng):
    size = len(x)
    n_blocks = math.ceil(size / width)
    estimate = autocorrelation(x)
    replicates = []
    for _ in range(reps):
        first = rng.sample_int(size - width + 1, n_blocks, replace=True) - 1
        positions = (first[:, None] + np.arange(width)).ravel()
        resampled = x[positions[:size]]
        replicates.append(autocorrelation(resampled))
    corrected = 2 * estimate - np.mean(replicates)
    return {"corrected": corrected, "se": np.std(replicates, ddof=1)}


ARGUMENTS = (np.array([2.1, 2.9, 3.6, 3.1, 1.7, 0.8, 1.3, 2.6, 4.2, 4.9, 3.8, 2.4, 1.9]), 4, 12)
