"""How the styles play a pass hand."""

from games.bots.bits import below, highest, lowest
from games.bots.book.ducking import follow_to_lose, lead_to_lose
from games.bots.position import Position, unseen
from games.bots.styles import traits
from games.bots.styles.looking import biggest, longest, masters, shortest, smallest
from games.bots.styles.traits import CASHER, DRAWER, RUFFER, grabs, habit, leads_as


def duck_in_style(hand: int, at: Position, player: int) -> int:
    if not at.on_table:
        return _lead(hand, at, player)
    mine = hand & at.led
    if not mine:
        way = habit(player, traits.DISCARDING)
        if way < 4:
            return biggest(hand)
        return follow_to_lose(hand, at) if way < 6 else highest(shortest(hand) if way == 6 else longest(hand))
    way = habit(player, traits.THIRD_HAND)
    if way == 0:
        return lowest(mine) if grabs(player) else follow_to_lose(hand, at)
    if below(mine, at.best):
        return follow_to_lose(hand, at) if way == 1 else highest(below(mine, at.best))
    gives_up = at.on_table >= (1 if way < 5 else 2) if grabs(player) else at.on_table == 3 and way > 2
    return highest(mine) if gives_up or (way & 1 and lowest(mine) > unseen(hand, at) & at.led) else lowest(mine)


def _lead(hand: int, at: Position, player: int) -> int:
    style, safe = leads_as(player), hand
    if habit(player, traits.CAUTION) >= 4:
        safe = hand & ~masters(hand, at, player) or hand
    if style == CASHER:
        return smallest(safe)
    if style == RUFFER:
        return lowest(shortest(safe))
    if style == DRAWER:
        return lowest(longest(safe)) if habit(player, traits.SUIT_LED) < 4 else smallest(safe)
    return lead_to_lose(hand, at)
