"""Play a game against three bots, with nothing but Python: python examples/play.py [URL] [classic|norwegian]"""

import json
import sys
import time
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen
from uuid import uuid4

url = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8000"
variant = sys.argv[2] if len(sys.argv) > 2 else "classic"
headers = {"Content-Type": "application/json"}


def call(path: str, body: object = None) -> Any:
    """POST a body, or else GET. Sending it again is harmless: a move names its turn, and any other has a key."""
    request = Request(f"{url}/api/v1{path}", None if body is None else json.dumps(body).encode(), headers)
    if body is not None and not path.endswith("/actions"):
        request.add_header("Idempotency-Key", str(uuid4()))
    for pause in (1, 2, 4, 8):
        try:
            with urlopen(request, timeout=40) as answer:
                return json.load(answer)
        except HTTPError as refusal:
            if refusal.code not in (408, 429, 503):
                sys.exit(json.load(refusal)["detail"])
            time.sleep(int(refusal.headers.get("Retry-After", pause)))
        except OSError:
            time.sleep(pause)
    sys.exit(f"No answer from {url}. Is the service running?")


headers["Authorization"] = "Bearer " + call("/auth/guest", {"name": "Example"})["token"]
table = "/tables/" + call("/tables", {"variant": variant, "bot_delay_ms": 0})["id"]
call(f"{table}/bots", {})
view = call(f"{table}/start", {})

while turn := view["turn"]:
    if turn["seat"] != view["my_seat"]:
        call(f"{table}/events?after={view['seq']}&wait=25")  # Returns as soon as anything happens.
        view = call(table)
    elif turn["kind"] == "bid":
        view = call(f"{table}/actions", {"type": "bid", "bid": "pass", "turn": turn["number"]})
    else:
        card = view["hand"]["legal_cards"][0]
        view = call(f"{table}/actions", {"type": "play", "card": card, "turn": turn["number"]})

for hand in view["results"]:
    print(f"Hand {hand['number']}: NS took {hand['tricks']['ns']} tricks, EW {hand['tricks']['ew']}")
print(f"You sat {view['my_seat']}. {view['winner']} won: NS {view['score']['ns']}, EW {view['score']['ew']}")
