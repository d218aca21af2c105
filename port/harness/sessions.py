"""What the checks of functions and of scripts share: their options, and their R."""

import contextlib
import os
import queue
import threading
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path

from port.errors import InputError
from port.harness.r.caller import Caller
from port.harness.r.confines import Confines
from port.harness.r.session import RSession
from port.harness.running import confinement
from port.harness.running.workspace import Workspace

ONE_AT_A_TIME = threading.RLock()  # a check is several requests, and another's reset would undo it
NEEDS_R = "Finding the line at which they part needs R, and this run replays a record."
RUNS_ONCE = (
    "No line is named, because that takes further runs, and they could not be confined here."
)

Folders = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def check_options(tolerance: object, timeout: object) -> None:
    """Refuse these options before anything runs, if they make no sense."""
    if not isinstance(tolerance, Mapping | None):
        raise InputError(
            f'tolerance takes the options of compare, as in tolerance={{"rtol": {tolerance!r}}}.'
        )
    if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
        raise InputError(f"timeout must be a number of seconds above 0, not {timeout!r}.")


def allowed_folders(folders: Folders) -> list[Path]:
    """The folders in which the user lets both sides write."""
    several = [folders] if isinstance(folders, str | os.PathLike) else folders
    paths = [Path(each).expanduser().resolve() for each in several]
    for path in paths:
        if not path.is_dir():
            raise InputError(f"Writing is allowed in {path}, which is no folder. Make it first.")
    return paths


@cache
def shared_session() -> RSession:
    """The R that checks use unless they are given one."""
    return RSession()


@contextlib.contextmanager
def spare_session() -> Iterator[RSession]:
    """A silent R for one thread to confine. It serves again, unless that ends in an error."""
    spares = _spare_sessions(os.getpid())
    try:
        session = spares.get_nowait()
    except queue.Empty:
        session = RSession(echo=False)
    try:
        yield session
    except BaseException:
        session.close()  # it may be in the middle of a request
        raise
    session.release()
    spares.put(session)


@cache
def _spare_sessions(owner: int) -> queue.SimpleQueue[RSession]:
    return queue.SimpleQueue()


def r_workspace(folders: list[Path], start: Path) -> Workspace:
    """R's copy of a project. The last one serves again, since checks often come in hundreds."""
    return _kept_workspace(tuple(folders), start, os.getpid())


@lru_cache(maxsize=1)
def _kept_workspace(folders: tuple[Path, ...], start: Path, owner: int) -> Workspace:
    return Workspace(folders, start)


@contextlib.contextmanager
def confined(r: Caller, confines: Confines) -> Iterator[None]:
    """For a while, have whatever R answers for `r` be clean, and work in a copy of the project."""
    if r.live is None:
        yield
        return
    with r.live.checking(confines):
        yield
        r.note_versions()


def why_no_further_run(r: Caller) -> str | None:
    """Why the two sides cannot be run again to find the line, if they cannot."""
    if r.live is None:
        return NEEDS_R
    return None if confinement.is_available(isolating=True) else RUNS_ONCE
