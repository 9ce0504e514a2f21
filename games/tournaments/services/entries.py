"""Adding and editing entries. `create_entries` stores every new entry, and all its callers are in this file."""

from collections.abc import Sequence

from django.db.models import Max
from django.utils.translation import gettext as _
from msgspec import Struct

from accounts.communities import COMMON, community_of
from accounts.models import User
from games.tournaments.files import EntrantRow
from games.tournaments.models import Action, Entry, EntryKind, EntryStatus, Player, Tournament
from games.tournaments.selectors import late_entries
from games.tournaments.selectors.access import entries_of
from games.tournaments.selectors.capacity import check_format_limit, has_places, why_closed
from games.tournaments.selectors.naming import Directory, label_of
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.ways_back import has_begun
from games.tournaments.services import online, roster
from games.tournaments.services.common import audit, get_entry, locked, organising, require_not_over
from whist_service.kernel.errors import Code, Refusal, invalid

MAX_TEXT_LENGTH = 100
MAX_WAITING_LIST = 1000


class Entrant(Struct, frozen=True):
    """The checked input for a new entry. Each player is an account, or just a name."""

    players: tuple[User | str, ...]
    category: str = ""
    seed: int | None = None
    seeks_partner: bool = False
    places: int | None = None

    def places_in(self, tournament: Tournament) -> int:
        return self.places or tournament.players_in_an_entry


def create_entries(
    tournament: Tournament,
    entrants: Sequence[Entrant],
    status: EntryStatus = EntryStatus.ACTIVE,
    kind: EntryKind = EntryKind.PEOPLE,
) -> list[Entry]:
    """Store new entries and their players. The caller holds the lock, and has checked that they may enter."""
    first = 1 + (tournament.entries.aggregate(last=Max("number"))["last"] or 0)
    entries = Entry.objects.bulk_create(
        Entry(
            tournament=tournament,
            number=number,
            status=status,
            kind=kind,
            category=entrant.category,
            seed=entrant.seed,
            places=entrant.places_in(tournament),
            partner_code=roster.new_partner_code() if entrant.seeks_partner else "",
        )
        for number, entrant in enumerate(entrants, first)
    )
    Player.objects.bulk_create(
        roster.new_player(entry, position, player)
        for entry, entrant in zip(entries, entrants, strict=True)
        for position, player in enumerate(entrant.players)
    )
    return entries


def add_entries(
    *, tournament_id: str, by: User | None, rows: Sequence[EntrantRow], reason: str = "", app_id: str = ""
) -> list[Entry]:
    """Add entries for the organiser, all or none, even beyond the capacity. Late ones play from the next round."""
    with organising(tournament_id, by) as tournament:
        entrants = check_entrants(tournament, rows, by, app_id)
        check_format_limit(tournament, sum(entrant.places_in(tournament) for entrant in entrants))
        added = create_entries(tournament, entrants)
        _require_a_round_to_play(tournament, added)
        return _log_added(tournament, by, added, reason)


def add_bots(*, tournament_id: str, by: User | None, count: int, reason: str = "") -> list[Entry]:
    with organising(tournament_id, by) as tournament:
        if not tournament.is_online:
            raise Refusal(Code.INVALID, _("Bots play only online."))
        check_format_limit(tournament, count * tournament.players_in_an_entry)
        added = create_bot_entries(tournament, count, EntryKind.BOTS)
        _require_a_round_to_play(tournament, added)
        return _log_added(tournament, by, added, reason)


