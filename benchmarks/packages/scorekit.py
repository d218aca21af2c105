"""Descriptive statistics and scores: a port of the R package scorekit."""

import math
from collections import Counter

import numpy as np


def _numeric(x):
    x = np.atleast_1d(np.asarray(x))
    if x.dtype.kind not in "iuf":
        raise TypeError("a numeric vector is required")
    if np.isinf(x).any():
        raise ValueError("infinite values are not allowed")
    return x.astype(float)


def _observed(x):
    return x[~np.isnan(x)]


def _mean(x):
    """Average in extended precision, as R does."""
    return float(np.mean(x, dtype=np.longdouble)) if len(x) else math.nan


def _choose(value, *choices):
    if value is None:
        return choices[0]
    matches = [choice for choice in choices if value and choice.startswith(value)]
    if len(matches) != 1:
        raise ValueError(f"should be one of {choices}")
    return matches[0]


def rescale_range(x, lower=0, upper=1):
    x = _numeric(x)
    if not lower < upper:
        raise ValueError("lower must be below upper")
    seen = _observed(x)
    if len(seen) == 0:
        return x
    span = seen.max() - seen.min()
    if span == 0:
        return np.where(np.isnan(x), np.nan, (lower + upper) / 2)
    return lower + (x - seen.min()) / span * (upper - lower)


def z_score(x, robust=False):
    x = _numeric(x)
    seen = _observed(x)
    if len(seen) < 2:
        raise ValueError("need at least two observed values")
    if robust:
        centre = np.median(seen)
        spread = 1.4826 * np.median(np.abs(seen - centre))
    else:
        centre = _mean(seen)
        spread = math.sqrt(np.sum((seen - centre) ** 2) / (len(seen) - 1))
    if spread == 0:
        raise ValueError("x has no spread")
    return (x - centre) / spread


def winsorize(x, prob=0.05, side="both"):
    side = _choose(side, "both", "lower", "upper")
    x = _numeric(x)
    if not 0 <= prob < 0.5:
        raise ValueError("prob must be in [0, 0.5)")
    if np.isnan(x).all():
        return x
    low, high = np.nanquantile(x, [prob, 1 - prob])
    if side != "upper":
        x = np.maximum(x, low)
    if side != "lower":
        x = np.minimum(x, high)
    return x


def roll_mean(x, k=3, align="right", na_rm=False):
    align = _choose(align, "right", "center", "left")
    x = _numeric(x)
    if k < 1 or k != round(k):
        raise ValueError("k must be a positive whole number")
    k = int(k)
    before = {"right": k - 1, "center": (k - 1) // 2, "left": 0}[align]
    out = np.full(len(x), np.nan)
    for i in range(len(x)):
        start = i - before
        if start >= 0 and start + k <= len(x):
            window = x[start : start + k]
            out[i] = _mean(_observed(window) if na_rm else window)
    return out


def stat_mode(x, ties="first", na_rm=False):
    ties = _choose(ties, "first", "smallest", "all")
    x = _numeric(x)
    if na_rm:
        x = _observed(x)
    if len(x) == 0 or np.isnan(x).any():
        return math.nan
    counts = Counter(x.tolist())
    most = max(counts.values())
    modes = [value for value, count in counts.items() if count == most]
    if ties == "all":
        return np.sort(modes)
    return modes[0] if ties == "first" else min(modes)


def percentile_rank(x, ties="mean"):
    ties = _choose(ties, "mean", "strict", "weak")
    x = _numeric(x)
    seen = _observed(x)
    weight = {"mean": 0.5, "strict": 0, "weak": 1}[ties]
    out = np.full(len(x), np.nan)
    for i, value in enumerate(x):
        if not np.isnan(value):
            below = np.sum(seen < value) + weight * np.sum(seen == value)
            out[i] = round(100 * below / len(seen))
    return out


def which_outliers(x, coef=1.5):
    x = _numeric(x)
    if coef < 0:
        raise ValueError("coef must not be negative")
    seen = np.sort(_observed(x))
    if len(seen) < 4:
        return np.array([], dtype=int)
    half = (len(seen) + 1) // 2
    low, high = np.median(seen[:half]), np.median(seen[-half:])
    reach = coef * (high - low)
    return np.flatnonzero((x < low - reach) | (x > high + reach)) + 1


def scale_score(items, type="sum", max_missing=0.25):
    type = _choose(type, "sum", "mean")
    items = _numeric(items)
    if len(items) == 0:
        raise ValueError("there are no items")
    if not 0 <= max_missing < 1:
        raise ValueError("max_missing must be in [0, 1)")
    if np.isnan(items).sum() / len(items) > max_missing:
        return math.nan
    average = _mean(_observed(items))
    return average * len(items) if type == "sum" else average


def longest_streak(x, threshold=0, inclusive=False):
    x = _numeric(x)
    hits = x >= threshold if inclusive else x > threshold
    best, start, run = 0, None, 0
    for position, hit in enumerate(hits, 1):
        run = run + 1 if hit else 0
        if run > best:
            best, start = run, position - run + 1
    return {"length": best, "start": start}
