"""Each format's score and tie-breaks.

A format is a class. `score` is what an entry earned in some of the rounds, before penalties.
"""

from collections import defaultdict
from fractions import Fraction

from tests.support.recount.diary import OTHER

HALF = Fraction(1, 2)


class Count:
    def __init__(self, diary):
        self.diary = diary
        self.rounds = diary.counted_rounds

    def score(self, entry, rounds):
        return sum((self.in_round(entry, each) for each in rounds), Fraction(0))

    def total(self, entry):
        return self.score(entry, self.rounds) - self.diary.entries[entry].penalty

    def matches(self, entry, rounds):
        """The tables at which the entry has a result that counts."""
        tables = (each.table_of(entry) for each in rounds)
        return [table for table in tables if table and table.result and not table.result.is_void]

    def won(self, entry, table):
        return self.diary.winner(table.result) == table.side_of(entry)


class Drive(Count):
    def credit(self, played):
        if self.diary.sit_out_credit is not None:
            return Fraction(self.diary.sit_out_credit)
        if self.diary.variant == "classic":
            return Fraction(13, 2)
        hands = [hand for table in played.tables if table.result for hand in table.result.hands]
        return mean([self.diary.points(hand, side) for hand in hands for side in OTHER])

    def in_round(self, entry, played):
        if entry in played.byes:
            return self.credit(played) * self.diary.hands_per_round
        for table in self.matches(entry, [played]):
            result, side = table.result, table.side_of(entry)
            gets_credit = not result.cut_short and result.walkover_for != OTHER[side]
            unplayed = self.diary.hands_per_round - len(result.hands)
            return self.diary.earned(result, side) + gets_credit * unplayed * self.credit(played)
        return 0

    def tie_breaks(self, entry):
        by_round = [self.in_round(entry, each) for each in self.rounds] or [0]
        return sum(self.won(entry, table) for table in self.matches(entry, self.rounds)), max(by_round), by_round[-1]


class MatchPlay(Count):
    def match_points(self, entry, table):
        return HALF if self.diary.winner(table.result) is None else int(self.won(entry, table))

    def game_points(self, entry):
        tables = self.matches(entry, self.rounds)
        scored = sum(self.diary.game_points(table.result, table.side_of(entry)) for table in tables)
        conceded = sum(self.diary.game_points(table.result, OTHER[table.side_of(entry)]) for table in tables)
        return scored - conceded, scored


class Swiss(MatchPlay):
    def bye_scores(self, entry, played):
        if entry not in played.byes or entry in played.asked_for_bye:
            return False
        has_sat = any(each.table_of(entry) for each in self.rounds if each.number < played.number)
        return has_sat or not self.diary.entries[entry].is_late

    def in_round(self, entry, played):
        return self.bye_scores(entry, played) + sum(self.match_points(entry, t) for t in self.matches(entry, [played]))

    def as_opponent(self, entry):
        gaps = sum(not each.table_of(entry) and not self.bye_scores(entry, each) for each in self.rounds)
        return self.score(entry, self.rounds) + gaps * HALF

    def tie_breaks(self, entry):
        met = sum(self.as_opponent(table.opponent_of(entry)) for table in self.matches(entry, self.rounds))
        alone = sum(not each.table_of(entry) for each in self.rounds)
        return met + alone * self.score(entry, self.rounds), *self.game_points(entry)


class SwissByPoints(Swiss):
    def in_round(self, entry, played):
        hands = [hand for table in played.tables if table.result for hand in table.result.hands]
        average = mean([self.diary.points(hand, side) for hand in hands for side in OTHER])
        for table in self.matches(entry, [played]):
            result, side = table.result, table.side_of(entry)
            is_owed = not result.cut_short and result.walkover_for != OTHER[side]
            unplayed = self.diary.hands_per_round - len(result.hands)
            return self.diary.game_points(result, side) + is_owed * unplayed * average
        return self.bye_scores(entry, played) * self.diary.hands_per_round * average

    def tie_breaks(self, entry):
        by_wins = Swiss(self.diary)
        buchholz, difference, _ = by_wins.tie_breaks(entry)
        return by_wins.score(entry, self.rounds), buchholz, difference


