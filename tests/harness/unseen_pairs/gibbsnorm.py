import numpy as np


def chi_square(df, rng):
    normals = rng.rnorm(df, 0, 1)
    return normals @ normals


def gibbsnorm(y, iters, burn, prior_sd, rng):
    location = np.median(y)
    variance = y.var(ddof=1)
    draws = []
    for _ in range(iters):
        precision = len(y) / variance + prior_sd**-2
        centre = y.sum() / variance / precision
        location = rng.rnorm(1, centre, 1 / np.sqrt(precision))[0]
        residuals = y - location
        scale = np.sum(residuals**2) + 1
        variance = scale / chi_square(len(y) + 2, rng)
        draws.append((location, np.sqrt(variance)))
    sample = np.array(draws[burn:])
    upper = np.percentile(sample[:, 0], 90)
    return {"means": sample.mean(axis=0), "upper": upper}


ARGUMENTS = (np.array([4.1, 5.6, 3.2, 6.9, 5.1, 4.4, 7.8]), 25, 5, 3.0)
