"""The reason for each hint, by its code. Apps translate by the code, so a code never changes its meaning."""

from django.utils.translation import gettext_noop

REASONS = {
    "bid_grand": gettext_noop("You have the high cards to play for tricks."),
    "bid_pass": gettext_noop("Your hand is too weak for a grand, which pays double if it fails."),
    "bid_pass_weak": gettext_noop("Your hand is too weak for a grand."),
    "only_card": gettext_noop("It is your only legal card."),
    "draw_trumps": gettext_noop("Lead trumps, to draw those that are still out."),
    "cash_trump": gettext_noop("Cash a trump."),
    "cash_winner": gettext_noop("Cash the best card left in its suit."),
    "continue_suit": gettext_noop("Go on with a suit that has been opened."),
    "lead_singleton": gettext_noop("Lead a singleton, to ruff that suit later."),
    "lead_new_suit": gettext_noop("Try a new suit."),
    "lead_from_length": gettext_noop("Lead low from length."),
    "lead_from_sequence": gettext_noop("Lead the top of a sequence."),
    "ruff": gettext_noop("You can't follow suit, so trump the trick."),
    "discard_under_partner": gettext_noop("Your partner is winning, so discard."),
    "discard": gettext_noop("Discard what you need least."),
    "beat_lead": gettext_noop("Beat the card led."),
    "third_hand_high": gettext_noop("Third hand plays high."),
    "win_cheaply": gettext_noop("Win as cheaply as you can."),
    "low_under_partner": gettext_noop("Your partner is winning, so play low."),
    "second_hand_low": gettext_noop("Second hand plays low."),
    "cannot_win": gettext_noop("You can't win this trick, so play low."),
    "duck_lead_low": gettext_noop("Lead low, where someone else is likely to win."),
    "duck_discard": gettext_noop("Throw away the card that is most likely to win a trick."),
    "duck_under": gettext_noop("Play your highest card that stays under."),
    "duck_low": gettext_noop("Play low: the next player may have to go over it."),
    "duck_shed_high": gettext_noop("Your side is taking this trick, so be rid of a high card."),
}
