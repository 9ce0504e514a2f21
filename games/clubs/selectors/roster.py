"""Tells which member a name, an account or a tournament's player is."""

from difflib import get_close_matches

from django.db.models import QuerySet

from accounts.fields import DELETED_NAME
from games.clubs.models import Club, Evening, Member
from games.tournaments.models import Player
from whist_service.kernel.languages import folded

_MAX_COMPARED = 30


class Roster:
    """A club's members, loaded once."""

    def __init__(self, club: Club) -> None:
        self.club = club
        self.by_id: dict[str, Member] = {}
        self._by_name: dict[str, Member] = {}
        self._by_user: dict[str, Member] = {}
        self.last_number = 0
        for member in club.members.select_related("user"):
            self.add(member)

    def add(self, member: Member) -> None:
        self.by_id[member.pk] = member
        self._by_name |= dict.fromkeys(map(folded, member.spellings), member)
        self.last_number = max(self.last_number, member.number)
        if member.user_id:
            self._by_user[member.user_id] = member

    def named(self, name: str) -> Member | None:
        return self._by_name.get(folded(name))

    def with_account(self, user_id: str) -> Member | None:
        return self._by_user.get(user_id)

    def playing_as(self, player: Player, earlier_id: str | None = None) -> Member | None:
        """Return the player's member. `earlier_id` is the one who had this player's result at the last count.

        An account is never matched by its name, which its owner chooses.
        """
        earlier = self.by_id.get(earlier_id or "")
        if player.user_id:
            return self.with_account(player.user_id) or earlier
        return earlier if player.name == DELETED_NAME else self.named(player.name)

    def entered_in(self, evening: Evening) -> dict[str, Player]:
        """Return the player of each member who has an entry in the evening, by member id."""
        players = Player.objects.filter(entry__tournament=evening.tournament_id, replaced_at=None)
        return {m.pk: player for player in players.select_related("entry") if (m := self.playing_as(player))}

    def lookalikes(self) -> list[tuple[Member, Member]]:
        """Pair each of the latest guests with an earlier name that is nearly the same."""
        guests = [member for member in self.by_id.values() if member.is_guest and not member.is_erased]
        found = []
        for guest in guests[-_MAX_COMPARED:]:
            others = [name for name, m in self._by_name.items() if not m.is_guest or m.number < guest.number]
            close = get_close_matches(folded(guest.name), others, n=1, cutoff=0.84)
            found += [(guest, self._by_name[name]) for name in close]
        return [(guest, other) for guest, other in found if not evenings_of_both(guest, other).exists()]


def evenings_of_both(one: Member, other: Member) -> QuerySet[Evening]:
    return Evening.objects.filter(results__member=one).filter(results__member=other)
