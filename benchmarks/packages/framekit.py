"""Data-frame helpers: a port of the R package framekit."""

import numpy as np
import pandas as pd


def _choose(value, *choices):
    if value is None:
        return choices[0]
    matches = [choice for choice in choices if value and choice.startswith(value)]
    if len(matches) != 1:
        raise ValueError(f"should be one of {choices}")
    return matches[0]


def _names(data, cols):
    cols = [cols] if isinstance(cols, str) else list(cols)
    absent = [col for col in cols if pd.isna(col) or col not in data.columns]
    if absent:
        raise KeyError(f"unknown columns: {absent}")
    return cols


def _column(data, col, numeric=False):
    (col,) = _names(data, col)
    x = data[col].reset_index(drop=True)
    if not numeric:
        return x
    if x.dtype.kind not in "iuf":
        raise TypeError(f"column {col!r} is not numeric")
    return x.astype(float)


def _take(data, rows):
    return data.iloc[rows].reset_index(drop=True)


def _keys(x):
    """Return the distinct values in order, with the missing one last."""
    return x.drop_duplicates().sort_values().reset_index(drop=True)


def _members(x, key):
    found = x.isna() if pd.isna(key) else x == key
    return found.to_numpy(dtype=bool, na_value=False)


def sort_rows(data, by, decreasing=False, na_last=True):
    key = _column(data, by)
    position = "last" if na_last else "first"
    ordered = key.sort_values(ascending=not decreasing, na_position=position, kind="stable")
    return _take(data, ordered.index)


def top_rows(data, col, n=3, with_ties=True):
    x = _column(data, col, numeric=True)
    if not n >= 1:
        raise ValueError("n must be at least 1")
    place = x.rank(ascending=False, method="min" if with_ties else "first")
    return _take(data, place[place <= n].sort_values(kind="stable").index)


def drop_missing(data, cols=None, how="any"):
    how = _choose(how, "any", "all")
    cols = _names(data, data.columns if cols is None else cols)
    if not cols:
        raise ValueError("no columns to look at")
    missing = data[cols].isna().to_numpy()
    gone = missing.any(axis=1) if how == "any" else missing.all(axis=1)
    return _take(data, np.flatnonzero(~gone))


def which_repeated(data, col, keep="first"):
    keep = _choose(keep, "first", "last", "none")
    x = _column(data, col)
    repeated = x.duplicated(keep=False if keep == "none" else keep)
    return np.flatnonzero(repeated & x.notna()) + 1


def fill_gaps(data, col, direction="down", limit=None):
    direction = _choose(direction, "down", "up")
    (col,) = _names(data, col)
    x = _column(data, col)
    if limit is not None and limit < 0:
        raise ValueError("limit must not be negative")
    sources = np.arange(len(x))
    rows = range(len(x)) if direction == "down" else reversed(range(len(x)))
    donor = None
    for i in rows:
        if pd.notna(x[i]):
            donor = i
        elif donor is not None and (limit is None or abs(i - donor) <= limit):
            sources[i] = donor
    out = data.reset_index(drop=True)
    out[col] = _take(x, sources)
    return out


def count_by(data, by, sort=False, na_rm=False):
    x = _column(data, by)
    if na_rm:
        x = x.dropna()
    keys = _keys(x)
    n = np.array([_members(x, key).sum() for key in keys], dtype=int)
    out = pd.DataFrame({"group": keys, "n": n, "share": n / len(x)})
    return _take(out, np.argsort(-n, kind="stable")) if sort else out


def summarise_by(data, col, by, stat="mean", na_rm=False):
    stat = _choose(stat, "mean", "sum", "median", "sd")
    x = _column(data, col, numeric=True)
    groups = _column(data, by)
    keys = _keys(groups.dropna())

    def summarise(values):
        if stat == "sum":
            return values.sum(skipna=na_rm)
        if stat == "sd":
            return values.std(skipna=na_rm)
        if stat == "median":
            return values.median(skipna=na_rm)
        return values.mean(skipna=na_rm)

    value = np.array([summarise(x[_members(groups, key)]) for key in keys], dtype=float)
    return pd.DataFrame({"group": keys, "value": value})


def add_share(data, col, by=None, percent=False):
    x = _column(data, col, numeric=True)
    if (x < 0).any():
        raise ValueError("shares need values that are not negative")
    groups = pd.Series(1, index=x.index) if by is None else _column(data, by)
    total = x.groupby(pd.factorize(groups)[0]).transform("sum")
    total = total.where(total != 0, 1)
    return data.reset_index(drop=True).assign(share=x / total * (100 if percent else 1))
