"""A duplicate movement from its first round to its last."""

from msgspec.structs import replace

from games.tournaments.formats.catalogue import next_round
from games.tournaments.formats.records import Pairing
from games.tournaments.selectors.progress import Progress


def whole_movement(progress: Progress) -> list[Pairing]:
    """Return the rounds so far, and those that will be drawn if nobody comes or leaves. No result bears on them."""
    rounds, field = list(progress.history), replace(progress.field, active=tuple(progress.entries_to_pair))
    while not progress.tournament.is_over and (coming := next_round(progress.plan, field, rounds)):
        rounds.append(coming)
        field = replace(field, excused=frozenset())  # A bye that was asked for is for one round.
    return rounds