def add_own_entry(
    *, tournament_id: str, user: User, bring_partner: bool = False, partner_code: str | None = None
) -> Entry:
    """Add the user's own entry, or join a partner's by its code, even if entered alone. A repeat changes nothing."""
    with locked(tournament_id) as tournament:
        own = entries_of(user.id).filter(tournament=tournament).first()
        if own and own.status != EntryStatus.WITHDRAWN:
            return _pair_up(tournament, user, own, partner_code) if partner_code else own
        if refusal := why_closed(tournament):
            raise refusal
        _require_same_community(tournament, user)
        if tournament.individuals and (bring_partner or partner_code):
            raise invalid("partner_code" if partner_code else "bring_partner", "players enter this tournament alone.")
        if Player.objects.filter(entry__tournament=tournament, user=user).exists():
            raise Refusal(Code.FORBIDDEN, _("You are out of this tournament. Only its organiser can bring you back."))
        if partner_code:
            entry = _join_partner(tournament, user, partner_code)
        else:
            entry = _create_own_entry(tournament, user, bring_partner)
        if _lack_a_round(Progress(tournament), [entry]):
            raise Refusal(Code.WRONG_PHASE, _("The rounds that are left have no seat for a late entry."))
        return _log_added(tournament, user, [entry], "")[0]


def update_fillers(tournament: Tournament) -> None:
    """Add, bring back or withdraw filler bots before a round is paired, as `formats.fillers` decides."""
    if not tournament.is_online:
        return
    wanted = Progress(tournament).fillers_to_pair
    for filler in tournament.entries.filter(kind=EntryKind.FILLER):
        roster.set_status(filler, EntryStatus.ACTIVE if filler.number in wanted else EntryStatus.WITHDRAWN)
    create_bot_entries(tournament, sum(number < 0 for number in wanted), EntryKind.FILLER)


def check_entrants(
    tournament: Tournament, rows: Sequence[EntrantRow], by: User | None = None, app_id: str = ""
) -> list[Entrant]:
    """Validate rows without storing them. The error names the first bad row's line, unless that is 0."""
    usernames = [name for row in rows for name in (row.username, row.partner_username)]
    user_ids = [user_id for row in rows for user_id in (row.user_id, row.partner_user_id)]
    directory = Directory(by, app_id, usernames, user_ids)
    taken = set(Player.objects.filter(entry__tournament=tournament).values_list("user_id", flat=True))

    def player(name: str, username: str, user_id: str) -> User | str:
        if (user := directory.find(username, user_id)) is None:
            if tournament.is_online:
                named = _("Online, %(name)s needs a username or a user id.") % {"name": name}
                detail = named if name else _("Online, a player needs a username or a user id.")
                raise Refusal(Code.INVALID, detail, "username")
            return clean_text(name, "name", required=True)
        if user.id in taken:
            detail = _("%(name)s has entered already.") % {"name": username or label_of(user)}
            raise Refusal(Code.ALREADY_SEATED, detail, "user_id" if user_id else "username")
        taken.add(user.id)
        return user

    def entrant(row: EntrantRow) -> Entrant:
        players = [player(row.name, row.username, row.user_id)]
        if row.partner or row.partner_username or row.partner_user_id:
            if tournament.individuals:
                raise Refusal(Code.INVALID, _("Players enter this tournament alone: give each a row."), "partner")
            players.append(player(row.partner, row.partner_username, row.partner_user_id))
        # In a hall one name may stand for a whole pair, such as "The Hansens".
        alone = len(players) == 1 and not tournament.individuals and isinstance(players[0], User)
        return Entrant(tuple(players), clean_text(row.category, "category"), row.seed, alone, 1 if alone else None)

    entrants = []
    for row in rows:
        try:
            entrants.append(entrant(row))
        except Refusal as refusal:
            on_a_line = _("Line %(line)d: %(cause)s") % {"line": row.line, "cause": refusal.detail}
            raise Refusal(refusal.code, on_a_line if row.line else refusal.detail, refusal.field) from None
    return entrants


def admit(*, tournament_id: str, by: User, entry_number: int, reason: str = "") -> None:
    """Let in an entry from the waiting list, or bring back one that withdrew."""
    with organising(tournament_id, by) as tournament:
        entry = get_entry(tournament, entry_number)
        if entry.status == EntryStatus.ACTIVE:
            return
        last = tournament.rounds.last()
        keeps_its_line = tournament.system.eliminates and last and entry.number in last.lineup
        if not keeps_its_line:
            if last and last.number > 1 and tournament.system.eliminates:
                detail = _("They have no place in round %(number)d. If a wrong score put them out, correct it first.")
                raise Refusal(Code.WRONG_PHASE, detail % {"number": last.number})
            check_format_limit(tournament, entry.places)
        roster.set_status(entry, EntryStatus.ACTIVE)
        _require_a_round_to_play(tournament, [entry])
        online.reseat(tournament, entry.number)
        audit(tournament, by, Action.ADMITTED, lambda: f"{entry}.", reason, entry)


