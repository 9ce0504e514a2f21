"""Ways for a connection on loopback to go silent, as when a NAT has forgotten it, or to go astray."""

import ctypes
import select
import socket
import socketserver
import struct
import time
from contextlib import suppress
from urllib.parse import urlsplit

from tests.support.receivers import Receiver

_FORGOTTEN_SECONDS = 90
_SO_ATTACH_FILTER = 26
_RETURN_NOTHING = struct.pack("HBBI", 6, 0, 0, 0)


def drop_packets(server):
    """Has Linux drop all that reaches this server's open connections, before TCP can acknowledge it."""
    program = ctypes.create_string_buffer(_RETURN_NOTHING)
    for connection in server.connections:
        connection.setsockopt(socket.SOL_SOCKET, _SO_ATTACH_FILTER, struct.pack("HP", 1, ctypes.addressof(program)))


class Proxy(Receiver):
    """Relays TCP to the port of a URL on loopback. What the client sends takes `delay` seconds to get there."""

    def __init__(self, url, delay=0):
        super().__init__(_Relay)
        self.target_port, self.delay, self.forgotten = urlsplit(url).port, delay, set()
        self.url = url.replace(f":{self.target_port}", f":{self.port}")

    def forget(self):
        """The connections that are open stay open and carry nothing. New ones work."""
        self.forgotten.update(self.connections)

    def cut(self):
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        with socket.create_connection(("127.0.0.1", self.server.target_port)) as upstream:
            other_end = {self.request: upstream, upstream: self.request}
            for end in other_end:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := (source := select.select(list(other_end), [], [])[0][0]).recv(65536):
                if self.request in self.server.forgotten:
                    break
                if self.server.delay and source is self.request:
                    time.sleep(self.server.delay)
                other_end[source].sendall(data)
            if self.request in self.server.forgotten:  # Nor does either end hear that the other has left.
                self.server.closing.wait(_FORGOTTEN_SECONDS)
