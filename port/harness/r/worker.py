"""The process that holds R. It runs as a script.

It starts R once and never lets a user's code touch it. Requests are answered by a forked copy,
so a clean R costs a fork and not a start. Where there is no fork, it answers them itself. Each
message on the socket is its length in eight bytes and then its content. A request starts with one
more byte: "r" if it is for R, "c" to have this copy confine itself, and "n" for a new copy. The
content of "n" names the packages that the new copy is to have loaded.

Only this file runs R through rpy2. Its private names are used in `load_rpy2` and `memory_of`.
"""

import json
import os
import signal
import socket
import subprocess
import sys
import warnings
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

HERE = Path(__file__).parent
R_FILES = ["../values/wire.R", "../values/summaries.R"]
R_FILES += ["code.R", "base_patches.R", "reads.R", "worker.R"]
FIRST_HEAP = "--min-vsize=128M"
"""From R's own first size, a script on a large table spends a fifth of its time growing it."""
LAUNCHER_VARIABLES = {"R_SHARE_DIR", "R_INCLUDE_DIR", "R_DOC_DIR", "R_ARCH", "SED", "JAVA_HOME"}
LAUNCHER_VARIABLES |= {"LD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH"}
"""What the shell script named R sets before it starts R. R reads the rest from its own files."""


def main(socket_number: int) -> NoReturn:
    """Serve from one copy of R after another, until one ends without being asked to."""
    sys.path.append(str(HERE.parents[2]))  # the parent may have found lsqport in a clone
    from port.harness.r.copier import Copier
    from port.harness.running import confinement, processes

    channel = processes.take_socket(socket_number)
    r_functions = start_r()
    if not hasattr(os, "fork"):
        serve(channel, r_functions)
        os._exit(0)

    warnings.filterwarnings("ignore", ".*multi-threaded")  # those of BLAS, which only wait
    confinement.landlock_version()  # or each copy would load its library
    copier = Copier(partial(serve, channel, r_functions), r_functions)
    while True:
        status = copier.run_next()
        if not copier.is_asked:
            end_like(status)


def start_r() -> Any:
    """Start R, and return the private environment that holds the worker's R functions."""
    rinterface = load_rpy2()
    from rpy2.rinterface_lib import callbacks, embedded

    callbacks.consolewrite_print = lambda s: print(s, end="", flush=True)
    callbacks.consolewrite_warnerror = lambda s: print(s, end="", file=sys.stderr, flush=True)
    callbacks.cleanup = lambda save, status, run_last: os._exit(status)
    embedded.set_initoptions(("R", "--vanilla", "--quiet", FIRST_HEAP))  # type: ignore[arg-type]
    rinterface.initr(interactive=False)
    code = "\n".join((HERE / name).read_text(encoding="utf-8") for name in R_FILES)
    return rinterface.evalr(
        f"local(envir = new.env(parent = baseenv()), {{\n{code}\nprepare()\nenvironment()\n}})"
    )


def load_rpy2() -> Any:
    """rpy2 would start two more Rs to learn what R's launcher sets. Ask the launcher instead."""
    if os.name == "nt":
        return import_module("rpy2.rinterface")
    command = [str(Path(os.environ["R_HOME"], "bin", "R")), "CMD", "env"]
    for line in os.fsdecode(subprocess.check_output(command)).splitlines():
        name, _, value = line.partition("=")
        if name in LAUNCHER_VARIABLES:
            os.environ[name] = value
    situation: Any = import_module("rpy2.situation")
    situation.r_ld_library_path_from_subprocess = lambda _: os.environ.get("LD_LIBRARY_PATH", "")
    rinterface: Any = import_module("rpy2.rinterface")
    rinterface._getrenvvars = tuple
    return rinterface


def serve(channel: socket.socket, r_functions: Any) -> bytes:
    """Answer requests. Return the one that asks for a clean R, or nothing if the socket closes."""
    from rpy2 import rinterface
    from rpy2.rinterface_lib.embedded import RRuntimeError

    allocate = rinterface.baseenv["raw"]
    answer = r_functions["serve"]
    r_functions["start.clean"]()
    with channel.makefile("rwb") as stream:
        reply = [memoryview(os.getpid().to_bytes(8))]
        while True:
            stream.write(sum(map(len, reply)).to_bytes(8))
            stream.writelines(reply)
            stream.flush()
            head = stream.read(9)
            size = int.from_bytes(head[1:])
            if head[:1] == b"c":
                confine(**json.loads(stream.read(size)))
                reply = []
                continue
            if head[:1] != b"r":
                return head[:1] + stream.read(size)
            request = allocate(float(size))
            stream.readinto(memory_of(request))
            try:
                chunks = answer(request)  # R owns the memory that `reply` points into
            except RRuntimeError:  # R jumped to its top level, past every handler
                os._exit(1)
            reply = [memory_of(chunk) for chunk in chunks if len(chunk)]


def confine(policy: list[Any] | None, variables: dict[str, str]) -> None:
    """Give this copy a check's folders, and keep it to those."""
    from port.harness.running import confinement
    from port.harness.running.policy import Policy

    os.environ.update(variables)
    if policy is not None:
        confinement.confine(Policy(*policy))


def memory_of(raw_vector: Any) -> memoryview:
    """The bytes of one of R's raw vectors, without a copy."""
    from rpy2.rinterface_lib import openrlib

    start = openrlib.rlib.RAW(raw_vector.__sexp__._cdata)
    return memoryview(openrlib.ffi.buffer(start, len(raw_vector)))


def end_like(status: int) -> NoReturn:
    """End as the copy did, with its exit status or its signal, for the parent to report."""
    if status < 0:
        if -status != signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    os._exit(status)


if __name__ == "__main__":
    main(int(sys.argv[1]))