def no_round_left(progress: Progress) -> Refusal:
    """The error for a late entry that would never play. It names only the ways in that are open."""
    tournament, latest = progress.tournament, progress.rounds[-1]
    ways = [_("No round that is left to draw has a seat for them.")]
    if undoing_gives_a_seat(progress):
        ways.append(_("Round %(number)d has not begun, so you can undo its draw first.") % {"number": latest.number})
    if not tournament.system.has_fixed_schedule or late_entries.is_shortened(progress):
        ways.append(_("To play one more round, raise the number of rounds in the settings first."))
    return Refusal(Code.WRONG_PHASE, " ".join(ways))


def undoing_gives_a_seat(progress: Progress) -> bool:
    """Whether the latest round can be paired again, with a late entry in it."""
    tournament, latest = progress.tournament, progress.rounds[-1]
    if has_begun(tournament, latest):
        return False
    # In a movement it needs an opponent who is now idle, or is playing bots that would give way.
    has_filler = any(progress.entries[number].kind == EntryKind.FILLER for number in progress.field.active)
    is_idle = set(latest.byes) - set(latest.excused)
    return not tournament.system.uses_boards or latest.number == 1 or bool(is_idle) or has_filler


def edit_entry(
    *, tournament_id: str, by: User, entry_number: int, names: Sequence[str], category: str, seed: int | None
) -> None:
    """Correct an entry's spelling, category or seed. To change who plays, use `adjustments.substitute`."""
    with organising(tournament_id, by, even_if_over=True) as tournament:
        entry = get_entry(tournament, entry_number)
        players = entry.current_players
        if len(names) != len(players):
            detail = _("Give one name for each of the entry's %(count)d players.") % {"count": len(players)}
            raise Refusal(Code.INVALID, detail, "names")
        if seed is not None and not 1 <= seed <= 9999:
            raise Refusal(Code.INVALID, _("A seed is from 1 to 9999."), "seed")
        for player, name in zip(players, names, strict=True):
            player.name = clean_text(name, "names", required=True)
            player.save(update_fields=["name"])
        entry.category, entry.seed = clean_text(category, "category"), seed
        entry.save(update_fields=["category", "seed"])
        audit(tournament, by, Action.ENTRY_CHANGED, lambda: f"{entry}.", entry=entry)


def clean_text(text: str, field: str, *, required: bool = False) -> str:
    cleaned = " ".join(text.replace("\0", " ").split())
    if required and not cleaned:
        raise Refusal(Code.INVALID, _("A name is missing."), field)
    if len(cleaned) > MAX_TEXT_LENGTH:
        detail = _("%(start)s… is longer than %(count)d characters.") % {
            "start": cleaned[:20],
            "count": MAX_TEXT_LENGTH,
        }
        raise Refusal(Code.INVALID, detail, field)
    return cleaned


def _require_a_round_to_play(tournament: Tournament, let_in: Sequence[Entry]) -> None:
    if _lack_a_round(progress := Progress(tournament), let_in):
        raise no_round_left(progress)


def _lack_a_round(progress: Progress, let_in: Sequence[Entry]) -> bool:
    """Whether one of these, just stored, would never play. One that comes back to its results need not."""
    tournament = progress.tournament
    if not tournament.has_begun or tournament.self_scored:
        return False
    active = (entry.number for entry in let_in if entry.status == EntryStatus.ACTIVE)
    new = [number for number in active if not late_entries.has_taken_part(progress, number)]
    return bool(new) and any(each.first_round is None for each in late_entries.forecasts(progress, new).values())


