"""Which cards may be played, and which one wins."""

from collections.abc import Sequence

from msgspec import Struct

from games.rules.cards import Card, Trump
from games.rules.seats import Seat

TRICKS_IN_A_HAND = 13


class Play(Struct, frozen=True, array_like=True):
    seat: Seat
    card: Card


def legal_cards(held: tuple[Card, ...], trick: Sequence[Play]) -> tuple[Card, ...]:
    if not trick:
        return held
    led = trick[0].card.suit
    return tuple([card for card in held if card.suit == led]) or held


def winning_play(trick: Sequence[Play], trump: Trump) -> Play:
    """Returns the play that is winning a trick, which need not be complete."""
    best = trick[0]
    for play in trick[1:]:
        if beats(play.card, best.card, trump):
            best = play
    return best


def beats(card: Card, best: Card, trump: Trump) -> bool:
    return card.rank > best.rank if card.suit == best.suit else card.suit == trump
