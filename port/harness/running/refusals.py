"""Tell from a program's complaint that it was refused a write, and where.

The system tells only the program. This is no guard: a write that it misses was still refused.
"""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from port.harness.errors import ConfinementError
from port.harness.running import attributes, confinement
from port.harness.running.workspace import Workspace

REFUSED = re.compile(r"permission denied|not permitted|read-?only (database|file)", re.IGNORECASE)
UNOPENED = re.compile(r"(could ?n[o']t|cannot|unable to) (open|write|create)", re.IGNORECASE)
ABSENT = re.compile("No such file|does not exist")
PATHS = re.compile(r"""(?<!\w)['"‘“]([^'"’”\n]+)['"’”]|(?<![\w'"‘“])(~?/[^\s'":,]+)""")


def needs_another_run(complaints: Iterable[str], side: str, space: Workspace, pid: int) -> bool:
    """Whether a run was refused a write that a fuller copy allows. Any other refusal is an error.

    `complaints` are its error, its warnings and what it printed on stderr.
    """
    widened = [path for path in attributes.refused(space.base) if space.widen(path)]
    if widened:  # R's Sys.chmod, for one, makes no complaint
        return True
    complaints = [each for each in complaints if REFUSED.search(each) or UNOPENED.search(each)]
    if not complaints or not confinement.is_available():
        return False
    folder, held_open = _state_of(pid, space)
    for complaint in complaints:
        if ABSENT.search(complaint):
            continue
        is_surely_refused = REFUSED.search(complaint) is not None
        paths = list(_named(complaint, folder, space))
        if not paths and "database" in complaint:  # SQLite names no file, but holds it open
            paths = held_open
        for path in paths:
            if (is_surely_refused or _is_about_writing(complaint)) and _user_may_write(path):
                if space.widen(path):
                    return True
                raise ConfinementError(_message(side, path, space))
    return False


def _is_about_writing(complaint: str) -> bool:
    return re.search(r"writ|creat|png|jpeg|tiff|pdf|svg|plot|grid|database", complaint) is not None


def _named(complaint: str, folder: Path, space: Workspace) -> Iterator[Path]:
    """The paths in a complaint that lead out of the copy. A relative one may be a link's."""
    for found in PATHS.finditer(complaint):
        name = os.path.expanduser(found[1] or found[2])  # noqa: PTH111  (it must not raise)
        with contextlib.suppress(OSError, ValueError):  # most quoted words are no paths
            path = (folder / name).resolve()
            if not path.is_relative_to(space.base):
                yield path


def _state_of(pid: int, space: Workspace) -> tuple[Path, list[Path]]:
    """A worker's working folder, and the files that it holds open outside the check's folders."""
    import psutil

    folder = space.start
    paths = []
    with contextlib.suppress(psutil.Error):
        process = psutil.Process(pid)
        paths = [Path(file.path) for file in process.open_files()]
        folder = Path(process.cwd())
    return folder, [path for path in paths if not path.is_relative_to(space.base.parent)]


def _user_may_write(path: Path) -> bool:
    """If not, the code fails in the same way outside a check."""
    nearest = next(each for each in [path, *path.parents] if os.path.lexists(each))
    return os.access(nearest, os.W_OK)


def _message(side: str, path: Path, space: Workspace) -> str:
    start = f"{side} tried to change {path}, and a check may write only in its copy of the project."
    if any(map(path.is_relative_to, space.roots)):
        return f"{start} Reach that file by a relative path from where the code starts."
    folder = next(each for each in path.parents if each.is_dir())
    return (
        f"{start} Write inside the project, or let both sides really write there with "
        f"--allow-write {folder} (allow_write= in Python)."
    )
