"""Reading views, and remembering what they showed."""

from copy import deepcopy
from typing import Any

View = dict[str, Any]
"""A table's view, as the service's JSON."""


def is_my_turn(view: View) -> bool:
    """Whether the table is waiting for my bid or card."""
    return bool(view["turn"]) and view["turn"]["seat"] == view["my_seat"] and not view["paused"]


def is_away(view: View) -> bool:
    return bool(view["turn"]) and any(seat["away"] for seat in view["seats"] if seat["seat"] == view["my_seat"])


class Memory:
    """What one seat has seen of the hand in play.

    The views at its own turns are enough: a seat plays to every trick, and is then shown the whole trick before.
    """

    def __init__(self) -> None:
        self._hand_number: int | None = None
        self._turned_card: str | None = None
        self._tricks: dict[int, Any] = {}

    def fill(self, view: View) -> View:
        """Learn from a view, and return a copy that still has the turned card and the past tricks."""
        hand = view["hand"]
        if hand["number"] != self._hand_number:
            self._hand_number, self._turned_card, self._tricks = hand["number"], None, {}
        self._turned_card = self._turned_card or hand["turned_card"]
        if hand["last_trick"]:
            self._tricks[hand["tricks"]["ns"] + hand["tricks"]["ew"]] = hand["last_trick"]
        past_tricks = hand["past_tricks"] or list(self._tricks.values())
        return deepcopy(view | {"hand": hand | {"turned_card": self._turned_card, "past_tricks": past_tricks}})
