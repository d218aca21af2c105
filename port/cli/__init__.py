"""The `lsqport` command. A command's module, and with it NumPy, loads only once the arguments are sound."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

from port.cli.arguments import parser
from port.errors import PortError


def main(argv: Sequence[str] | None = None) -> int:
    """Return 0 for success, 1 if R and Python differ, and 2 if the command could not do its job."""
    arguments = parser().parse_args(argv)
    try:
        status = import_module(f"port.cli.{arguments.command}").run(arguments)
        sys.stdout.flush()
        return status
    except PortError as problem:
        print(f"lsqport: {problem}", file=sys.stderr)
    except MemoryError:
        print("lsqport: there is not enough memory for this job. Use fewer rows or columns.", file=sys.stderr)
    except BrokenPipeError:  # the reader, such as head, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        print("lsqport: interrupted.", file=sys.stderr)
        return 130
    return 2
