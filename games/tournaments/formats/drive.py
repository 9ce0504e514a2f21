"""The progressive whist drive: move on after each round, and add up your own score."""

from collections import Counter

from games.rules.seats import Team
from games.rules.texts import gettext_noop
from games.rules.tricks import TRICKS_IN_A_HAND
from games.tournaments.formats.base import Format, Measure, Score
from games.tournaments.formats.drive_seating import seat_next_round
from games.tournaments.formats.plan import Plan
from games.tournaments.formats.records import Field, History, Pairing, ScoreCard, has_results
from games.tournaments.formats.text import Sentence

USUAL_HANDS = 24
ALL_HANDS = gettext_noop("The total of all hands.")


class Drive(Format):
    title = gettext_noop("Whist drive")
    takes_individuals = True

    def total_rounds(self, plan: Plan, field: Field, history: History) -> int:
        """Count the rounds to pair. Where players keep their own cards, only the first is paired."""
        return 1 if plan.self_scored else rounds_of_play(plan)

    def pair(self, plan: Plan, field: Field, history: History) -> Pairing:
        return seat_next_round(plan, field, history)

    def decides_by_tricks(self, plan: Plan) -> bool:
        return plan.counts_tricks

    def measures(self, plan: Plan) -> tuple[Measure, ...]:
        name = gettext_noop("Tricks") if plan.counts_tricks else gettext_noop("Points")
        if plan.self_scored:
            return Measure(name, gettext_noop("The total on the score card.")), Measure(
                gettext_noop("Second half"), gettext_noop("The total since half-time.")
            )
        return (
            Measure(name, f"{ALL_HANDS} {stated_credit(plan)}"),
            Measure(gettext_noop("Rounds won"), gettext_noop("Rounds with more than the opponents.")),
            Measure(gettext_noop("Best round"), gettext_noop("The highest score in one round.")),
            Measure(gettext_noop("Last round"), gettext_noop("The score in the latest round.")),
        )

    def scores(self, plan: Plan, field: Field, history: History) -> dict[int, Score]:
        if plan.self_scored:
            return {entry: _card_score(field.cards.get(entry, ScoreCard())) for entry in field.everyone}
        rounds = [round_scores(plan, pairing) for pairing in history]
        won = Counter(
            entry
            for pairing in history
            for match, outcome in pairing.results()
            if (winner := outcome.winner(by_tricks=plan.counts_tricks))
            for entry in match.side(winner)
        )
        scores = {}
        for entry in field.everyone:
            own = [scored.get(entry, 0) for scored in rounds if scored] or [0]
            scores[entry] = Score(sum(own), (won[entry], max(own), own[-1]))
        return scores


def rounds_of_play(plan: Plan) -> int:
    return plan.rounds or max(1, USUAL_HANDS // plan.hands_per_round)


def credit_sentence(plan: Plan) -> Sentence:
    if (fixed := _fixed_credit(plan)) is None:
        return Sentence(gettext_noop("Each hand sat out earns the room's average."))
    return Sentence(gettext_noop("Each hand sat out earns %(credit)s."), {"credit": fixed})


def stated_credit(plan: Plan) -> str:
    return str(credit_sentence(plan))


def round_scores(plan: Plan, pairing: Pairing) -> dict[int, float]:
    """Score one round for each entry. An unplayed hand earns the sit-out credit, unless forfeited or cut short."""
    if pairing.matches and not has_results([pairing]):
        return {}
    credit = _credit(plan, pairing)
    scores = dict.fromkeys(pairing.byes, credit * plan.hands_per_round)
    for match, outcome in pairing.results():
        tally, unplayed = outcome.tally(by_tricks=plan.counts_tricks), plan.hands_per_round - outcome.hands_played
        for team in Team:
            earned = tally[team] + (0 if team is outcome.forfeit or match.cut_short else credit * unplayed)
            scores.update(dict.fromkeys(match.side(team), earned))
    return scores


def _fixed_credit(plan: Plan) -> float | None:
    """Return the credit for a hand sat out, or None if it depends on the round's average."""
    return TRICKS_IN_A_HAND / 2 if plan.sit_out_credit is None and plan.counts_tricks else plan.sit_out_credit


def _credit(plan: Plan, pairing: Pairing) -> float:
    if (fixed := _fixed_credit(plan)) is not None:
        return fixed
    hands = sum(outcome.hands_played for _, outcome in pairing.results())
    return sum(outcome.points.total for _, outcome in pairing.results()) / (2 * hands) if hands else 0


def _card_score(card: ScoreCard) -> Score:
    if card.final is None:
        return Score(card.half_time or 0, (0,))
    return Score(card.final, (0 if card.half_time is None else card.final - card.half_time,))
