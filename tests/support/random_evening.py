"""Runs a random evening through the real services, and keeps a diary of it for the independent count."""

from fractions import Fraction

from django.utils import timezone

from games.rules import play
from games.rules.bidding import Bid
from games.rules.seats import Seat, Team
from games.rules.terms import By
from games.tables.announcements import GameEnded
from games.tables.changes import change
from games.tournaments.files import EntrantRow
from games.tournaments.selectors.seating import bracket
from games.tournaments.selectors.standings import prize_lists, standings_view
from games.tournaments.services import adjustments, automatic, draw, entries, rounds, scoring
from games.tournaments.services.finish_preview import as_if_finished
from games.tournaments.services.scoring import Line
from tests.support.recount.diary import OTHER, Diary, Entry, Hand, Result, Round, Table
from tests.support.tournaments import Evening, example_user
from whist_service.kernel.errors import Refusal

MAX_ROUNDS = 7  # Each late entry makes a round robin longer, which gives time for more late entries.
REASON = "As it happened"
PRIZE_KINDS = ("overall", "category", "first_half", "second_half", "lowest")


def results_of(progress):
    return standings_view(progress).rows, prize_lists(progress), bracket(progress)


class RandomEvening:
    """`run` yields after each step. `met` names the kinds of event that took place, and `story` tells them all."""

    def __init__(self, format, venue, seed, random):
        self.random, self.met, self.story = random, set(), []
        self.is_online, self.is_knockout = venue == "online", format == "knockout"
        settings = {
            "format": format,
            "venue": venue,
            "variant": ("classic", "norwegian")[seed % 2],
            "hands_per_round": random.choice((1, 2, 2) if self.is_online else (1, 2, 3)),
            "prize_places": random.choice((1, 3, 10)),
            "pass_book": random.choice((6, 7)),
            "sit_out_credit": random.choice((None, None, 0, 2.5)) if format == "drive" else None,
            "arrow_switch": format == "mitchell" and seed // 2 % 2 == 1,
            "ranks_by": "points" if format == "swiss" and seed // 2 % 2 else "wins",
            "one_prize_each": random.random() < 0.5,
        }
        switched_off = frozenset(kind for kind in PRIZE_KINDS if random.random() < 0.15)
        self.diary = Diary(**settings, no_prizes_for=switched_off)
        settings |= {f"prize_{kind}": False for kind in switched_off}
        # In a Mitchell, the count tells the directions from the order of entry.
        settings["shuffle"] = format != "mitchell" and random.random() < 0.5
        self.individuals = format == "drive" and seed // 2 % 2 == 1
        has_count = format == "drive" or (not self.is_knockout and random.random() < 0.4)
        settings |= {"individuals": self.individuals, "round_count": random.randint(2, 5) if has_count else None}
        self.evening = Evening(**settings)
        self.note(settings["variant"], settings)
        self.met |= {name for name in ("individuals", "arrow_switch", "one_prize_each") if settings[name]}
        self.met |= {f"ranks by {settings['ranks_by']}", *(["list switched off"] if switched_off else [])}
        self.ends_early = seed % 3 == 1
        self.bye_in_round = {}
        self.table_ids, self.scored_online, self.presence, self.to_happen = {}, {}, {}, []
        self.enter(random.randint(3, 6 if self.is_online else 8) + self.individuals * random.randint(1, 5))

    def note(self, kind, *details):
        self.met.add(kind)
        self.story.append(" ".join(map(str, (kind, *details))))

    def allowed(self, service, **arguments):
        """For steps that the service may refuse, such as a late entry into a full movement."""
        try:
            self.evening.do(service, **arguments)
        except Refusal:
            return False
        return True

    def run(self):
        self.draw()
        stop_after = self.random.randint(1, self.diary.planned_rounds) if self.ends_early else None
        while True:
            yield from self.play_round(stops=len(self.diary.rounds) == stop_after)
            if self.diary.finished:
                break
            yield from self.incidents(self.random.randint(0, 2))
            yield from self.play_round(stops=False)
            if len(self.diary.rounds) == MAX_ROUNDS or not self.evening.progress.can_pair_next:
                self.finish()
                break
            self.draw()
        yield
        for incident in (self.correct, self.remove_score):
            if self.random.random() < 0.3 and incident():
                yield

    def play_round(self, stops):
        latest = self.diary.rounds[-1]
        if not latest.open_tables:
            return
        if self.random.random() < 0.3:
            yield
        if self.random.random() < 0.1:
            self.undo_draw()
            latest = self.diary.rounds[-1]
        for table in self.random.sample(latest.open_tables, self.random.randint(0, len(latest.open_tables) - 1)):
            self.settle(table)
        yield from self.incidents(self.random.randint(0, 1))
        yield
        if stops:
            self.finish()
            if self.is_online or self.random.random() < 0.7:
                return
            yield
            self.reopen()
        for table in self.diary.rounds[-1].open_tables if self.diary.rounds else ():
            self.settle(table)
        yield

    def incidents(self, count):
        """Incidents are dealt like cards from a pack, so that a few evenings meet them all."""
        for _ in range(count):
            if not self.to_happen:
                pack = [self.withdraw, self.bring_back, self.correct, self.remove_score, self.keep_seat]
                if self.is_knockout:
                    pack += [self.correct, self.bring_back] * 2  # A knockout refuses most of these.
                else:
                    pack += [self.enter_late, self.ask_for_bye, self.ask_for_bye, self.penalise]
                self.to_happen = self.random.sample(pack, len(pack))
            if self.to_happen.pop()():
                yield

    # Entries

    def people(self, withdrawn=False):
        return [n for n, entry in self.diary.entries.items() if not entry.is_bot and entry.withdrawn == withdrawn]

    def enter(self, count):
        def row(category):
            if not self.is_online:
                return EntrantRow(0, "Ann Example", "" if self.individuals else "Bo Example", category)
            partner = "" if self.individuals else example_user().username
            return EntrantRow(0, "", category=category, username=example_user().username, partner_username=partner)

        rows = [row(self.random.choice(("", "Juniors", "Veterans"))) for _ in range(count)]
        for made, given in zip(self.evening.do(entries.add_entries, rows=rows), rows, strict=True):
            self.diary.entries[made.number] = Entry(given.category, is_late=bool(self.diary.rounds))
            self.presence[made.number] = self.random.choice((1, 1, 1, 0.5, 0))
            self.note("late entry" if self.diary.rounds else "entry", made.number, given.category)

    def enter_late(self):
        try:
            self.enter(1)
        except Refusal:
            return False
        return True

    def withdraw(self):
        if not (people := self.people()):
            return False
        number = self.random.choice(people)
        table = self.diary.rounds[-1].table_of(number)
        forfeits = self.is_online and table and not table.result and not self.plays_on
        if forfeits:
            self.play_some(table)
        self.evening.do(adjustments.withdraw, entry_number=number)
        self.diary.entries[number].withdrawn = self.diary.entries[number].has_left = True
        self.note("withdrawal", number)
        if forfeits:
            self.write(table, Result(self.hands_so_far(table), OTHER[table.side_of(number)]), "forfeit")
        return True

    @property
    def plays_on(self):
        return self.diary.is_duplicate or self.diary.format == "drive"

    def bring_back(self):
        if not (gone := self.people(withdrawn=True)):
            return self.withdraw()
        if not self.allowed(entries.admit, entry_number=(number := self.random.choice(gone))):
            return False
        self.diary.entries[number].withdrawn = False
        self.note("return", number)
        return True

    def ask_for_bye(self):
        if not (people := self.people()):
            return False
        if not self.allowed(adjustments.set_bye, entry_number=(number := self.random.choice(people))):
            return False
        self.bye_in_round[number] = len(self.diary.rounds) + 1
        self.note("requested bye", number)
        return True

    def keep_seat(self):
        if not (people := self.people()):
            return False
        number, table = self.random.choice(people), self.random.randint(1, 4)
        if self.allowed(draw.keep_seat, entry_number=number, table_number=table):
            self.note("kept seat", number, table)
        return False  # Nothing changes before the next draw.

    def penalise(self):
        number = self.random.choice(self.people() + self.people(withdrawn=True))
        amount = Fraction(self.random.choice(("1/2", "1", "1", "3", "-1", "1/10")))
        self.evening.do(adjustments.penalise, entry_number=number, amount=float(amount), reason=REASON)
        self.diary.entries[number].penalty += amount
        self.note("penalty", number, amount)
        return True

    # Rounds

    def draw(self):
        number = len(self.diary.rounds) + 1
        self.evening.start(number)
        drawn = self.read_seating(number)
        self.diary.rounds.append(drawn)
        there = drawn.byes | {entry for table in drawn.tables for entry in table.seats.values()}
        for bot in there - self.diary.entries.keys():
            self.diary.entries[bot] = Entry(is_bot=True, is_late=number > 1)
            self.note("filler", bot)
        for entry_number, entry in self.diary.entries.items():
            entry.withdrawn = entry_number not in there if entry.is_bot else entry.withdrawn
        self.note_plan(standings_view(self.evening.progress).total_rounds)
        if number == 1:
            self.diary.first_planned_rounds = self.diary.planned_rounds
        if not self.is_knockout:
            assert there - self.bots == set(self.people()), "Everyone who is in has a seat or a bye."
            assert drawn.asked_for_bye <= drawn.byes
        if drawn.byes - drawn.asked_for_bye:
            self.met.add("dealt bye")

    def note_plan(self, announced):
        """The number of rounds can follow the size of the field. Ending early doesn't change what was planned."""
        can_go_on = not self.diary.finished and len(self.people()) >= (4 if self.individuals else 2)
        if self.is_knockout and self.diary.rounds:
            first = self.diary.rounds[0]
            self.diary.planned_rounds = (2 * len(first.tables) + len(first.byes) - 1).bit_length()
        elif announced != self.diary.planned_rounds and can_go_on:
            self.diary.planned_rounds = announced
            self.note("rounds planned", announced)

    @property
    def bots(self):
        return {number for number, entry in self.diary.entries.items() if entry.is_bot}

    def read_seating(self, number):
        view = self.evening.round(number)
        tables = [
            Table(m.table_number, {s.seat.value: s.entry_number for s in m.seats}, m.boards) for m in view.matches
        ]
        self.table_ids = {match.table_number: match.table_id for match in view.matches}
        byes = {entry for side in view.byes for entry in side.entry_numbers}
        seating = (f"{t.number}:{sorted(t.entries('NS'))}v{sorted(t.entries('EW'))}{t.boards or ''}" for t in tables)
        self.note("round", number, *seating, "byes", sorted(byes))
        return Round(number, tables, byes, {entry for entry in self.people() if self.bye_in_round.get(entry) == number})

    def finish(self):
        latest = self.diary.rounds[-1]
        if self.is_online:
            for table in latest.open_tables:
                self.play_some(table)
        leave_out = bool(latest.open_tables) and self.random.random() < 0.4
        promised = results_of(as_if_finished(self.evening.progress, leave_out_open_round=leave_out))
        self.evening.do(rounds.finish, leave_out_open_round=leave_out)
        assert results_of(self.evening.progress) == promised
        self.diary.finished = True
        self.note("early finish" if latest.open_tables else "finish")
        if not self.is_online and latest.tables and latest.open_tables == latest.tables:
            self.diary.rounds.pop()
            return
        if leave_out:
            latest.left_out = True
            self.note("round left out")
        for table in latest.open_tables:
            self.write(table, Result(self.hands_so_far(table), cut_short=True), "cut short")

    def reopen(self):
        self.evening.do(rounds.reopen, reason=REASON)
        self.diary.finished = False
        self.note("reopening")
        if not self.diary.rounds:
            self.draw()
            return
        self.diary.rounds[-1].left_out = False
        for table in self.diary.rounds[-1].tables:
            if table.result.cut_short:
                table.result = None

    # Results

    def write(self, table, result, kind, played=None):
        table.result = result
        hands = [f"{hand.ns_tricks}{hand.grand_by or ''}" for hand in result.hands]
        where = f"round {(played or self.diary.rounds[-1]).number}, table {table.number}"
        self.note(kind, where, *hands, result.walkover_for or "")

    def settle(self, table):
        latest, luck = self.diary.rounds[-1], self.random.random()
        if luck < 0.15:
            self.award(latest, table, self.random.choice(("NS", "EW")))
        elif luck < 0.25 and not self.is_knockout:
            self.award(latest, table, None)
        elif self.is_online:
            game = self.play(table, 1000)
            automatic.take_results([GameEnded(game.id, game.setup.origin, timezone.now())])
            self.write(table, Result(self.hands_so_far(table)), "score")
        else:
            self.score(latest, table, self.random_hands(), "score")

    def award(self, played, table, side):
        if self.is_online and not table.result:
            self.play_some(table)
        hands = self.hands_so_far(table) if side and not table.result else ()
        where = {"round_number": played.number, "table_number": table.number}
        self.evening.do(scoring.award, **where, winner=side and Team(side), reason=REASON)
        self.write(table, Result(hands, side), "walkover" if side else "not played", played)

    def random_hands(self):
        def hand():
            bidders = (None, "NS", "EW") if self.diary.variant == "norwegian" else (None,)
            return Hand(self.random.choice((0, 4, 5, 6, 6, 6, 7, 7, 7, 8, 9, 13)), self.random.choice(bidders))

        hands = tuple(hand() for _ in range(self.diary.hands_per_round))
        while self.is_knockout and not self.diary.winner(Result(hands)):
            hands += (hand(),)
        return hands

    def score(self, played, table, hands, kind):
        def line(hand):
            bidding = (Bid.PASS,) if self.diary.variant == "norwegian" else ()
            if hand.grand_by:
                bidding = (Bid.GRAND, Seat(self.random.choice(hand.grand_by)))
            return Line(hand.tricks("NS"), hand.tricks("EW"), *bidding)

        lines = [line(hand) for hand in hands]
        if (self.diary.format, self.diary.variant) == ("drive", "classic") and self.random.random() < 0.3:
            lines = [Line(sum(each.ns for each in lines), sum(each.ew for each in lines))]
        self.evening.score(played.number, {table.number: lines}, REASON)
        if Result(hands) != table.result:
            table.bot_moves.clear()
        self.write(table, Result(hands), kind, played)

    def correct(self):
        settled = [(each, table) for each in self.diary.rounds for table in each.tables if table.result]
        if not settled:
            return False
        played, table = self.random.choice(settled)
        hands = self.random_hands()
        if self.is_knockout and played is not self.diary.rounds[-1]:
            if not self.is_online and self.change_winner(played, table):
                return True
            while self.diary.winner(Result(hands)) != self.diary.winner(table.result):
                hands = self.random_hands()
        if not self.is_knockout and not table.result.walkover_for and self.random.random() < 0.2:
            self.award(played, table, self.random.choice(("NS", "EW", None)))
        else:
            self.score(played, table, hands, "correction")
        return True

    def change_winner(self, played, table):
        """Correct who went through. This is refused if the wrong winner has played on."""
        while self.diary.winner(Result(hands := self.random_hands())) == self.diary.winner(table.result):
            pass
        try:
            self.score(played, table, hands, "changed winner")
        except Refusal:
            return False
        for later in self.diary.rounds[played.number :]:
            redrawn = self.read_seating(later.number)
            for each in redrawn.tables:
                unplayed = Result(cut_short=True) if self.diary.finished else None
                each.result = next((old.result for old in later.tables if old.seats == each.seats), unplayed)
            later.tables, later.byes = redrawn.tables, redrawn.byes
        return True

    def undo_draw(self):
        latest = self.diary.rounds[-1]
        if self.is_online or not latest.tables or latest.open_tables != latest.tables:
            return
        if any(latest.table_of(gone) for gone in self.people(withdrawn=True)):
            return  # There may be too few left to draw again.
        self.evening.do(rounds.undo_pairing, number=latest.number)
        self.diary.rounds.pop()
        self.note("undone draw")
        self.draw()

    def remove_score(self):
        if self.is_online or not self.diary.rounds:
            return False
        latest = self.diary.rounds[-1]
        if not (settled := [table for table in latest.tables if table.result]):
            return False
        table = self.random.choice(settled)
        self.evening.do(scoring.remove_result, round_number=latest.number, table_number=table.number, reason=REASON)
        table.result = Result(cut_short=True) if self.diary.finished else None
        self.note("removed score", f"table {table.number}")
        return True

    # Online games

    def hands_so_far(self, table):
        return self.scored_online.get(self.table_ids.get(table.number), ())

    def play_some(self, table):
        self.play(table, self.random.randrange(self.diary.hands_per_round))

    def play(self, table, hands):
        """Play until this many hands are scored. Players make their share of the moves, and time out for the rest."""

        def decide(game):
            while (hand := game.state.hand) and len(game.state.results) < hands:
                seat = hand.to_move
                entry = table.seats[seat.value]
                if entry in self.bots:
                    by = By.BOT
                else:
                    is_there = not self.diary.entries[entry].withdrawn and self.random.random() < self.presence[entry]
                    by = By.PLAYER if is_there else By.TIMEOUT
                (table.own_moves if by is By.PLAYER else table.bot_moves)[seat.value] += 1
                move = self.random.choice(hand.legal_moves())
                game = game.with_events(play.move(game.state, game.shoe, seat, move, by))
            return game

        game = change(self.table_ids[table.number], decide)
        self.scored_online[game.id] = tuple(
            Hand(hand.tricks.ns, bidder.team.value if (bidder := hand.contract and hand.contract.bidder) else None)
            for hand in game.state.results
        )
        if absent := sorted(entry for entry in set(table.seats.values()) - self.bots if table.was_absent(entry)):
            self.note("no-show", *absent)
        return game
