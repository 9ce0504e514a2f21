"""Players enter and leave by themselves."""

from accounts.models import User
from games.tournaments.models import Action, Entry, EntryStatus, Player, Tournament
from games.tournaments.selectors.admission import has_places, why_closed
from games.tournaments.selectors.finding import entries_of
from games.tournaments.services import roll
from games.tournaments.services.control import audit, locked, require_not_over
from games.tournaments.services.mishaps import take_out
from whist_service.kernel.errors import Code, Refusal, invalid

MAX_WAITING_LIST = 1000


def register(*, tournament_id: str, user: User, bring_partner: bool = False, partner_code: str | None = None) -> Entry:
    """Nobody is entered by another player: a partner joins with the entry's code. A repeat changes nothing."""
    with locked(tournament_id) as tournament:
        own = entries_of(user.id).filter(tournament=tournament).first()
        if own and own.status != EntryStatus.WITHDRAWN:
            if partner_code and own.partner_code:
                raise Refusal(Code.ALREADY_SEATED, "You have an entry of your own. Withdraw it to join a partner.")
            return own
        if refusal := why_closed(tournament):
            raise refusal
        if tournament.individuals and (bring_partner or partner_code):
            raise invalid("partner_code" if partner_code else "bring_partner", "players enter this tournament alone.")
        if Player.objects.filter(entry__tournament=tournament, user=user).exists():
            raise Refusal(Code.FORBIDDEN, "You are out of this tournament. Only its organiser can bring you back.")
        entry = _join(tournament, user, partner_code) if partner_code else _enter(tournament, user, bring_partner)
        audit(tournament, user, Action.LATE_ENTRY if tournament.has_begun else Action.ENTERED, f"{entry}.", entry=entry)
        return entry


def leave(*, tournament_id: str, user: User) -> None:
    """Before the start a partner stays in, and seeks another. After it the whole entry withdraws."""
    with locked(tournament_id) as tournament:
        entry = entries_of(user.id).filter(tournament=tournament).exclude(status=EntryStatus.WITHDRAWN).first()
        if entry is None:
            return
        require_not_over(tournament)
        if tournament.has_begun:
            take_out(tournament, entry, user, "", [user.id])
        else:
            audit(tournament, user, Action.WITHDRAWN, f"A player left {entry}.")
            strike_off(tournament, entry, user)


def strike_off(tournament: Tournament, entry: Entry, user: User) -> None:
    """Before the start, when nothing refers to the entry yet."""
    entry.players.filter(user=user).delete()
    if tournament.is_online:
        entry.players.filter(user=None).delete()  # A bot that was to be the partner.
    if entry.players.filter(replaced_at=None).update(position=0):
        entry.partner_code, entry.places = roll.new_partner_code(), 1
        entry.save(update_fields=["partner_code", "places"])
    else:
        entry.delete()
    roll.admit_from_waiting_list(tournament)


def _enter(tournament: Tournament, user: User, bring_partner: bool) -> Entry:
    places = 2 if bring_partner else 1
    entrant = roll.Entrant((user,), seeks_partner=not tournament.individuals, places=places)
    waiting = tournament.entries.filter(status=EntryStatus.WAITING).count()
    if waiting >= MAX_WAITING_LIST:
        raise Refusal(Code.CONFLICT, f"The tournament is full, and so is its waiting list of {MAX_WAITING_LIST}.")
    if waiting or not has_places(tournament, places):
        return roll.enrol(tournament, [entrant], EntryStatus.WAITING)[0]
    return roll.enrol(tournament, [entrant])[0]


def _join(tournament: Tournament, user: User, partner_code: str) -> Entry:
    code = partner_code.strip().lower()
    entry = tournament.entries.exclude(status=EntryStatus.WITHDRAWN).filter(partner_code=code).first() if code else None
    if entry is None:
        raise Refusal(Code.NOT_FOUND, "partner_code: nobody with this code is seeking a partner.", "partner_code")
    if entry.status == EntryStatus.ACTIVE and entry.places < 2 and not has_places(tournament, 1):
        raise Refusal(Code.CONFLICT, "The tournament is full, and that entry holds no place for a partner.")
    roll.complete(entry, user)
    return entry


# Names from release 1.0.
LONGEST_WAITING_LIST = MAX_WAITING_LIST
