"""How much each entry has played, which decides whether it can win a prize."""

from msgspec import Struct

from games.rules.seats import Team
from games.tournaments.formats.catalogue import FORMATS
from games.tournaments.formats.knockout import still_in
from games.tournaments.formats.plan import Plan
from games.tournaments.formats.records import Field, History, Match


class Attendance(Struct):
    """An entry's rounds. In those that it `waited`, it was ready and got no game, as with a bye that it was dealt."""

    played: int = 0
    missed: int = 0
    waited: int = 0
    to_come: int = 0
    left_to_bots: int = 0
    """Among the missed ones."""
    has_unfinished_match: bool = False

    @property
    def rounds(self) -> int:
        return self.played + self.missed + self.waited + self.to_come

    @property
    def is_enough(self) -> bool:
        """Whether it has missed no more than half of its rounds, and has played in one or still can."""
        return 2 * self.missed <= self.rounds and bool(self.played or self.to_come or not self.rounds)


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
        count.waited = len(history) - count.rounds
        count.to_come += to_come
    return counts


def _in_a_knockout(field: Field, history: History, to_come: int) -> dict[int, Attendance]:
    """Only a pair's own matches count, so it can win on byes and walkovers alone."""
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
        count.left_to_bots += match.outcome.forfeit is not team
    elif match.outcome.hands:
        count.played += 1