class RoundRobin(MatchPlay):
    def __init__(self, diary):
        super().__init__(diary)
        present = {number for number, entry in diary.entries.items() if not entry.withdrawn}
        self.left_early = {
            gone
            for gone in diary.entries.keys() - present
            if present - {table.opponent_of(gone) for each in self.rounds if (table := each.table_of(gone))}
        }

    def matches(self, entry, rounds):
        struck = () if self.diary.entries[entry].withdrawn else self.left_early
        return [table for table in super().matches(entry, rounds) if table.opponent_of(entry) not in struck]

    def in_round(self, entry, played):
        return sum(self.match_points(entry, table) for table in self.matches(entry, [played]))

    def tie_breaks(self, entry):
        level = [t for t in self.matches(entry, self.rounds) if self.total(t.opponent_of(entry)) == self.total(entry)]
        return sum(self.match_points(entry, table) for table in level), *self.game_points(entry)


class Knockout(Count):
    def in_round(self, entry, played):
        return (entry in played.byes) + sum(self.won(entry, table) for table in self.matches(entry, [played]))

    def has_lost(self, entry):
        return any(self.won(table.opponent_of(entry), table) for table in self.matches(entry, self.rounds))

    @property
    def champion(self):
        unbeaten = [entry for entry in self.diary.entries if not self.has_lost(entry)]
        left = [
            entry
            for entry in unbeaten
            if not self.diary.entries[entry].withdrawn or self.score(entry, self.rounds) == self.diary.planned_rounds
        ]
        return left[0] if len(left) == 1 else None

    def total(self, entry):
        if entry == self.champion:
            return min(len(self.rounds) + 1, self.diary.planned_rounds)
        return super().total(entry)

    def tie_breaks(self, entry):
        return (int(not self.has_lost(entry) and not self.diary.entries[entry].withdrawn),)


class Duplicate(Count):
    def __init__(self, diary):
        super().__init__(diary)
        self.results = defaultdict(list)
        for table in (table for each in self.rounds for table in each.tables if table.result):
            for board, hand in zip(table.boards, table.result.hands, strict=False):
                self.results[board].append(self.margin(hand))

    def margin(self, hand):
        return self.diary.points(hand, "NS") - self.diary.points(hand, "EW")

    def boards(self, entry, rounds):
        """For each of the entry's boards, its percentage and whether it beat every other result."""
        for table in self.matches(entry, rounds):
            result, side = table.result, table.side_of(entry)
            for board, hand in zip(table.boards, result.hands, strict=False):
                yield self.compare(board, self.margin(hand), 1 if side == "NS" else -1)
            if result.walkover_for:
                yield from [(60 if result.walkover_for == side else 0, False)] * len(table.boards[len(result.hands) :])

    def compare(self, board, margin, sign):
        results = self.results[board]
        if len(results) == 1:
            return 50, False
        beaten = sum(sign * margin > sign * other for other in results)
        matchpoints = 2 * beaten + results.count(margin) - 1
        most = max(map(len, self.results.values()))
        neuberg = Fraction((matchpoints + 1) * most, len(results)) - 1
        return 100 * neuberg / (2 * most - 2), beaten == len(results) - 1

    def score(self, entry, rounds):
        return mean([percent for percent, _ in self.boards(entry, rounds)])

    def tie_breaks(self, entry):
        boards = list(self.boards(entry, self.rounds))
        return sum(percent > 50 for percent, _ in boards), sum(top for _, top in boards)


def mean(values):
    return Fraction(sum(values), len(values)) if values else Fraction(0)


COUNTS = {
    "drive": Drive,
    "swiss": Swiss,
    "round_robin": RoundRobin,
    "knockout": Knockout,
    "mitchell": Duplicate,
    "howell": Duplicate,
}
