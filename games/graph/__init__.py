"""The GraphQL graph. Importing it adds the nested fields to the apps' types, so do that before the schema is built."""

from games.graph import me, players, sizes, tables, tournaments

__all__ = ["me", "players", "sizes", "tables", "tournaments"]
