"""Confinement on Linux. A port's own interpreter may run this."""

import ctypes
import os
from typing import Any

from . import attributes
from .policy import DEVICES, Policy

SEMAPHORES = "/dev/shm"
"""Where Linux keeps the locks without which no pool of processes starts."""
SET_CHILD_SUBREAPER = 36
"""With this, a process adopts its orphaned descendants, so that they can be ended with it."""


def confine(policy: Policy) -> None:
    """Confine this process for good. It must be a new fork, which has only one thread."""
    from landlockpy import AccessFS, AccessNet, Ruleset, Scope

    writing = AccessFS.WRITE_FILE | AccessFS.TRUNCATE | AccessFS.REFER
    for right in AccessFS:
        if str(right.name).startswith(("MAKE_", "REMOVE_")):
            writing |= right
    options: dict[str, Any] = {"handled_fs": writing, "handled_net": AccessNet.NONE}
    if policy.is_isolated:
        writing |= AccessFS.RESOLVE_UNIX
        scopes = Scope.ABSTRACT_UNIX_SOCKET | Scope.SIGNAL
        options = {"handled_fs": writing, "handled_net": None, "scoped": scopes}
    ctypes.CDLL(None).prctl(SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    folders = [*policy.writable, SEMAPHORES]
    if policy.supervisor:
        attributes.submit_to(policy.supervisor, folders)
    with Ruleset(**options) as ruleset:
        for folder in filter(os.path.isdir, folders):
            ruleset.allow_path(folder, writing)
        for device in filter(os.path.exists, DEVICES):
            ruleset.allow_path(device, AccessFS.WRITE_FILE | AccessFS.TRUNCATE)
        ruleset.restrict()
