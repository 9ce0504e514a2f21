"""What a form calls each option of the rules, and each of its values."""

from collections.abc import Mapping

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from msgspec import Struct

from games.tables.narration import SUIT_NAMES


class Texts(Struct, frozen=True):
    title: object
    help: object
    choices: Mapping[str, object] = {}


TEXTS = {
    "partners": Texts(
        _("Choice of partners"),
        _("In a cut, the two highest cards play the two lowest."),
        {"cut": _("Cut for partners"), "seats": _("Stay as seated")},
    ),
    "target": Texts(
        _("Points to win"),
        _("The game ends after the hand in which a team reaches this score."),
    ),
    "hands": Texts(
        _("Number of hands"),
        _("Play this many hands, instead of playing to a score."),
    ),
    "trump": Texts(
        _("Choice of trumps"),
        _("The dealer's last card sets trumps, or they follow a fixed order."),
        {"turned": _("Turn up the last card"), "rotation": _("In a fixed order")},
    ),
    "trump_order": Texts(
        _("Order of trumps"),
        _("Each hand takes the next in the list, which then starts again."),
        {**SUIT_NAMES, "NT": _("No trumps")},
    ),
    "pass_book": Texts(
        _("Tricks allowed in a pass hand"),
        _("When all pass, a team scores 1 for each trick by which it stays under this number."),
    ),
    "open_tricks": Texts(
        _("Open tricks"),
        _("Finished tricks stay face up, for teaching. The game is not rated."),
    ),
    "honours": Texts(
        _("Honours"),
        _(
            "A team that is dealt three of the ace, king, queen and jack of trumps scores 2. All four score 4. "
            "Honours don't score if the hand's tricks have already ended the game, "
            "or for a team that began the hand one point short of winning."
        ),
    ),
    "rubber": Texts(
        _("Rubber"),
        _("The first team to win two games wins."),
    ),
    "bidding": Texts(
        _("Bidding"),
        _("In secret bidding all four bid, and the bids are then turned up as far as the first grand."),
        {"open": pgettext_lazy("bidding", "Open"), "secret": pgettext_lazy("bidding", "Secret")},
    ),
    "failed_grand": Texts(
        _("Points for defeating a grand"),
        _("What each trick over six scores for the team that defeats a grand."),
    ),
}
