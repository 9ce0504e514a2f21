"""A table and its log in plain words. The log is told from the views of events, so it shows no more than they do."""

from typing import assert_never

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext, pgettext_lazy
from msgspec.structs import asdict

from games.rules import event_types as shown
from games.rules.cards import Card, Trump
from games.rules.options import Rules
from games.rules.seats import Seat, Tally, Team
from games.rules.terms import By, EndReason
from games.rules.variants import VARIANTS
from games.tables.wording import fill

SEAT_NAMES = {
    Seat.N: gettext_lazy("North"),
    Seat.E: gettext_lazy("East"),
    Seat.S: gettext_lazy("South"),
    Seat.W: gettext_lazy("West"),
}
_WINNERS = {Team.NS: gettext_lazy("North and South won."), Team.EW: gettext_lazy("East and West won.")}
SUIT_NAMES = {
    "S": pgettext_lazy("suit", "spades"),
    "H": pgettext_lazy("suit", "hearts"),
    "D": pgettext_lazy("suit", "diamonds"),
    "C": pgettext_lazy("suit", "clubs"),
}
_RANKS = {
    "T": "10",
    "J": gettext_lazy("jack"),
    "Q": gettext_lazy("queen"),
    "K": gettext_lazy("king"),
    "A": gettext_lazy("ace"),
}
_MOVERS = {
    By.PLAYER: "%(seat)s",
    By.BOT: gettext_lazy("%(seat)s (a bot)"),
    By.TIMEOUT: gettext_lazy("%(seat)s (a bot, as the player was out of time)"),
}
_ENDINGS = {
    EndReason.PLAYED_OUT: gettext_lazy("The game was played out, at %(score)s."),
    EndReason.CONCEDED: gettext_lazy("The game was conceded, at %(score)s."),
    EndReason.ABANDONED: gettext_lazy("The table was abandoned, at %(score)s."),
    EndReason.CALLED_OFF: gettext_lazy("The game was called off, as a player never came, at %(score)s."),
}
# The names of a game's options, their values, and the levels of bots. One that is not here is shown as it is.
_TERMS = {
    "partners": pgettext_lazy("option", "partners"),
    "target": pgettext_lazy("option", "target"),
    "hands": pgettext_lazy("option", "hands"),
    "trump": pgettext_lazy("option", "trump"),
    "trump_order": pgettext_lazy("option", "trump order"),
    "pass_book": pgettext_lazy("option", "pass book"),
    "open_tricks": pgettext_lazy("option", "open tricks"),
    "honours": pgettext_lazy("option", "honours"),
    "rubber": pgettext_lazy("option", "rubber"),
    "bidding": pgettext_lazy("option", "bidding"),
    "failed_grand": pgettext_lazy("option", "failed grand"),
    "open": pgettext_lazy("option", "open"),
    "secret": pgettext_lazy("option", "secret"),
    "cut": pgettext_lazy("option", "cut"),
    "seats": pgettext_lazy("option", "seats"),
    "turned": pgettext_lazy("option", "turned"),
    "rotation": pgettext_lazy("option", "rotation"),
    "beginner": pgettext_lazy("level", "beginner"),
    "club": pgettext_lazy("level", "club"),
    "expert": pgettext_lazy("level", "expert"),
}


