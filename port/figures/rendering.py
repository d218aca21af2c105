"""Plots as the bytes of a file, the same on every run."""

import contextlib
import io
import math
import multiprocessing
import os
import signal
import sys
import warnings
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection
from typing import Any

import matplotlib.pyplot as plt
from plotnine import ggplot

Makers = Sequence[Callable[[], ggplot]]

OPTIONS: dict[str, dict[str, Any]] = {
    "png": {"metadata": {"Software": None}, "pil_kwargs": {"compress_level": 3}},
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
}


def render(plot: ggplot, format: str) -> bytes:
    """One plot as a PNG, an SVG or a PDF. The plot is used up."""
    file = io.BytesIO()
    with plt.style.context(["default", {"svg.hashsalt": "lsqport"}]):  # and not a matplotlibrc's
        settings = plot.theme.rcParams
        figure = plot.draw()
        with plt.rc_context(settings):
            if format == "png":  # Matplotlib would draw it all once more, only to lay it out
                figure.get_layout_engine().execute(figure)  # type: ignore[union-attr]
                figure.set_layout_engine(None)
            figure.savefig(file, format=format, **OPTIONS[format])
    return file.getvalue()


def render_all(makers: Makers, format: str) -> list[bytes]:
    """Make and render each plot, sharing them among the cores.

    Only a fork starts quickly enough to help, and only on Linux is it safe.
    """
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    size = math.ceil(len(makers) / cores)
    own_share, *other_shares = [makers[i : i + size] for i in range(0, len(makers), size)]
    receivers = [_start_assistant(share, format) for share in other_shares]

    images = _render_share(own_share, format)
    for share, receiver in zip(other_shares, receivers, strict=True):
        with receiver:
            try:
                images += receiver.recv()
            except EOFError:  # the assistant failed, and doing its work here will show why
                images += _render_share(share, format)
    return images


def _render_share(share: Makers, format: str) -> list[bytes]:
    return [render(make(), format) for make in share]


def _start_assistant(share: Makers, format: str) -> Connection:
    receiver, sender = multiprocessing.Pipe(duplex=False)

    def assist() -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        receiver.close()
        with contextlib.suppress(Exception):
            sender.send(_render_share(share, format))

    # Python warns of forking beside other threads, but BLAS's are idle.
    with sender, warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        multiprocessing.get_context("fork").Process(target=assist, daemon=True).start()
    return receiver
