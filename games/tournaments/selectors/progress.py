"""Loads a tournament as the values that the pure formats take, in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import zip_longest

import msgspec
from django.db.models import F, Sum, TextField
from django.db.models.functions import Cast
from msgspec.structs import replace

from games.rules.cards import Trump
from games.rules.seats import Seat
from games.tournaments.formats import records
from games.tournaments.formats.catalogue import has_next_round
from games.tournaments.formats.duplicate import board_numbers
from games.tournaments.formats.fillers import choose_fillers
from games.tournaments.formats.records import Field, Outcome, Pairing, ScoreCard, Side, has_results
from games.tournaments.models import (
    CardTotals,
    Entry,
    EntryKind,
    EntryStatus,
    Match,
    Penalty,
    Player,
    Round,
    RoundStatus,
    Tournament,
)

_outcomes = msgspec.json.Decoder(Outcome)
_sides = msgspec.json.Decoder(Side)


class Progress:
    """A tournament's entries, rounds and results. Each is cached when first read, so make a new one after a write."""

    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        self.plan = tournament.plan

    @cached_property
    def entries(self) -> dict[int, Entry]:
        """The entries by number, in seeding order."""
        in_order = self.tournament.entries.order_by(F("draw").asc(nulls_last=True), "number")
        return {entry.number: entry for entry in in_order}

    def is_active(self, entry_number: int) -> bool:
        return self.entries[entry_number].status == EntryStatus.ACTIVE

    @cached_property
    def players(self) -> defaultdict[str, list[Player]]:
        """The current players, by entry id."""
        players = defaultdict(list)
        for player in Player.objects.filter(entry__tournament=self.tournament, replaced_at=None):
            players[player.entry_id].append(player)
        return players

    def seats(self, ns: Sequence[int], ew: Sequence[int]) -> Iterator[tuple[Seat, int, Player | None]]:
        """Yield each seat of a match with its entry number and player. A pair with one name has no second player."""
        for seats, side in (((Seat.N, Seat.S), ns), ((Seat.E, Seat.W), ew)):
            sitters = [(number, 0) for number in side] if len(side) == 2 else [(side[0], 0), (side[0], 1)]
            for seat, (number, position) in zip(seats, sitters, strict=True):
                players = self.players[self.entries[number].pk]
                yield seat, number, players[position] if position < len(players) else None

    def trump_of(self, hand_number: int) -> Trump | None:
        """Return the trump of a hand or board, counted from 1 across all rounds. An imported board's own trump wins."""
        rotation, given = self._trumps
        return (given.get(hand_number) or rotation[(hand_number - 1) % len(rotation)]) if rotation else None

    def trumps_at(self, board_set: int | None, round_number: int) -> list[Trump]:
        """Return the trump of each hand of a match. It is empty where the last card is turned, or there are none."""
        numbers = board_numbers(self.plan, board_set or round_number)
        return [trump for number in numbers if (trump := self.trump_of(number))]

    @cached_property
    def _trumps(self) -> tuple[tuple[Trump, ...], dict[int, Trump]]:
        tournament = self.tournament
        boards = tournament.boards.values_list("number", "data__trump") if tournament.system.uses_boards else ()
        return tournament.trump_rotation, {number: Trump(trump) for number, trump in boards if trump}

    @cached_property
    def rounds(self) -> list[Round]:
        return list(self.tournament.rounds.all())

    @property
    def current_round(self) -> Round | None:
        return self.rounds[-1] if self.rounds else None

    @cached_property
    def history(self) -> list[Pairing]:
        matches = defaultdict(list)
        rows = Match.objects.filter(round__tournament=self.tournament)
        # As text, since decoding straight into the structs is several times quicker.
        documents = [Cast(column, TextField()) for column in ("ns", "ew", "absent", "result__data")]
        for round_id, table, board_set, cut_short, ns, ew, absent, data in rows.values_list(
            "round_id", "table_number", "board_set", "result__cut_short", *documents
        ):
            match = records.Match(
                table,
                _sides.decode(ns),
                _sides.decode(ew),
                board_set,
                _outcomes.decode(data) if data else None,
                cut_short=bool(cut_short) and self.plan.scoring_version > 1,
                absent=_sides.decode(absent),
            )
            matches[round_id].append(match)
        return [Pairing(tuple(matches[r.pk]), tuple(r.byes), tuple(r.lineup), tuple(r.excused)) for r in self.rounds]

    @property
    def counted_rounds(self) -> list[Pairing]:
        """The rounds that count in the standings. A round, with its byes, counts from its first result.

        Online duplicate waits for the whole round, or the standings would tell those still playing about the cards.
        """
        tournament, history, last = self.tournament, self.history, self.current_round
        if last is None or tournament.self_scored:
            return history
        if last.status == RoundStatus.FINISHED:
            counts = not last.left_out and (has_results(history[-1:]) or not history[-1].matches)
        else:
            counts = has_results(history[-1:]) and not (tournament.is_online and tournament.system.uses_boards)
        return history if counts else history[:-1]

    @cached_property
    def penalties(self) -> dict[int, float]:
        """Each entry's total, by its number."""
        own = Penalty.objects.filter(entry__tournament=self.tournament)
        return dict(own.values_list("entry__number").annotate(Sum("amount")))

    @cached_property
    def field(self) -> Field:
        # Rounds are read before entries, so every entry that they mention is found.
        took_part = {entry for pairing in self.history for entry in (*pairing.seated, *pairing.byes)}
        active = [entry for entry in self.entries.values() if entry.status == EntryStatus.ACTIVE]
        own = CardTotals.objects.filter(entry__tournament=self.tournament)
        cards = own.values_list("entry__number", "half_time", "final")
        return Field(
            active=tuple(entry.number for entry in active),
            withdrawn=tuple(sorted(took_part - {entry.number for entry in active})),
            excused=frozenset(entry.number for entry in active if entry.bye_in_round == len(self.rounds) + 1),
            penalties=self.penalties,
            cards={number: ScoreCard(half_time, final) for number, half_time, final in cards},
            bots=frozenset(number for number, entry in self.entries.items() if entry.kind != EntryKind.PEOPLE),
            kept_tables={e.number: e.kept_table for e in active if e.kept_table and not self.tournament.is_online},
        )

    @property
    def without_partner(self) -> int:
        """How many active entries still need a partner."""
        return sum(bool(self.entries[number].partner_code) for number in self.field.active)

    @property
    def partners_to_assign(self) -> dict[Entry, Entry | None]:
        """Who will join whom, in order of entry. One left over gets a bot (None) online, and nobody in a hall."""
        alone = [e for number, e in sorted(self.entries.items()) if e.partner_code and self.is_active(number)]
        return {e: other for e, other in zip_longest(alone[::2], alone[1::2]) if other or self.tournament.is_online}

    @property
    def entries_to_pair(self) -> list[int]:
        """The entries that will play the next round once partners are assigned, without fillers."""
        entered = [self.entries[number] for number in self.field.active]
        partnered = self.partners_to_assign
        return [e.number for e in entered if e.kind != EntryKind.FILLER and (not e.partner_code or e in partnered)]

    @property
    def fillers_to_pair(self) -> list[int]:
        """The fillers that will play the next round, as `choose_fillers` returns them."""
        fillers = sorted(number for number, entry in self.entries.items() if entry.kind == EntryKind.FILLER)
        entries, enabled = self.entries_to_pair, self.tournament.uses_fillers
        return choose_fillers(self.plan, self.field, self.history, entries=entries, fillers=fillers, enabled=enabled)

    @cached_property
    def _field_to_pair(self) -> Field:
        return replace(self.field, active=(*self.entries_to_pair, *self.fillers_to_pair))

    @cached_property
    def total_rounds(self) -> int:
        if self.tournament.is_over:
            return len(self.rounds)
        planned = self.tournament.system.total_rounds(self.plan, self._field_to_pair, self.history)
        return max(len(self.rounds), planned)

    @property
    def last_round_is_paired(self) -> bool:
        return self.tournament.has_begun and len(self.rounds) == self.total_rounds

    @property
    def can_pair_next(self) -> bool:
        if self.tournament.is_over or not self.entries_to_pair:
            return False
        return has_next_round(self.plan, self._field_to_pair, self.history)

    # Names from release 1.0.
    entries_at_the_draw, fillers_at_the_draw, may_go_on = entries_to_pair, fillers_to_pair, can_pair_next
