"""Read the docs' examples, and the migration guide's table of idioms."""

import re
import warnings

import numpy as np
import pandas as pd


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```$", page.read_text(encoding="utf-8"), re.M | re.S)


def idioms(page):
    """Each row's R, R's answer, wrong Python, its answer, and right Python."""
    rows = re.findall(r"^\| (`.*`) \|$", page.read_text(encoding="utf-8"), re.M)
    return [[cell.strip("`").replace(r"\|", "|") for cell in row.split(" | ")] for row in rows]


def attempt(code, variables):
    try:
        with warnings.catch_warnings(action="ignore"):
            return eval(code, variables)
    except Exception as problem:
        return problem


def _brief_cell(cell):
    if pd.isna(cell):
        return "NA"
    if not isinstance(cell, float):
        return repr(cell)
    settled = float(f"{cell:.12g}")  # or one BLAS would round 6.0875 up, and another down
    return f"{settled:.4g}"


def brief(value):
    """A value as the table shows it."""
    if isinstance(value, Exception):
        return type(value).__name__
    if np.ndim(value) == 2:
        return "; ".join(map(brief, np.asarray(value)))
    cells = [
        cell.item() if isinstance(cell, np.generic) else cell
        for cell in np.ravel(np.array(value, object))
    ]
    shown = [_brief_cell(cell) for cell in cells]
    return " ".join(shown[:6] + ["…"] * (len(shown) > 6)) or "empty"
