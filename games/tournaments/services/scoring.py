"""Scores from paper, corrections, removals and walkovers."""

from collections.abc import Mapping, Sequence
from functools import partial

from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from msgspec import Struct

from accounts.models import User
from games.rules.bidding import Bid, Contract
from games.rules.cards import Trump
from games.rules.options import MAX_HANDS
from games.rules.seats import NOTHING, Seat, Tally, Team
from games.rules.tricks import TRICKS_IN_A_HAND
from games.rules.variants.base import HandPoints
from games.rules.variants.classic import HONOURS
from games.tournaments.formats.drive import rounds_of_play
from games.tournaments.formats.plan import rounds_before_half_time
from games.tournaments.formats.records import HandScore, Outcome, ScoreCard
from games.tournaments.models import Action, CardTotals, Entry, Match, Round, RoundStatus, Tournament, TournamentStatus
from games.tournaments.selectors.hands import hand_summary
from games.tournaments.selectors.progress import Progress
from games.tournaments.selectors.ways_back import has_score, not_paired, why_not_remove
from games.tournaments.selectors.wording import became, sentences
from games.tournaments.services import bracket, online, outcomes, rounds
from games.tournaments.services.common import audit, check_reason, organising
from whist_service.kernel import languages
from whist_service.kernel.errors import Code, Refusal


class LineHonours(Struct, frozen=True, forbid_unknown_fields=True):
    """The points that a side scores for honours in one hand: 2 for three of them, or 4 for all four."""

    ns: int = 0
    ew: int = 0


class Line(Struct, frozen=True, forbid_unknown_fields=True):
    """One hand on a score sheet: each side's tricks and, where the rules have them, the bid or the honours."""

    ns: int
    ew: int
    contract: Bid | None = None
    bidder: Seat | None = None
    honours: LineHonours | None = None


class HandError(Refusal):
    """An error in one hand of a score sheet. `hand` counts from 1, and is None for a whole round's total."""

    def __init__(self, hand: int | None, cause: str, field: str | None = None) -> None:
        detail = _("Hand %(hand)d: %(cause)s") % {"hand": hand, "cause": cause} if hand else cause
        super().__init__(Code.INVALID, detail, field)
        self.hand, self.cause = hand, cause


def takes_round_totals(tournament: Tournament) -> bool:
    """Whether a match's score may be one line for the whole round. It may where only tricks count."""
    return tournament.system.decides_by_tricks(tournament.plan)


def read_sheet(tournament: Tournament, lines: Sequence[Line], trumps: Sequence[Trump] = ()) -> Outcome:
    """Validate and score one match's sheet, without storing it. `trumps` are its hands', where they are known."""
    hands = tournament.hands_per_round
    for number, line in enumerate(lines, 1):
        _check_honours(tournament, line, number, trumps)
    if len(lines) == 1 and hands > 1 and takes_round_totals(tournament):
        return Outcome((HandScore(_tricks(lines[0], hands, None), NOTHING, covers=hands),))
    if not hands <= len(lines) <= (MAX_HANDS if tournament.system.eliminates else hands):
        detail = _("A round has %(hands)d hands, and this table has %(count)d.")
        raise Refusal(Code.INVALID, detail % {"hands": hands, "count": len(lines)}, "hands")
    scores = tuple(_score(tournament, line, number) for number, line in enumerate(lines, 1))
    if tournament.system.eliminates:
        decided = next((n for n in range(hands, len(scores) + 1) if Outcome(scores[:n]).winner()), None)
        if decided is None:
            raise Refusal(Code.INVALID, _("The pairs are level. Play an extra hand, and add it."), "hands")
        if decided < len(scores):
            detail = _("The match was decided after hand %(hand)d: leave out the rest.") % {"hand": decided}
            raise Refusal(Code.INVALID, detail, "hands")
    return Outcome(scores)


def check_hand(tournament: Tournament, line: Line, hand: int, trumps: Sequence[Trump]) -> None:
    """Validate one hand by itself, so that a form can show the errors of all its hands at once."""
    _check_honours(tournament, line, hand, trumps)
    _score(tournament, line, hand)


