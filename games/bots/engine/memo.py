"""The solver's transposition table, which stores bounds on the tricks of whole classes of positions.

A proof depends on the suit lengths and on who holds the few cards that won a trick by rank. So an entry is filed
under the lengths, and fits every position that agrees on those cards (Ginsberg's partition search).
"""

import numpy as np

from games.bots.bits import TWOS
from games.bots.engine.jit import Ints, inner

REACHED = 1 << 15
"""A verdict is the set of cards whose rank mattered, with this spare bit set if the goal was reached."""
UNKNOWN = -1

NODES_LEFT, _FREE, _BUCKET_COUNT, BEST_LEADS, _BUCKETS = 0, 1, 2, 3, 24
_NEXT, _LENGTHS, _VERDICT, _OPPONENTS, _FAR_SIDE, _NEED, _ENTRY_SIZE = range(7)


def new_memo(entries: int, nodes: int) -> Ints:
    """Makes an empty table for one trump suit and one aim. The solver gives up after visiting `nodes` positions."""
    buckets = 1 << (entries // 4).bit_length()
    memo = np.empty(_BUCKETS + buckets + entries * _ENTRY_SIZE, np.int64)
    memo[: _BUCKETS + buckets] = 0
    memo[NODES_LEFT], memo[_FREE], memo[_BUCKET_COUNT] = nodes, _BUCKETS + buckets, buckets
    return memo


@inner
def suit_lengths(hand: int) -> int:
    hand -= (hand >> 1) & (TWOS * 0x5555)
    hand = (hand & (TWOS * 0x3333)) + ((hand >> 2) & (TWOS * 0x3333))
    hand = (hand + (hand >> 4)) & (TWOS * 0x0F0F)
    return (hand + (hand >> 8)) & (TWOS * 0xF)


@inner
def _bucket(memo: Ints, lengths: int) -> int:
    mixed = (lengths ^ (lengths >> 29)) * 0x2545F4914F6CDD1D
    return _BUCKETS + ((mixed >> 36) & (int(memo[_BUCKET_COUNT]) - 1))


@inner
def recall(memo: Ints, lengths: int, opponents: int, far_side: int, need: int) -> int:
    """Returns a stored verdict, or UNKNOWN. `opponents` and `far_side` (partner and right) tell who holds each card."""
    bucket = _bucket(memo, lengths)
    link, entry = bucket, memo[bucket]
    while entry:
        verdict = int(memo[entry + _VERDICT])
        moved = (memo[entry + _OPPONENTS] ^ opponents) | (memo[entry + _FAR_SIDE] ^ far_side)
        if not moved & verdict and memo[entry + _LENGTHS] == lengths:
            proved = memo[entry + _NEED]
            if proved >= need if verdict & REACHED else proved <= need:
                memo[link] = memo[entry + _NEXT]
                memo[entry + _NEXT], memo[bucket] = memo[bucket], entry
                return verdict
        link, entry = entry + _NEXT, memo[entry + _NEXT]
    return UNKNOWN


@inner
def remember(memo: Ints, lengths: int, opponents: int, far_side: int, need: int, verdict: int) -> None:
    if memo[_FREE] + _ENTRY_SIZE > len(memo):
        memo[_FREE] = _BUCKETS + memo[_BUCKET_COUNT]
        for index in range(_BUCKETS, memo[_FREE]):
            memo[index] = 0
    bucket, entry = _bucket(memo, lengths), memo[_FREE]
    memo[_FREE] += _ENTRY_SIZE
    memo[entry + _NEXT], memo[bucket] = memo[bucket], entry
    memo[entry + _LENGTHS], memo[entry + _VERDICT], memo[entry + _NEED] = lengths, verdict, need
    memo[entry + _OPPONENTS], memo[entry + _FAR_SIDE] = opponents, far_side
