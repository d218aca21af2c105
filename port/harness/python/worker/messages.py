"""Messages on a worker's socket. Each is its length in eight bytes, and then its content."""

from __future__ import annotations

import socket


def send(channel: socket.socket, content: bytes) -> None:
    """Send one message."""
    channel.sendall(len(content).to_bytes(8, "big"))
    channel.sendall(content)


def receive(channel: socket.socket) -> bytearray:
    """The next message. EOFError means that the other end has gone."""
    return _exactly(channel, int.from_bytes(_exactly(channel, 8), "big"))


def _exactly(channel: socket.socket, size: int) -> bytearray:
    content = bytearray(size)
    rest = memoryview(content)
    while len(rest):
        received = channel.recv_into(rest)
        if received == 0:
            raise EOFError
        rest = rest[received:]
    return content
