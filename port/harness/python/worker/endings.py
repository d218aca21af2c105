"""How a port ends: its error and its warnings, told so that another process can read them."""

from __future__ import annotations

import re
import time
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .libraries import is_users

MOST_WARNINGS = 50
NEVER_WRITTEN = (NameError, ImportError, AttributeError, NotImplementedError, SyntaxError)
MISCALLED = re.compile(r"\S+\(\) (takes|missing|got) ")


class Attempt:
    """Runs some of a port's code, and keeps how that went."""

    def __init__(self, work: Callable[[], object]) -> None:
        self.result: object = None
        self.error: BaseException | None = None
        start = time.perf_counter()
        with warnings.catch_warnings(record=True) as self.warnings:
            try:
                self.result = work()
            except (Exception, SystemExit) as problem:
                self.error = problem
        self.seconds = time.perf_counter() - start

    def ending(self) -> dict[str, Any]:
        """Its error, its warnings and its time."""
        warned = dict.fromkeys(
            f"{each.category.__name__}: {each.message}" for each in self.warnings
        )
        return {
            "error": None if self.error is None else described(self.error),
            "warnings": list(warned)[:MOST_WARNINGS],
            "seconds": self.seconds,
        }


def described(error: BaseException) -> dict[str, Any]:
    """An error's text, the user's lines that led to it, and what it says of the port."""
    frames = [[each.filename, each.lineno] for each in traceback.extract_tb(error.__traceback__)]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        frames.append([error.filename, error.lineno])
        message = error.msg
    is_miscalled = isinstance(error, TypeError) and MISCALLED.match(message) is not None
    return {
        "type": type(error).__name__,
        "text": f"{type(error).__name__}: {message}".removesuffix(": "),
        "frames": [each for each in frames if is_users(str(each[0])) and _is_a_file(str(each[0]))],
        "is_a_refusal": not (is_miscalled or isinstance(error, NEVER_WRITTEN)),
        "missing": error.name if isinstance(error, ModuleNotFoundError) else None,
    }


def _is_a_file(name: str) -> bool:
    return not Path(name).name.startswith("<")
