"""Which Python runs a port."""

import os
import shutil
import sys
from pathlib import Path

from port.errors import InputError

INSIDE_AN_ENVIRONMENT = ("bin/python", "Scripts/python.exe", "python.exe")


def find(python: str | os.PathLike[str] | None) -> Path:
    """The one that is named, or that of the active environment, or else our own.

    An environment's folder stands for its Python. Links are not followed, since a virtual
    environment's Python is a link that must be called by its own name.
    """
    if python is None:
        active = os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX")
        return (active and _inside(Path(active))) or Path(sys.executable)
    found = _inside(Path(python).expanduser()) or shutil.which(Path(python).expanduser())
    if found is None:
        raise InputError(
            f"There is no Python at {python}. Name the program, as in .venv/bin/python, "
            "or its environment's folder."
        )
    return Path(found).absolute()


def _inside(folder: Path) -> Path | None:
    return next(
        (folder / name for name in INSIDE_AN_ENVIRONMENT if (folder / name).is_file()), None
    )


def lacks(module: str, python: Path) -> str:
    """What to say when a port's import fails."""
    return (
        f"The port imports {module}, which {python} cannot find. Install it there, or mend the "
        "import. To use another environment, activate it or name it with --python PATH (python= "
        "in Python)."
    )
