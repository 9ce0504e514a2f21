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
    """`detail` is in English. To translate it, a caller fills the translation of `template` with `values`."""

    def __init__(self, reason: Reason, detail: str, field: str | None = None, **values: object) -> None:
        self.reason, self.field, self.template, self.values = reason, field, detail, values
        written = {name: ", ".join(each) if isinstance(each, list) else each for name, each in values.items()}
        self.detail = detail % written if values else detail
        super().__init__(self.detail)
