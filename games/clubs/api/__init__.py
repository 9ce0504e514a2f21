"""Clubs in REST and GraphQL."""

from games.clubs.api import clubs, evenings, members, seasons

__all__ = ["clubs", "evenings", "members", "seasons"]
