"""Text for people. The formats can't import Django, so they mark it and `selectors.wording` translates it."""

from collections.abc import Mapping

from msgspec import Struct


class Sentence(Struct, frozen=True):
    """A marked text and the numbers that go into it. `str` gives it in English."""

    text: str
    numbers: Mapping[str, float] = {}

    def __str__(self) -> str:
        return self.text % {name: f"{value:g}" for name, value in self.numbers.items()}
