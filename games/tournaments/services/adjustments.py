"""Withdrawals, substitutes, byes and penalties."""

import math
from collections.abc import Iterable

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.app_players import seatable
from accounts.models import User
from games.tournaments.models import Action, Entry, EntryKind, EntryStatus, Match, Penalty, Player, Tournament
from games.tournaments.selectors.access import entries_of, may_organise
from games.tournaments.selectors.capacity import check_format_limit
from games.tournaments.selectors.naming import Directory, label_of
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.ways_back import instead_of_a_bye
from games.tournaments.selectors.wording import sentences
from games.tournaments.services import online, outcomes, roster
from games.tournaments.services.common import (
    audit,
    check_reason,
    get_entry,
    locked,
    organising,
    require_not_over,
    require_playing,
)
from games.tournaments.services.entries import clean_text
from whist_service.kernel import languages
from whist_service.kernel.errors import Code, Refusal

MAX_PENALTY = 1000


def withdraw(*, tournament_id: str, by: User, entry_number: int, reason: str = "") -> None:
    """Withdraw an entry for the organiser. Its results stand. In a hall, its open match is left to the organiser."""
    with organising(tournament_id, by) as tournament:
        entry = get_entry(tournament, entry_number)
        leavers = [player.user_id for player in entry.current_players if player.user_id]
        withdraw_entry(tournament, entry, by, reason, leavers)


def leave(*, tournament_id: str, user: User) -> None:
    """Take the user out. Before the start their partner stays in, and after it the whole entry withdraws."""
    with locked(tournament_id) as tournament:
        entry = entries_of(user.id).filter(tournament=tournament).exclude(status=EntryStatus.WITHDRAWN).first()
        if entry is None:
            return
        require_not_over(tournament)
        if tournament.has_begun:
            withdraw_entry(tournament, entry, user, "", [user.id])
        else:
            audit(
                tournament,
                user,
                Action.WITHDRAWN,
                lambda: _("A player left Entry %(number)d.") % {"number": entry.number},
            )
            roster.remove_player(tournament, entry, user)


def remove_entry(*, tournament_id: str, by: User | None, entry_number: int, reason: str = "") -> None:
    """Delete an entry. This is possible only before the first round is paired."""
    with organising(tournament_id, by) as tournament:
        if tournament.has_begun:
            raise Refusal(Code.WRONG_PHASE, _("The tournament has begun. Withdraw the entry instead."))
        entry = get_entry(tournament, entry_number)
        audit(
            tournament,
            by,
            Action.WITHDRAWN,
            lambda: _("Entry %(number)d was removed.") % {"number": entry.number},
            reason,
        )
        entry.delete()
        roster.admit_from_waiting_list(tournament)


def remove_entry_by_id(*, tournament_id: str, by: User, entry_id: str, reason: str = "") -> None:
    """Delete an entry if it is still there. This is safe to repeat, while its number may go to the next entry."""
    with organising(tournament_id, by) as tournament:
        if entry := tournament.entries.filter(pk=entry_id).first():
            remove_entry(tournament_id=tournament_id, by=by, entry_number=entry.number, reason=reason)


def withdraw_entry(tournament: Tournament, entry: Entry, by: User | None, reason: str, leavers: Iterable[str]) -> None:
    """Withdraw an entry, and forfeit its online match or mark the `leavers` (user ids) as away there."""
    if entry.status == EntryStatus.WITHDRAWN:
        return
    roster.set_status(entry, EntryStatus.WITHDRAWN)
    audit(tournament, by, Action.WITHDRAWN, lambda: f"{entry}.", reason, entry)
    roster.admit_from_waiting_list(tournament)
    match = online.open_match_of(tournament, entry.number)
    if match is None or not online.is_in_play(match):
        return
    if outcomes.forfeit_if_withdrawn(Progress(tournament), match):
        outcomes.close_if_complete(tournament, match.round)
    else:
        online.walk_out(match, leavers)


