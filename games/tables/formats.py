"""How events and projections are stored, and the one place where an older format is upgraded.

A stored event is never rewritten. To change a shape, raise `CURRENT` and add a function to the upgrades that turns
the JSON of the format before into the new one: it then runs on reading.
"""

from collections.abc import Callable
from typing import Any

import msgspec
from msgspec.structs import replace

from games.rules.events import Event
from games.rules.state import Result, State

CURRENT = 3
"""Format 2 keeps a projection's results in a column of their own. Format 3 has house rules."""

_BEFORE_HOUSE_RULES: dict[str, dict[str, object]] = {
    "classic": {"honours": False, "rubber": False},
    "norwegian": {"bidding": "open", "failed_grand": 2},
}
"""What an older table played. Written out, so that a later change of a default can't change an old game."""


def _with_house_rules(value: dict[str, Any]) -> dict[str, Any]:
    if "rules" not in value:
        return value
    return value | {"rules": _BEFORE_HOUSE_RULES.get(value["variant"], {}) | value["rules"]}


Upgrades = dict[int, Callable[[dict[str, Any]], dict[str, Any]]]
EVENT_UPGRADES: Upgrades = {2: _with_house_rules}
STATE_UPGRADES: Upgrades = {2: _with_house_rules}

_events: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)
_states = msgspec.json.Decoder(State)
_results = msgspec.json.Decoder(tuple[Result, ...])


def write(value: object) -> str:
    return msgspec.json.encode(value).decode()


def read_event(data: str, format: int) -> Event:
    return _events.decode(data if format == CURRENT else _upgraded(data, format, EVENT_UPGRADES))


def read_state(data: str, format: int, results: str | None = None) -> State:
    state = _states.decode(data if format == CURRENT else _upgraded(data, format, STATE_UPGRADES))
    return state if results is None else replace(state, results=_results.decode(results))


def _upgraded(data: str, format: int, upgrades: Upgrades) -> str:
    if format > CURRENT:
        raise ValueError(f"This was stored in format {format}, by a later version of the service.")
    if format > max(upgrades, default=0):
        return data
    value = msgspec.json.decode(data)
    for older in range(format, CURRENT):
        value = upgrades[older](value) if older in upgrades else value
    return write(value)
