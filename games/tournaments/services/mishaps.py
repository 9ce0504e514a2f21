"""Withdrawals, substitutes, byes and penalties."""

import math
from collections.abc import Iterable

from django.utils import timezone

from accounts.models import User
from games.tournaments.models import Action, Entry, EntryKind, EntryStatus, Penalty, Player, Tournament
from games.tournaments.selectors.admission import require_room
from games.tournaments.selectors.finding import may_organise
from games.tournaments.selectors.progress import Progress
from games.tournaments.services import online, outcomes, roll
from games.tournaments.services.control import audit, entry_numbered, organising, require_reason
from games.tournaments.services.entries import clean_text
from whist_service.kernel.errors import Code, Refusal

MAX_PENALTY = 1000


def withdraw(*, tournament_id: str, by: User, entry_number: int, reason: str = "") -> None:
    """Results so far stand. In a hall, a table that the entry already has stays for the organiser to settle."""
    with organising(tournament_id, by) as tournament:
        entry = entry_numbered(tournament, entry_number)
        take_out(tournament, entry, by, reason, [player.user_id for player in entry.current_players if player.user_id])


def remove_entry(*, tournament_id: str, by: User, entry_number: int, reason: str = "") -> None:
    """Delete an entry that was a mistake. Only before the first round."""
    with organising(tournament_id, by) as tournament:
        if tournament.has_begun:
            raise Refusal(Code.WRONG_PHASE, "The tournament has begun. Withdraw the entry instead.")
        entry = entry_numbered(tournament, entry_number)
        audit(tournament, by, Action.WITHDRAWN, f"{entry} was removed.", reason)
        entry.delete()
        roll.admit_from_waiting_list(tournament)


def take_out(tournament: Tournament, entry: Entry, by: User | None, reason: str, leavers: Iterable[str]) -> None:
    """`leavers` are the ids of the accounts that go at once. A partner who is not among them may play the game out."""
    if entry.status == EntryStatus.WITHDRAWN:
        return
    roll.set_status(entry, EntryStatus.WITHDRAWN)
    audit(tournament, by, Action.WITHDRAWN, f"{entry}.", reason, entry)
    roll.admit_from_waiting_list(tournament)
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
    """Another takes over a place, its score and its seat. Online that is an account or, with no username, a bot."""
    with organising(tournament_id, by) as tournament:
        entry = entry_numbered(tournament, entry_number)
        leaving = entry.players.filter(position=position, replaced_at=None).first()
        if leaving is None and not (position == 1 and entry.partner_code):
            raise Refusal(Code.NOT_FOUND, f"{entry} has no player {position + 1}.", "position")
        comer = _comer(tournament, name, username)
        if leaving and comer == (leaving.user or leaving.name):
            return
        if isinstance(comer, User):
            _free_to_step_in(entry, comer)
            _require_no_peeking(tournament, entry, position, comer)
            entry.kind = EntryKind.PEOPLE
            entry.save(update_fields=["kind"])
        if leaving:
            leaving.replaced_at = timezone.now()
            leaving.save(update_fields=["replaced_at"])
            roll.new_player(entry, position, comer).save()
        else:
            if entry.status == EntryStatus.ACTIVE:
                require_room(tournament, tournament.players_in_an_entry - entry.places)
            roll.complete(entry, comer)
        audit(tournament, by, Action.SUBSTITUTED, f"{Player(entry=entry, position=position)}.", reason, entry)
        online.reseat(tournament, entry.number)


def set_bye(*, tournament_id: str, by: User, entry_number: int, excused: bool = True, reason: str = "") -> None:
    """The entry sits out the next round to be paired, for what any bye earns in this format."""
    with organising(tournament_id, by) as tournament:
        if tournament.system.eliminates:
            raise Refusal(Code.INVALID, "In a knockout the byes go to the best seeds. Award the table instead.")
        entry, number = entry_numbered(tournament, entry_number), tournament.rounds.count() + 1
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
    """In the unit of the standings' score. An amount below zero gives it back."""
    with organising(tournament_id, by, even_if_over=True) as tournament:
        require_reason(reason, "a penalty")
        if tournament.system.eliminates:
            raise Refusal(Code.INVALID, "A knockout has no total to take from. Correct or award the table instead.")
        if not (math.isfinite(amount) and 0 < abs(amount) <= MAX_PENALTY):
            raise Refusal(Code.INVALID, f"A penalty is not zero, and at most {MAX_PENALTY}.", "amount")
        entry = entry_numbered(tournament, entry_number)
        Penalty.objects.create(entry=entry, amount=amount)
        detail = f"{entry} {'loses' if amount > 0 else 'gets'} {abs(amount):g}."
        audit(tournament, by, Action.PENALTY, detail, reason, entry)


def _comer(tournament: Tournament, name: str, username: str) -> User | str:
    if not username.strip():
        if tournament.is_online and name.strip():
            raise Refusal(Code.INVALID, "Online, a substitute needs a username. Give no name for a bot.", "username")
        return roll.BOT_NAME if tournament.is_online else clean_text(name, "name", required=True)
    if (user := User.objects.filter(username=User.normalize_username(username)).first()) is None:
        raise Refusal(Code.INVALID, f"No account has the username {username}.", "username")
    return user


def _free_to_step_in(entry: Entry, user: User) -> None:
    """One who waits alone may step in. Anyone from another entry could meet the same opponents, or boards, twice."""
    elsewhere = Player.objects.filter(entry__tournament=entry.tournament_id, user=user).exclude(entry=entry)
    for waiting in elsewhere.filter(entry__status=EntryStatus.WAITING, entry__places=1):
        waiting.entry.delete()
    if elsewhere.exists() or entry.players.filter(user=user, replaced_at=None).exists():
        raise Refusal(Code.ALREADY_SEATED, f"{user.username} has entered this tournament already.", "username")


def _require_no_peeking(tournament: Tournament, entry: Entry, position: int, user: User) -> None:
    """A seat comes with its cards, so taking one must not be a way to look at a hidden hand."""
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


# Names from release 1.0.
LARGEST_PENALTY = MAX_PENALTY
