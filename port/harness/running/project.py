"""Which folder is a file's project, and what it holds."""

import os
import re
import stat
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from port.errors import InputError
from port.harness.running import janitor

MOST_ENTRIES = 50_000
PROJECT_MARKS = (".git", ".here", "renv.lock", "DESCRIPTION", "pyproject.toml")
TOOLS_FOLDERS = {"node_modules", "renv"}
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


class Entry(NamedTuple):
    """A file or a folder, with enough of its state to tell that it has changed."""

    kind: str
    """ "file", "folder", or "tool" for a folder such as .git, which is not looked into."""
    size: int = 0
    modified: int = 0
    changed: int = 0


def folders_for(file: Path, code: str = "") -> list[Path]:
    """The folders that could be a file's project, the likeliest first.

    They are the nearest that is marked as a project, the working folder if it holds the file, and
    the least that holds all that `code` reaches by ../. Only the last may be the home folder.
    """
    ways_up = re.findall(r"[\"']((?:\.\./?)+)", code)
    steps_up = max((each.count("..") for each in ways_up), default=0)
    least = file.parents[max(0, min(steps_up, len(file.parents) - 2))]
    home = Path.home().resolve()
    around = [folder for folder in [least, *least.parents] if not home.is_relative_to(folder)]
    marked = next(filter(_is_marked, around), None)
    likely = [folder for folder in (marked, Path.cwd()) if folder in around]
    return list(dict.fromkeys([*filter(None, likely), least]))


def modified_times(folders: Collection[str]) -> list[int]:
    """Of those that exist. A library's changes when a package is installed in it, or removed."""
    return [Path(folder).stat().st_mtime_ns for folder in folders if Path(folder).exists()]


def _is_marked(folder: Path) -> bool:
    if any(os.path.lexists(folder / mark) for mark in PROJECT_MARKS):
        return True
    return any(folder.glob("*.Rproj"))


def contents(folder: Path, opened: Collection[str] = ()) -> dict[str, Entry]:
    """Everything in a folder, each part after its parent. Tools' folders must be `opened`.

    Links are followed, since a write through a copied link would aim at the user's file.
    """
    found = {str(folder): Entry("folder")}
    waiting = [str(folder)]
    while waiting:
        with os.scandir(waiting.pop()) as entries:
            for each in entries:
                entry = _entry(each, opened)
                if entry is not None:
                    found[each.path] = entry
                if entry is not None and entry.kind == "folder":
                    waiting.append(each.path)
                if len(found) > MOST_ENTRIES:
                    raise InputError(
                        f"A check runs in a copy of its folder, but {folder} holds over "
                        f"{MOST_ENTRIES:,} files. Move the code and its data to a folder of "
                        "their own."
                    )
    return found


def _entry(each: os.DirEntry[str], opened: Collection[str]) -> Entry | None:
    try:
        status = each.stat()
    except OSError:  # a link that leads nowhere
        return None
    if stat.S_ISREG(status.st_mode):
        return Entry("file", status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    if not stat.S_ISDIR(status.st_mode) or each.name == "__pycache__":
        return None
    path = Path(each.path)
    leads_back = each.is_symlink() and path.parent.resolve().is_relative_to(path.resolve())
    if leads_back or not os.access(path, os.R_OK | os.X_OK):
        return Entry("tool")
    is_a_tools = each.name.startswith((".", janitor.PREFIX)) or each.name in TOOLS_FOLDERS
    is_a_tools |= any(os.path.lexists(path / mark) for mark in ENVIRONMENT_MARKS)
    return Entry("tool" if is_a_tools and each.path not in opened else "folder")


def starting_folder(script: Path, code: str, folders: list[Path]) -> Path:
    """The script's own folder, unless more of its paths lead somewhere from the project's."""
    quoted = set(re.findall(r"""["']([^"'\n]{1,200}?[./][^"'\n]{1,200})["']""", code))

    def paths_that_lead_somewhere(folder: Path) -> int:
        holders = {name.rpartition("/")[0] for name in quoted} - {""}
        return sum(os.path.exists(folder / name) for name in quoted | holders)  # noqa: PTH110

    return max([script.parent, *folders], key=paths_that_lead_somewhere)
