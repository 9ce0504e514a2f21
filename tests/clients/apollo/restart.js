// Each client follows a table across a real stop. It prints `stop` and `start` for the Python test to do.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { isDeepStrictEqual } from "node:util";
import { createClient } from "graphql-ws";
import { GRAPHQL, clients, eventually, newGame, plain } from "./support.js";

const input = createInterface(process.stdin);
const have = (done) => (console.log(done), once(input, "line"));

const { id, token, myTurn, playOn } = await newGame("classic");
const shown = {};
const following = Object.entries(clients).map(([name, connect]) =>
  connect(GRAPHQL, token).follow(id, (table) => (shown[name] = plain(table)), assert.fail),
);
const allShow = (table) =>
  eventually(() => Object.keys(clients).every((name) => isDeepStrictEqual(shown[name], table)));
await allShow(await myTurn());

// graphql-ws with its defaults, but for a shorter wait. Once it gives up, the others have had to outlast an outage.
const codes = [];
const bare = createClient({
  url: GRAPHQL.replace("http", "ws"),
  connectionParams: { authorization: token },
  retryWait: async () => {},
  on: { closed: ({ code }) => codes.push(code) },
});
const messages = bare.iterate({ query: `subscription { tableUpdated(tableId: "${id}") { seq } }` });
await messages.next();
await have("stop");
// It may get in again while the service drains. But it must not be told that its subscription is over.
await assert.rejects(async () => {
  for await (const { errors } of messages) if (errors) return;
});
assert.ok([1012, 1013].includes(codes[0]), `closed with ${codes}`);

await have("start");
await allShow(await playOn());
following.forEach((each) => each.unsubscribe());
input.close();
