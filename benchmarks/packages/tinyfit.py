"""Small models: a port of the R package tinyfit."""

import math
from dataclasses import dataclass

import numpy as np


def _numeric(x):
    x = np.atleast_1d(np.asarray(x))
    if x.dtype.kind not in "iuf" or np.isinf(x).any():
        raise ValueError("finite numbers are required")
    return x.astype(float)


def _count(n):
    if n < 1 or n != round(n):
        raise ValueError("a positive whole number is required")
    return int(n)


def _choose(value, *choices):
    if value is None:
        return choices[0]
    matches = [choice for choice in choices if value and choice.startswith(value)]
    if len(matches) != 1:
        raise ValueError(f"should be one of {choices}")
    return matches[0]


def _mean(x):
    """Average in extended precision, as R does."""
    return float(np.mean(x, dtype=np.longdouble))


def _complete_pairs(x, y, at_least):
    x, y = _numeric(x), _numeric(y)
    if len(x) != len(y):
        raise ValueError("the two vectors differ in length")
    ok = ~np.isnan(x) & ~np.isnan(y)
    if ok.sum() < at_least:
        raise ValueError("too few complete pairs")
    return x[ok], y[ok]


def fit_error(actual, predicted, metric="rmse"):
    metric = _choose(metric, "rmse", "mae", "mape")
    actual, predicted = _complete_pairs(actual, predicted, 1)
    if metric == "mape" and (actual == 0).any():
        raise ValueError("MAPE is undefined where actual is zero")
    error = actual - predicted
    if metric == "rmse":
        return math.sqrt(_mean(error**2))
    if metric == "mae":
        return _mean(np.abs(error))
    return 100 * _mean(np.abs(error / actual))


def fold_ids(n, k=5, blocks=False):
    n, k = _count(n), _count(k)
    if k > n:
        raise ValueError("more folds than observations")
    ids = np.arange(n) % k + 1
    return np.sort(ids) if blocks else ids


def goodness(object, *args, **kwargs):
    return object.goodness(*args, **kwargs)


@dataclass
class LineModel:
    """A straight line and the pairs that it was fitted to."""

    offset: float
    slope: float
    x: np.ndarray
    y: np.ndarray

    def predict(self, x=None, clamp=False):
        x = self.x if x is None else _numeric(x)
        if clamp:
            x = np.clip(x, self.x.min(), self.x.max())
        return self.offset + self.slope * x

    def goodness(self, metric="rmse"):
        return fit_error(self.y, self.predict(), metric)


def line_fit(x, y, intercept=True):
    x, y = _complete_pairs(x, y, 2)
    x0, y0 = (_mean(x), _mean(y)) if intercept else (0, 0)
    if (x == x0).all():
        raise ValueError("x does not determine a slope")
    slope = np.sum((x - x0) * (y - y0)) / np.sum((x - x0) ** 2)
    return LineModel(y0 - slope * x0, slope, x, y)


@dataclass
class KnnModel:
    """Regression on the k nearest neighbours."""

    x: np.ndarray
    y: np.ndarray
    k: int

    def predict(self, x, weighted=False):
        return np.array([self._predict_one(at, weighted) for at in _numeric(x)])

    def _predict_one(self, at, weighted):
        if np.isnan(at):
            return math.nan
        distance = np.abs(self.x - at)
        near = np.argsort(distance, kind="stable")[: self.k]
        if not weighted:
            return _mean(self.y[near])
        if (distance == 0).any():
            return _mean(self.y[distance == 0])
        return np.average(self.y[near], weights=1 / distance[near])


def knn_fit(x, y, k=3):
    k = _count(k)
    x, y = _complete_pairs(x, y, k)
    return KnnModel(x, y, k)


@dataclass
class StepModel:
    """One level on each side of a step."""

    at: float
    left: float
    right: float
    sizes: list[int]

    def predict(self, x):
        x = _numeric(x)
        levels = np.where(x > self.at, self.right, self.left)
        return np.where(np.isnan(x), np.nan, levels)


def step_fit(x, y, at=None, stat="mean"):
    stat = _choose(stat, "mean", "median")
    x, y = _complete_pairs(x, y, 2)
    if at is None:
        at = np.median(x)
    left = x <= at
    if left.all() or not left.any():
        raise ValueError("the step leaves one side empty")
    centre = _mean if stat == "mean" else np.median
    return StepModel(at, centre(y[left]), centre(y[~left]), [left.sum(), (~left).sum()])


@dataclass
class SmoothModel:
    """Simple exponential smoothing."""

    y: np.ndarray
    fitted: np.ndarray
    level: float

    def predict(self, h=1):
        return np.full(_count(h), self.level)

    def goodness(self, metric="rmse"):
        return fit_error(self.y[1:], self.fitted[1:], metric)


def smooth_fit(y, alpha=0.3, start="first"):
    start = _choose(start, "first", "mean")
    y = _numeric(y)
    if not 0 < alpha <= 1:
        raise ValueError("alpha must be in (0, 1]")
    seen = y[~np.isnan(y)]
    if len(seen) == 0:
        raise ValueError("y has no observed values")
    level = seen[0] if start == "first" else _mean(seen)
    fitted = np.empty(len(y))
    for i, value in enumerate(y):
        fitted[i] = level
        if not np.isnan(value):
            level = alpha * value + (1 - alpha) * level
    return SmoothModel(y, fitted, level)