def record_results(
    *, tournament_id: str, by: User | None, round_number: int, sheets: Mapping[int, Sequence[Line]], reason: str = ""
) -> None:
    """Store a round's score sheets, keyed by table number, all or none. Changing a result needs a reason."""
    with organising(tournament_id, by, even_if_over=True) as tournament:
        played, progress = _round_open_to_results(tournament, round_number), Progress(tournament)
        for table_number, lines in sorted(sheets.items()):
            match = _match(played, table_number)
            try:
                outcome = read_sheet(tournament, lines, progress.trumps_at(match.board_set, round_number))
            except Refusal as refusal:
                detail = _("Table %(table)d. %(cause)s") % {"table": table_number, "cause": refusal.detail}
                raise Refusal(refusal.code, detail, refusal.field) from None
            _end_game(match, None, reason)
            _record(tournament, match, outcome, by, reason)
        outcomes.close_if_complete(tournament, played)


def award(
    *, tournament_id: str, by: User, round_number: int, table_number: int, winner: Team | None, reason: str
) -> None:
    """Give a match to `winner` as a walkover or, with no winner, record it as not played."""
    with organising(tournament_id, by, even_if_over=True) as tournament:
        check_reason(reason, _("Give a reason for awarding a table."))
        if winner is None and tournament.system.eliminates:
            raise Refusal(Code.INVALID, _("In a knockout one of the pairs must go through."), "winner")
        played = _round_open_to_results(tournament, round_number)
        match, forfeit = _match(played, table_number), winner.other if winner else None
        hands = _end_game(match, forfeit, reason)
        if match.result:  # A walkover replaces a whole score, but not the hands that came before another walkover.
            hands = match.result.outcome.hands if match.result.outcome.forfeit else ()
        _record(tournament, match, Outcome(hands, forfeit) if forfeit else Outcome(), by, reason)
        outcomes.close_if_complete(tournament, played)


def remove_result(*, tournament_id: str, by: User | None, round_number: int, table_number: int, reason: str) -> None:
    """Take out a result of the latest round. It stays among the match's versions, and in the log.

    The match is open again, and online it gets a new game. If the tournament is finished, it counts as cut short.
    """
    with organising(tournament_id, by, even_if_over=True) as tournament:
        check_reason(reason, _("Give a reason for taking out a score."))
        played = _round_open_to_results(tournament, round_number)
        match = _match(played, table_number)
        if match.result is None or not has_score(match):
            return
        if refusal := why_not_remove(tournament, played):
            raise refusal
        detail = partial(_taken_out, tournament, match, match.result.outcome)
        audit(tournament, by, Action.RESULT_CORRECTED, detail, reason)
        if tournament.is_over:
            outcomes.store(match, Outcome(), by, cut_short=True)
        else:
            outcomes.open_again(tournament, match)


def record_cards(*, tournament_id: str, by: User | None, cards: Mapping[int, ScoreCard], reason: str = "") -> None:
    """Store score card totals, keyed by entry number, all or none. Changing a total needs a reason."""
    with organising(tournament_id, by, even_if_over=True) as tournament:
        if not tournament.self_scored:
            raise Refusal(Code.INVALID, _("This tournament is scored table by table."))
        _require_not_cancelled(tournament)
        if not tournament.has_begun:
            rounds.start_round(tournament_id=tournament_id, by=by, number=1)
        progress, entered = Progress(tournament), 0
        for number, card in sorted(cards.items()):
            if (entry := progress.entries.get(number)) is None:
                raise Refusal(Code.NOT_FOUND, _("There is no entry %(number)d.") % {"number": number}, "entry")
            check_card(tournament, card, f"{entry}: ")
            if card == (old := progress.field.cards.get(number, ScoreCard())):
                continue
            if old.half_time not in (None, card.half_time) or old.final not in (None, card.final):
                check_reason(
                    reason, _("Give a reason for changing the totals of entry %(number)d.") % {"number": number}
                )
                audit(tournament, by, Action.RESULT_CORRECTED, partial(_new_totals, entry, old, card), reason, entry)
            else:
                entered += 1
            CardTotals.objects.create(entry=entry, half_time=card.half_time, final=card.final)
        if entered:
            audit(
                tournament,
                by,
                Action.RESULT_ENTERED,
                lambda: _("Totals from score cards: %(count)d.") % {"count": entered},
            )


