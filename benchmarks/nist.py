"""Correct digits on NIST's certified regression sets (StRD), which LSQPORT_SHARED must lead to."""

import json
import math
import os
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from port import lm_fit
from port.harness import RSession
from port.numerics.checks import Floats


def load(shared: Path, name: str) -> tuple[Floats, Floats, dict[str, Any]]:
    """One set's model matrix, its response, and its certified values."""
    certified = json.loads((shared / "nist/certified.json").read_text())[name]
    data = np.loadtxt(shared / f"nist/{name}.csv", delimiter=",", skiprows=1)
    X = data[:, 1:]
    if certified["degree"] is not None:
        X = X ** np.arange(1, certified["degree"] + 1)
    if certified["intercept"]:
        X = np.column_stack([np.ones(len(X)), X])
    return X, data[:, 0], certified


def correct_digits(estimates: Floats, certified: list[str]) -> float:
    """In the worst coefficient, and at most the 15 that NIST certifies."""
    if np.isnan(estimates).any():
        return 0
    worst = Fraction(1, 10**15)
    for estimate, true in zip(estimates, certified, strict=True):
        worst = max(worst, abs(Fraction(estimate) / Fraction(true) - 1))
    return max(0, -math.log10(worst))


def table(r: RSession) -> Iterator[str]:
    """One row for each set."""
    if "LSQPORT_SHARED" not in os.environ:
        yield "Not run: LSQPORT_SHARED does not name a folder with NIST's data."
        return
    shared = Path(os.environ["LSQPORT_SHARED"])
    yield "| set | lsqport | R | `numpy.linalg.lstsq` |\n|---|--:|--:|--:|"
    for name in json.loads((shared / "nist/certified.json").read_text()):
        X, y, certified = load(shared, name)
        tol = 1e-10 if name == "Filip" else 1e-7
        from_r = r.eval("lm.fit(X, y, tol = tol)$coefficients", X=X, y=y, tol=tol)
        fits = [lm_fit(X, y, tol).coefficients, from_r, np.linalg.lstsq(X, y)[0]]
        digits = [f"{correct_digits(np.asarray(fit), certified['estimate']):.1f}" for fit in fits]
        yield f"| {name} | {' | '.join(digits)} |"
