"""Keep a confined process from changing the permissions, owner or times of the user's files.

Landlock does not govern these. So a seccomp filter holds up each system call that would change
them, until the process that runs the check has seen which file it is aimed at.
"""

from __future__ import annotations

import contextlib
import ctypes
import errno
import json
import os
import platform
import re
import select
import socket
import struct
import threading
from functools import cache
from pathlib import Path
from typing import NamedTuple


class SystemCall(NamedTuple):
    """Its numbers, and the positions of the arguments that say which file it changes."""

    x86_64: int
    aarch64: int | None
    descriptor: int | None = None
    path: int | None = None
    flags: int | None = None
    follows_links: bool = True


CALLS = {
    "chmod": SystemCall(90, None, path=0),
    "fchmod": SystemCall(91, 52, descriptor=0),
    "fchmodat": SystemCall(268, 53, descriptor=0, path=1),
    "fchmodat2": SystemCall(452, 452, descriptor=0, path=1, flags=3),
    "chown": SystemCall(92, None, path=0),
    "lchown": SystemCall(94, None, path=0, follows_links=False),
    "fchown": SystemCall(93, 55, descriptor=0),
    "fchownat": SystemCall(260, 54, descriptor=0, path=1, flags=4),
    "utime": SystemCall(132, None, path=0),
    "utimes": SystemCall(235, None, path=0),
    "futimesat": SystemCall(261, None, descriptor=0, path=1),
    "utimensat": SystemCall(280, 88, descriptor=0, path=1, flags=3),
    "setxattr": SystemCall(188, 5, path=0),
    "lsetxattr": SystemCall(189, 6, path=0, follows_links=False),
    "fsetxattr": SystemCall(190, 7, descriptor=0),
    "setxattrat": SystemCall(463, 463, descriptor=0, path=1, flags=2),
    "removexattr": SystemCall(197, 14, path=0),
    "lremovexattr": SystemCall(198, 15, path=0, follows_links=False),
    "fremovexattr": SystemCall(199, 16, descriptor=0),
    "removexattrat": SystemCall(466, 466, descriptor=0, path=1, flags=2),
}
SECCOMP_CALL = {"x86_64": 317, "aarch64": 277}
MACHINE = platform.machine()

# From Linux's audit.h, prctl.h, seccomp.h, filter.h and fcntl.h.
ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
NUMBER_AT = 0
ARCHITECTURE_AT = 4
SET_NO_NEW_PRIVILEGES = 38
SET_MODE_FILTER = 1
NEW_LISTENER = 8
LOAD_WORD = 0x20
JUMP_IF_EQUAL = 0x15
RETURN = 0x06
ALLOW = 0x7FFF0000
NOTIFY = 0x7FC00000
RECEIVE = 0xC0502100
SEND = 0xC0182101
CONTINUE = 1
AT_FDCWD = -100
AT_SYMLINK_NOFOLLOW = 0x100
PATH_MAX = 4096
INSTRUCTION = struct.Struct("HBBI")
NOTIFICATION = struct.Struct("QI4xi12x6Q")
RESPONSE = struct.Struct("QqiI")

MOST_BYTES = 2**16
"""Of the list of folders that a process may write in."""
OWN_PROCESS = re.compile(r"^/(proc/self(?=/)|proc/thread-self(?=/)|dev(?=/fd/))")


class Supervised(NamedTuple):
    """A confined process, with its children."""

    writable: list[str]
    refused: set[Path]


_supervised: dict[int, Supervised] = {}
"""By the descriptor on which their calls arrive."""


def supervisor() -> str:
    """The address at which this process rules on such calls, or "" on another processor."""
    return _supervisor(os.getpid()) if MACHINE in SECCOMP_CALL else ""


