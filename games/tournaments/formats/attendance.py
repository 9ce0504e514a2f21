"""How much each entry has played, which decides whether it can win a prize."""

from msgspec import Struct

from games.rules.seats import Team
from games.tournaments.formats.catalogue import FORMATS
from games.tournaments.formats.knockout import still_in
from games.tournaments.formats.plan import Plan
from games.tournaments.formats.records import Field, History, Match


class Attendance(Struct):
    """An entry's rounds. One in which it was ready and got no game, such as a bye that it was dealt, is in none."""

    played: int = 0
    missed: int = 0
    to_come: int = 0
    has_unfinished_match: bool = False

    @property
    def is_enough(self) -> bool:
        """Whether it has played at least half of its rounds, or still can."""
        return self.missed <= self.played + self.to_come


def attendance(plan: Plan, field: Field, history: History, *, to_come: int) -> dict[int, Attendance]:
    """Count each entry's rounds in `history`, after which `to_come` more will be played."""
    if FORMATS[plan.format].eliminates:
        return _in_a_knockout(field, history, to_come)
    counts = _at_the_tables(field, history)
    for pairing in history:
        ready = {*pairing.seated, *pairing.byes} - set(pairing.excused)
        for entry in counts.keys() - ready:
            counts[entry].missed += 1
    for count in counts.values():
        count.to_come += to_come
    return counts


def _in_a_knockout(field: Field, history: History, to_come: int) -> dict[int, Attendance]:
    counts = _at_the_tables(field, history)
    for entry in still_in(field, history):
        counts[entry].to_come += to_come
    for entry in field.withdrawn:
        if not counts[entry].played:
            counts[entry] = Attendance(missed=max(1, counts[entry].missed))
    return counts


def _at_the_tables(field: Field, history: History) -> dict[int, Attendance]:
    counts = {entry: Attendance() for entry in field.everyone}
    for pairing in history:
        for match in pairing.matches:
            for team in Team:
                for entry in counts.keys() & match.side(team):
                    _count(counts[entry], match, team, entry)
    return counts


def _count(count: Attendance, match: Match, team: Team, entry: int) -> None:
    count.has_unfinished_match |= match.outcome is None or match.cut_short
    if match.outcome is None:
        count.to_come += 1
    elif match.outcome.forfeit is team or (match.outcome.hands and entry in match.absent):
        count.missed += 1
    elif match.outcome.hands:
        count.played += 1
