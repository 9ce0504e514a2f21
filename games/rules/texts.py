"""Marks a text for the catalogue of translations. Code that runs without Django leaves translating to its caller."""


def gettext_noop(text: str) -> str:
    return text
