"""Keeps members' results in step with their tournaments."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count

from django.utils.translation import gettext as _
from msgspec.structs import asdict

from accounts.fields import DELETED_NAME
from games.clubs.league import worth_of_evening
from games.clubs.models import Club, Evening, Member, MemberResult
from games.clubs.selectors.roster import Roster
from games.clubs.services.common import organising
from games.tournaments.models import Player, TournamentStatus
from games.tournaments.selectors.progress import Progress
from games.tournaments.services.entries import MAX_TEXT_LENGTH
from whist_service.kernel.errors import Code, Refusal


def follow(tournament_id: str) -> None:
    """Take in a change to a tournament, whose lock the caller holds."""
    evening = Evening.objects.filter(tournament=tournament_id).select_related("club", "tournament").first()
    if evening is None:
        return
    tournament = evening.tournament
    if tournament.listed and not evening.club.shows_names:
        raise Refusal(
            Code.CONFLICT, _("The club shows no names, so its evenings can't be on the public list."), "listed"
        )
    if evening.day != (day := tournament.day):
        Evening.objects.filter(pk=evening.pk).update(day=day)
    if tournament.status == TournamentStatus.FINISHED:
        with organising(evening.club_id, None) as club:
            recount(club, [evening.pk])


def recount(club: Club, evening_ids: Iterable[str]) -> None:
    """Work out these evenings' results again. A player whom the club does not know becomes its guest."""
    roster, before = Roster(club), set[str]()
    finished = club.evenings.filter(pk__in=evening_ids, tournament__status=TournamentStatus.FINISHED)
    for evening in finished.select_related("tournament"):
        earlier = dict(evening.results.values_list("player", "member"))
        before.update(earlier.values())
        progress = Progress(evening.tournament)
        holders, results = _seat_holders(progress), dict[str, MemberResult]()
        worth = worth_of_evening(progress.plan, progress.field, progress.counted_rounds)
        for number in sorted(worth):
            for player in holders[progress.entries[number].pk]:
                member = roster.playing_as(player, earlier.get(player.pk))
                if member and member.pk in results:  # The second of two namesakes is someone else.
                    member = roster.by_id.get(earlier.get(player.pk, ""))
                if member := member if member and member.pk not in results else _new_guest(roster, player):
                    figures = asdict(worth[number])
                    results[member.pk] = MemberResult(evening=evening, member=member, player=player, **figures)
        evening.results.all().delete()
        MemberResult.objects.bulk_create(results.values())
    # Such a guest was only a misspelling, which has now been corrected.
    club.members.filter(pk__in=before, is_guest=True, results=None).delete()


def free_name(roster: Roster, name: str, member: Member | None = None) -> str:
    """Return the name, with a number after it if anyone but `member` has it."""
    numbered = (f"{name[: MAX_TEXT_LENGTH - 8]} ({n})" for n in count(2))
    return next(each for each in chain([name], numbered) if roster.named(each) in (None, member))


def _seat_holders(progress: Progress) -> defaultdict[str, list[Player]]:
    """Return each entry's players. Of a player and a substitute, it is the one who finished more rounds."""
    seats = defaultdict(list)
    for player in Player.objects.filter(entry__tournament=progress.tournament).order_by("pk"):
        seats[player.entry_id, player.position].append(player)
    holders = defaultdict(list)
    for (entry_id, _position), players in seats.items():
        rounds = Counter(_holder_of_each_round(progress, players))
        holders[entry_id].append(max(reversed(players), key=rounds.__getitem__))
    return holders


def _holder_of_each_round(progress: Progress, players: list[Player]) -> Iterator[Player]:
    for end in (each.finished_at for each in progress.rounds if each.finished_at):
        yield next((player for player in players if player.replaced_at and player.replaced_at > end), players[-1])


def _new_guest(roster: Roster, player: Player) -> Member | None:
    is_bot = player.user_id is None and player.entry.tournament.is_online
    if is_bot or (player.name == DELETED_NAME and not player.user_id):
        return None
    name = free_name(roster, player.name)
    user_id = None if roster.with_account(player.user_id or "") else player.user_id
    guest = roster.club.members.create(number=roster.last_number + 1, name=name, user_id=user_id, is_guest=True)
    roster.add(guest)
    return guest
