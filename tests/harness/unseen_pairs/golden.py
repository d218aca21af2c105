import numpy as np


def negative_loglik(power, data):
    transformed = (data**power - 1) / power
    variance = np.var(transformed)
    jacobian = (power - 1) * np.log(data).sum()
    return 0.5 * data.size * np.log(variance) - jacobian


def golden(x, lower, upper, tol):
    shrink = (np.sqrt(5) - 1) / 2
    lo, hi = lower, upper
    for k in range(100):  # noqa: B007
        step = shrink * (hi - lo)
        c, d = hi - step, lo + step
        if negative_loglik(c, x) < negative_loglik(d, x):
            hi = d
        else:
            lo = c
        if hi - lo < tol:
            break
    mid = 0.5 * (lo + hi)
    return {"lambda": mid, "value": negative_loglik(mid, x), "iterations": k + 1}


ARGUMENTS = (np.array([1.2, 3.4, 0.7, 5.9, 2.2, 9.3, 4.1, 1.8, 6.6, 2.9]), -1.0, 2.0, 1e-3)
