"""Turns scores into ranks."""

from collections import Counter


def ranks_among(players: Counter[int], scores: list[int], above: int = 0) -> dict[int, int]:
    """Ranks scores, given how many players have each. Equal scores share a rank."""
    ranks = {}
    for score in sorted({*players, *scores}, reverse=True):
        ranks[score] = above + 1
        above += players[score]
    return ranks
