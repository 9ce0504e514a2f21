"""Example tournaments, made through the same services as real ones."""

from random import Random

from django.db import transaction
from django.utils import timezone

from games.rules.tricks import TRICKS_IN_A_HAND
from games.tables.announcements import GameEnded
from games.tables.services.turns import take_due_turn
from games.tournaments.files import EntrantRow
from games.tournaments.formats.plan import FormatName
from games.tournaments.models import Player, Tournament, TournamentStatus, Venue
from games.tournaments.services import automatic, entries, rounds, scoring, setup

_NAMES = "Ada Bjørn Cleo Dag Eva Finn Gro Hugo Ida Jon Kari Leo Maud Nils Ola Per Ruth Siv Tor Ulf Vera Wilf"
FIRST_NAMES = _NAMES.split()
_DRIVE = {
    "name": "Example: village hall drive",
    "description": "An example. Its players are made up, and its scores are random.",
    "individuals": True,
    "round_count": 6,
}
_SWISS = {
    "name": "Example: online Swiss",
    "description": "An example, played by bots. You may enter, and play from the next round.",
    "venue": Venue.ONLINE,
    "variant": "norwegian",
    "format": FormatName.SWISS,
    "round_count": 7,
    "hands_per_round": 2,
    "open_registration": True,
    "late_registration": True,
    "auto_advance": False,
    "bot_delay_ms": 0,
}


def example_tournaments() -> list[Tournament]:
    """Return a finished and a running example, creating whichever is missing."""
    finished = Tournament.objects.filter(name=_DRIVE["name"], status=TournamentStatus.FINISHED).first()
    running = Tournament.objects.filter(name=_SWISS["name"], status=TournamentStatus.RUNNING).first()
    return [finished or _finished_drive(), running or _running_swiss()]


@transaction.atomic
def _finished_drive() -> Tournament:
    drive = setup.create_tournament(by=None, settings=_DRIVE)
    rows = [
        EntrantRow(0, f"{name} Example", category="Visitors" if index % 3 else "Members")
        for index, name in enumerate(FIRST_NAMES)
    ]
    entries.add_entries(tournament_id=drive.pk, by=None, rows=rows)
    play_at_random(drive, Random(1))
    return drive


def play_at_random(drive: Tournament, random: Random) -> None:
    """Give each round of a classic drive in a hall random scores, and finish it."""

    def hand() -> scoring.Line:
        tricks = round(random.triangular(2, 11))
        return scoring.Line(tricks, TRICKS_IN_A_HAND - tricks)

    for number in range(1, (drive.round_count or 0) + 1):
        matches = rounds.start_round(tournament_id=drive.pk, by=None, number=number).matches.all()
        sheets = {match.table_number: [hand() for _ in range(drive.hands_per_round)] for match in matches}
        scoring.record_results(tournament_id=drive.pk, by=None, round_number=number, sheets=sheets)
    rounds.finish(tournament_id=drive.pk, by=None)


def _running_swiss() -> Tournament:
    """Create an online Swiss and play its first round. The worker plays the rest, slowly enough to watch."""
    swiss = setup.create_tournament(by=None, settings=_SWISS)
    entries.add_bots(tournament_id=swiss.pk, by=None, count=8)
    for player, name in zip(Player.objects.filter(entry__tournament=swiss), FIRST_NAMES, strict=False):
        player.name = f"{name} Example (bot)"
        player.save()
    for match in rounds.start_round(tournament_id=swiss.pk, by=None, number=1).matches.all():
        while not (table := take_due_turn(table_id=match.table_id)).state.status.is_over:
            pass
        automatic.take_results([GameEnded(table.id, table.setup.origin, timezone.now())])
    setup.change_settings(tournament_id=swiss.pk, by=None, settings={"auto_advance": True, "bot_delay_ms": 2000})
    rounds.start_round(tournament_id=swiss.pk, by=None, number=2)
    return swiss
