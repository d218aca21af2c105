"""A line on the terminal that shows how a long run is going."""

import sys
import time


class ProgressLine:
    def __init__(self) -> None:
        self.due, self.shown = time.monotonic() + 0.5, False

    def __call__(self, epoch: int, error: float) -> None:
        if sys.stderr.isatty() and time.monotonic() >= self.due:
            print(
                f"\repoch {epoch:,}: gradient {2 * error:.2e}\x1b[K",
                end="",
                file=sys.stderr,
                flush=True,
            )
            self.due, self.shown = time.monotonic() + 0.1, True

    def __enter__(self) -> "ProgressLine":
        return self

    def __exit__(self, *_: object) -> None:
        if self.shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
