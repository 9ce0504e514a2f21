"""Proposes an evening's pairs from those of earlier evenings."""

from collections import defaultdict
from collections.abc import Sequence

from games.clubs.models import Member, MemberResult
from games.clubs.selectors.roster import Roster

_MAX_LOOKED_AT = 2000


def usual_pairs(roster: Roster, people: Sequence[Member | str]) -> list[Member | str]:
    """Order people two by two: each with their latest partner who is free, and then the rest as they are."""
    in_pairs = MemberResult.objects.filter(evening__club=roster.club, evening__tournament__individuals=False)
    entries = defaultdict(list)
    latest_first = in_pairs.order_by("-evening__day", "-evening__tournament__created_at", "player")
    for entry_id, member_id in latest_first.values_list("player__entry", "member")[:_MAX_LOOKED_AT]:
        entries[entry_id].append(roster.by_id.get(member_id))
    free, paired = dict.fromkeys(people), []
    for pair in entries.values():
        if len(partners := [member for member in pair if member and member in free]) == 2:
            paired += partners
            for member in partners:
                del free[member]
    return [*paired, *free]
