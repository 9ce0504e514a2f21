"""Pairing and standings as pure functions, with no clock or database. Here an entry is just its number."""
