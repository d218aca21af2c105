"""`lsqport playground`"""

import argparse
import contextlib
import socket
import threading
import webbrowser
from importlib.util import find_spec

from port.errors import InputError, PortError


def run(arguments: argparse.Namespace) -> int:
    """Serve the page until Ctrl-C."""
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise PortError(
            'The playground needs its extra. In the clone, run: pip install ".[playground]"'
        )
    import uvicorn

    from port.playground.server import application

    try:
        listener = socket.create_server(("127.0.0.1", arguments.port))
    except (OSError, OverflowError):
        raise InputError(
            f"Port {arguments.port} is taken or not allowed. Choose another, or leave out --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
    print(f"The playground is at {address} (Ctrl-C stops it)", flush=True)
    if not arguments.no_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    with listener, contextlib.suppress(KeyboardInterrupt):
        uvicorn.Server(uvicorn.Config(application(), log_level="warning")).run([listener])
    return 0
