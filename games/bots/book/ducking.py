"""The book for a pass hand, where tricks are to be lost."""

from games.bots.bits import above, below, highest, lowest, suit_number
from games.bots.position import Position, is_void, partner_is_winning, unseen


def lead_to_lose(hand: int, at: Position) -> int:
    """Chooses a low lead, from a short suit that the opponents must follow."""
    others = unseen(hand, at)
    choice, min_risk = 0, 1000
    for number in range(4):
        suit = suit_number(number)
        mine, out = hand & suit, others & suit
        if not mine:
            continue
        card = lowest(mine)
        risk = 3 * below(out, card).bit_count() + 2 * mine.bit_count()
        followers = 2 - is_void(at, 1, suit) - is_void(at, 3, suit)
        if card > out or not followers:
            risk += 60
        elif followers == 1:
            risk += 8
        if is_void(at, 2, suit):
            risk -= 12
        if risk < min_risk:
            choice, min_risk = card, risk
    return choice


def follow_to_lose(hand: int, at: Position) -> int:
    others = unseen(hand, at)
    mine = hand & at.led
    if not mine:
        return _most_dangerous(hand, others)
    overtakers = 0 if at.on_table == 3 or is_void(at, 1, at.led) else others & at.led
    if partner_is_winning(at) and at.best > overtakers:
        return highest(mine)
    if below(mine, at.best):
        return highest(below(mine, at.best))
    # A trick that must be taken is the place for the highest card.
    return lowest(mine) if above(overtakers, lowest(mine)) else highest(mine)


def _most_dangerous(hand: int, others: int) -> int:
    choice, worst = 0, -1000
    for number in range(4):
        suit = suit_number(number)
        mine, out = hand & suit, others & suit
        if not mine:
            continue
        card = highest(mine)
        danger = below(out, card).bit_count() + 2 * below(out, lowest(mine)).bit_count() - mine.bit_count()
        if card < lowest(out) or not out:
            danger -= 20
        if danger > worst:
            choice, worst = card, danger
    return choice
