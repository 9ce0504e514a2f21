"""How the styles lead, where tricks are to be won."""

from games.bots.bits import HONOURS, highest, lowest, suit_number, suit_of
from games.bots.book.leading import may_ruff, usual_lead
from games.bots.position import Position, is_void, mark, unseen
from games.bots.styles import traits
from games.bots.styles.looking import biggest, longest, masters, shortest, smallest
from games.bots.styles.traits import CASHER, DRAWER, RUFFER, WAITER, habit, leads_as


def lead_in_style(hand: int, at: Position, player: int) -> int:
    style, best, others = leads_as(player), masters(hand, at, player), unseen(hand, at)
    side = hand & ~at.trumps or hand
    ruffed = partner_ruffs = partners = 0
    for number in range(4):
        suit = suit_number(number)
        if may_ruff(at, 1, suit, others) or may_ruff(at, 3, suit, others):
            ruffed |= suit
        elif may_ruff(at, 2, suit, others):
            partner_ruffs |= suit
        if at.opened & mark(at.seat + 2, suit):
            partners |= suit
    if habit(player, traits.CAUTION) >= 3:
        side = side & ~ruffed or side
    trump, winner = _trump_lead(hand, at, player, best), _winner(side, best, at, player)
    short = _short_lead(hand, side, at, player)
    first = trump if style == DRAWER else short if style == RUFFER else winner if style == CASHER else 0
    if card := first or (trump if habit(player, traits.DRAWING) & 1 else 0) or winner or trump:
        return card
    if side & partner_ruffs and habit(player, traits.GIVING_RUFFS) >= 4:
        return smallest(side & partner_ruffs)
    if short:
        return short
    if side & partners and habit(player, traits.RETURNING) >= (2 if style == DRAWER else 5):
        mine = longest(side & partners)
        return highest(mine) if mine.bit_count() <= habit(player, traits.RETURNING) - 4 else lowest(mine)
    return _plain_lead(hand, side, at, player)


def _trump_lead(hand: int, at: Position, player: int, best: int) -> int:
    mine, keenness = hand & at.trumps, habit(player, traits.DRAWING)
    if not mine or not unseen(hand, at) & at.trumps or (is_void(at, 1, at.trumps) and is_void(at, 3, at.trumps)):
        return 0
    if leads_as(player) == DRAWER:
        needed = 3 if keenness < 2 else 4 if keenness < 6 else 5
        goes_on = keenness % 3 > 0 and at.opened & at.trumps != 0 and (best & mine != 0 or mine.bit_count() > 1)
    else:
        needed = 14 if keenness < 4 else 5 if keenness < 7 else 4
        goes_on = keenness % 3 == 2 and best & mine != 0
    if mine.bit_count() < needed and not goes_on:
        return 0
    way = habit(player, traits.TRUMP_LED)
    return highest(mine) if way < 3 else best & mine or (lowest(mine) if way < 6 else usual_lead(hand, at.trumps, at))


def _winner(side: int, best: int, at: Position, player: int) -> int:
    winners, way = side & best, habit(player, traits.CASHING)
    if leads_as(player) == WAITER or (leads_as(player) == DRAWER and way < 3):
        for number in range(4):
            suit = suit_number(number)
            is_backed = side & highest(winners & suit) >> 1 != 0
            if way < 2 or not (at.opened & suit or is_backed):
                winners &= ~suit
    if not winners or way & 1:
        return biggest(winners)
    suits = 0
    for number in range(4):
        if winners & suit_number(number):
            suits |= suit_number(number)
    return highest(longest(side & suits) if way & 2 else shortest(side & suits))


def _short_lead(hand: int, side: int, at: Position, player: int) -> int:
    mine, way = shortest(side), habit(player, traits.SHORT_LEADS)
    most = (1 if way < 2 else 2 if way < 6 else 13) if leads_as(player) == RUFFER else int(way < 2)
    if not hand & at.trumps or mine & at.trumps or mine.bit_count() > most:
        return 0
    return highest(mine) if way & 1 and mine.bit_count() <= 2 else lowest(mine)


def _plain_lead(hand: int, side: int, at: Position, player: int) -> int:
    which, way = habit(player, traits.SUIT_LED), habit(player, traits.CARD_LED)
    if which == 0:
        return biggest(side) if leads_as(player) == CASHER and way < 4 else smallest(side)
    mine = longest(hand) if which == 1 else side & suit_of(biggest(side)) if which == 2 else longest(side)
    top = highest(mine)
    if way == 0:
        return top
    if way >= 6 or (way >= 3 and leads_as(player) == DRAWER):
        return usual_lead(hand, suit_of(top), at)
    return top if way >= 4 and top & HONOURS and mine & top >> 1 else lowest(mine)
