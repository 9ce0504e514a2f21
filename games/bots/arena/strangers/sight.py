"""What a player sees in the hand and on the table. Every list of cards runs from low to high."""

from collections.abc import Iterable

from games.rules.bidding import Bid
from games.rules.cards import PACK, SUITS, Card
from games.rules.knowledge import Knowledge
from games.rules.seats import Seat
from games.rules.tricks import beats, legal_cards, winning_play

EIGHT, NINE, TEN, JACK, QUEEN, KING, ACE = range(6, 13)


def by_rank(cards: Iterable[Card]) -> list[Card]:
    return sorted(cards, key=lambda card: card.rank)


class Sight:
    """The view of a player who remembers the played cards from rank `remembers` up."""

    def __init__(self, knowledge: Knowledge, remembers: int = 0) -> None:
        self.seat, self.trump, self.trick = knowledge.seat, knowledge.trump, knowledge.trick
        self.past = knowledge.past_tricks
        self.to_lose = knowledge.contract is not None and knowledge.contract.bid is Bid.PASS
        self.hand = by_rank(knowledge.my_cards)
        self.legal = by_rank(legal_cards(knowledge.my_cards, self.trick))
        self.trumps = self.held(self.trump)
        self.plain = [cards for suit in SUITS if suit != self.trump and (cards := self.held(suit))]
        self.gone = {play.card for trick in self.past for play in trick if play.card.rank >= remembers}
        self.gone |= {play.card for play in self.trick}
        self.last = len(self.trick) == 3
        best = winning_play(self.trick, self.trump) if self.trick else None
        self.ours = best is not None and best.seat is self.seat.partner
        self.follows = best is not None and self.legal[0].suit == self.trick[0].card.suit
        self.winners = [card for card in self.legal if best and beats(card, best.card, self.trump)]
        self.losers = [card for card in self.legal if card not in self.winners]

    @property
    def best(self) -> Card:
        return winning_play(self.trick, self.trump).card

    def held(self, suit: str) -> list[Card]:
        return [card for card in self.hand if card.suit == suit]

    def out(self, suit: str) -> list[Card]:
        """The cards of a suit that the others may still hold."""
        return [card for card in PACK if card.suit == suit and card not in self.gone and card not in self.hand]

    def above(self, card: Card) -> int:
        return sum(other.rank > card.rank for other in self.out(card.suit))

    def below(self, card: Card) -> int:
        return sum(other.rank < card.rank for other in self.out(card.suit))

    def master(self, card: Card) -> bool:
        return not self.above(card)

    def equals(self, card: Card) -> list[Card]:
        """The cards in the hand that are as good as this one."""
        return [other for other in self.held(card.suit) if self.above(other) == self.above(card)]

    def void(self, seat: Seat, suit: str) -> bool:
        led = (trick for trick in self.past if trick[0].card.suit == suit)
        return any(play.seat is seat and play.card.suit != suit for trick in led for play in trick)

    def ruffs(self, seat: Seat, suit: str) -> bool:
        return bool(self.out(self.trump)) and self.void(seat, suit) and not self.void(seat, self.trump)

    def they_ruff(self, suit: str) -> bool:
        return self.ruffs(self.seat.left, suit) or self.ruffs(self.seat.right, suit)

    def leads(self, seat: Seat) -> list[Card]:
        return [trick[0].card for trick in self.past if trick[0].seat is seat]

    def points(self) -> int:
        """Four for an ace, down to one for a jack."""
        return sum(max(0, card.rank - TEN) for card in self.hand)
