"""The template context of each print-out."""

from collections.abc import Callable
from itertools import zip_longest
from math import ceil
from typing import Any

from django.utils.functional import Promise
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from msgspec import Struct

from games.rules.cards import Trump
from games.rules.seats import Team
from games.tournaments.formats.drive import rounds_of_play
from games.tournaments.formats.plan import FormatName, rounds_before_half_time
from games.tournaments.formats.records import has_results
from games.tournaments.models import EntryStatus
from games.tournaments.public import boards, movement_cards, points, wording
from games.tournaments.public.bracket import sheets
from games.tournaments.selectors.board_results import are_public
from games.tournaments.selectors.boards import dealers, released
from games.tournaments.selectors.kept_seats import seat_notes
from games.tournaments.selectors.overview import entry_views
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.seating import round_view
from games.tournaments.selectors.standings import prize_lists, standings_view
from games.tournaments.selectors.views import RoundView
from whist_service.kernel.languages import alphabetical

# As many lines as leave each one high enough for a pencil, on a card of the paper's whole height and of half of it.
_MAX_LINES, _MAX_LINES_ON_A_SMALL_CARD = 32, 12
# Nothing is written on a movement card, so its lines are lower.
_MAX_ROUNDS, _MAX_ROUNDS_ON_A_SMALL_CARD = 40, 17
_DIAGRAMS_ON_A_PAGE = 12


class Printout(Struct, frozen=True):
    title: Promise
    context: Callable[[Progress], dict[str, Any]]
    is_ready: Callable[[Progress], bool]


class CardLine(Struct, frozen=True):
    """One line of a score card: a hand or, if the hands don't fit, a round."""

    round: int
    hand: int | None
    trump: Trump | None
    starts_round: bool
    ends_half: bool


def _seating(progress: Progress) -> dict[str, Any]:
    seated = round_view(progress, len(progress.rounds))
    places = _places(seated)
    finder = [(entry.name, places[number]) for number, entry in entry_views(progress).items() if number in places]
    finder.sort(key=lambda line: alphabetical(line[0]))
    return {"round": seated, "finder": finder, "notice": wording.arrow_switch(progress), "notes": seat_notes(progress)}


def _table_cards(progress: Progress) -> dict[str, Any]:
    seated, hands = round_view(progress, len(progress.rounds)), range(1, progress.plan.hands_per_round + 1)
    dealer = dealers(progress.tournament, {board for match in seated.matches for board in match.boards})
    cards = [
        (match, list(zip_longest(match.boards or hands, [dealer[board] for board in match.boards], match.trumps)))
        for match in seated.matches
    ]
    across, down = (2, 2) if progress.tournament.self_scored else (1, _cards_down_a_page(len(hands)))
    return {
        "round": seated,
        "pages": _in_groups(cards, across * down),
        "down": down,
        "movement": wording.movement(progress.tournament),
        "notes": seat_notes(progress),
        "notice": wording.arrow_switch(progress),
        "how_to_write": wording.how_to_write_a_slip(progress.tournament),
        "switched": wording.switched_tables(progress, seated.number),
    }


def _score_cards(progress: Progress) -> dict[str, Any]:
    places = _places(round_view(progress, 1)) if progress.rounds else {}
    entries = [entry for entry in entry_views(progress).values() if entry.status == EntryStatus.ACTIVE]
    lines, points_table = _card_lines(progress), points.points_table(progress.tournament)
    taken = ceil(len(points_table) / 2)  # Two rows of that table are as high as a line.
    parts = _in_equal_parts(lines, _MAX_LINES - taken)
    cards = [(entry, places.get(entry.number, ""), part) for entry in entries for part in parts]
    down = _cards_down_a_page(len(lines) + taken)
    return {
        "pages": _in_groups(cards, 2 * down),
        "down": down,
        "last_line": lines[-1],
        "movement": wording.movement(progress.tournament),
        "notes": seat_notes(progress),
        "points": points_table,
        "scoring": points.what_counts(progress.tournament),
    }


