"""Shuffles, deals and cuts in a way that anyone can verify from the secret, and checks preset deals."""

import hashlib
import hmac
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from games.rules.cards import PACK, Card, Hands, Trump, in_order
from games.rules.refusals import Illegal
from games.rules.seats import SEATS, Seat
from games.rules.texts import gettext_noop
from games.rules.tricks import TRICKS_IN_A_HAND


class Deal(Struct, frozen=True, forbid_unknown_fields=True):
    """One preset hand. Classic whist needs its `trump`."""

    dealer: Seat
    cards: Hands
    trump: Trump | None = None


class Shoe(Struct, frozen=True):
    """A table's secret and preset deals. They are kept out of the state, so that no view can leak them."""

    secret: bytes
    presets: tuple[Deal, ...] = ()


class Draw(Struct, frozen=True):
    """The card that a player drew in the cut, and the seat that it gave them."""

    seat: Seat
    card: Card
    moves_to: Seat


def commitment_to(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()


def shuffle(secret: bytes, entropy: Sequence[str], label: int | str) -> list[Card]:
    mix = hashlib.sha256("\n".join(entropy).encode()).hexdigest()
    keyed = hmac.new(secret, f"{mix}:{label}:".encode(), "sha256")

    def place(card: Card) -> bytes:
        digest = keyed.copy()  # Several times cheaper than keying it anew.
        digest.update(card.encode())
        return digest.digest()

    return sorted(PACK, key=place)


def deal_out(pack: Sequence[Card], dealer: Seat) -> Hands:
    return Hands(**{dealer.after(1 + offset).value: in_order(pack[offset::4]) for offset in range(4)})


def cut_for_partners(secret: bytes, entropy: Sequence[str]) -> tuple[Draw, ...]:
    drawn = shuffle(secret, entropy, "cut")[:4]
    # The sort is stable, so equal ranks keep the order of their suits.
    highest_first = sorted(in_order(drawn), key=lambda card: -card.rank)
    new_seat = dict(zip(highest_first, (Seat.N, Seat.S, Seat.E, Seat.W), strict=True))
    return tuple(Draw(seat, card, new_seat[card]) for seat, card in zip(SEATS, drawn, strict=True))


def check_whole_pack(cards: Hands, field: str) -> None:
    for seat in SEATS:
        if (count := len(cards[seat])) != TRICKS_IN_A_HAND:
            detail = gettext_noop("%(seat)s has %(count)d cards, and needs 13.")
            raise Illegal("invalid", detail, f"{field}.{seat}", seat=seat, count=count)
    dealt = Counter(card for seat in SEATS for card in cards[seat])
    if twice := [card for card, count in dealt.items() if count > 1]:
        missing = [card for card in PACK if card not in dealt]
        detail = gettext_noop("Dealt more than once: %(twice)s. Missing: %(missing)s.")
        raise Illegal("invalid", detail, field, twice=twice, missing=missing)
