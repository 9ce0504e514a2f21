"""The organiser enters people: from a file, by name, late, or off the waiting list."""

from collections import Counter
from collections.abc import Sequence

from accounts.models import User
from games.tournaments.files import EntrantRow
from games.tournaments.models import Action, Entry, EntryKind, EntryStatus, Player, Tournament
from games.tournaments.selectors.admission import require_room
from games.tournaments.services import online, roll
from games.tournaments.services.control import audit, entry_numbered, organising
from games.tournaments.services.roll import Entrant
from whist_service.kernel.errors import Code, Refusal

MAX_TEXT_LENGTH = 100


def check_entrants(tournament: Tournament, rows: Sequence[EntrantRow]) -> list[Entrant]:
    """For a preview: stores nothing, and refuses the first row that could not be entered. Line 0 is no file's."""
    usernames = [User.normalize_username(name) for row in rows for name in (row.username, row.partner_username) if name]
    accounts = {user.username: user for user in User.objects.filter(username__in=usernames)}
    taken = Counter(Player.objects.filter(entry__tournament=tournament).values_list("user__username", flat=True))

    def player(name: str, typed_username: str) -> User | str:
        if not (username := User.normalize_username(typed_username)):
            if tournament.is_online:
                raise Refusal(Code.INVALID, f"Online, {name or 'a player'} needs a username.", "username")
            return clean_text(name, "name", required=True)
        if username not in accounts:
            raise Refusal(Code.INVALID, f"No account has the username {typed_username}.", "username")
        if taken[username]:
            raise Refusal(Code.ALREADY_SEATED, f"{typed_username} has entered already.", "username")
        taken[username] += 1
        return accounts[username]

    def entrant(row: EntrantRow) -> Entrant:
        players = [player(row.name, row.username)]
        if row.partner or row.partner_username:
            if tournament.individuals:
                raise Refusal(Code.INVALID, "Players enter this tournament alone: give each a row.", "partner")
            players.append(player(row.partner, row.partner_username))
        # In a hall one name may stand for a whole pair, such as "The Hansens".
        alone = len(players) == 1 and not tournament.individuals and isinstance(players[0], User)
        return Entrant(tuple(players), clean_text(row.category, "category"), row.seed, alone, 1 if alone else None)

    entrants = []
    for row in rows:
        try:
            entrants.append(entrant(row))
        except Refusal as refusal:
            where = f"Line {row.line}: " if row.line else ""
            raise Refusal(refusal.code, where + refusal.detail, refusal.field) from None
    return entrants


def add_entries(*, tournament_id: str, by: User | None, rows: Sequence[EntrantRow], reason: str = "") -> list[Entry]:
    """All or none, and beyond the capacity if the organiser wishes. Late entries play from the next pairing."""
    with organising(tournament_id, by) as tournament:
        entrants = check_entrants(tournament, rows)
        require_room(tournament, sum(entrant.places_in(tournament) for entrant in entrants))
        return _logged(tournament, by, roll.enrol(tournament, entrants), reason)


def add_bots(*, tournament_id: str, by: User | None, count: int, reason: str = "") -> list[Entry]:
    with organising(tournament_id, by) as tournament:
        if not tournament.is_online:
            raise Refusal(Code.INVALID, "Bots play only online.")
        require_room(tournament, count * tournament.players_in_an_entry)
        return _logged(tournament, by, roll.enrol_bots(tournament, count, EntryKind.BOTS), reason)


def admit(*, tournament_id: str, by: User, entry_number: int, reason: str = "") -> None:
    """Bring in one who is on the waiting list, or bring back one who withdrew."""
    with organising(tournament_id, by) as tournament:
        entry = entry_numbered(tournament, entry_number)
        if entry.status == EntryStatus.ACTIVE:
            return
        last = tournament.rounds.last()
        keeps_its_line = tournament.system.eliminates and last and entry.number in last.lineup
        if not keeps_its_line:
            require_room(tournament, entry.places)
        roll.set_status(entry, EntryStatus.ACTIVE)
        online.reseat(tournament, entry.number)
        audit(tournament, by, Action.ADMITTED, f"{entry}.", reason, entry)


def edit_entry(
    *, tournament_id: str, by: User, entry_number: int, names: Sequence[str], category: str, seed: int | None
) -> None:
    """Put right a spelling, a category or a seed. For another person, see `mishaps.substitute`."""
    with organising(tournament_id, by, even_if_over=True) as tournament:
        entry = entry_numbered(tournament, entry_number)
        players = entry.current_players
        if len(names) != len(players):
            raise Refusal(Code.INVALID, f"Give one name for each of the entry's {len(players)} players.", "names")
        if seed is not None and not 1 <= seed <= 9999:
            raise Refusal(Code.INVALID, "A seed is from 1 to 9999.", "seed")
        for player, name in zip(players, names, strict=True):
            player.name = clean_text(name, "names", required=True)
            player.save(update_fields=["name"])
        entry.category, entry.seed = clean_text(category, "category"), seed
        entry.save(update_fields=["category", "seed"])
        audit(tournament, by, Action.ENTRY_CHANGED, f"{entry}.", entry=entry)


def clean_text(text: str, field: str, *, required: bool = False) -> str:
    cleaned = " ".join(text.replace("\0", " ").split())
    if required and not cleaned:
        raise Refusal(Code.INVALID, "A name is missing.", field)
    if len(cleaned) > MAX_TEXT_LENGTH:
        raise Refusal(Code.INVALID, f"{cleaned[:20]}… is longer than {MAX_TEXT_LENGTH} characters.", field)
    return cleaned


def _logged(tournament: Tournament, by: User | None, entries: list[Entry], reason: str) -> list[Entry]:
    action = Action.LATE_ENTRY if tournament.has_begun else Action.ENTERED
    if len(entries) == 1:
        audit(tournament, by, action, f"{entries[0]}.", reason, entries[0])
    elif entries:
        audit(tournament, by, action, f"Entries {entries[0].number} to {entries[-1].number}.", reason)
    return entries


# Names from release 1.0.
LONGEST_TEXT = MAX_TEXT_LENGTH