def submit_to(address: str, writable: list[str]) -> None:
    """From now on, have a supervisor refuse this process's changes outside some folders."""
    numbers = list(_calls_by_number())
    program = [
        INSTRUCTION.pack(LOAD_WORD, 0, 0, ARCHITECTURE_AT),
        # A 32-bit program numbers its calls otherwise.
        INSTRUCTION.pack(JUMP_IF_EQUAL, 0, len(numbers) + 1, ARCHITECTURES[MACHINE]),
        INSTRUCTION.pack(LOAD_WORD, 0, 0, NUMBER_AT),
    ]
    for position, number in enumerate(numbers):
        program.append(INSTRUCTION.pack(JUMP_IF_EQUAL, len(numbers) - position, 0, number))
    program += [INSTRUCTION.pack(RETURN, 0, 0, verdict) for verdict in (ALLOW, NOTIFY)]
    code = ctypes.create_string_buffer(b"".join(program))
    described = struct.pack("HP", len(program), ctypes.addressof(code))
    libc = ctypes.CDLL(None)
    libc.prctl(SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    listener = libc.syscall(SECCOMP_CALL[MACHINE], SET_MODE_FILTER, NEW_LISTENER, described)
    if listener < 0:  # a process can have only one supervisor, and some containers are one
        return
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
        channel.connect(address)
        socket.send_fds(channel, [json.dumps(writable).encode()], [listener])
    os.close(listener)


def refused(folder: Path) -> set[Path]:
    """The files whose change was refused to the running processes that may write in a folder."""
    processes = [each for each in list(_supervised.values()) if str(folder) in each.writable]
    return {file for each in processes for file in list(each.refused)}


@cache
def _calls_by_number() -> dict[int, SystemCall]:
    return {getattr(call, MACHINE): call for call in CALLS.values() if getattr(call, MACHINE)}


@cache
def _supervisor(owner: int) -> str:
    address = f"\0lsqport-{os.urandom(8).hex()}"
    channel = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
    channel.bind(address)
    threading.Thread(target=_supervise, args=[channel], name="lsqport", daemon=True).start()
    return address


def _supervise(channel: socket.socket) -> None:
    _supervised.clear()  # of those of a parent process
    waiting = select.poll()
    waiting.register(channel, select.POLLIN)
    while True:
        for descriptor, events in waiting.poll():
            if descriptor == channel.fileno():
                folders, listeners, _, _ = socket.recv_fds(channel, MOST_BYTES, 1)
                for listener in listeners:
                    _supervised[listener] = Supervised(json.loads(folders), set())
                    waiting.register(listener, select.POLLIN)
            elif events & select.POLLIN:
                with contextlib.suppress(OSError):  # the caller has been killed meanwhile
                    _rule_on(descriptor, _supervised[descriptor])
            else:
                waiting.unregister(descriptor)
                os.close(descriptor)
                del _supervised[descriptor]


def _rule_on(listener: int, process: Supervised) -> None:
    import fcntl  # Windows has none

    notification = fcntl.ioctl(listener, RECEIVE, bytes(NOTIFICATION.size))
    identity, pid, number, *arguments = NOTIFICATION.unpack(notification)
    error = 0
    try:
        file = _target(pid, _calls_by_number()[number], arguments)
        if not any(map(file.is_relative_to, process.writable)):
            error = errno.EACCES
            process.refused.add(file)
    except OSError as problem:
        error = problem.errno or errno.EACCES
    except (OverflowError, ValueError):  # the path's address is no address
        error = errno.EFAULT
    fcntl.ioctl(listener, SEND, RESPONSE.pack(identity, 0, -error, 0 if error else CONTINUE))


def _target(pid: int, call: SystemCall, arguments: list[int]) -> Path:
    """The file that a process's call would change."""
    process = f"/proc/{pid}"
    path = Path(process, "cwd")
    if call.descriptor is not None:
        descriptor = ctypes.c_int(arguments[call.descriptor]).value
        if descriptor != AT_FDCWD:
            path = Path(process, "fd", str(descriptor))
    name = ""
    if call.path is not None and arguments[call.path]:
        with Path(process, "mem").open("rb", buffering=0) as memory:
            memory.seek(arguments[call.path])
            name = os.fsdecode(memory.read(PATH_MAX).partition(b"\0")[0])
    path /= OWN_PROCESS.sub(process, name)

    follows_links = call.follows_links
    if call.flags is not None and name:
        follows_links = not arguments[call.flags] & AT_SYMLINK_NOFOLLOW
    if not follows_links and path.is_symlink():
        return path.parent.resolve(strict=True)
    path.stat()  # a file that is missing is not refused, but missing
    return path.resolve()
