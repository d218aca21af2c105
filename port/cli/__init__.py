"""The `lsqport` command. A command's module, and NumPy, load only once its arguments parse."""

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from port.cli import failures
from port.cli.arguments import parse

COULD_NOT_RUN = 2
INTERRUPTED = 130
OBJECTS_BETWEEN_SEARCHES = 100_000  # a command goes on importing as it runs


def main(argv: Sequence[str] | None = None) -> int:
    """Return 0 for success, 1 if the port needs mending, and 2 if the command does."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows would redirect in its own code page
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    arguments = parse(argv)
    try:
        if arguments.command == "compare":
            for name in {"SIGTERM", "SIGHUP"} & vars(signal).keys():  # to leave no old verdict
                signal.signal(getattr(signal, name), signal.default_int_handler)
            import_module("port.harness.r.process").start_early()
            if not arguments.allow_write:
                servers = import_module("port.harness.python.fork_server")
                servers.start_early(arguments.python, arguments.port)
        status: int = _load(arguments.command).run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("lsqport: interrupted.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:  # the reader, such as head, has seen enough
        _abandon_output()
        return COULD_NOT_RUN
    except Exception as problem:  # Python's own status for this would be 1, which means "differ"
        print(f"lsqport: {failures.explain(problem)}", file=sys.stderr)
        try:
            sys.stdout.flush()
        except OSError:
            _abandon_output()
        return COULD_NOT_RUN
    return status


def _load(command: str) -> ModuleType:
    """Imports make many objects that last. Searching them for garbage is wasted time."""
    gc.disable()
    try:
        return import_module(f"port.cli.{command}")
    finally:
        gc.freeze()
        gc.set_threshold(OBJECTS_BETWEEN_SEARCHES)
        gc.enable()


def _abandon_output() -> None:
    """Or Python would try again to write it on the way out, and fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
