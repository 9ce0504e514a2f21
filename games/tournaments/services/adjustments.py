"""Withdrawals, substitutes, byes and penalties."""

import math
from collections.abc import Iterable

from django.utils import timezone

from accounts.models import User
from games.tournaments.models import Action, Entry, EntryKind, EntryStatus, Penalty, Player, Tournament
from games.tournaments.selectors.access import entries_of, may_organise
from games.tournaments.selectors.capacity import check_format_limit
from games.tournaments.selectors.progress import Progress
from games.tournaments.services import online, outcomes, roster
from games.tournaments.services.common import audit, get_entry, locked, organising, require_not_over, require_reason
from games.tournaments.services.entries import clean_text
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
            audit(tournament, user, Action.WITHDRAWN, f"A player left {entry}.")
            roster.remove_player(tournament, entry, user)


def remove_entry(*, tournament_id: str, by: User, entry_number: int, reason: str = "") -> None:
    """Delete an entry. This is possible only before the first round is paired."""
    with organising(tournament_id, by) as tournament:
        if tournament.has_begun:
            raise Refusal(Code.WRONG_PHASE, "The tournament has begun. Withdraw the entry instead.")
        entry = get_entry(tournament, entry_number)
        audit(tournament, by, Action.WITHDRAWN, f"{entry} was removed.", reason)
        entry.delete()
        roster.admit_from_waiting_list(tournament)


def withdraw_entry(tournament: Tournament, entry: Entry, by: User | None, reason: str, leavers: Iterable[str]) -> None:
    """Withdraw an entry, and forfeit its online match or mark the `leavers` (user ids) as away there."""
    if entry.status == EntryStatus.WITHDRAWN:
        return
    roster.set_status(entry, EntryStatus.WITHDRAWN)
    audit(tournament, by, Action.WITHDRAWN, f"{entry}.", reason, entry)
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
    reason: str = "",
) -> None:
    """Replace a player. The substitute takes over the score and the seat. Online, no username means a bot."""
    with organising(tournament_id, by) as tournament:
        entry = get_entry(tournament, entry_number)
        leaving = entry.players.filter(position=position, replaced_at=None).first()
        if leaving is None and not (position == 1 and entry.partner_code):
            raise Refusal(Code.NOT_FOUND, f"{entry} has no player {position + 1}.", "position")
        incoming = _find_substitute(tournament, name, username)
        if leaving and incoming == (leaving.user or leaving.name):
            return
        if isinstance(incoming, User):
            _require_not_entered(entry, incoming)
            _require_no_peeking(tournament, entry, position, incoming)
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
        audit(tournament, by, Action.SUBSTITUTED, f"{Player(entry=entry, position=position)}.", reason, entry)
        online.reseat(tournament, entry.number)


def set_bye(*, tournament_id: str, by: User, entry_number: int, excused: bool = True, reason: str = "") -> None:
    """Give an entry a bye in the next round to be paired, or take that bye back."""
    with organising(tournament_id, by) as tournament:
        if tournament.system.eliminates:
            raise Refusal(Code.INVALID, "In a knockout the byes go to the best seeds. Award the table instead.")
        entry, number = get_entry(tournament, entry_number), tournament.rounds.count() + 1
        if entry.status != EntryStatus.ACTIVE:
            raise Refusal(Code.WRONG_PHASE, f"{entry} is not playing.")
        if excused and Progress(tournament).last_round_is_paired:
            raise Refusal(Code.WRONG_PHASE, "No round is left to pair. Undo the pairing, or award the table.")
        if excused != (entry.bye_in_round == number):
            entry.bye_in_round = number if excused else None
            entry.save(update_fields=["bye_in_round"])
            detail = f"{entry} {'sits out' if excused else 'plays'} round {number}."
            audit(tournament, by, Action.BYE, detail, reason, entry)


def penalise(*, tournament_id: str, by: User, entry_number: int, amount: float, reason: str) -> None:
    """Take `amount` off an entry's score in the standings. A negative amount gives it back."""
    with organising(tournament_id, by, even_if_over=True) as tournament:
        require_reason(reason, "a penalty")
        if tournament.system.eliminates:
            raise Refusal(Code.INVALID, "A knockout has no total to take from. Correct or award the table instead.")
        if not (math.isfinite(amount) and 0 < abs(amount) <= MAX_PENALTY):
            raise Refusal(Code.INVALID, f"A penalty is not zero, and at most {MAX_PENALTY}.", "amount")
        entry = get_entry(tournament, entry_number)
        Penalty.objects.create(entry=entry, amount=amount)
        detail = f"{entry} {'loses' if amount > 0 else 'gets'} {abs(amount):g}."
        audit(tournament, by, Action.PENALTY, detail, reason, entry)


def _find_substitute(tournament: Tournament, name: str, username: str) -> User | str:
    if not username.strip():
        if tournament.is_online and name.strip():
            raise Refusal(Code.INVALID, "Online, a substitute needs a username. Give no name for a bot.", "username")
        return roster.BOT_NAME if tournament.is_online else clean_text(name, "name", required=True)
    if (user := User.objects.filter(username=User.normalize_username(username)).first()) is None:
        raise Refusal(Code.INVALID, f"No account has the username {username}.", "username")
    return user


def _require_not_entered(entry: Entry, user: User) -> None:
    """Refuse a substitute from another entry, unless they are alone on the waiting list: then delete that entry."""
    elsewhere = Player.objects.filter(entry__tournament=entry.tournament_id, user=user).exclude(entry=entry)
    for waiting in elsewhere.filter(entry__status=EntryStatus.WAITING, entry__places=1):
        waiting.entry.delete()
    if elsewhere.exists() or entry.players.filter(user=user, replaced_at=None).exists():
        raise Refusal(Code.ALREADY_SEATED, f"{user.username} has entered this tournament already.", "username")


def _require_no_peeking(tournament: Tournament, entry: Entry, position: int, user: User) -> None:
    """Refuse a substitute who would see hidden cards: an organiser, or someone who held the pair's other seat."""
    match = online.open_match_of(tournament, entry.number)
    if not (match or (tournament.system.uses_boards and tournament.has_begun)):
        return
    earlier = entry.players.filter(user=user)
    if match:
        earlier = earlier.filter(replaced_at__gte=match.round.started_at)
    held = set(earlier.values_list("position", flat=True))
    if held - {position}:
        detail = f"{user.username} has held this pair's other seat, and can come back only to that one."
        raise Refusal(Code.FORBIDDEN, detail, "username")
    if not held and may_organise(user, tournament):
        detail = f"{user.username} organises this tournament, so can't take a seat while cards are hidden."
        raise Refusal(Code.FORBIDDEN, detail, "username")
