"""Seats, teams, and a count for each team."""

from enum import StrEnum

from msgspec import Struct


class Team(StrEnum):
    NS = "NS"
    EW = "EW"

    @property
    def other(self) -> "Team":
        return Team.EW if self is Team.NS else Team.NS


class Seat(StrEnum):
    """A place at the table. Play goes N, E, S, W."""

    N = "N"
    E = "E"
    S = "S"
    W = "W"

    left: "Seat"
    partner: "Seat"
    right: "Seat"
    team: Team

    def after(self, steps: int) -> "Seat":
        return SEATS[(POSITION[self] + steps) % 4]


SEATS = tuple(Seat)
POSITION = {seat: position for position, seat in enumerate(SEATS)}
# Plain attributes, as every play reads them and a property costs several times more.
for _seat, _team in zip(SEATS, (Team.NS, Team.EW) * 2, strict=True):
    _seat.left, _seat.partner, _seat.right, _seat.team = _seat.after(1), _seat.after(2), _seat.after(3), _team


class Tally(Struct, frozen=True):
    """Tricks or points, for each team."""

    ns: int
    ew: int

    @classmethod
    def of(cls, team: Team, count: int) -> "Tally":
        return cls(count, 0) if team is Team.NS else cls(0, count)

    @classmethod
    def splits(cls, total: int) -> "list[Tally]":
        """Every way to share a total, by north-south's part from 0 up."""
        return [cls(ns, total - ns) for ns in range(total + 1)]

    def __getitem__(self, team: Team) -> int:
        return {Team.NS: self.ns, Team.EW: self.ew}[team]

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.ns + other.ns, self.ew + other.ew)

    @property
    def total(self) -> int:
        return self.ns + self.ew

    @property
    def leader(self) -> Team | None:
        if self.ns == self.ew:
            return None
        return Team.NS if self.ns > self.ew else Team.EW


NOTHING = Tally(0, 0)
