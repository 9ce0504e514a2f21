"""Rated games with a chosen ending, each played in one write."""

from datetime import UTC, datetime

from accounts.models import User
from games.ratings import ledger
from games.rules import play
from games.rules.options import Partners, Rules
from games.rules.seats import SEATS, Seat
from games.rules.terms import By
from games.tables.changes import change
from games.tables.services import seating

START = datetime(2026, 3, 2, 19, tzinfo=UTC)


def make_users(count):
    return User.objects.bulk_create(User(username=f"player{n}", name=f"Player {n}") for n in range(count))


def start(players, variant="classic", hands=1):
    seated = dict(zip(SEATS, players, strict=True))
    return seating.create_table(
        variant=variant, players=seated, rules=Rules(Partners.SEATS, hands=hands), start=True
    ).id


def play_on(table_id, tricks=1000, missed=None, concede=""):
    """Plays until the game has so many tricks. `missed` gives the tricks, from 0, in which each seat times out."""

    def decide(table):
        while (hand := table.state.hand) and (trick := 13 * len(table.state.results) + hand.tricks.total) < tricks:
            by = By.TIMEOUT if trick in (missed or {}).get(hand.to_move, ()) else By.PLAYER
            table = table.with_events(play.move(table.state, table.shoe, hand.to_move, hand.legal_moves()[0], by))
        for seat in concede:
            table = table.with_events(play.concede(table.state, Seat(seat)))
        return table

    return change(table_id, decide)


def conceded(players, variant="classic", tricks=7):
    """A rated game that the first and third of these players win."""
    return play_on(start(players, variant), tricks, concede="EW").id


def count(table_id, at=START):
    ledger.count_games({table_id: at})
