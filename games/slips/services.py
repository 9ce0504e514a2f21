"""Sends, disputes and confirms a table's result, under the tournament's lock. Each step is safe to repeat.

A phone names the `draw` that it saw, so that what arrives late can't land on another match, or on a result.
"""

import secrets
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

import msgspec
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts.models import User
from games.rules.seats import Team
from games.slips import selectors
from games.slips.codes import HallTable, table_with
from games.slips.models import Phones, Slip
from games.tournaments.models import Action, Match, Tournament
from games.tournaments.selectors.progress import Progress
from games.tournaments.services import scoring
from games.tournaments.services.common import audit, locked, log_language, organising
from whist_service.kernel.errors import Code, Refusal
from whist_service.kernel.ids import new_id

_CONFIRMED_BY_THE_OTHER_SIDE = {
    Team.NS: gettext_noop("Sent from the table by North-South, and confirmed by East-West."),
    Team.EW: gettext_noop("Sent from the table by East-West, and confirmed by North-South."),
}


def phones_of(tournament: Tournament) -> Phones:
    return Phones.objects.get_or_create(tournament=tournament)[0]


def send(*, table: HallTable, phone: str, draw: str, seen: str, side: Team, lines: Sequence[scoring.Line]) -> None:
    """Store a result for the other side to confirm. `seen` is the stamp of the slip that it replaces, if any."""
    with _open_match(table, draw) as (tournament, match):
        scoring.read_sheet(tournament, lines, Progress(tournament).trumps_at(match.board_set, match.round.number))
        old = selectors.slip_of(match)
        if old and old.lines == list(lines) and seen in (old.stamp, old.replaces):
            if phone != old.sender and side is not old.team and not selectors.earlier_results(match):
                # Both sides have sent the same figures, which is as good as a confirmation.
                _record(tournament, old, None, _CONFIRMED_BY_THE_OTHER_SIDE[old.team])
                return
            if seen == old.replaces:
                return
        if old and seen != old.stamp:
            raise Refusal(Code.CONFLICT, _("Another result was sent for this table before yours. Check that one."))
        values = {
            "draw": draw,
            "stamp": new_id(),
            "replaces": old.stamp if old else "",
            "data": msgspec.to_builtins(list(lines)),
            "side": side.value,
            "sender": phone,
            "checker": (old.checker if old.sender == phone else old.sender) if old else "",
            "pin": old.pin if old else f"{secrets.randbelow(10_000):04}",
            "disputed": False,
        }
        Slip.objects.update_or_create(match=match, defaults=values)


def reveal(*, table: HallTable, phone: str, draw: str, pin: str) -> None:
    """Let a second phone see a duplicate result, given the number that the sender's phone shows."""
    with _open_match(table, draw) as (_tournament, match):
        if (slip := selectors.slip_of(match)) is None or pin.strip() != slip.pin:
            raise Refusal(Code.INVALID, _("That is not the number on the phone that sent the result."))
        if phone != slip.sender:
            slip.checker = phone
            slip.save()


def confirm(*, table: HallTable, phone: str, draw: str, shown: str) -> None:
    with _open_match(table, draw) as (tournament, match):
        slip = _to_check(match, phone, shown)
        if shown != slip.shown:
            raise _changed()
        if selectors.earlier_results(match):
            raise Refusal(Code.FORBIDDEN, _("This table's score was taken out, so only the organiser can confirm."))
        _record(tournament, slip, None, _CONFIRMED_BY_THE_OTHER_SIDE[slip.team])


def dispute(*, table: HallTable, phone: str, draw: str, shown: str) -> None:
    with _open_match(table, draw) as (_tournament, match):
        slip = _to_check(match, phone, shown)
        slip.disputed, slip.checker = True, phone
        slip.save()


def confirm_as_organiser(*, tournament_id: str, by: User, shown: Collection[str]) -> int:
    """Store the slips that are still as they were shown, and return how many those were."""
    with organising(tournament_id, by) as tournament:
        slips = [slip for slip in selectors.waiting_slips(tournament) if slip.shown in shown]
        for slip in slips:
            _record(tournament, slip, by, gettext_noop("Sent from the table, and confirmed by the organiser."))
        return len(slips)


def set_enabled(*, tournament_id: str, by: User, enabled: bool) -> None:
    with organising(tournament_id, by) as tournament:
        if (phones := phones_of(tournament)).enabled != enabled:
            phones.enabled = enabled
            phones.save()
            done = gettext_noop("Phones were turned on.") if enabled else gettext_noop("Phones were turned off.")
            audit(tournament, by, Action.SETTINGS_CHANGED, lambda: _(done))


def replace_codes(*, tournament_id: str, by: User) -> None:
    with organising(tournament_id, by) as tournament:
        Phones.objects.update_or_create(tournament=tournament, defaults={"key": new_id()})
        done = gettext_noop("The codes on the table cards were replaced.")
        audit(tournament, by, Action.SETTINGS_CHANGED, lambda: _(done))


@contextmanager
def _open_match(table: HallTable, draw: str) -> Iterator[tuple[Tournament, Match]]:
    with locked(table.tournament.pk) as tournament:
        # Read again, since the organiser may have acted while this waited for the lock.
        if (fresh := table_with(table.code)) is None:
            raise Refusal(Code.NOT_FOUND, _("This code does not work. Ask the organiser for the table's card."))
        if closed := selectors.why_closed(fresh):
            raise Refusal(Code.WRONG_PHASE, closed)
        match = selectors.match_at(fresh)
        if match is None or match.result_id or selectors.draw_of(match) != draw:
            raise too_late(match)
        yield tournament, match


def too_late(match: Match | None) -> Refusal:
    if match and match.result_id:
        return Refusal(Code.CONFLICT, _("This table has its result already, so nothing was changed."))
    return Refusal(Code.CONFLICT, _("The round or the table has changed since you typed, so nothing was changed."))


def _to_check(match: Match, phone: str, shown: str) -> Slip:
    if (slip := selectors.slip_of(match)) is None or shown not in (slip.stamp, slip.shown):
        raise _changed()
    if phone == slip.sender:
        raise Refusal(Code.FORBIDDEN, _("This phone sent the result. The other side must check it on another phone."))
    return slip


def _changed() -> Refusal:
    return Refusal(Code.CONFLICT, _("The result has changed since you looked. Check it again."))


def _record(tournament: Tournament, slip: Slip, by: User | None, how: str) -> None:
    match = slip.match
    with log_language(tournament, by):
        scoring.record_results(
            tournament_id=tournament.pk,
            by=by,
            round_number=match.round.number,
            sheets={match.table_number: slip.lines},
            reason=_(how),
        )
    slip.delete()
