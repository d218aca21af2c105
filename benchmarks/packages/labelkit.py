"""Text and labels: a port of the R package labelkit."""

import re
from collections import Counter

import numpy as np
import pandas as pd

_MINOR = {"a", "an", "and", "in", "of", "the"}


def _text(x):
    if isinstance(x, str):
        return [x]
    out = [None if pd.isna(s) else s for s in x]
    if isinstance(x, pd.Categorical) or not all(s is None or isinstance(s, str) for s in out):
        raise TypeError("a character vector is required")
    return out


def _count(n):
    if n < 0 or n != round(n):
        raise ValueError("a whole number, zero or more, is required")
    return int(n)


def _choose(value, *choices):
    if value is None:
        return choices[0]
    matches = [choice for choice in choices if value and choice.startswith(value)]
    if len(matches) != 1:
        raise ValueError(f"should be one of {choices}")
    return matches[0]


def _map_text(x, f):
    return [None if s is None else f(s) for s in _text(x)]


def _lower(s):
    """Change case one character for one, as R does."""
    return "".join(c.lower()[0] for c in s)


def _upper(s):
    return "".join(c.upper() if len(c.upper()) == 1 else c for c in s)


def truncate_label(x, width=20, side="right", ellipsis="..."):
    side = _choose(side, "right", "left")
    keep = _count(width) - len(ellipsis)
    if keep < 0:
        raise ValueError("width is shorter than the ellipsis")

    def shorten(s):
        if len(s) <= width:
            return s
        return s[:keep] + ellipsis if side == "right" else ellipsis + s[len(s) - keep :]

    return _map_text(x, shorten)


def pad_label(x, width, side="left", fill=" "):
    side = _choose(side, "left", "right", "both")
    width = _count(width)
    if len(fill) != 1:
        raise ValueError("fill must be a single character")

    def pad(s):
        gap = max(width - len(s), 0)
        left = {"left": gap, "right": 0, "both": gap // 2}[side]
        return fill * left + s + fill * (gap - left)

    return _map_text(x, pad)


def title_label(x, keep_caps=False):
    def title(s):
        words = re.findall(r"[^ \t\r\n]+", s)
        for i, word in enumerate(words):
            if keep_caps and re.fullmatch(r"[A-Z]{2,}", word):
                continue
            word = _lower(word)
            if i == 0 or word not in _MINOR:
                word = _upper(word[0]) + word[1:]
            words[i] = word
        return " ".join(words)

    return _map_text(x, title)


def make_slug(x, sep="-", lower=True):
    def slug(s):
        parts = re.findall(r"[A-Za-z0-9]+", s.replace("'", ""))
        return sep.join(part.lower() if lower else part for part in parts)

    return _map_text(x, slug)


def ordinal(n):
    out = []
    for value in np.atleast_1d(n):
        if np.isnan(value):
            out.append(None)
            continue
        if abs(value) > 1e9 or value != round(value):
            raise ValueError("n must hold whole numbers no larger than 1e9")
        size = abs(int(value))
        teen = 11 <= size % 100 <= 13
        suffix = "th" if teen else {1: "st", 2: "nd", 3: "rd"}.get(size % 10, "th")
        out.append(f"{int(value)}{suffix}")
    return out


def join_words(x, last="and", oxford=False, na_rm=True):
    x = _text(x)
    if None in x and not na_rm:
        return None
    words = [s for s in x if s]
    if len(words) < 2:
        return "".join(words)
    comma = "," if oxford and len(words) > 2 else ""
    return f"{', '.join(words[:-1])}{comma} {last} {words[-1]}"


def number_repeats(x, sep="_", all=False):
    x = _text(x)
    totals, seen, out = Counter(x), Counter(), []
    for label in x:
        seen[label] += 1
        if label is None or totals[label] == 1 or (seen[label] == 1 and not all):
            out.append(label)
        else:
            out.append(f"{label}{sep}{seen[label]}")
    return out


def count_matches(x, pattern, ignore_case=False):
    if not pattern:
        raise ValueError("pattern must not be empty")
    if ignore_case:
        x, pattern = _map_text(x, _lower), _lower(pattern)
    return _map_text(x, lambda s: s.count(pattern))


def lump_labels(x, n=3, other="Other"):
    x = _text(x)
    n = _count(n)
    counts = Counter(s for s in x if s is not None)
    if len(counts) <= n + 1:
        return x
    keep = sorted(counts, key=lambda s: (-counts[s], s))[:n]
    return [s if s is None or s in keep else other for s in x]