def substitute(
    *,
    tournament_id: str,
    by: User,
    entry_number: int,
    position: int = 0,
    name: str = "",
    username: str = "",
    user_id: str = "",
    reason: str = "",
    app_id: str = "",
) -> None:
    """Replace a player. The substitute takes over the score and the seat. Online, naming nobody means a bot."""
    with organising(tournament_id, by) as tournament:
        entry = get_entry(tournament, entry_number)
        leaving = entry.players.filter(position=position, replaced_at=None).first()
        if leaving is None and not (position == 1 and entry.partner_code):
            numbers = {"number": entry.number, "position": position + 1}
            raise Refusal(Code.NOT_FOUND, _("Entry %(number)d has no player %(position)d.") % numbers, "position")
        incoming = Directory(by, app_id, [username], [user_id]).find(username, user_id) or _stand_in(tournament, name)
        if leaving and incoming == (leaving.user or leaving.name):
            return
        if isinstance(incoming, User):
            field = "user_id" if user_id else "username"
            _require_not_entered(entry, incoming, field)
            if why := _why_peeking(tournament, entry, position, incoming, app_id):
                raise Refusal(Code.FORBIDDEN, why, field)
            entry.kind = EntryKind.PEOPLE
            entry.save(update_fields=["kind"])
        if leaving:
            leaving.replaced_at = timezone.now()
            leaving.save(update_fields=["replaced_at"])
            roster.new_player(entry, position, incoming).save()
        else:
            if entry.status == EntryStatus.ACTIVE:
                check_format_limit(tournament, tournament.players_in_an_entry - entry.places)
            roster.add_partner(entry, incoming)
        audit(tournament, by, Action.SUBSTITUTED, lambda: f"{Player(entry=entry, position=position)}.", reason, entry)
        online.reseat(tournament, entry.number)


def set_bye(
    *,
    tournament_id: str,
    by: User,
    entry_number: int,
    excused: bool = True,
    reason: str = "",
    round_number: int | None = None,
) -> None:
    """Give an entry a bye in the next round to be paired, or take that bye back.

    `round_number` says which round is meant, so that a repeat after its pairing can't touch the round after.
    """
    with organising(tournament_id, by) as tournament:
        if tournament.system.eliminates:
            detail = _(
                "In a knockout the byes go to the best seeds. "
                "If a pair can't play its match, award the table to its opponents once that round has started."
            )
            raise Refusal(Code.INVALID, detail)
        entry, number = get_entry(tournament, entry_number), tournament.rounds.count() + 1
        if round_number not in (None, number):
            paired = tournament.rounds.filter(number=round_number).first()
            if paired and excused == (entry.number in paired.byes):
                return
            detail = _("Byes can change only in the next round to pair, which is round %(number)d.")
            raise Refusal(Code.WRONG_PHASE, detail % {"number": number})
        require_playing(entry)
        if excused and Progress(tournament).last_round_is_paired:
            instead = instead_of_a_bye(tournament, entry.number)
            raise Refusal(Code.WRONG_PHASE, sentences(_("No round is left to pair."), instead))
        if excused != (entry.bye_in_round == number):
            entry.bye_in_round = number if excused else None
            entry.save(update_fields=["bye_in_round"])
            audit(tournament, by, Action.BYE, lambda: _about_a_bye(entry, number), reason, entry)


def _about_a_bye(entry: Entry, round_number: int) -> str:
    numbers = {"number": entry.number, "round": round_number}
    if entry.bye_in_round:
        return _("Entry %(number)d sits out round %(round)d.") % numbers
    return _("Entry %(number)d plays round %(round)d.") % numbers


def penalise(*, tournament_id: str, by: User, entry_number: int, amount: float, reason: str) -> None:
    """Take `amount` off an entry's score in the standings. A negative amount gives it back."""
    with organising(tournament_id, by, even_if_over=True) as tournament:
        _require_penalties(tournament, reason)
        if not (math.isfinite(amount) and 0 < abs(amount) <= MAX_PENALTY):
            detail = _("A penalty is not zero, and at most %(limit)d.") % {"limit": MAX_PENALTY}
            raise Refusal(Code.INVALID, detail, "amount")
        _add_penalty(tournament, get_entry(tournament, entry_number), by, amount, reason)


