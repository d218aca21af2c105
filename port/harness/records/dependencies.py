"""The state of the files and folders that R read, which says whether a record is still fresh."""

import glob
import hashlib
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from port.harness.r.caller import Read
from port.harness.records.folders import RECORDS_FOLDER

MADE_BY_TOOLS = {"__pycache__", ".git", ".hypothesis", ".pytest_cache", ".DS_Store"}
PART_OF_THE_MACHINE = [
    *(Path("/", name) for name in ("bin", "dev", "etc", "proc", "sys")),
    *(Path(root, name) for root in ("/usr", sys.prefix) for name in ("bin", "lib", "share")),
]
LISTING_PATTERNS = {
    "looked-for": "",
    "folder": "/*",
    "tree": "/**",
    "hidden-folder": "/.*",
    "hidden-tree": "/**/.*",
}


def observe(reads: Iterable[Read], anchor: Path) -> dict[str, dict[str, str | None]]:
    """A hash of each file that was read and of each listing, under paths relative to `anchor`."""
    files: dict[str, str | None] = {}
    listings: dict[str, str | None] = {}
    for kind, path in reads:
        if any(map(path.is_relative_to, PART_OF_THE_MACHINE)) and not path.is_relative_to(anchor):
            continue
        name = Path(os.path.relpath(path, anchor)).as_posix()
        if kind == "file" or (kind in ("looked-for", "examined") and path.is_file()):
            files[name] = _hash_file(path)
        elif kind == "glob":
            listings[name] = _hash_listing(name, anchor)
        elif kind in LISTING_PATTERNS:
            pattern = glob.escape(name) + LISTING_PATTERNS[kind]
            listings[pattern] = _hash_listing(pattern, anchor)
    observed = {"files": files, "listings": listings}
    return {key: hashes for key, hashes in observed.items() if hashes}


def observe_working_folder(reads: Iterable[Read], anchor: Path) -> dict[str, str]:
    """Where Python was, if R found a file from there. Elsewhere R would find another."""
    if Read("working-folder", Path.cwd()) not in reads:
        return {}
    return {"folder": _working_folder(anchor)}


def first_change(step: dict[str, Any], anchor: Path) -> str | None:
    """Say what has changed since a step's dependencies were observed, if anything has."""
    if "folder" in step and step["folder"] != _working_folder(anchor):
        then = os.path.normpath(anchor / step["folder"])
        return f"R read from the working folder, which was {then}"
    for name, recorded in step.get("files", {}).items():
        if _hash_file(Path(os.path.normpath(anchor / name))) != recorded:
            return f"{name} has changed"
    for pattern, recorded in step.get("listings", {}).items():
        if _hash_listing(pattern, anchor) != recorded:
            return f"the files that match {pattern} have changed"
    return None


def _working_folder(anchor: Path) -> str:
    return Path(os.path.relpath(Path.cwd(), anchor)).as_posix()


def _hash_file(path: Path) -> str | None:
    """git may change a file's line ends, which changes nothing for R."""
    try:
        if not path.is_file():
            return None
        digest = hashlib.sha256()
        with path.open("rb") as file:
            while lines := file.readlines(2**20):
                digest.update(b"".join(lines).replace(b"\r\n", b"\n"))
    except OSError:
        return None
    return digest.hexdigest()


def _hash_listing(pattern: str, anchor: Path) -> str:
    # The anchor may not exist yet, so any ".." must be taken out before the disk is searched.
    full_pattern = os.path.normpath(Path(glob.escape(str(anchor)), pattern))
    names = []
    for match in glob.glob(full_pattern, recursive=True):  # noqa: PTH207  (Path.glob has no escape)
        name = Path(os.path.relpath(match, anchor))
        if MADE_BY_TOOLS.isdisjoint(name.parts) and RECORDS_FOLDER not in Path(match).parts:
            names.append(name.as_posix())
    return hashlib.sha256(os.fsencode("\n".join(sorted(names)))).hexdigest()
