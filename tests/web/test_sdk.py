"""The TypeScript SDK with only what React Native has. tests/clients has the rest of its tests."""

import json

import pytest

PLAY = """async () => {
  delete Response.prototype.body;
  for (const name of ["crypto", "TextDecoder", "EventSource", "URL", "URLSearchParams", "addEventListener"]) {
    Object.defineProperty(globalThis, name, { value: undefined });
  }
  for (const name of ["timeout", "any"]) delete AbortSignal[name];

  const { Whist } = await import("/static/whist-client/index.js");
  const whist = new Whist({ url: location.origin });
  await whist.guest();
  const { code } = await new Promise((onError) => new Whist({ url: location.origin }).followNotices({ onError }));
  const { id } = await whist.request("POST /tables", { variant: "classic", rules: { hands: 1 }, bot_delay_ms: 0 });
  const cards = [];
  let starting;
  await new Promise((resolve, onError) => {
    const table = whist.followTable(id, {
      onError,
      onEvent: ({ type, card }) => type === "card_played" && cards.push(card),
      onTurn: ({ turn, hand }) => (turn.number % 5 || whist.wake(), hand.legal_cards[0]),
      onView({ status }) {
        if (status === "waiting") starting ??= table.send("bots").then(() => table.send("start"));
        if (status === "finished") resolve(table.close());
      },
    });
  });
  const { plays } = await whist.request("GET /tables/{table_id}/hands/{number}", { table_id: id, number: 1 });
  return JSON.stringify([code, cards, plays.map(({ card }) => card)]);
}"""


@pytest.mark.slow
def test_it_plays_where_fetch_cannot_stream(visit):
    page, streams = visit("/"), []
    page.on("request", lambda request: "/stream?" in request.url and streams.append(request.resource_type))
    code, seen, played = json.loads(page.evaluate(PLAY))
    assert (code, seen, set(streams)) == ("unauthenticated", played, {"xhr"})
