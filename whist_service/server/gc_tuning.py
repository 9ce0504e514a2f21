"""Tunes the garbage collector. Its defaults cost a seventh of a move, and pause every stream to walk all of Django."""

import gc

_NEW_OBJECTS_BETWEEN_COLLECTIONS = 10_000


def collect_less_often() -> None:
    gc.set_threshold(_NEW_OBJECTS_BETWEEN_COLLECTIONS)


def freeze() -> None:
    """Exempt all that exists now from collection. Call it after start-up: modules and schemas never become garbage."""
    gc.collect()
    gc.freeze()
