"""The exception that the rules raise for an illegal action."""

from typing import Literal

Reason = Literal[
    "invalid",
    "not_your_turn",
    "wrong_phase",
    "seat_taken",
    "table_full",
    "card_not_held",
    "must_follow_suit",
]


class Illegal(Exception):
    def __init__(self, reason: Reason, detail: str, field: str | None = None) -> None:
        super().__init__(detail)
        self.reason, self.detail, self.field = reason, detail, field