def _log_added(tournament: Tournament, by: User | None, entries: list[Entry], reason: str) -> list[Entry]:
    action = Action.LATE_ENTRY if tournament.has_begun else Action.ENTERED
    if len(entries) == 1:
        audit(tournament, by, action, lambda: f"{entries[0]}.", reason, entries[0])
    elif entries:
        numbers = {"first": entries[0].number, "last": entries[-1].number}
        audit(tournament, by, action, lambda: _("Entries %(first)d to %(last)d.") % numbers, reason)
    return entries


def create_bot_entries(tournament: Tournament, count: int, kind: EntryKind) -> list[Entry]:
    made = tournament.entries.exclude(kind=EntryKind.PEOPLE).count()
    size = tournament.players_in_an_entry
    names = [tuple(f"{roster.BOT_NAME} {(made + entry) * size + 1 + n}" for n in range(size)) for entry in range(count)]
    return create_entries(tournament, [Entrant(players) for players in names], kind=kind)


def _require_same_community(tournament: Tournament, user: User) -> None:
    if (own := community_of(user.id)) == tournament.community:
        return
    if own == COMMON:
        raise Refusal(Code.FORBIDDEN, _("This tournament is only for the players of the app that made it."))
    raise Refusal(Code.FORBIDDEN, _("Your app's players meet only each other, and this is not one of its tournaments."))


def _create_own_entry(tournament: Tournament, user: User, bring_partner: bool) -> Entry:
    places = 2 if bring_partner else 1
    entrant = Entrant((user,), seeks_partner=not tournament.individuals, places=places)
    waiting = tournament.entries.filter(status=EntryStatus.WAITING).count()
    if waiting >= MAX_WAITING_LIST:
        detail = _("The tournament is full, and so is its waiting list of %(count)d.") % {"count": MAX_WAITING_LIST}
        raise Refusal(Code.CONFLICT, detail)
    must_wait = waiting or not has_places(tournament, places)
    return create_entries(tournament, [entrant], EntryStatus.WAITING if must_wait else EntryStatus.ACTIVE)[0]


def _join_partner(tournament: Tournament, user: User, partner_code: str) -> Entry:
    if (entry := _seeking_partner(tournament, partner_code)) is None:
        raise _unknown_code()
    _require_place_for_partner(tournament, entry)
    roster.add_partner(entry, user)
    return entry


def _pair_up(tournament: Tournament, user: User, own: Entry, partner_code: str) -> Entry:
    """Join a partner for a user who has an entry. Both are in already, so entering need not be open."""
    theirs = _seeking_partner(tournament, partner_code)
    if not own.partner_code:
        if theirs is None:
            return own  # A repeat: the code was used up when they joined.
        raise Refusal(Code.ALREADY_SEATED, _("You have a partner already, so you can't join another."))
    require_not_over(tournament)
    if theirs is None:
        raise _unknown_code()
    if theirs == own:
        raise Refusal(Code.ALREADY_SEATED, _("This is your own code. Give it to your partner."))
    # The pair keeps the better of its two places: in the tournament, or else higher on the waiting list.
    kept, other = sorted((theirs, own), key=lambda entry: entry.number if entry.status == EntryStatus.WAITING else 0)
    if other.status == EntryStatus.WAITING:
        _require_place_for_partner(tournament, kept)
    kept.category, kept.seed = kept.category or other.category, kept.seed or other.seed
    kept.save(update_fields=["category", "seed"])
    roster.merge(tournament, kept, other, user)
    roster.admit_from_waiting_list(tournament)
    return kept


def _seeking_partner(tournament: Tournament, partner_code: str) -> Entry | None:
    code = partner_code.strip().lower()
    return tournament.entries.exclude(status=EntryStatus.WITHDRAWN).filter(partner_code=code).first() if code else None


def _unknown_code() -> Refusal:
    return Refusal(Code.NOT_FOUND, _("partner_code: nobody with this code is seeking a partner."), "partner_code")


def _require_place_for_partner(tournament: Tournament, entry: Entry) -> None:
    if entry.status == EntryStatus.ACTIVE and entry.places < 2 and not has_places(tournament, 1):
        raise Refusal(Code.CONFLICT, _("The tournament is full, and that entry holds no place for a partner."))


# Names from release 1.0.
LONGEST_TEXT = MAX_TEXT_LENGTH
