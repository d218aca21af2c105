"""Plots as the bytes of a file, the same on every run."""

import contextlib
import io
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

OPTIONS: dict[str, dict[str, Any]] = {
    "png": {"metadata": {"Software": None}, "pil_kwargs": {"compress_level": 3}},
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
}


def render(plot: ggplot, format: str) -> bytes:
    file = io.BytesIO()
    with plt.rc_context({"svg.hashsalt": "lsqport"}):
        plot.save(file, format=format, verbose=False, **OPTIONS[format])
    return file.getvalue()


def render_all(makers: Sequence[Callable[[], ggplot]], format: str) -> list[bytes]:
    """Share the figures among the cores. Only a fork starts quickly enough, and only on Linux is it safe."""
    shares = min(len(makers), len(os.sched_getaffinity(0))) if sys.platform == "linux" else 1
    size = -(-len(makers) // shares)
    ours, *others = [makers[start : start + size] for start in range(0, len(makers), size)]

    def draw(share: Sequence[Callable[[], ggplot]]) -> list[bytes]:
        return [render(make(), format) for make in share]

    def assist(
        share: Sequence[Callable[[], ggplot]], receiver: Connection, sender: Connection
    ) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        receiver.close()
        with contextlib.suppress(
            Exception
        ):  # then the parent draws these, and reports what goes wrong
            sender.send(draw(share))

    receivers = []
    for share in others:
        receiver, sender = multiprocessing.Pipe(duplex=False)
        with (
            sender,
            warnings.catch_warnings(action="ignore", category=DeprecationWarning),
        ):  # about BLAS's idle threads
            multiprocessing.get_context("fork").Process(
                target=assist, args=(share, receiver, sender), daemon=True
            ).start()
        receivers.append(receiver)
    images = draw(ours)
    for share, receiver in zip(others, receivers, strict=True):
        with receiver:
            try:
                images += receiver.recv()
            except EOFError:
                images += draw(share)
    return images
