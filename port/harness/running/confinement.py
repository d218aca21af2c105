"""Have the operating system refuse every write outside a few folders.

Linux does it by Landlock and macOS by its sandbox. Both bind compiled code and child programs too.
"""

import ctypes
import json
import os
import shutil
import sys
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from port.harness.errors import ConfinementError
from port.harness.running import attributes, landlock
from port.harness.running.policy import DEVICES, Policy

SETTING = "LSQPORT_UNCONFINED"
FILES_ABI = 3
"""The first version of Landlock, in Linux 6.2, that also refuses to truncate a file."""
NETWORK_ABI = 4


def is_available(*, isolating: bool = False) -> bool:
    """Whether this system can confine a process, and the user has not asked to do without."""
    if os.environ.get(SETTING) == "1":
        return False
    if sys.platform == "darwin":
        return shutil.which("sandbox-exec") is not None
    return landlock_version() >= (NETWORK_ABI if isolating else FILES_ABI)


def is_by_landlock() -> bool:
    """Whether Linux confines. Only there can a confined process be confined further."""
    return sys.platform == "linux" and is_available()


def require() -> None:
    """Stop, unless a user's file can run confined or the user has accepted that it does not."""
    if not is_available() and os.environ.get(SETTING) != "1":
        raise ConfinementError(
            "This system cannot keep the code from changing your files, so it was not run. That "
            f"takes macOS, or Linux 6.2 or later with Landlock. Set {SETTING}=1 to let each side "
            "run once, unconfined."
        )


@cache
def landlock_version() -> int:
    """Zero if the kernel has none, or a container forbids it."""
    if sys.platform != "linux":
        return 0
    import landlockpy

    try:
        return int(landlockpy.abi_version())
    except OSError:
        return 0


def policy(writable: list[str], *, is_isolated: bool = False) -> Policy:
    """The policy for a user's code. On Linux, this process rules on its changes of attributes."""
    return Policy(writable, is_isolated, attributes.supervisor() if is_by_landlock() else "")


def confined(command: Sequence[str | Path], policy: Policy) -> tuple[list[Any], dict[str, Any]]:
    """The command that starts a program confined, where that can be, and the options for Popen."""
    if not is_available():
        return [*command], {}
    if sys.platform == "darwin":
        return ["sandbox-exec", "-p", sandbox_profile(policy), *command], {}
    return [*command], {"preexec_fn": partial(confine, policy)}


def confine(policy: Policy) -> None:
    """Confine this process for good. It must be a new fork, which has only one thread."""
    if sys.platform == "darwin":  # this is the call that sandbox-exec makes
        problem = ctypes.c_char_p()
        profile = sandbox_profile(policy).encode()
        if ctypes.CDLL(None).sandbox_init(profile, ctypes.c_uint64(0), ctypes.byref(problem)):
            raise ConfinementError(f"macOS could not confine a check: {problem.value!r}.")
    else:
        landlock.confine(policy)


def sandbox_profile(policy: Policy) -> str:
    """The policy in the language of macOS's sandbox, in which the last rule that fits decides."""
    places = [f"(literal {json.dumps(device)})" for device in DEVICES]
    for folder in [*policy.writable, "/dev/fd"]:
        places.append(f"(subpath {json.dumps(folder, ensure_ascii=False)})")
    rules = ["(version 1)", "(allow default)", "(deny file-write* file-link)"]
    rules.append(f"(allow file-write* file-link {' '.join(places)})")
    if policy.is_isolated:
        rules.append("(deny network*)")
    return "\n".join(rules)
