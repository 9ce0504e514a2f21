"""Compares the prize lists from before and after a change."""

from django.contrib.humanize.templatetags.humanize import ordinal
from django.utils.translation import get_language, ngettext
from django.utils.translation import gettext as _
from msgspec import Struct

from games.rules.seats import Team
from games.tournaments.formats.plan import PrizeKind
from games.tournaments.models import Tournament
from games.tournaments.public.tables import decimals_for
from games.tournaments.public.wording import first_few
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.standings import prizes, rounded, standings_view
from games.tournaments.selectors.wording import prize_title
from whist_service.kernel import languages

_MAX_NAMED = 5

_ListKey = tuple[PrizeKind, Team | None, str]


class Position(Struct, frozen=True):
    """Where an entry stands on one prize list. It has no rank if it wins nothing there."""

    rank: int | None
    shared: bool
    score: float | None

    @property
    def place(self) -> str:
        if not self.rank:
            return _("no prize")
        # Django has no Norwegian ordinals.
        place = f"{self.rank}." if get_language() == languages.NORWEGIAN else str(ordinal(self.rank))
        return _("joint %(place)s") % {"place": place} if self.shared else place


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
        # A category may be respelled.
        self.lists = {(each.kind, each.direction, each.category.casefold()): each for each in prizes(progress)}
        self.winners = {key: {place.entrant: place for place in prize.places} for key, prize in self.lists.items()}

    def position(self, key: _ListKey, number: int) -> Position:
        if place := self.winners.get(key, {}).get(number):
            return Position(place.rank, place.shared, rounded(place.score))
        if (prize := self.lists.get(key)) and number in prize.scores:
            return Position(None, False, rounded(prize.scores[number]))
        is_by_total = prize and prize.kind not in (PrizeKind.FIRST_HALF, PrizeKind.SECOND_HALF)
        return Position(None, False, self.scores.get(number) if is_by_total else None)


def moved_lists(before: Prizes, after: Prizes) -> list[MovedList]:
    """Return the lists on which someone gains, loses or changes a place. A new score alone moves nothing."""
    moved, names = [], after.names | before.names
    for key, prize in (before.lists | after.lists).items():
        moves = []
        for number in after.winners.get(key, {}) | before.winners.get(key, {}):
            old, new = before.position(key, number), after.position(key, number)
            if (old.rank, old.shared) != (new.rank, new.shared):
                moves.append(Move(names[number], old, new))
        if moves:
            moved.append(MovedList(prize_title(prize), moves))
    return moved


def changed_scores(before: Prizes, after: Prizes) -> str:
    """Say whose scores change, or nothing if none does."""
    changes = [
        _("%(name)s from %(old)s to %(new)s")
        % {"name": before.names[number], "old": languages.number(old), "new": languages.number(new)}
        for number, old in before.scores.items()
        if (new := after.scores.get(number, old)) != old
    ]
    if not changes:
        return ""
    text = ngettext(
        "This changes %(count)d score: %(changes)s.", "This changes %(count)d scores: %(changes)s.", len(changes)
    )
    return text % {"count": len(changes), "changes": first_few(changes, _MAX_NAMED)}
