"""A bot that counts cards. It plays three of the service's bots: python examples/bot.py [URL] [TABLES]"""

import sys
from typing import Any

RANKS = "23456789TJQKA"


def rank(card: str) -> int:
    return RANKS.index(card[1])


def choose(view: dict[str, Any]) -> str:
    hand = view["hand"]
    if view["turn"]["kind"] == "bid":
        return "grand" if sum(card[1] in "AK" for card in hand["my_cards"]) >= 4 else "pass"
    legal = sorted(hand["legal_cards"], key=rank)
    if hand["contract"] == "pass":  # Tricks are to be lost.
        return legal[0]
    trick = [play["card"] for play in hand["trick"]]
    gone = {play["card"] for past in hand["past_tricks"] for play in past["plays"]}
    for card in legal:
        higher = {card[0] + each for each in RANKS[rank(card) + 1 :]}
        if higher <= gone | set(hand["my_cards"]) and (not trick or card[0] == trick[0][0]):
            return card  # Nobody else has a higher card of this suit.
    trumps = [card for card in legal if card[0] == hand["trump"]]
    return trumps[0] if trick and trumps else legal[0]


if __name__ == "__main__":
    from whist_client import Client, run_bot

    client = Client(sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8000")
    client.guest("Counter")
    for number in range(int(sys.argv[2]) if len(sys.argv) > 2 else 2):
        options = {"variant": ("classic", "norwegian")[number % 2], "rules": {"hands": 1}, "bot_delay_ms": 0}
        table_id = client.request("POST", "/tables", options)["id"]
        client.request("POST", f"/tables/{table_id}/bots", {"level": "beginner"})
        client.request("POST", f"/tables/{table_id}/start")
    run_bot(client, choose, until_done=True)
    for view in client.items("/tables"):
        print(view["id"], view["variant"], "I sat", view["my_seat"], view["score"])