def check_card(tournament: Tournament, card: ScoreCard, where: str = "") -> None:
    all_rounds = rounds_of_play(tournament.plan)
    # A hand's points are highest with every trick, against a grand or with all the honours.
    slam = max(each.points.ns for each in possible_scores(tournament, _grand_by(Seat.E), Tally(TRICKS_IN_A_HAND, 0)))
    for total, played in ((card.half_time, rounds_before_half_time(all_rounds)), (card.final, all_rounds)):
        hands = played * tournament.hands_per_round
        maximum = hands * (TRICKS_IN_A_HAND if tournament.plan.counts_tricks else slam)
        if total is not None and not 0 <= total <= maximum:
            numbers = {"hands": hands, "maximum": maximum, "total": languages.number(total)}
            detail = _("%(hands)d hands give from 0 to %(maximum)d, not %(total)s.") % numbers
            raise Refusal(Code.INVALID, where + detail, "cards")
    if card.half_time is not None and card.final is not None and card.final < card.half_time:
        detail = _("The final total includes the first half, so it can't be less.")
        raise Refusal(Code.INVALID, where + detail, "cards")


def possible_scores(tournament: Tournament, contract: Contract | None, tricks: Tally) -> list[HandPoints]:
    """What a hand scores for each way in which the honours may lie. A round has no target, so no score matters."""
    rules = tournament.rules()
    splits = Tally.splits(len(HONOURS)) if rules.honours else [NOTHING]
    return [tournament.game.score_hand(rules, contract, tricks, held, NOTHING) for held in splits]


def _honours(line: Line) -> Tally:
    return Tally(line.honours.ns, line.honours.ew) if line.honours else NOTHING


def _check_honours(tournament: Tournament, line: Line, hand: int, trumps: Sequence[Trump]) -> None:
    if _honours(line) == NOTHING:
        return
    if not tournament.honours:
        raise HandError(hand, _("Honours don't score in this tournament."), "honours")
    if Trump.NT in trumps[hand - 1 : hand]:
        raise HandError(hand, _("A hand without trumps has no honours."), "honours")


def _tricks(line: Line, hands: int, hand: int | None) -> Tally:
    if min(line.ns, line.ew) < 0:
        raise HandError(hand, _("Tricks can't be below zero."), "hands")
    if line.ns + line.ew != (due := hands * TRICKS_IN_A_HAND):
        cause = _("%(ns)d and %(ew)d make %(sum)d tricks, and there are %(due)d.")
        raise HandError(hand, cause % {"ns": line.ns, "ew": line.ew, "sum": line.ns + line.ew, "due": due}, "hands")
    return Tally(line.ns, line.ew)


def _score(tournament: Tournament, line: Line, hand: int) -> HandScore:
    tricks, game = _tricks(line, 1, hand), tournament.game
    if not game.has_bidding and (line.contract or line.bidder):
        raise HandError(hand, _("%(game)s has no bidding.") % {"game": _(game.title)}, "contract")
    if game.has_bidding and line.contract is None:
        raise HandError(hand, _("Say whether it was grand or pass."), "contract")
    if (line.contract is Bid.GRAND) != (line.bidder is not None):
        cause = _("Nobody is the bidder of a pass hand.") if line.bidder else _("Say who bid grand.")
        raise HandError(hand, cause, "bidder")
    for scored in possible_scores(tournament, _grand_by(line.bidder) if line.bidder else None, tricks):
        if scored.honours == _honours(line):
            return HandScore(tricks, scored.points, line.contract, line.bidder, honours=scored.honours)
    raise HandError(hand, _("Only one side scores honours: 2 points for three of them, or 4 for all four."), "honours")


def _grand_by(bidder: Seat) -> Contract:
    return Contract(Bid.GRAND, bidder, bidder.right)


def _require_not_cancelled(tournament: Tournament) -> None:
    if tournament.status == TournamentStatus.CANCELLED:
        raise Refusal(Code.WRONG_PHASE, _("The tournament is cancelled."))


