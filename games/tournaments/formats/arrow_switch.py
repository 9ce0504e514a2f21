"""The arrow switch, for a Mitchell with one winner: in an eighth of the matches, the moving pair sits North-South."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from games.tournaments.formats.records import History, Match, Pairing

_ONE_IN = 8


def with_arrow_switch(pairing: Pairing, history: History, total_rounds: int, boards_travel: bool) -> Pairing:
    """Switch those matches of the next round that are due. Earlier switches count, so the length may change in play."""
    # Switching every table that plays a board would only swap the two fields. Two tables always share their boards.
    if boards_travel and len(pairing.lineup) > 4:
        due = pairing.matches if _round_is_due(history, total_rounds) else ()
    else:
        due = tuple(_tables_due(pairing, history))
    return replace(pairing, meetings=tuple(replace(m, ns=m.ew, ew=m.ns) if m in due else m for m in pairing.matches))


def _round_is_due(history: History, total_rounds: int) -> bool:
    """Whether this is one of the last rounds. The first never is: a switch needs a plain round to compare with."""
    done = sum(bool(switched_matches(pairing)) for pairing in history)
    return bool(history) and total_rounds - len(history) <= _share_of(total_rounds) - done


def _tables_due(pairing: Pairing, history: History) -> Sequence[Match]:
    """Keep up the share from round to round, at the tables whose pairs have been switched least."""
    done = [match for earlier in history for match in switched_matches(earlier)]
    times = Counter(entry for match in done for entry in match.ns + match.ew)
    due = _share_of(sum(len(each.matches) for each in (*history, pairing))) - len(done)
    return sorted(pairing.matches, key=lambda match: times[match.ns[0]] + times[match.ew[0]])[:due]


def switched_matches(pairing: Pairing) -> list[Match]:
    """Return the matches of a Mitchell's round in which the moving pair sits North-South."""
    moving = set(pairing.lineup[1::2])
    return [match for match in pairing.matches if match.ns[0] in moving]


def _share_of(count: int) -> int:
    return max(1, (count + _ONE_IN // 2) // _ONE_IN)
