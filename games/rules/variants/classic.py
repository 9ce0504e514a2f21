from games.rules.bidding import Contract
from games.rules.cards import Card, Hands, Trump
from games.rules.options import Partners, Preset, Rules, TrumpRule
from games.rules.seats import NOTHING, Tally
from games.rules.texts import gettext_noop
from games.rules.variants.base import HandPoints, Standing, Variant, over_book, reaches_target

HONOURS = ("A", "K", "Q", "J")
POINTS_FOR_HONOURS = {3: 2, 4: 4}
GAMES_TO_WIN_A_RUBBER = 2


class Classic(Variant):
    name = "classic"
    title = gettext_noop("Classic whist")
    defaults = Rules(
        partners=Partners.CUT,
        target=5,
        trump=TrumpRule.TURNED,
        trump_order=(Trump.S, Trump.D, Trump.C, Trump.H),
        open_tricks=False,
        honours=False,
        rubber=False,
    )
    presets = (Preset("short_whist", gettext_noop("Short whist"), Rules(target=5, honours=True, rubber=True)),)
    has_trumps = True

    def trump(self, rules: Rules, hand_number: int, last_card: Card) -> tuple[Trump, Card | None]:
        if order := rules.trump_order:
            return order[(hand_number - 1) % len(order)], None
        return Trump(last_card.suit), last_card

    def points(self, rules: Rules, contract: Contract | None, tricks: Tally) -> Tally:
        return over_book(tricks)

    def honours_held(self, rules: Rules, trump: Trump, dealt: Hands) -> Tally:
        if not rules.honours or trump is Trump.NT:
            return NOTHING
        ns = sum(trump + rank in dealt.N + dealt.S for rank in HONOURS)
        return Tally(ns, len(HONOURS) - ns)

    def score_hand(
        self, rules: Rules, contract: Contract | None, tricks: Tally, honours_held: Tally, score: Tally
    ) -> HandPoints:
        points, team = self.points(rules, contract, tricks), honours_held.leader
        if not rules.honours or team is None:
            return HandPoints(points)
        # Tricks count first, and a team that is one short of the target must get there by tricks.
        if reaches_target(rules, score + points) or score[team] + 1 == rules.target:
            return HandPoints(points)
        honours = Tally.of(team, POINTS_FOR_HONOURS.get(honours_held[team], 0))
        return HandPoints(points + honours, honours)

    def standing(self, rules: Rules, hand_number: int, score: Tally, games: Tally) -> Standing:
        game = super().standing(rules, hand_number, score, games)
        if not (rules.rubber and game.is_over and (winner := score.leader)):
            return game
        games += Tally.of(winner, 1)
        is_over = games[winner] == GAMES_TO_WIN_A_RUBBER
        return Standing(is_over, score if is_over else NOTHING, games, winner)
