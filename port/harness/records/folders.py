"""Where each test's record is kept, and which records have outlived their tests."""

import hashlib
import json
import re
from collections.abc import Collection, Iterable
from pathlib import Path

RECORDS_FOLDER = "r_records"


def record_path(test_file: Path, test_name: str) -> Path:
    """The record of a test. Two tests never share one, even where file names ignore case."""
    stem = re.sub(r"[^a-z0-9_]+", "-", test_name.lower()).strip("-")[:80]
    if stem != test_name:
        stem += "-" + hashlib.sha256(test_name.encode()).hexdigest()[:8]
    return test_file.parent / RECORDS_FOLDER / test_file.stem / f"{stem}.json"


def orphans(
    folders: Iterable[Path], collected_files: Collection[Path], in_use: Collection[Path]
) -> list[Path]:
    """The records whose tests are surely gone.

    Either their test file, in one of these `folders`, no longer exists, or it was collected whole
    and none of its tests uses them.
    """
    suspects: set[Path] = set()
    for test_file in collected_files:
        suspects.update(record_path(test_file, "").parent.glob("*.json"))
    for folder in folders:
        for records in (folder / RECORDS_FOLDER).glob("*"):
            if not (folder / f"{records.name}.py").exists():
                suspects.update(records.glob("*.json"))
    return sorted(path for path in suspects if path not in in_use and _is_record(path))


def _is_record(path: Path) -> bool:
    try:
        return {"format", "steps"} <= json.loads(path.read_bytes()).keys()
    except OSError, ValueError, AttributeError:
        return False
