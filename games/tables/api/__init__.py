from games.tables.api import examples, playing, reading, seating

__all__ = ["examples", "playing", "reading", "seating"]
