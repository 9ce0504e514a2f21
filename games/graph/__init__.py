"""The GraphQL graph. Importing it adds the nested fields to the apps' types, so do that before the schema is built."""

from games.graph import clubs, daily, me, players, sizes, tables, tournaments

__all__ = ["clubs", "daily", "me", "players", "sizes", "tables", "tournaments"]
