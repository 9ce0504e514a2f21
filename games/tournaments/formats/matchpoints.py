"""Duplicate's scoring: what each pair earned on each board."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from typing import NamedTuple

from games.rules.seats import Team
from games.tournaments.formats.plan import Plan
from games.tournaments.formats.records import History, Match

AVERAGE = 50.0
FORFEITED, AWARDED = 0.0, 60.0


class BoardScore(NamedTuple):
    round_index: int
    percent: float
    is_top: bool = False
    hand_index: int = 0
    """Which of the match's boards it is, from 0."""


def board_scores(plan: Plan, history: History) -> defaultdict[int, list[BoardScore]]:
    """Score every pair's boards. Each result is compared with all others on that board, from whichever round."""
    scores: defaultdict[int, list[BoardScore]] = defaultdict(list)
    travellers: defaultdict[tuple[int | None, int], list[tuple[int, Match, int]]] = defaultdict(list)
    for turn, pairing in enumerate(history):
        for match, outcome in pairing.results():
            for index, hand in enumerate(outcome.hands):
                travellers[match.board_set, index].append((turn, match, hand.points.ns - hand.points.ew))
            if outcome.forfeit:
                unplayed = range(len(outcome.hands), plan.hands_per_round)
                for team in Team:
                    percent = FORFEITED if team is outcome.forfeit else AWARDED
                    scores[match.side(team)[0]] += [BoardScore(turn, percent, hand_index=index) for index in unplayed]
    maximum = max(map(len, travellers.values()), default=0)
    for (_, index), traveller in travellers.items():
        nets = sorted(net for *_, net in traveller)
        top = 2 * (len(nets) - 1)
        for turn, match, net in traveller:
            earned = bisect_left(nets, net) + bisect_right(nets, net) - 1
            for entry, matchpoints in ((match.ns[0], earned), (match.ew[0], top - earned)):
                percent = _percent(matchpoints, len(nets), maximum)
                scores[entry].append(BoardScore(turn, percent, 0 < top == matchpoints, index))
    return scores


def _percent(matchpoints: int, results: int, max_results: int) -> float:
    """Convert matchpoints to a percentage. Neuberg's formula scales a board that was played less often."""
    if max_results == 1:
        return AVERAGE
    return 100 * ((matchpoints + 1) * max_results / results - 1) / (2 * (max_results - 1))
