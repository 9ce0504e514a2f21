"""The book's play to another's lead, where tricks are to be won."""

from games.bots.bits import HONOURS, above, below, highest, lowest, lowest_equal, rank_of, suit_number
from games.bots.book.leading import may_ruff
from games.bots.position import Position, beating, is_void, partner_is_winning, unseen


def follow_to_win(hand: int, at: Position) -> int:
    others = unseen(hand, at)
    mine = hand & at.led
    # The cards of the suit led that the next opponent may yet play.
    threats = 0 if at.on_table == 3 or is_void(at, 1, at.led) else others & at.led
    if not mine:
        return _ruff_or_discard(hand, others, threats, at)
    winners = mine & beating(at.best, at.trumps)
    if not winners or (partner_is_winning(at) and at.best > threats):
        return lowest(mine)
    if at.on_table < 3 and may_ruff(at, 1, at.led, others):
        return lowest(mine) if partner_is_winning(at) else lowest(winners)
    top = highest(winners)
    to_beat_the_lead = above(threats, at.best).bit_count()
    if at.on_table == 1 and at.trumps and to_beat_the_lead > 2 and highest(winners ^ top) < threats:
        return lowest(winners) if top < threats and to_beat_the_lead <= 4 else lowest(mine)
    if top > threats:
        return _win_or_finesse(winners, threats, at)
    if at.on_table == 1:
        return lowest(winners) if at.best & HONOURS else lowest(mine)
    if partner_is_winning(at) and (at.best & HONOURS or not above(below(threats, top), at.best)):
        return lowest(mine)
    return lowest_equal(top, winners, threats)


def _win_or_finesse(winners: int, threats: int, at: Position) -> int:
    if not threats:
        return lowest(winners)
    sure, next_threat = above(winners, highest(threats)), highest(threats ^ highest(threats))
    if at.trumps and next_threat and sure == lowest(sure) and not partner_is_winning(at):
        return lowest(above(winners, next_threat))
    return lowest(sure)


def _ruff_or_discard(hand: int, others: int, threats: int, at: Position) -> int:
    ruffs = hand & beating(at.best, at.trumps)
    partner_has_it = partner_is_winning(at) and (at.best > threats or at.best & at.trumps != 0)
    if ruffs and not partner_has_it:
        return lowest(ruffs)
    return _discard(hand & ~at.trumps or hand, others, at)


def _discard(spare: int, others: int, at: Position) -> int:
    choice, min_cost = 0, 1000
    for number in range(4):
        suit = suit_number(number)
        mine, out = spare & suit, others & suit
        if not mine:
            continue
        card, length = lowest(mine), mine.bit_count()
        cost = rank_of(card)
        stoppers = above(out, highest(mine)).bit_count()
        if card > out:
            cost += 30
        elif stoppers <= 2 and length == stoppers + 1:
            cost += 20 - 5 * stoppers
        elif at.trumps:
            cost += 2 * length
        elif stoppers < length:
            cost += 6
        if cost < min_cost:
            choice, min_cost = card, cost
    return choice
