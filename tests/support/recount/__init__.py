"""A second count of a tournament, written from docs/tournaments.md alone.

It imports nothing from the product, and must stay that way. Where the two disagree, the docs decide which is wrong.
"""
