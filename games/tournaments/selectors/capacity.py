"""Whether a tournament can take more players. Capacity is counted in places, one for each player."""

from django.db.models import Sum
from django.utils.translation import gettext as _

from games.tournaments.models import EntryKind, EntryStatus, Tournament
from games.tournaments.selectors.late_entries import has_a_round_left
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.ways_back import how_to_redraw, why_over
from games.tournaments.selectors.wording import sentences
from whist_service.kernel.errors import Code, Refusal


def why_closed(tournament: Tournament) -> Refusal | None:
    """Return the error for a player who tries to enter, or None. A full tournament still has a waiting list."""
    if tournament.is_over:
        return why_over(tournament)
    if not tournament.open_registration:
        return Refusal(Code.FORBIDDEN, _("Only the organiser enters players in this tournament."))
    if tournament.has_begun and not tournament.late_registration:
        return Refusal(Code.WRONG_PHASE, _("The tournament has begun, and takes no late entries."))
    if tournament.bracket_is_drawn:
        return Refusal(Code.WRONG_PHASE, _("The bracket is drawn."))
    if tournament.has_begun and not tournament.self_scored and not has_a_round_left(tournament):
        return Refusal(Code.WRONG_PHASE, _("The last round is drawn, so a late entry would not play."))
    return None


def has_places(tournament: Tournament, wanted: int) -> bool:
    """Whether `wanted` more players fit both the capacity and the format's limit."""
    places = _places_taken(tournament) + wanted
    return places <= (tournament.capacity or places) and _format_limit_error(tournament, places) is None


def check_format_limit(tournament: Tournament, wanted: int) -> None:
    """Raise an error if the format can't seat `wanted` more players. The capacity is not checked."""
    if refusal := _format_limit_error(tournament, _places_taken(tournament) + wanted):
        raise refusal


def _places_taken(tournament: Tournament) -> int:
    """Count the places of active entries. Fillers hold none, since they give way at the next pairing."""
    playing = tournament.entries.filter(status=EntryStatus.ACTIVE).exclude(kind=EntryKind.FILLER)
    return playing.aggregate(taken=Sum("places"))["taken"] or 0


def _format_limit_error(tournament: Tournament, places: int) -> Refusal | None:
    system, entries = tournament.system, -(-places // tournament.players_in_an_entry)
    if entries > system.max_entries:
        return Refusal(Code.CONFLICT, tournament.too_many_entries())
    if tournament.bracket_is_drawn:
        return Refusal(Code.WRONG_PHASE, sentences(_("The bracket is drawn."), how_to_redraw(tournament)))
    schedule_is_fixed = system.has_fixed_schedule and tournament.has_begun
    if schedule_is_fixed and not system.can_seat(entries, Progress(tournament).history):
        way_in = how_to_redraw(tournament) or _("They can still take another pair's place, as substitutes.")
        full = _("The movement is full: a late pair needs an empty position in it.")
        return Refusal(Code.CONFLICT, sentences(full, way_in))
    return None
