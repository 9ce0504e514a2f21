"""Compares the prize lists from before and after a change."""

from collections import Counter

from django.contrib.humanize.templatetags.humanize import ordinal
from msgspec import Struct

from games.tournaments.formats.base import MAX_ENTRIES
from games.tournaments.models import Tournament
from games.tournaments.public.tables import decimals_for
from games.tournaments.public.wording import counted, first_few
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.standings import prize_lists, standings_view
from games.tournaments.selectors.views import PrizeWinnerView

_MAX_NAMED = 5

_ListKey = tuple[str, int]
_Winners = dict[int, PrizeWinnerView]


class Position(Struct, frozen=True):
    """Where an entry stands on one prize list. It has no rank if it wins nothing there."""

    rank: int | None
    shared: bool
    score: float | None

    @property
    def place(self) -> str:
        return f"{'joint ' if self.shared else ''}{ordinal(self.rank)}" if self.rank else "no prize"


class Move(Struct, frozen=True):
    name: str
    before: Position
    after: Position

    @property
    def positions(self) -> tuple[Position, Position]:
        return self.before, self.after


class MovedList(Struct, frozen=True):
    title: str
    moves: list[Move]

    @property
    def decimals(self) -> int:
        return decimals_for(position.score or 0 for move in self.moves for position in move.positions)


class Prizes:
    """A tournament's prize lists as they are now, with the scores of those who missed a place."""

    def __init__(self, tournament: Tournament) -> None:
        progress = Progress(tournament)
        rows = standings_view(progress).rows
        self.names = {row.entry.number: row.entry.name for row in rows}
        self.scores = {row.entry.number: row.score for row in rows}
        self.titles: dict[_ListKey, str] = {}
        self._everyone = self._lists(progress)
        self.winners = {
            key: {number: each for number, each in listed.items() if each.rank <= tournament.prize_places}
            for key, listed in self._everyone.items()
        }

    def position(self, key: _ListKey, number: int) -> Position:
        if winner := self.winners.get(key, {}).get(number):
            return Position(winner.rank, winner.shared, winner.score)
        listed = self._everyone.get(key, {})
        if number in listed:
            return Position(None, False, listed[number].score)
        is_by_total = listed and all(each.score == self.scores.get(n) for n, each in listed.items())
        return Position(None, False, self.scores.get(number) if is_by_total else None)

    def _lists(self, progress: Progress) -> dict[_ListKey, _Winners]:
        lists, seen = {}, Counter[str]()
        for prize in prize_lists(progress, places=MAX_ENTRIES):
            # A category may be respelled, or have the title of another list.
            title = prize.title.casefold()
            key = title, seen[title]
            seen[title] += 1
            self.titles[key] = prize.title
            lists[key] = {winner.entry.number: winner for winner in prize.winners}
        return lists


def moved_lists(before: Prizes, after: Prizes) -> list[MovedList]:
    """Return the lists on which someone gains, loses or changes a place. A new score alone moves nothing."""
    moved = []
    for key, title in (before.titles | after.titles).items():
        moves = []
        for number, winner in (after.winners.get(key, {}) | before.winners.get(key, {})).items():
            old, new = before.position(key, number), after.position(key, number)
            if (old.rank, old.shared) != (new.rank, new.shared):
                moves.append(Move(winner.entry.name, old, new))
        if moves:
            moved.append(MovedList(title, moves))
    return moved


def changed_scores(before: Prizes, after: Prizes) -> str:
    """Say whose scores change, or nothing if none does."""
    changes = [
        f"{before.names[number]} from {old} to {new}"
        for number, old in before.scores.items()
        if (new := after.scores.get(number, old)) != old
    ]
    return f"This changes {counted(len(changes), 'score')}: {first_few(changes, _MAX_NAMED)}." if changes else ""
