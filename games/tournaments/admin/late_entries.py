"""What the organiser is told about an entry that comes in after the start, before and after letting it in."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from games.tournaments.models import Entry, EntryStatus
from games.tournaments.selectors import late_entries
from games.tournaments.selectors.capacity import check_format_limit
from games.tournaments.selectors.entry_state import seats
from games.tournaments.selectors.progress import Progress
from games.tournaments.services import entries
from whist_service.kernel.errors import Refusal


def about_newcomers(progress: Progress, count: int = 1) -> list[str]:
    """Say what `count` new entries could expect."""
    first = late_entries.next_number(progress)
    return _about(progress, range(first, first + count), count * progress.tournament.players_in_an_entry)


def about_entries(progress: Progress, let_in: Sequence[Entry]) -> list[str]:
    """Say what these entries can expect, once they are let in."""
    numbers = [entry.number for entry in let_in]
    places = sum(entry.places for entry in let_in if entry.status != EntryStatus.ACTIVE)
    return [*_about_partners(progress, let_in), *_about(progress, numbers, places)]


def _about(progress: Progress, numbers: Sequence[int], places_wanted: int) -> list[str]:
    tournament, latest = progress.tournament, progress.current_round
    if latest is None or tournament.is_over or not numbers:
        return []
    if tournament.self_scored:
        return [_("Give a late entrant a score card and a seat. Their totals are entered with everyone else's.")]
    if tournament.system.eliminates:
        return [_("Only a pair that still has its line in the bracket can come back. A match that it lost stays lost.")]
    try:
        check_format_limit(tournament, places_wanted)
    except Refusal as refusal:
        return [refusal.detail]
    if len(numbers) == 1 and latest.matches.filter(seats(numbers[0]), result=None).exists():
        return [_("They keep their seat in round %(round)d.") % {"round": latest.number}]
    ahead = late_entries.forecasts(progress, numbers).values()
    rounds = sorted({each.first_round or 0 for each in ahead})
    is_back = late_entries.has_taken_part(progress, numbers[0])
    if is_back and rounds[0]:
        lines = [_("They are back in the draw for round %(round)d.") % {"round": latest.number + 1}]
    elif is_back:
        lines = [_("No round is left for them to play. Their results so far stand.")]
    elif not rounds[0]:
        return [entries.no_round_left(progress).detail]
    elif len(rounds) > 1:
        text = _("Some play from round %(first)d, and all by round %(last)d.")
        lines = [text % {"first": rounds[0], "last": rounds[-1]}]
    else:
        lines = [_("They play from round %(round)d.") % {"round": rounds[0]}]
    if rounds[0] and entries.undoing_gives_a_seat(progress):
        text = _("To have them in round %(round)d, which has not begun, choose Undo the draw on the Run page.")
        lines.append(text % {"round": latest.number})
    if any(each.too_late_for_a_prize for each in ahead):
        lines.append(_("They miss more than half of the rounds, so they can't win a prize."))
    return lines


def _about_partners(progress: Progress, let_in: Sequence[Entry]) -> Iterator[str]:
    if not any(entry.partner_code for entry in let_in):
        return
    if progress.tournament.is_online:
        yield _("At the draw, a player who has no partner gets another who is alone, or else a bot.")
    else:
        yield _(
            "A player who has no partner plays only if another is alone at the draw, and otherwise goes on the "
            "waiting list. To give them a partner, choose Substitute beside their name once they are in."
        )
