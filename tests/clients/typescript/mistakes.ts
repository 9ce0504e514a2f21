// Compiled and never run. Each `@ts-expect-error` fails the build if the line under it compiles.

import { type Card, type Table, type TableEvent, Whist } from "whist-client";

declare const table: Table;
const whist = new Whist({ url: "", storage: localStorage, fetch });

table.play("SA", { turn: 3 });
table.send("start");
table.send("actions", { type: "bid", bid: "grand" });
whist.request("POST /deals/parse", new Uint8Array());
whist.request("POST /tables/{table_id}/actions", { table_id: "", type: "play", card: "HT" });
const nothing: null = await whist.request("DELETE /me");
const cardOf = (event: TableEvent): Card | null => (event.type === "card_played" ? event.card : null);

// @ts-expect-error
table.play("S1");
// @ts-expect-error
table.bid("double");
// @ts-expect-error
table.send("chat");
// @ts-expect-error
table.send("dance");
// @ts-expect-error
table.view?.hand?.their_cards;
// @ts-expect-error
whist.followTable("", { onTurn: () => "joker" });
// @ts-expect-error
whist.request("GET /nothing");
// @ts-expect-error
whist.request("PUT /tables");
// @ts-expect-error
whist.request("GET /me/stream");
// @ts-expect-error
whist.request("POST /tables");
// @ts-expect-error
whist.request("POST /tables", { variant: "classic", clock: 30 });
// @ts-expect-error
whist.request("POST /tables/{table_id}/join", { seat: "N" });
// @ts-expect-error
whist.request("POST /tables/{table_id}/actions", { table_id: "", type: "play", bid: "pass" });
// @ts-expect-error
whist.request("GET /tables", { status: "asleep" });
// @ts-expect-error
(await whist.request("GET /me")).password;