def _round_open_to_results(tournament: Tournament, number: int) -> Round:
    if tournament.self_scored:
        raise Refusal(Code.INVALID, _("Players keep their own cards here: enter their totals."))
    _require_not_cancelled(tournament)
    if (played := tournament.rounds.filter(number=number).first()) is None:
        raise not_paired(number)
    if tournament.is_online and played.status == RoundStatus.PAIRED:
        raise Refusal(Code.WRONG_PHASE, _("Round %(number)d has not started.") % {"number": number})
    return played


def _match(played: Round, table_number: int) -> Match:
    if (match := played.matches.filter(table_number=table_number).first()) is None:
        detail = _("Round %(round)d has no table %(table)d.") % {"round": played.number, "table": table_number}
        raise Refusal(Code.NOT_FOUND, detail)
    return match


def _end_game(match: Match, forfeit: Team | None, reason: str) -> tuple[HandScore, ...]:
    """End an online game that has no result yet, and return the hands that it scored."""
    if match.result or not match.table_id:
        return ()
    check_reason(reason, _("Give a reason for ending the game at table %(table)d.") % {"table": match.table_number})
    hands = online.end_game(match, forfeit)
    if online.was_played_out(match):  # Its result was still on the way, and the organiser's is a correction of it.
        outcomes.store(match, Outcome(hands), None)
    return hands


def _record(tournament: Tournament, match: Match, outcome: Outcome, by: User | None, reason: str) -> None:
    old = match.result.outcome if match.result else None
    if match.result and outcome == old and not match.result.cut_short:
        return
    if old is None:
        audit(tournament, by, Action.RESULT_ENTERED, lambda: f"{match}: {_summary(tournament, outcome)}.", reason)
    else:
        ask = _("Give a reason for changing the result that table %(table)d already has.")
        check_reason(reason, ask % {"table": match.table_number})
        audit(tournament, by, Action.RESULT_CORRECTED, partial(_corrected, tournament, match, old, outcome), reason)
        if tournament.system.eliminates and (winner := outcome.winner()) and winner is not old.winner():
            bracket.put_through(tournament, match, winner, by, reason)
    if match.absent and outcome.hands and not outcome.forfeit:  # The organiser's sheet replaces the bots' play.
        match.absent = []
        match.save(update_fields=["absent"])
    outcomes.mark_playing(match.round)
    outcomes.store(match, outcome, by)


def _corrected(tournament: Tournament, match: Match, old: Outcome, new: Outcome) -> str:
    return became(match, _summary(tournament, old), _summary(tournament, new))


def _taken_out(tournament: Tournament, match: Match, old: Outcome) -> str:
    taken_out = _("%(match)s: %(result)s was taken out.") % {"match": match, "result": _summary(tournament, old)}
    # Undoing the pairing deletes the versions, so the log has every hand.
    hands = ", ".join(f"{hand.tricks.ns}-{hand.tricks.ew}" for hand in old.hands)
    return sentences(taken_out, hands and _("Its tricks: %(tricks)s.") % {"tricks": hands})


def _summary(tournament: Tournament, outcome: Outcome) -> str:
    if outcome.forfeit:
        return _("a walkover for East-West") if outcome.forfeit is Team.NS else _("a walkover for North-South")
    by_tricks = takes_round_totals(tournament)
    tally = outcome.tally(by_tricks=by_tricks)
    score = _("%(ns)d-%(ew)d in tricks") if by_tricks else _("%(ns)d-%(ew)d in points")
    has_more = tournament.game.has_bidding or tournament.honours
    details = f" ({'; '.join(map(hand_summary, outcome.hands))})" if has_more else ""
    return score % {"ns": tally.ns, "ew": tally.ew} + details if outcome.hands else _("not played")


def _new_totals(entry: Entry, old: ScoreCard, new: ScoreCard) -> str:
    def totals(card: ScoreCard) -> str:
        none = pgettext("total", "none")
        half_time, final = (none if each is None else languages.number(each) for each in (card.half_time, card.final))
        return _("%(half_time)s and %(final)s") % {"half_time": half_time, "final": final}

    return became(entry, totals(old), totals(new))
