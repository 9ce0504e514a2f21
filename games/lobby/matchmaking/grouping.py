"""Groups queued players into tables. These are pure functions, with no database and no clock."""

from collections.abc import Sequence, Set
from heapq import nsmallest
from itertools import combinations, permutations

from msgspec import Struct

from games.rules.seats import SEATS, Seat

INITIAL_SKILL_GAP = 3.0
SKILL_GAP_PER_SECOND = 0.5
_NEAREST = 12


class Party(Struct, frozen=True):
    """One player, or two who are to be partners."""

    id: str
    user_ids: tuple[str, ...]
    skill: float
    seconds_waited: float
    bots_after_seconds: int | None
    has_bot_account: bool = False
    meets_bot_accounts: bool = False

    @property
    def has_waited_for_bots(self) -> bool:
        return self.bots_after_seconds is not None and self.seconds_waited >= self.bots_after_seconds


Group = tuple[Party, ...]
Blocks = Set[frozenset[str]]


def form_groups(parties: Sequence[Party], blocks: Blocks) -> list[Group]:
    """Groups parties by skill, longest wait first. Bots fill in only for those who are left over."""
    left = {party.id: party for party in sorted(parties, key=lambda party: -party.seconds_waited)}
    groups: list[Group] = []
    for find in (_full_group, _group_with_bots):
        for party in list(left.values()):
            if party.id in left and (group := find(party, list(left.values()), blocks)):
                groups.append(group)
                for member in group:
                    del left[member.id]
    return groups


def seats_for(group: Group) -> dict[Seat, str | None]:
    """Seats a group. Pairs are partners; of the rest, the strongest partners the weakest. None stands for a bot."""
    teams: list[Sequence[str | None]] = [party.user_ids for party in group if len(party.user_ids) == 2]
    by_skill = sorted(group, key=lambda party: -party.skill)
    singles: list[str | None] = [party.user_ids[0] for party in by_skill if len(party.user_ids) == 1]
    singles += [None] * (len(SEATS) - _size(group))
    teams += [(singles[index], singles[-1 - index]) for index in range(len(singles) // 2)]
    (north, south), (east, west) = teams
    return {Seat.N: north, Seat.E: east, Seat.S: south, Seat.W: west}


def _full_group(party: Party, others: list[Party], blocks: Blocks) -> Group | None:
    gap = INITIAL_SKILL_GAP + SKILL_GAP_PER_SECOND * party.seconds_waited
    near = [other for other in others if abs(other.skill - party.skill) <= gap]
    return _group_of(len(SEATS), party, near, blocks)


def _group_with_bots(party: Party, others: list[Party], blocks: Blocks) -> Group | None:
    """Once one party's wait is over, all who would accept bots may join it, or each would get a table of their own."""
    if not party.has_waited_for_bots:
        return None
    willing = [other for other in others if other.bots_after_seconds is not None]
    return next(filter(None, (_group_of(size, party, willing, blocks) for size in (4, 3, 2, 1))))


def _group_of(size: int, party: Party, others: list[Party], blocks: Blocks) -> Group | None:
    """Finds a group of `size` players around `party`, trying the nearest in skill first."""
    if len(party.user_ids) == size:
        return (party,)
    welcome = (other for other in others if other is not party and _may_meet((party, other), blocks))
    nearest = nsmallest(_NEAREST, welcome, key=lambda other: abs(other.skill - party.skill))
    for count, farthest in enumerate(nearest):
        for more in range(size - 1):
            for between in combinations(nearest[:count], more):
                if _size(group := (party, *between, farthest)) == size and _may_meet(group, blocks):
                    return group
    return None


def _size(group: Group) -> int:
    return sum(len(party.user_ids) for party in group)


def _may_meet(group: Group, blocks: Blocks) -> bool:
    if any(one.has_bot_account and not other.meets_bot_accounts for one, other in permutations(group, 2)):
        return False
    return not blocks or not any(
        frozenset((mine, theirs)) in blocks
        for one, other in combinations(group, 2)
        for mine in one.user_ids
        for theirs in other.user_ids
    )
