"""Bids, and the contract that they end in."""

from enum import StrEnum

from msgspec import Struct

from games.rules.seats import Seat


class Bid(StrEnum):
    """A bid. `grand` plays to take the most tricks, `pass` the fewest."""

    PASS = "pass"
    GRAND = "grand"


class Call(Struct, frozen=True):
    """One seat's bid."""

    seat: Seat
    bid: Bid


class Contract(Struct, frozen=True):
    bid: Bid
    bidder: Seat | None
    leader: Seat
