"""Parses the service's Server-Sent Events."""

import json
from collections.abc import Iterable, Iterator
from typing import Any


def parse(chunks: Iterable[bytes]) -> Iterator[tuple[str, Any]]:
    """Yield each whole message's name and data. A log's event has no name, and is called `event` here."""
    name, data, rest = "event", list[bytes](), b""
    for chunk in chunks:
        # Not httpx's `iter_lines`, which also splits at characters that chat may hold, such as U+2028.
        *lines, rest = (rest + chunk).split(b"\n")
        for line in lines:
            field, _, value = line.strip().partition(b":")
            if field == b"event":
                name = value.strip().decode()
            elif field == b"data":
                data.append(value)
            elif not line.strip():
                if data:
                    yield name, json.loads(b"\n".join(data))
                name, data = "event", []
