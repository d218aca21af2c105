"""Plots as the bytes of a file, the same on every run."""

import io

import matplotlib
from plotnine import ggplot

UNDATED = {"png": {"Software": None}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def render(plot: ggplot, format: str) -> bytes:
    file = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "lsqport"}):
        plot.save(file, format=format, verbose=False, metadata=UNDATED[format])
    return file.getvalue()
