"""One line about whatever stopped a command."""

import traceback
from pathlib import Path

from port.errors import PortError


def explain(problem: Exception) -> str:
    """Name the cause and the remedy, with no traceback."""
    if isinstance(problem, PortError):
        return "\n".join([str(problem), *getattr(problem, "__notes__", [])])
    if isinstance(problem, MemoryError):
        return "there is not enough memory for this job. Use fewer rows or columns."
    if isinstance(problem, OSError):
        what = problem.filename or "the output"
        return f"cannot use {what}: {problem.strerror or problem}. Check the path and the disk."
    place = traceback.extract_tb(problem.__traceback__)[-1]
    return (
        f"unexpected {type(problem).__name__} at {Path(place.filename).name}, line {place.lineno}: "
        f"{problem}. This is a fault in lsqport; please report it with the command that you ran."
    )
