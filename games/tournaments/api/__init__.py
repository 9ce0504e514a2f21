"""Tournaments in REST and GraphQL."""

from games.tournaments.api import deals, entries, organising, reading

__all__ = ["deals", "entries", "organising", "reading"]
