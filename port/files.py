"""Write outputs whole or not at all."""

import uuid
from collections.abc import Mapping
from pathlib import Path

from port.errors import InputError


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Write every file beside its place, and move them in only when all are complete."""
    drafts = {path: path.with_name(f".{uuid.uuid4().hex}.part") for path in contents}
    try:
        for path, draft in drafts.items():
            if path.is_dir():
                raise InputError(
                    f"Cannot write {path}: it is a folder. Move it, or choose another place."
                )
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(contents[path])
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as problem:
        raise InputError(
            f"Cannot write {path}: {problem.strerror}. Choose another place."
        ) from None
    finally:
        for draft in drafts.values():
            if draft.exists():
                draft.unlink()
