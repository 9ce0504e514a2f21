"""Tells which member a name, an account or a tournament's player is."""

from difflib import get_close_matches

from accounts.fields import DELETED_NAME
from games.clubs.models import Club, Evening, Member, MemberResult
from games.tournaments.models import Player
from whist_service.kernel.languages import folded

_MAX_COMPARED, _SIMILARITY = 30, 0.84


class Roster:
    """A club's members, loaded once."""

    def __init__(self, club: Club) -> None:
        self.club = club
        self.by_id: dict[str, Member] = {}
        self.by_number: dict[int, Member] = {}
        self._by_name: dict[str, Member] = {}
        self._by_user: dict[str, Member] = {}
        self.last_number = 0
        for member in club.members.select_related("user"):
            self.add(member)

    def add(self, member: Member) -> None:
        self.by_id[member.pk] = self.by_number[member.number] = member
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
            return earlier or self.with_account(player.user_id)
        return earlier if player.name == DELETED_NAME else self.named(player.name)

    def entered_in(self, evening: Evening) -> set[str]:
        """Return the ids of the members who have an entry in the evening."""
        players = Player.objects.filter(entry__tournament=evening.tournament_id, replaced_at=None)
        return {member.pk for player in players if (member := self.playing_as(player))}

    def players_of(self, member: Member) -> list[Player]:
        """Return a member's players in all the club's evenings, finished or not."""
        counted = dict(MemberResult.objects.filter(evening__club=self.club).values_list("player", "member"))
        everyone = Player.objects.filter(entry__tournament__evening__club=self.club)
        own = [
            player.pk
            for player in everyone.only("name", "user").iterator()
            if (self.by_id[counted[player.pk]] if player.pk in counted else self.playing_as(player)) == member
        ]
        return list(Player.objects.filter(pk__in=own).select_related("entry__tournament__evening"))

    def lookalike(self, name: str, before: int = 0) -> Member | None:
        """Return the member, or the guest with a number below `before`, whose name is nearly this one."""
        others = [each for each, member in self._by_name.items() if not member.is_guest or member.number < before]
        return next((self._by_name[each] for each in get_close_matches(folded(name), others, 1, _SIMILARITY)), None)

    def lookalikes(self) -> list[tuple[Member, Member]]:
        """Pair each of the latest guests with someone who may be the same person."""
        guests = [member for member in self.by_id.values() if member.is_guest and not member.is_erased]
        found = [(g, other) for g in guests[-_MAX_COMPARED:] if (other := self.lookalike(g.name, g.number))]
        both = Evening.objects.filter(club=self.club)
        return [(g, other) for g, other in found if not both.filter(results__member=g).filter(results__member=other)]
