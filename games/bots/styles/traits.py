"""An imagined player is one integer: a style in its lowest bits, and above them a throw of the dice for each habit."""

BOOK, INSTINCT = 0, 1
"""Two styles have no habits: the book, and the expert's own way of playing."""
CASHER, DRAWER, RUFFER, WAITER = 2, 4, 6, 8
"""The others are named for how they lead. Each has a twin, one higher, who grabs at tricks in second hand."""
STYLES = 10
STYLE_BITS = 4

(
    MEMORY,
    DRAWING,
    TRUMP_LED,
    CASHING,
    CAUTION,
    GIVING_RUFFS,
    SHORT_LEADS,
    RETURNING,
    SUIT_LED,
    CARD_LED,
    SECOND_HAND,
    THIRD_HAND,
    TRUST,
    EQUALS,
    RUFFING,
    DISCARDING,
    BIDDING,
) = range(17)
HABIT_BITS = 17 * 3


def style_of(player: int) -> int:
    return player & (1 << STYLE_BITS) - 1


def leads_as(player: int) -> int:
    return style_of(player) & ~1


def grabs(player: int) -> bool:
    return player & 1 == 1


def habit(player: int, which: int) -> int:
    """Returns a number from 0 to 7."""
    return player >> STYLE_BITS + 3 * which & 7
