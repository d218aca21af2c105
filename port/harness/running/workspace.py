"""One side's copy of its project, with a temporary folder and caches of its own."""

import contextlib
import os
import re
import shutil
import stat
import time
import weakref
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import NamedTuple, Self

from port.errors import InputError
from port.harness.running import confinement, janitor, project
from port.harness.running.policy import Policy
from port.harness.running.project import Entry

COPIED_FILES = 1000
COPIED_BYTES = 50 * 10**6
"""The smallest files are copied, up to these totals. The rest are links, until one is written."""
CODE = (".r", ".py", ".rmd", ".qmd", ".rprofile")
"""These are always copied, with their paths into the project turned to the copy."""
SETTLED_NANOSECONDS = 2 * 10**9
"""Some disks keep times this coarsely, so a newer file could change again unseen."""
OWN = ".lsqport"

Stamp = tuple[int, ...]


class Changes(NamedTuple):
    """What a run did in the copy, by the paths of the project's own files."""

    written: list[Path]
    read: list[Path]
    listed: list[Path]


class Workspace:
    """The copy lies under `base` at the project's own full path, so one prefix tells them apart.

    `folders` are those that could be the project, and the first that is small enough is taken.
    With none, nothing is copied until something is written in the working folder.
    """

    def __init__(self, folders: Sequence[Path], start: Path | None = None) -> None:
        self.base = janitor.new_folder()
        self.close = weakref.finalize(self, _remove, self.base, os.getpid())
        self.own = self.base / OWN
        self.roots: list[Path] = []
        self.folder = start or Path.cwd()
        """The user's folder that stands for the one in which code starts."""
        self._candidates = list(folders)
        self._wanted: set[str] = set()
        """What must be copied, and not linked, since a run has tried to write to it."""
        self._originals: dict[str, tuple[Entry, bool] | None] = {}
        """What each part of the copy was made from, and whether it is a link."""
        self._entries: set[str] = set()
        """The parts of the copy that no run has written to."""
        self._stamps: dict[str, Stamp] = {}
        self._is_surveyed = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def project(self) -> Path:
        """The folder from which the files that are written get their names."""
        return next(iter([*self.roots, *self._candidates]), self.folder)

    @property
    def start(self) -> Path:
        """The folder in which code starts."""
        return self.copy_of(self.folder)

    def policy(self, allowed: Sequence[Path] = (), *, is_isolated: bool = False) -> Policy:
        """What a process that works here may do."""
        return confinement.policy([str(self.base), *map(str, allowed)], is_isolated=is_isolated)

    @property
    def variables(self) -> dict[str, str]:
        """The environment variables that lead programs to its temporary folder and its caches."""
        cache = str(self.own / "cache")
        variables = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self.own / "tmp"))
        names = ("XDG_CACHE_HOME", "R_USER_CACHE_DIR", "NUMBA_CACHE_DIR", "IPYTHONDIR")
        return variables | dict.fromkeys((*names, "MPLCONFIGDIR"), cache)

    # Paths

    def copy_of(self, path: Path) -> Path:
        """Where a path leads here: into the copy if it is the project's, and otherwise as it is."""
        if any(map(path.is_relative_to, self.roots)):
            return self.base / path.relative_to(path.anchor)
        return path

    def redirected(self, text: str, *, quoted: bool = True) -> str:
        """Code in which quoted paths into the project lead into the copy, or else one such path."""
        for root in self.roots:
            spellings = [root.as_posix()]
            if root.is_relative_to(Path.home()):
                spellings.append(Path("~", root.relative_to(Path.home())).as_posix())
            either = "|".join(map(re.escape, spellings))
            pattern = f"""(?<=["'])({either})(?=["'/])""" if quoted else f"^({either})(?=/|$)"
            text = re.sub(pattern, self.copy_of(root).as_posix().replace("\\", r"\\"), text)
        return text

    def restored(self, text: str) -> str:
        """A path or a message, as it would read had the code run where it stands."""
        return without_base(text, self.base, self.project)

    # Making the copy

    def refresh(self) -> None:
        """Make the copy as the project is now. What has changed in neither serves again."""
        if not self._is_surveyed:
            self.changes()
        self.expect_changes()
        for name in ("tmp", "cache"):
            janitor.remove(self.own / name)
            (self.own / name).mkdir(parents=True)
        self.copy_what_differs()

    def undo_changes(self) -> bool:
        """Make the copy fresh while a worker stays in it, and say whether anything had changed."""
        before = dict(self._stamps)
        self.changes()
        if self._stamps == before:
            return False
        self.copy_what_differs()
        return True

    def copy_what_differs(self) -> None:
        """Undo the changes that `changes` has found, and take up those in the project."""
        wanted = self._plan()
        self._entries = set(wanted)
        for path in sorted(self._originals, reverse=True):
            if path in self._originals and self._originals[path] != wanted.get(path, "absent"):
                self._discard(path)
        settled = time.time_ns() - SETTLED_NANOSECONDS
        made = [path for path in wanted if path not in self._originals]
        for path in made:
            entry, is_linked = wanted[path]
            with contextlib.suppress(FileNotFoundError):  # it has just been deleted
                self._make(path, entry, is_linked=is_linked)
                is_settled = entry.changed < settled or is_linked
                self._originals[path] = wanted[path] if is_settled else None

    def copy_font_lists(self) -> None:
        """Start the caches with the user's settings and lists of fonts, which are slow to make."""
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        settings = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        folders = [cache / "matplotlib", settings / "matplotlib", Path.home() / ".matplotlib"]
        if "MPLCONFIGDIR" in os.environ:
            folders = [Path(os.environ["MPLCONFIGDIR"])]
        for folder in folders:
            with contextlib.suppress(OSError):  # most users lack most of these
                shutil.copytree(folder, self.own / "cache", dirs_exist_ok=True)

    def replace(self, file: Path, code: str) -> None:
        """Put other code in the copy of a file, until the next `refresh`."""
        if str(file) in self._originals and not self.copy_of(file).is_symlink():
            self._discard(str(file))
            self.copy_of(file).write_text(self.redirected(code), "utf-8")
            self._stamps[str(file)] = _stamp(self.copy_of(file).lstat())
            self._originals[str(file)] = None

    def widen(self, path: Path) -> bool:
        """Have the next copy hold a path that this one could not write to, if that is in order."""
        for each, original in self._originals.items():
            if original is not None and original[1] and path.is_relative_to(Path(each).resolve()):
                is_new = each not in self._wanted
                self._wanted.add(each)
                return is_new
        here = self.folder
        is_apart = not any(map(here.is_relative_to, self.roots))
        if is_apart and path.is_relative_to(here) and not Path.home().is_relative_to(here):
            self.roots.append(here)
            return True
        return False

    def _plan(self) -> dict[str, tuple[Entry, bool]]:
        """What the copy is to hold, and which of that as links."""
        entries: dict[str, Entry] = {}
        while self._candidates and not self.roots:
            folder = self._candidates.pop(0)
            try:
                entries = project.contents(folder)
            except InputError:
                if not self._candidates:
                    self._candidates = [folder]
                    raise
            else:
                self.roots.append(folder)
        for root in self.roots:
            if str(root) not in entries:
                entries |= project.contents(root, self._wanted)

        linked = {path for path, entry in entries.items() if entry.kind == "tool"}
        files = sorted((each.size, path) for path, each in entries.items() if each.kind == "file")
        most_files = len(files) if self._wanted else COPIED_FILES
        total = 0
        for count, (size, path) in enumerate(files):
            total += size
            is_spare = total > COPIED_BYTES or count >= most_files
            if is_spare and path not in self._wanted and not path.lower().endswith(CODE):
                linked.add(path)
        return {path: (entry, path in linked) for path, entry in entries.items()}

    def _place(self, path: str) -> Path:
        return Path(f"{self.base}{os.path.splitdrive(path)[1]}")

    def _make(self, path: str, entry: Entry, *, is_linked: bool) -> None:
        copy = self._place(path)
        if entry.kind == "folder":
            copy.mkdir(parents=True, exist_ok=True)
        elif is_linked or not os.access(path, os.R_OK):
            copy.symlink_to(path, target_is_directory=entry.kind == "tool")
        else:
            if path.lower().endswith(CODE):
                code = Path(path).read_bytes().decode(errors="surrogateescape")
                copy.write_bytes(self.redirected(code).encode(errors="surrogateescape"))
            else:
                shutil.copyfile(path, copy)
            shutil.copymode(path, copy)
            os.utime(copy, ns=(0, entry.modified))
        status = copy.lstat()
        self._stamps[path] = _stamp(status)
        _mark_unread(str(copy), status)

    def _discard(self, path: str) -> None:
        copy = self._place(path)
        if copy.is_dir() and not copy.is_symlink():
            janitor.remove(copy)
            for inner in [each for each in self._originals if each.startswith(path + os.sep)]:
                self._discard(inner)
        else:
            with contextlib.suppress(FileNotFoundError, NotADirectoryError):
                copy.unlink()
        self._originals.pop(path, None)
        self._stamps.pop(path, None)

    # Reading it afterwards

    def changes(self) -> Changes:
        """What has been done in the copy since this was last asked, or since `refresh`.

        A file's time of access shows that it was read, whatever code read it.
        """
        changes = Changes([], [], [])
        before = self._stamps
        self._stamps = {}
        parents = {str(parent) for root in self.roots for parent in root.parents}
        waiting = [str(self.base)]
        while waiting:
            folder = waiting.pop()
            with contextlib.suppress(OSError), os.scandir(folder) as entries:
                for each in entries:
                    if each.name != OWN:
                        waiting += self._survey(each, before, parents, changes)
            with contextlib.suppress(OSError):
                _mark_unread(folder, os.lstat(folder))
        for path in before.keys() - self._stamps.keys():
            self._originals[path] = None
        self._is_surveyed = True
        return Changes(*map(sorted, changes))

    def expect_changes(self) -> None:
        """Note that code is about to run here, so that the next `refresh` looks at the copy."""
        self._is_surveyed = False

    def _survey(
        self, each: os.DirEntry[str], before: dict[str, Stamp], parents: set[str], found: Changes
    ) -> list[str]:
        """Note one entry of the copy, and return it if it is a folder to look into."""
        path = self._drive + each.path.removeprefix(str(self.base))
        status = each.stat(follow_symlinks=False)
        is_folder = each.is_dir(follow_symlinks=False)
        if path in parents and path not in before:
            return [each.path]
        self._stamps[path] = _stamp(status)
        if self._stamps[path] != before.get(path):
            self._originals[path] = None
            self._entries.discard(path)
            if each.is_file() and "__pycache__" not in path:
                found.written.append(Path(path))
        elif status.st_atime_ns and path in self._entries:
            if is_folder:
                found.listed.append(Path(path))
            elif each.is_file():
                found.read.append(Path(path))
        if is_folder:
            return [each.path]
        _mark_unread(each.path, status)
        return []

    @property
    def _drive(self) -> str:
        return self.roots[0].drive if self.roots else ""

    def written_files(self, changes: Changes) -> dict[str, bytes]:
        """What each file that was written holds, by its place in the project."""
        files = {}
        for path in changes.written:
            content = self._place(str(path)).read_bytes()
            if b"\0" not in content:
                content = content.replace(os.fsencode(self.base), b"")
            files[place_in(self.project, path)] = content
        return files


def place_in(folder: Path, path: Path) -> str:
    """A file's name, from a folder."""
    return Path(os.path.relpath(path, folder)).as_posix()


def without_base(text: str, base: PurePath, root: PurePath) -> str:
    """Text whose paths into a copy lead into the project. R writes Windows' paths with / too."""
    return text.replace(str(base), root.drive).replace(base.as_posix(), root.drive)


def _stamp(status: os.stat_result) -> Stamp:
    if stat.S_ISDIR(status.st_mode):
        return (status.st_mode,)
    return status.st_mode, status.st_size, status.st_mtime_ns, status.st_ino


def _mark_unread(path: str, status: os.stat_result) -> None:
    if status.st_atime_ns and os.utime in os.supports_follow_symlinks:
        os.utime(path, ns=(0, status.st_mtime_ns), follow_symlinks=False)


def _remove(base: Path, owner: int) -> None:
    if os.getpid() == owner:  # a forked child must leave its parent's copy alone
        janitor.remove(base)
