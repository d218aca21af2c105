"""A copy of a script's project, in which the script may write what it likes."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import Self

from port.errors import InputError

MOST_FILES = 20_000
MOST_BYTES = 2 * 10**9
LARGEST_TABLE = 500 * 10**6
PROJECT_MARKS = (".git", ".here", "*.Rproj", "renv.lock", "DESCRIPTION", "pyproject.toml")
LEFT_EMPTY = {".git", ".hg", ".Rproj.user", "node_modules", "__pycache__", "renv"}
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
CODE = {".r", ".py"}
TABLES = {".csv", ".tsv"}


class Scratch:
    """The copy lies under `base` at the project's own full path, so one prefix tells them apart."""

    def __init__(self, script: Path, code: str) -> None:
        self.project, files = _project(script, code)
        self._folder = tempfile.TemporaryDirectory(prefix="lsqport-", ignore_cleanup_errors=True)
        self.base = Path(self._folder.name).resolve()
        self.script = self.copy_of(script)
        self._stamps = {}
        for path in files:
            copy = self.copy_of(path)
            if path.is_dir():
                copy.mkdir(parents=True, exist_ok=True)
                continue
            if path.suffix.lower() in CODE:
                text = path.read_bytes().decode(errors="surrogateescape")
                copy.write_bytes(self.redirected(text).encode(errors="surrogateescape"))
            else:
                shutil.copyfile(path, copy)
            shutil.copystat(path, copy)
            self._stamps[copy] = _stamp(copy)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._folder.cleanup()

    def copy_of(self, path: Path) -> Path:
        """Where one of the project's files is in the copy."""
        return self.base / path.relative_to(path.anchor)

    def redirected(self, code: str) -> str:
        """Code in which any quoted path that leads into the project leads into the copy."""
        spellings = [self.project.as_posix()]
        if self.project.is_relative_to(Path.home()):
            spellings.append(Path("~", self.project.relative_to(Path.home())).as_posix())
        quoted_path = f"""(?<=["'])({"|".join(map(re.escape, spellings))})(?=["'/])"""
        return re.sub(quoted_path, lambda _: self.copy_of(self.project).as_posix(), code)

    def in_the_project(self, text: str) -> str:
        """A path or a message, as it would read had the script run where it stands."""
        return without_base(text, self.base, self.project)

    def written(self) -> dict[str, str | None]:
        """The files that have been written, from the script's folder. Only tables have text."""
        files = {}
        for path in sorted(_contents(self.copy_of(self.project))):
            if path.is_file() and self._stamps.get(path) != _stamp(path):
                name = Path(os.path.relpath(path, self.script.parent)).as_posix()
                is_a_table = path.suffix.lower() in TABLES and path.stat().st_size <= LARGEST_TABLE
                files[name] = path.read_text("utf-8-sig", "replace") if is_a_table else None
        return files


def without_base(text: str, base: PurePath, project: PurePath) -> str:
    """Text whose paths into a copy lead into the project. R writes Windows' paths with / too."""
    return text.replace(str(base), project.drive).replace(base.as_posix(), project.drive)


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_mtime_ns, status.st_size


def _project(script: Path, code: str) -> tuple[Path, list[Path]]:
    """The folder to copy, and its contents. It holds at least all that `code` reaches by ../."""
    steps_up = max(
        (each.count("..") for each in re.findall(r"[\"']((?:\.\./?)+)", code)), default=0
    )
    least = script.parents[min(steps_up, len(script.parents) - 2)]
    folders = [least]
    for folder in [least, *least.parents]:
        if Path.home().is_relative_to(folder):
            break
        if any(any(folder.glob(mark)) for mark in PROJECT_MARKS):
            folders.insert(0, folder)
            break
    for folder in folders:
        if (contents := _within_limits(folder)) is not None:
            return folder, contents
    raise InputError(
        f"A script runs in a copy of its folder, but {least} holds over {MOST_FILES:,} files or "
        f"{MOST_BYTES // 10**9} GB. Move {script.name} and its data to a folder of their own."
    )


def _within_limits(folder: Path) -> list[Path] | None:
    contents = [folder]
    size = 0
    for path in _contents(folder):
        contents.append(path)
        size += path.stat().st_size
        if len(contents) > MOST_FILES or size > MOST_BYTES:
            return None
    return contents


def _contents(folder: Path) -> Iterator[Path]:
    """Links are followed, since a write through a copied link would reach the user's file."""
    for parent, folders, files in os.walk(folder, followlinks=True):
        here = Path(parent)
        for name in [*folders, *files]:
            path = here / name
            if (path.is_dir() or path.is_file()) and os.access(path, os.R_OK):
                yield path
        folders[:] = [name for name in folders if _is_worth_copying(here / name)]


def _is_worth_copying(folder: Path) -> bool:
    leads_back = folder.is_symlink() and folder.parent.resolve().is_relative_to(folder.resolve())
    is_a_cache = folder.name.startswith(".") and folder.name.endswith("cache")
    if leads_back or is_a_cache or folder.name in LEFT_EMPTY or not os.access(folder, os.X_OK):
        return False
    return not any((folder / mark).exists() for mark in ENVIRONMENT_MARKS)