def set_penalty(*, tournament_id: str, by: User, entry_number: int, total: float, reason: str) -> None:
    """Add the penalty that brings an entry's penalties to `total`. Unlike `penalise`, it is safe to repeat."""
    with organising(tournament_id, by, even_if_over=True) as tournament:
        _require_penalties(tournament, reason)
        if not (math.isfinite(total) and abs(total) <= MAX_PENALTY):
            raise Refusal(Code.INVALID, _("A penalty is at most %(limit)d.") % {"limit": MAX_PENALTY}, "total")
        entry = get_entry(tournament, entry_number)
        if not math.isclose(total, so_far := entry.penalty, abs_tol=1e-6):
            _add_penalty(tournament, entry, by, total - so_far, reason)


def _require_penalties(tournament: Tournament, reason: str) -> None:
    check_reason(reason, _("Give a reason for a penalty."))
    if tournament.system.eliminates:
        raise Refusal(Code.INVALID, _("A knockout has no total to take from. Correct or award the table instead."))


def _add_penalty(tournament: Tournament, entry: Entry, by: User, amount: float, reason: str) -> None:
    Penalty.objects.create(entry=entry, amount=amount)

    def detail() -> str:
        text = _("Entry %(number)d loses %(amount)s.") if amount > 0 else _("Entry %(number)d gets %(amount)s.")
        return text % {"number": entry.number, "amount": languages.number(abs(amount))}

    audit(tournament, by, Action.PENALTY, detail, reason, entry)


def _stand_in(tournament: Tournament, name: str) -> str:
    """Return the name of a substitute who has no account."""
    if tournament.is_online and name.strip():
        detail = _("Online, a substitute needs a username or a user id. Give no name for a bot.")
        raise Refusal(Code.INVALID, detail, "username")
    return roster.BOT_NAME if tournament.is_online else clean_text(name, "name", required=True)


def _require_not_entered(entry: Entry, user: User, field: str) -> None:
    """Refuse a substitute from another entry, unless they are alone on the waiting list: then delete that entry."""
    elsewhere = Player.objects.filter(entry__tournament=entry.tournament_id, user=user).exclude(entry=entry)
    for waiting in elsewhere.filter(entry__status=EntryStatus.WAITING, entry__places=1):
        waiting.entry.delete()
    if elsewhere.exists() or entry.players.filter(user=user, replaced_at=None).exists():
        detail = _("%(name)s has entered this tournament already.") % {"name": label_of(user)}
        raise Refusal(Code.ALREADY_SEATED, detail, field)


def _why_peeking(tournament: Tournament, entry: Entry, position: int, user: User, app_id: str) -> str | None:
    """Say why this substitute, or the app that names them, would see hidden cards. None if neither would."""
    match = online.open_match_of(tournament, entry.number)
    if not (match or (tournament.system.uses_boards and tournament.has_begun)):
        return None
    earlier = entry.players.filter(user=user)
    if match:
        earlier = earlier.filter(replaced_at__gte=match.round.started_at)
    held, who = set(earlier.values_list("position", flat=True)), {"name": label_of(user)}
    if held - {position}:
        return _("%(name)s has held this pair's other seat, and can come back only to that one.") % who
    if held:
        return None
    if may_organise(user, tournament):
        return _("%(name)s organises this tournament, so can't take a seat while cards are hidden.") % who
    if tournament.audit_log.filter(action=Action.BOARDS_IMPORTED, actor=user).exists():
        return _("%(name)s imported this tournament's boards, so can't take a seat.") % who
    # An app can make players and read their hands, so each substitution could show it one more hand.
    app_id = app_id or user.app_id or ""
    if match and app_id and (people := _people_dealt_in(tournament, match)) != seatable(app_id, people):
        return _("People from outside the app are playing these cards. Until the game ends, only a bot can step in.")
    return None


def _people_dealt_in(tournament: Tournament, match: Match) -> set[str]:
    """Return the ids of those who have held a match's cards this round. In duplicate, every table holds them."""
    players = Player.objects.filter(entry__tournament=tournament).exclude(replaced_at__lt=match.round.started_at)
    if not tournament.system.uses_boards:
        players = players.filter(entry__number__in=match.ns + match.ew)
    return {user_id for user_id in players.values_list("user_id", flat=True) if user_id}
