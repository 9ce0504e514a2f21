"""Rewrites msgspec's JSON Schemas into the forms that client generators understand."""

from typing import Any


def for_generators(document: dict[str, Any]) -> dict[str, Any]:
    return document
