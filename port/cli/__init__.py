"""The `lsqport` command. A command's module, and with it NumPy, loads only once the arguments are sound."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from port.cli.arguments import parse
from port.errors import PortError


def main(argv: Sequence[str] | None = None) -> int:
    """Return 0 for success, 1 if R and Python differ, and 2 if the command could not do its job."""
    arguments = parse(argv)
    try:
        status = _load(arguments.command).run(arguments)
        sys.stdout.flush()
        return status
    except PortError as problem:
        print(f"lsqport: {problem}", file=sys.stderr)
    except MemoryError:
        print(
            "lsqport: there is not enough memory for this job. Use fewer rows or columns.",
            file=sys.stderr,
        )
    except BrokenPipeError:  # the reader, such as head, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        print("lsqport: interrupted.", file=sys.stderr)
        return 130
    return 2


def _load(command: str) -> ModuleType:
    """Imports make many objects that last. Searching them for garbage, now and at exit, is wasted time."""
    gc.disable()
    try:
        return import_module(f"port.cli.{command}")
    finally:
        gc.freeze()
        gc.enable()
