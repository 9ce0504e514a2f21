"""How the styles play to another's lead, where tricks are to be won."""

from games.bots.bits import HONOURS, above, highest, lowest, lowest_equal
from games.bots.book.following import follow_to_win
from games.bots.position import Position, beating, partner_is_winning, unseen
from games.bots.styles import traits
from games.bots.styles.looking import longest, shortest, smallest
from games.bots.styles.traits import grabs, habit


def follow_in_style(hand: int, at: Position, player: int) -> int:
    mine, out = hand & at.led, unseen(hand, at) & at.led
    if not mine:
        return _ruff_or_discard(hand, out, at, player)
    winners = mine & beating(at.best, at.trumps)
    if not winners or _trusts_partner(out, at, player):
        return lowest(mine)
    if at.on_table == 3:
        return lowest(winners)
    top = highest(winners)
    high = top if habit(player, traits.EQUALS) < 4 else lowest_equal(top, winners, out)
    if at.on_table == 2:
        way = habit(player, traits.THIRD_HAND)
        if way < 2:
            return lowest(winners) if way == 0 or top < out else high
        return lowest(mine) if way == 2 and top < out else follow_to_win(hand, at) if way == 3 else high
    way = habit(player, traits.SECOND_HAND)
    covers = way & 1 == 1 and at.best & HONOURS != 0
    if not grabs(player):
        sequence = way >= 6 and top & HONOURS and winners & top >> 1
        return lowest(winners) if covers else high if sequence else lowest(mine)
    if way == 0:
        return lowest(winners)
    if top > out or way == 1:
        return high
    return lowest(winners) if covers or way == 2 else lowest(mine)


def _trusts_partner(out: int, at: Position, player: int) -> bool:
    if not partner_is_winning(at):
        return False
    trust, threats = habit(player, traits.TRUST), above(out, at.best).bit_count()
    if at.on_table == 3 or not threats or not at.best & at.led or trust < 3:
        return True
    return at.best & HONOURS != 0 if trust == 3 else trust == 4 and threats == 1


def _ruff_or_discard(hand: int, out: int, at: Position, player: int) -> int:
    ruffs, way = hand & beating(at.best, at.trumps), habit(player, traits.RUFFING)
    hopes = way == 0 and at.on_table == 1 and above(out, at.best).bit_count() > 2
    trusts = partner_is_winning(at) if way < 4 else _trusts_partner(out, at, player)
    if ruffs and not hopes and not trusts:
        return lowest(ruffs)
    spare, way = hand & ~at.trumps or hand, habit(player, traits.DISCARDING)
    if way == 0:
        return follow_to_win(spare, at)
    if way < 4:
        return smallest(spare)
    small = spare & ~HONOURS or spare
    if way == 4:
        return lowest(longest(spare))
    short = lowest(shortest(spare))
    return short if way == 5 or short & small else lowest(shortest(small))
