import numpy as np
from scipy import stats


def zipem(y, maxit, tol):
    is_zero = y == 0
    share = is_zero.mean() / 2
    rate = y[~is_zero].mean()
    history = []
    while len(history) < maxit:
        chance_of_zero = share + (1 - share) * np.exp(-rate)
        structural = np.where(is_zero, share / chance_of_zero, 0.0)
        share = structural.mean()
        rate = np.average(y, weights=1 - structural)
        density = (1 - share) * stats.poisson.pmf(y, rate)
        density[is_zero] += share
        history.append(np.log(density).sum())
        if len(history) > 1 and abs(history[-1] - history[-2]) < tol:
            break
    aic = 2 * (2 - history[-1])
    return {"p": share, "mu": rate, "path": np.array(history), "aic": aic}


ARGUMENTS = (np.array([0.0, 2, 0, 1, 4, 0, 0, 3, 1, 0, 2, 0, 5, 0, 1, 0]), 50, 1e-5)
