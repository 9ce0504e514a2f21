"""The rules' terms and errors in the active language. English keeps the API's own spelling, such as N and SA."""

from django.utils.translation import gettext, pgettext, pgettext_lazy

from games.rules.cards import Card
from games.rules.refusals import Illegal
from games.rules.seats import Seat
from games.rules.terms import Status

_SEATS = {
    Seat.N: pgettext_lazy("seat in an error", "N"),
    Seat.E: pgettext_lazy("seat in an error", "E"),
    Seat.S: pgettext_lazy("seat in an error", "S"),
    Seat.W: pgettext_lazy("seat in an error", "W"),
}
_SUITS = {
    "S": pgettext_lazy("suit in an error", "S"),
    "H": pgettext_lazy("suit in an error", "H"),
    "D": pgettext_lazy("suit in an error", "D"),
    "C": pgettext_lazy("suit in an error", "C"),
}
_RANKS = {
    "T": pgettext_lazy("rank in an error", "T"),
    "J": pgettext_lazy("rank in an error", "J"),
    "Q": pgettext_lazy("rank in an error", "Q"),
    "K": pgettext_lazy("rank in an error", "K"),
    "A": pgettext_lazy("rank in an error", "A"),
}
_STATUSES = {
    Status.WAITING: pgettext_lazy("the table is", "waiting"),
    Status.PLAYING: pgettext_lazy("the table is", "playing"),
    Status.FINISHED: pgettext_lazy("the table is", "finished"),
    Status.ABANDONED: pgettext_lazy("the table is", "abandoned"),
}


def explain(illegal: Illegal) -> str:
    text = gettext(illegal.template)
    return fill(text, **illegal.values) if illegal.values else text


def fill(sentence: str, **values: object) -> str:
    """Put seats, cards and statuses, or lists of them, into a translated sentence."""
    return sentence % {name: _in_words(value) for name, value in values.items()}


def _in_words(value: object) -> object:
    match value:
        case list():
            return ", ".join(str(_in_words(each)) for each in value)
        case Seat():
            return _SEATS[value]
        case Status():
            return _STATUSES[value]
        case Card():
            parts = {"suit": _SUITS[value.suit], "rank": _RANKS.get(value[1], value[1])}
            return pgettext("card in an error", "%(suit)s%(rank)s") % parts
        case _:
            return value
