"""The process that holds R. It runs as a script, and imports nothing of the port's.

Each message on the socket is its length in eight bytes, then its content. Standard input carries
nothing: it closes when the parent dies, however that happens, and then so does this process.
"""

import os
import shutil
import signal
import socket
import sys
import threading
from pathlib import Path
from typing import Any


def follow_parent(lifeline: int, scratch: str) -> None:
    os.read(lifeline, 1)
    shutil.rmtree(scratch, ignore_errors=True)
    os.killpg(0, signal.SIGKILL)


def main(channel: socket.socket, scratch: str) -> None:
    channel.set_inheritable(False)
    threading.Thread(target=follow_parent, args=(os.dup(0), scratch), daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    from rpy2 import rinterface
    from rpy2.rinterface_lib import callbacks, embedded, openrlib

    callbacks.consolewrite_print = lambda s: print(s, end="", flush=True)
    callbacks.consolewrite_warnerror = lambda s: print(s, end="", file=sys.stderr, flush=True)
    callbacks.cleanup = lambda save, status, run_last: os._exit(status)
    embedded.set_initoptions(("R", "--vanilla", "--quiet"))  # type: ignore[arg-type]
    rinterface.initr(interactive=False)
    serve: Any = rinterface.evalr(Path(__file__).with_suffix(".R").read_text(encoding="utf-8"))
    allocate = rinterface.baseenv["raw"]

    def memory_of(raw_vector: Any) -> memoryview:
        return memoryview(
            openrlib.ffi.buffer(openrlib.rlib.RAW(raw_vector.__sexp__._cdata), len(raw_vector))
        )

    with channel.makefile("rwb") as stream:
        reply = [memoryview(b"ready")]
        while True:
            stream.write(sum(map(len, reply)).to_bytes(8))
            stream.writelines(reply)
            stream.flush()
            if not (size := int.from_bytes(stream.read(8))):
                return
            request = allocate(float(size))
            stream.readinto(memory_of(request))
            try:
                chunks = serve(request)  # R owns the memory that `reply` points into
            except embedded.RRuntimeError:  # R jumped to its top level, past every handler
                os._exit(1)
            reply = [memory_of(chunk) for chunk in chunks if len(chunk)]


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])), sys.argv[2])
