"""The standings and the prize lists."""

import math
from collections import Counter
from fractions import Fraction

from tests.support.recount.diary import OTHER
from tests.support.recount.scores import COUNTS, HALF, SwissByPoints

DIRECTIONS = {"NS": "North-South", "EW": "East-West"}


def shown(value):
    """Two decimals, with a half rounded away from zero."""
    return math.copysign(math.floor(abs(Fraction(value)) * 100 + HALF), value) / 100


def places(keys):
    """Each entry's rank, and whether it is shared. A higher key is better."""
    values = list(keys.values())
    return {entry: (1 + sum(other > key for other in values), values.count(key) > 1) for entry, key in keys.items()}


class Recount:
    def __init__(self, diary):
        self.diary = diary
        self.entries = {
            number: entry
            for number, entry in diary.entries.items()
            if not entry.withdrawn or any(number in each.byes or each.table_of(number) for each in diary.rounds)
        }
        self.count = (SwissByPoints if diary.ranks_by == "points" else COUNTS[diary.format])(diary)
        self.is_knockout = diary.format == "knockout"
        self.all_rounds = range(1, diary.planned_rounds + 1)
        self.merits = {entry: (self.count.total(entry), *self.count.tie_breaks(entry)) for entry in self.entries}

    def attendance(self, entry, numbers):
        counted = {each.number: each for each in self.count.rounds}
        return Counter(self.attended(entry, counted.get(number)) for number in numbers)

    def attended(self, entry, played):
        if played is None:
            is_done = self.is_knockout and (self.count.has_lost(entry) or self.count.champion)
            return "not counted" if self.diary.finished or is_done else "to come"
        if (table := played.table_of(entry)) is None:
            was_dealt_a_bye = entry in played.byes - played.asked_for_bye
            return "not counted" if self.is_knockout else "waited" if was_dealt_a_bye else "missed"
        if table.result is None:
            return "to come"
        if table.result.walkover_for == OTHER[table.side_of(entry)]:
            return "missed"
        if not table.result.hands:
            return "not counted" if self.is_knockout else "waited"
        return "missed" if table.was_absent(entry) else "played"

    def played_too_little(self, entry, numbers):
        rounds = self.attendance(entry, numbers)
        missed_most = rounds["missed"] > rounds["played"] + rounds["waited"] + rounds["to come"]
        only_waited = rounds["waited"] and not (rounds["played"] or rounds["to come"])
        return (missed_most or only_waited) and not self.entries[entry].is_bot

    def can_win(self, entry, numbers):
        if self.entries[entry].is_bot or self.played_too_little(entry, numbers):
            return False
        return not self.entries[entry].withdrawn or (self.is_knockout and self.attendance(entry, numbers)["played"] > 0)

    def order(self, entry):
        if self.is_knockout:
            return self.merits[entry]
        group = 0 if self.entries[entry].withdrawn else 1 if self.played_too_little(entry, self.all_rounds) else 2
        return group, *self.merits[entry]

    @property
    def has_two_winners(self):
        if self.diary.format != "mitchell":
            return False
        scored = [table for each in self.count.rounds for table in each.tables if table.result and table.result.hands]
        switched = any(self.entries[table.seats["N"]].direction == "EW" for table in scored)
        return not self.diary.arrow_switch or (self.diary.finished and not switched)

    def field(self, direction):
        return [number for number, entry in self.entries.items() if entry.direction == direction]

    def standings(self):
        overall = places({entry: self.order(entry) for entry in self.entries})
        in_field = {}
        for direction in DIRECTIONS if self.has_two_winners else ():
            ranked = places({entry: self.order(entry) for entry in self.field(direction)})
            in_field |= {entry: (direction, *place) for entry, place in ranked.items()}
        return {
            entry: {
                "score": shown(score),
                "tie_breaks": [shown(value) for value in tie_breaks],
                "can_win": self.can_win(entry, self.all_rounds),
                "place": overall[entry],
                "direction": in_field.get(entry, (None, None, False)),
            }
            for entry, (score, *tie_breaks) in self.merits.items()
        }

    def prizes(self):
        """For each list that has a winner, its winners' rank, whether that is shared, and their score."""
        if not self.count.rounds and not (self.is_knockout and self.count.champion):
            return {}
        if not self.has_two_winners:
            return self.prizes_among(list(self.entries))
        return {
            name if title == "Overall" else f"{title}, {name}": winners
            for direction, name in DIRECTIONS.items()
            for title, winners in self.prizes_among(self.field(direction)).items()
        }

    def prizes_among(self, rivals):
        rivals = [entry for entry in rivals if self.can_win(entry, self.all_rounds)]
        lists = {}

        def award(kind, title, winners):
            if winners and kind not in self.diary.no_prizes_for:
                lists[title] = winners
                if self.diary.one_prize_each:
                    rivals[:] = [entry for entry in rivals if entry not in winners]

        award("overall", "Overall", self.winners({entry: self.merits[entry] for entry in rivals}))
        for category in {entry.category for entry in self.entries.values()} - {""}:
            in_it = {entry: self.merits[entry] for entry in rivals if self.entries[entry].category == category}
            award("category", category, self.winners(in_it))
        if not self.is_knockout and self.diary.first_planned_rounds > 1:
            half_time = math.ceil(self.diary.first_planned_rounds / 2)
            award("first_half", "First half", self.half(rivals, self.all_rounds[:half_time]))
            award("second_half", "Second half", self.half(rivals, self.all_rounds[half_time:]))
        if not self.is_knockout:
            award("lowest", "Lowest score", self.lowest(rivals))
        return lists

    def winners(self, keys):
        ranked = places(keys).items()
        return {
            entry: (*place, shown(keys[entry][0])) for entry, place in ranked if place[0] <= self.diary.prize_places
        }

    def half(self, rivals, numbers):
        rounds = [each for each in self.count.rounds if each.number in numbers]
        field = [entry for entry in rivals if self.can_win(entry, numbers)]
        if not any(each.tables for each in rounds):
            return {}
        if self.diary.is_duplicate:
            field = [entry for entry in field if any(self.count.boards(entry, rounds))]
        return self.winners({entry: (self.count.score(entry, rounds),) for entry in field})

    def lowest(self, rivals):
        scores = {entry: self.merits[entry][0] for entry in rivals if self.can_be_lowest(entry)}
        last = [entry for entry, score in scores.items() if score == min(scores.values())]
        return {entry: (1, len(last) > 1, shown(scores[entry])) for entry in last}

    def can_be_lowest(self, entry):
        rounds = self.attendance(entry, self.all_rounds)
        tables = [table for each in self.count.rounds if (table := each.table_of(entry))]
        all_whole = all(table.result and not table.result.cut_short for table in tables)
        return rounds["played"] and not rounds["missed"] and all_whole
