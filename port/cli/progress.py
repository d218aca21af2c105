"""A line on the terminal that shows how a long run is going."""

import sys
import time
from typing import Self

CLEAR_LINE = "\r\x1b[K"


class ProgressLine:
    """Hears a descent's epoch and error. It stays silent for short runs, and off a terminal."""

    def __init__(self) -> None:
        self.due = time.monotonic() + 0.5
        self.is_shown = False

    def __call__(self, epoch: int, error: float) -> None:
        """Show the latest, if it is time to."""
        if sys.stderr.isatty() and time.monotonic() >= self.due:
            _write(f"{CLEAR_LINE}epoch {epoch:,}: gradient {2 * error:.2e}")
            self.due = time.monotonic() + 0.1
            self.is_shown = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.is_shown:
            _write(CLEAR_LINE)


def _write(text: str) -> None:
    print(text, end="", file=sys.stderr, flush=True)