def _movement(cards: list[tuple[str, list[Any]]], *, across: int) -> dict[str, Any]:
    down = 2 if all(len(lines) <= _MAX_ROUNDS_ON_A_SMALL_CARD for _name, lines in cards) else 1
    parts = [(name, part) for name, lines in cards for part in _in_equal_parts(lines, _MAX_ROUNDS)]
    return {"pages": _in_groups(parts, across * down), "down": down}


def _card_lines(progress: Progress) -> list[CardLine]:
    plan, tournament = progress.plan, progress.tournament
    is_drive = plan.format is FormatName.DRIVE
    rounds = rounds_of_play(plan) if is_drive else progress.total_rounds
    hands = plan.hands_per_round
    by_hand = (tournament.self_scored or rounds * hands <= _MAX_LINES) and not tournament.system.uses_boards
    lines = []
    for number in range(1, rounds + 1):
        is_half_time = is_drive and rounds > 1 and number == rounds_before_half_time(rounds)
        if not by_hand:
            lines.append(CardLine(number, None, None, True, is_half_time))
            continue
        for hand in range((number - 1) * hands + 1, number * hands + 1):
            trump = progress.trump_of(hand)
            lines.append(CardLine(number, hand, trump, (hand - 1) % hands == 0, is_half_time and hand % hands == 0))
    return lines


def _places(seated: RoundView) -> dict[int, str]:
    places = {side.entry_numbers[0]: _("Sits out") for side in seated.byes}
    for match in seated.matches:
        for seat in match.seats:
            side = match.ns if seat.seat.team is Team.NS else match.ew
            where = (
                wording.seat_letter(seat.seat) if len(side.entry_numbers) > 1 else wording.side_letters(seat.seat.team)
            )
            places[seat.entry_number] = wording.place(match.table_number, where)
    return places


def _cards_down_a_page(lines: int) -> int:
    return 2 if lines <= _MAX_LINES_ON_A_SMALL_CARD else 1


def _in_groups(items: list[Any], size: int) -> list[list[Any]]:
    return [items[first : first + size] for first in range(0, len(items), size)]


def _in_equal_parts(lines: list[Any], limit: int) -> list[list[Any]]:
    return _in_groups(lines, ceil(len(lines) / ceil(len(lines) / limit)))


def _is_paired(progress: Progress) -> bool:
    return bool(progress.rounds)


def _has_movement(progress: Progress) -> bool:
    """Online, nobody has to find a table or carry a board."""
    return _is_paired(progress) and progress.tournament.system.uses_boards and not progress.tournament.is_online


PRINTOUTS = {
    "seating": Printout(gettext_lazy("Seating list"), _seating, _is_paired),
    "table-cards": Printout(gettext_lazy("Table cards"), _table_cards, _is_paired),
    "score-cards": Printout(gettext_lazy("Score cards"), _score_cards, lambda progress: bool(progress.field.active)),
    "pair-movement": Printout(
        gettext_lazy("Movement cards for pairs"),
        lambda progress: _movement(movement_cards.pair_cards(progress), across=2),
        _has_movement,
    ),
    "table-movement": Printout(
        gettext_lazy("Movement cards for tables"),
        lambda progress: _movement(movement_cards.table_cards(progress), across=1),
        _has_movement,
    ),
    "standings": Printout(
        gettext_lazy("Standings"), lambda progress: {"standings": standings_view(progress)}, _is_paired
    ),
    "prizes": Printout(gettext_lazy("Prize lists"), lambda progress: {"prizes": prize_lists(progress)}, _is_paired),
    "board-results": Printout(
        gettext_lazy("Results by board"),
        lambda progress: {"results": boards.results(progress, for_organiser=True), "are_public": are_public(progress)},
        lambda progress: progress.tournament.system.uses_boards and has_results(progress.counted_rounds),
    ),
    "hand-records": Printout(
        gettext_lazy("Hand records"),
        lambda progress: {"pages": _in_groups(boards.diagrams(progress), _DIAGRAMS_ON_A_PAGE)},
        lambda progress: progress.tournament.system.uses_boards and released(progress.tournament).exists(),
    ),
    "bracket": Printout(
        gettext_lazy("Bracket"),
        lambda progress: {"sheets": sheets(progress)},
        lambda progress: _is_paired(progress) and progress.tournament.system.eliminates,
    ),
}
