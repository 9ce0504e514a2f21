"""Tricks that can be counted without a search, where tricks are to be won."""

from games.bots.bits import ACES, suit_number
from games.bots.engine.jit import inner
from games.bots.engine.memo import REACHED, UNKNOWN
from games.bots.engine.ranks import Hands, top_run


@inner
def count_sure_tricks(hands: Hands, trumps: int, need: int) -> int:
    """Returns a verdict on whether the side on lead can take `need` tricks, or UNKNOWN if that takes a search."""
    me, left, partner, right = hands
    if trumps:
        verdict = _trump_tricks(me, partner, left | right, trumps, need)
        if verdict != UNKNOWN:
            return verdict | REACHED
        verdict = _trump_tricks(left, right, me | partner, trumps, me.bit_count() - need + 1)
        if verdict != UNKNOWN:
            return verdict
    verdict = _cash(hands, trumps, need)
    if verdict != UNKNOWN:
        return verdict
    for number in range(4):
        suit = suit_number(number)
        ruffed = (left & trumps != 0 and left & suit == 0) or (right & trumps != 0 and right & suit == 0)
        if partner & suit & ACES and me & suit and not ruffed:
            verdict = _cash((partner, right, me, left), trumps, need)
            return verdict if verdict == UNKNOWN else verdict | (suit & ACES)
    return UNKNOWN


@inner
def _trump_tricks(one: int, other: int, opponents: int, trumps: int, need: int) -> int:
    if max((one & trumps).bit_count(), (other & trumps).bit_count()) - (opponents & trumps).bit_count() >= need:
        return 0
    run = top_run(one | other, trumps)
    if max((one & run).bit_count(), (other & run).bit_count()) < need:
        return UNKNOWN
    while max((one & run & (run - 1)).bit_count(), (other & run & (run - 1)).bit_count()) >= need:
        run &= run - 1
    return run


@inner
def _cash(hands: Hands, trumps: int, need: int) -> int:
    """Whether one hand can run enough winners from the top, trumps first."""
    me, left, partner, right = hands
    used = top_run(me, trumps) if trumps else 0
    drawn = used.bit_count()
    # A partner who is down to trumps must ruff, and so takes the lead away.
    if (partner & trumps).bit_count() > drawn and drawn + (partner & ~trumps).bit_count() < need:
        return UNKNOWN
    need -= drawn
    for number in range(4):
        suit = suit_number(number)
        if need <= 0 or suit == trumps or not me & suit & ACES:
            continue
        run = top_run(me, suit)
        on_left, on_right = (left & suit).bit_count(), (right & suit).bit_count()
        rounds = max(on_left, on_right, (partner & suit).bit_count())
        tricks = min(need, (me & suit if run.bit_count() >= rounds else run).bit_count())
        if (left & trumps).bit_count() > drawn:
            tricks = min(tricks, on_left)
        if (right & trumps).bit_count() > drawn:
            tricks = min(tricks, on_right)
        used |= suit & ~(suit >> min(tricks, rounds))
        need -= tricks
    return used | REACHED if need <= 0 else UNKNOWN
