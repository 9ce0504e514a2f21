"""What the tests of the Python client share: the guide's code, and a bad network."""

import re
import select
import socket
import socketserver
import threading
from collections import Counter
from contextlib import suppress

from tests.support.receivers import Receiver
from tests.support.service import ROOT

GUIDE = (ROOT / "docs/writing-a-bot.md").read_text()
FIRST_BOT, PLAYING_PEOPLE, FOLLOWING = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)


class BadNetwork(Receiver):
    """Relays TCP to a service on loopback. `lose(line, count)` picks the requests whose answers are lost.

    `line` is a request's method and path, and `count` says how many such requests there have been, with ids left out.
    """

    request_queue_size = 256

    def __init__(self, service, lose=lambda line, count: False):
        super().__init__(_Relay)
        self.target, self.lose = ("127.0.0.1", service.ports[0]), lose
        self.seen, self.lost, self.statuses, self.lock = Counter(), Counter(), Counter(), threading.Lock()
        self.streams, self.silent = [], []

    def drop_all(self):
        for connection in list(self.connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def silence_streams(self):
        """The streams that are open stay open, and carry nothing."""
        self.silent += self.streams


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        network, client, doomed = self.server, self.request, None
        with socket.create_connection(network.target) as upstream:
            for end in (client, upstream):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := (source := select.select([client, upstream], [], [])[0][0]).recv(65536):
                with network.lock:
                    if source is client and (request := re.match(rb"([A-Z]+) /api/v1([^ ?]*)", data)):
                        line = re.sub(r"\w{24}", "ID", b" ".join(request.groups()).decode())
                        network.seen[line] += 1
                        doomed = line if network.lose(line, network.seen[line]) else None
                        network.streams += [client] if line.endswith("/stream") else []
                    elif source is upstream and data.startswith(b"HTTP/1.1 "):
                        network.statuses[int(data[9:12])] += 1
                        if doomed:  # The service has done the work.
                            network.lost[doomed] += 1
                            return
                if client not in network.silent:
                    (upstream if source is client else client).sendall(data)


def moves_by(player, table_id):
    """Who chose this player's moves at a table, such as {"player": 13}."""
    seat = player.view(table_id)["my_seat"]
    return Counter(event["by"] for event in player.events(table_id) if "by" in event and event["seat"] == seat)
