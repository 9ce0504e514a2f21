"""Marks a text for the catalogue of translations. The rules can't import Django, so their caller translates it."""


def gettext_noop(text: str) -> str:
    return text
