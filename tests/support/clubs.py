"""A club and its organiser, for tests inside the process."""

from collections import Counter
from datetime import date, timedelta

from games.clubs.admin.pages import club_url
from games.clubs.models import Club
from games.clubs.selectors.access import Reader
from games.clubs.selectors.seasons import league_table_view
from games.clubs.services import clubs, evenings, members
from tests.support.organiser_admin import Organiser
from tests.support.tournaments import Evening

FOUR = ("Ada", "Bjørn", "Cleo", "Dag")


class ClubEvening(Evening):
    def __init__(self, club, came, settings):
        self.organiser = club.user
        self.evening = club.do(evenings.create_evening, settings=settings)
        self.id, self.path = self.evening.tournament_id, f"/tournaments/{self.evening.tournament_id}"
        groups = [[each] if isinstance(each, str) else each for each in came]
        evenings.set_attendance(evening_id=self.evening.pk, by=club.user, came=groups)

    def number_of(self, name):
        return self.tournament.entries.get(players__name=name).number

    def play_at_random(self, random):
        """Play a classic drive. Returns each player's tricks, rounds won, best round and last round, counted here."""
        hands, rounds, won = self.tournament.hands_per_round, [], Counter()
        names = [entry.name for entry in self.tournament.entries.all()]
        for number in range(1, self.tournament.round_count + 1):
            taken, sheets = dict.fromkeys(names, 6.5 * hands), {}
            for match in self.start(number).matches:
                tricks = [random.randint(4, 9) for _ in range(hands)]
                sheets[match.table_number] = self.sheet(*tricks)
                for seat in match.seats:
                    taken[seat.name] = sum(tricks) if seat.seat in "NS" else 13 * hands - sum(tricks)
                    won[seat.name] += taken[seat.name] > 6.5 * hands
            self.score(number, sheets)
            rounds.append(taken)
        self.play_to_the_end()
        own = {name: [taken[name] for taken in rounds] for name in names}
        return {name: (sum(scores), won[name], max(scores), scores[-1]) for name, scores in own.items()}


class ExampleClub:
    def __init__(self, names=FOUR, organiser=None, **settings):
        self.organiser = organiser or Organiser()
        self.user = self.organiser.user
        self.id = clubs.create_club(by=self.user, settings={"name": "Example club"} | settings).pk
        self.season_id = self.club.seasons.get().pk
        self.do(members.add_members, rows=[members.NewMember(name) for name in names])

    @property
    def club(self):
        return Club.objects.get(pk=self.id)

    def do(self, service, **arguments):
        return service(club_id=self.id, by=self.user, **arguments)

    def member(self, name):
        return self.club.members.get(name=name)

    def change(self, name, /, **changes):
        return members.change_member(member_id=self.member(name).pk, by=self.user, **changes)

    def merge(self, kept, other):
        return members.merge_members(member_id=self.member(kept).pk, by=self.user, other_id=self.member(other).pk)

    def set_rules(self, **settings):
        clubs.change_season(season_id=self.season_id, by=self.user, settings=settings)

    def evening(self, came=FOUR, **settings):
        day = date(2026, 1, 2) + timedelta(weeks=self.club.evenings.count())
        usual = {"name": "Friday", "individuals": True, "round_count": 1, "hands_per_round": 1, "held_on": day}
        return ClubEvening(self, came, usual | settings)

    def played(self, came=FOUR, **settings):
        """A finished evening. At one table, the first two take 8 tricks and the other two 5."""
        evening = self.evening(came, **settings)
        evening.play_to_the_end()
        return evening

    def table(self, season_id=None):
        club = self.club
        view = league_table_view(Reader(club, True), club.seasons.get(pk=season_id or self.season_id))
        return {row.member.name: (row.rank, row.score, row.evenings) for row in view.rows}

    def url(self, page, *args):
        return club_url(page, self.id, *args)

    def open(self, page="season", *args):
        return self.organiser.open(self.url(page, *args))
