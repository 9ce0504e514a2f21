"""A tournament and its organiser, for tests inside the process, where no worker runs."""

import secrets
from contextlib import contextmanager

import pytest
from django.utils import timezone

from accounts import tokens
from accounts.models import User
from games.rules import play
from games.rules.bidding import Bid
from games.rules.seats import Seat
from games.tables.announcements import GameEnded
from games.tables.changes import change
from games.tournaments.admin import role
from games.tournaments.files import EntrantRow
from games.tournaments.models import Match, Tournament
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.seating import round_view
from games.tournaments.selectors.standings import standings_view
from games.tournaments.services import automatic, entries, rounds, scoring, setup
from games.tournaments.services.scoring import Line
from tests.support.api import Api
from whist_service.kernel.errors import Refusal


def example_user(name="Example"):
    return User.objects.create(username=f"example-{secrets.token_hex(4)}", name=name)


@contextmanager
def refused(saying):
    with pytest.raises(Refusal, match=saying):
        yield


def play_out(table_id, hands=1000):
    """Take every seat's turns with its first legal move, in one write."""

    def decide(table):
        while (hand := table.state.hand) and len(table.state.results) < hands:
            table = table.with_events(play.move(table.state, table.shoe, hand.to_move, hand.legal_moves()[0]))
        return table

    return change(table_id, decide)


class Evening:
    def __init__(self, format="swiss", entrants=0, **settings):
        self.organiser = example_user("Example Organiser")
        role.grant(self.organiser)
        settings = {"name": "Example evening", "format": format, "hands_per_round": 1} | settings
        self.id = setup.create_tournament(by=self.organiser, settings=settings).pk
        self.path = f"/tournaments/{self.id}"
        self.enter(entrants)

    @property
    def tournament(self):
        return Tournament.objects.get(pk=self.id)

    @property
    def progress(self):
        return Progress(self.tournament)

    def do(self, service, **arguments):
        return service(tournament_id=self.id, by=self.organiser, **arguments)

    def change(self, **settings):
        self.do(setup.change_settings, settings=settings)

    def enter(self, count, reason=""):
        tournament = self.tournament

        def row():
            if not tournament.is_online:
                return EntrantRow(0, "Ann Example", partner="" if tournament.individuals else "Bo Example")
            partner = "" if tournament.individuals else example_user().username
            return EntrantRow(0, "", username=example_user().username, partner_username=partner)

        return self.do(entries.add_entries, rows=[row() for _ in range(count)], reason=reason)

    def users(self, number):
        return [player.user for player in self.tournament.entries.get(number=number).current_players]

    def start(self, number):
        self.do(rounds.start_round, number=number)
        return self.round(number)

    def round(self, number):
        return round_view(self.progress, number, for_organiser=True)

    def match_of(self, entry_number, round_number):
        matches = self.round(round_number).matches
        return next((m for m in matches if entry_number in m.ns.entry_numbers + m.ew.entry_numbers), None)

    def sheet(self, *tricks):
        """North-South's tricks in each hand. In Norwegian whist, North bid grand."""
        bidding = (Bid.GRAND, Seat.N) if self.tournament.game.has_bidding else ()
        return [Line(ns, 13 - ns, *bidding) for ns in tricks]

    def score(self, number, sheets, reason=""):
        self.do(scoring.record_results, round_number=number, sheets=sheets, reason=reason)

    def play_table(self, table_id):
        table = play_out(table_id)
        automatic.take_results([GameEnded(table.id, table.setup.origin, timezone.now())])

    def complete(self, number):
        """Give a result to each table that has none. In a hall, North-South win by more at each higher table."""
        for match in Match.objects.filter(round__tournament=self.id, round__number=number, result=None):
            if match.table_id:
                self.play_table(match.table_id)
            else:
                tricks = [7 + match.table_number % 7] * self.tournament.hands_per_round
                self.score(number, {match.table_number: self.sheet(*tricks)})

    def play(self, *numbers):
        for number in numbers:
            self.start(number)
            self.complete(number)

    def play_to_the_end(self):
        self.complete(len(self.progress.rounds))
        while (progress := self.progress).can_pair_next:
            self.play(len(progress.rounds) + 1)
        self.do(rounds.finish)

    def scores(self):
        return {row.entry.number: row.score for row in standings_view(self.progress).rows}

    def logged(self, action):
        return list(self.tournament.audit_log.filter(action=action).order_by("id"))

    def come_due(self):
        """Bring the next step's time to now, and do what the worker then would."""
        assert Tournament.objects.filter(pk=self.id, next_round_at__isnull=False).update(next_round_at=timezone.now())
        automatic.advance(tournament_id=self.id)


def signed_in(api, user):
    return Api(api.http, tokens.issue(user), {"id": user.id, "name": user.name})
