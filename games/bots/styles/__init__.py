"""Players who don't know the book, in a few styles and with many mixes of habits.

The expert trains against them, and imagines them in the other seats. Like the book, they use only integers.
"""

from games.bots.book import GRAND_STRENGTH, strength
from games.bots.position import Position, playable
from games.bots.styles.ducking import duck_in_style
from games.bots.styles.following import follow_in_style
from games.bots.styles.leading import lead_in_style
from games.bots.styles.traits import BIDDING, BOOK, habit, style_of


def styled_card(hand: int, at: Position, player: int) -> int:
    legal = playable(hand, at)
    if legal & (legal - 1) == 0:
        return legal
    if at.ducking:
        return duck_in_style(hand, at, player)
    return follow_in_style(hand, at, player) if at.on_table else lead_in_style(hand, at, player)


def says_grand(hand: int, player: int) -> bool:
    boldness = 0 if style_of(player) == BOOK else 3 * habit(player, BIDDING) // 2 - 4
    return strength(hand) + boldness >= GRAND_STRENGTH