def narrate(event: shown.AnyEventView) -> str:
    match event:
        case shown.TableCreatedView():
            return _say(_("The table was made, for %(variant)s."), variant=_(VARIANTS[event.variant].title))
        case shown.SeatTakenView():
            if event.level:
                return _say(_("A bot (%(level)s) sat %(seat)s."), level=_term(event.level), seat=event.seat)
            return _say(_("A player sat %(seat)s."), seat=event.seat)
        case shown.SeatLeftView():
            return _say(_("%(seat)s left."), seat=event.seat)
        case shown.SeatsSwappedView():
            return _say(_("%(seat)s and %(other)s changed places."), seat=event.seat, other=event.other)
        case shown.GameStartedView():
            return _("The game started.")
        case shown.PartnersCutView():
            moves = (_say(_("%(seat)s to %(other)s"), seat=draw.seat, other=draw.moves_to) for draw in event.draws)
            return _say(_("The cut for partners sent %(moves)s."), moves=", ".join(moves))
        case shown.HandDealtView():
            if event.trump is Trump.NT:
                return _say(_("%(seat)s dealt hand %(hand)d. No trumps."), seat=event.dealer, hand=event.hand)
            dealt = _("%(seat)s dealt hand %(hand)d. Trumps are %(suit)s.")
            return _say(dealt, seat=event.dealer, hand=event.hand, suit=SUIT_NAMES[event.trump])
        case shown.BidMadeView():
            return _say(_("%(mover)s bid %(bid)s."), mover=_mover(event.seat, event.by), bid=event.bid)
        case shown.SecretBidMadeView():
            return _say(_("%(mover)s bid in secret."), mover=_mover(event.seat, event.by))
        case shown.BidsTurnedUpView():
            bids = (_say("%(seat)s %(bid)s", seat=call.seat, bid=call.bid) for call in event.bids)
            return _say(_("The bids were turned up: %(bids)s."), bids=", ".join(bids))
        case shown.ContractSetView():
            return _say(_("The hand is played as %(bid)s. %(seat)s leads."), bid=event.contract, seat=event.leader)
        case shown.CardPlayedView():
            return _say(_("%(mover)s played %(card)s."), mover=_mover(event.seat, event.by), card=_card(event.card))
        case shown.TrickWonView():
            return _say(_("%(seat)s won trick %(trick)d."), seat=event.seat, trick=event.tricks.total)
        case shown.HandScoredView():
            scored = _("Hand %(hand)d ended with tricks %(tricks)s. The score is %(score)s.")
            said = _say(scored, hand=event.hand, tricks=tally(event.tricks), score=tally(event.score))
            honours = _say(_("Honours scored %(points)s."), points=tally(event.honours))
            return f"{said} {honours}" if event.honours.total else said
        case shown.GameWonView():
            return _say(_("A game of the rubber was won. The games are %(games)s."), games=tally(event.games))
        case shown.SeatAwayView():
            return _say(_("%(seat)s is away, and a bot stands in."), seat=event.seat)
        case shown.SeatResumedView():
            return _say(_("%(seat)s is back."), seat=event.seat)
        case shown.ConcessionOfferedView():
            return _say(_("%(seat)s offered to concede."), seat=event.seat)
        case shown.GameFinishedView():
            ending = _say(_ENDINGS[event.end_reason], score=tally(event.score))
            return f"{ending} {_WINNERS[event.winner]}" if event.winner else ending
        case _:
            assert_never(event)


def tally(count: Tally) -> str:
    return _("NS %(ns)d, EW %(ew)d") % {"ns": count.ns, "ew": count.ew}


def occupant(seat: Seat, name: str | None, *, away: bool) -> str:
    line = _("%(seat)s: %(name)s (away)") if away else "%(seat)s: %(name)s"
    return fill(line, seat=seat, name=name or pgettext("seat", "empty"))


def options(rules: Rules) -> str:
    return "; ".join(f"{_term(name)}: {_term(value)}" for name, value in asdict(rules).items() if value is not None)


def _term(value: object) -> str:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    return " ".join(value) if isinstance(value, tuple) else str(_TERMS.get(str(value), value))


def _say(sentence: object, **values: object) -> str:
    named = {name: SEAT_NAMES[value] if isinstance(value, Seat) else value for name, value in values.items()}
    return str(sentence) % named


def _mover(seat: Seat, by: By) -> str:
    return _say(_MOVERS[by], seat=seat)


def _card(card: Card | None) -> str:
    if card is None:
        return _("a card")
    return _say(_("the %(rank)s of %(suit)s"), rank=_RANKS.get(card[1], card[1]), suit=SUIT_NAMES[card.suit])
