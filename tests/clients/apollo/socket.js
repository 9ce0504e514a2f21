// How examples/apollo/socket.js resumes, and when it gives up.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { openSocket } from "../socket.js";
import { GRAPHQL, eventually, newGame, startProxy } from "./support.js";

const EVENTS = "subscription ($id: ID!, $after: Int) { tableEvents(tableId: $id, after: $after) { seq } }";
const MESSAGES =
  "subscription ($id: ID!, $after: Int) { tableMessages(tableId: $id, after: $after) { event { seq } } }";

async function followEvents(t, query, options) {
  const [game, proxy] = await Promise.all([newGame("classic"), startProxy()]);
  const seqs = [];
  const next = ({ data }) =>
    [data.tableEvents ?? data.tableMessages.event].map((event) => event && seqs.push(event.seq));
  const sink = { next, error: assert.fail, complete: assert.fail };
  const stop = openSocket(proxy.url, game.token, options).subscribe({ query, variables: { id: game.id } }, sink);
  t.after(() => (stop(), proxy.close()));
  const hasEachOnce = async ({ seq }) => {
    await eventually(() => seqs.at(-1) === seq);
    assert.deepEqual(
      seqs,
      Array.from({ length: seq }, (_, index) => index + 1),
    );
  };
  await hasEachOnce(await game.myTurn());
  return { ...game, proxy, hasEachOnce };
}

describe("the socket", { concurrency: true }, () => {
  for (const [name, query] of Object.entries({ tableEvents: EVENTS, tableMessages: MESSAGES })) {
    test(`${name} resumes after the last event, however many connections are refused`, async (t) => {
      const { proxy, playOn, hasEachOnce } = await followEvents(t, query, { retryWait: async () => {} });
      proxy.refusals = 20;
      proxy.drop();
      await hasEachOnce(await playOn());
      assert.deepEqual([proxy.refusals, proxy.connections], [0, 2]);
    });
  }

  for (const code of [1011, 1012, 1013]) {
    test(`one that is closed with ${code} is replaced`, async (t) => {
      const { proxy, playOn, hasEachOnce } = await followEvents(t, EVENTS);
      proxy.closeWith(code);
      await hasEachOnce(await playOn());
      assert.equal(proxy.connections, 2);
    });
  }

  test("one that goes silent is replaced", async (t) => {
    const { proxy, playOn, hasEachOnce } = await followEvents(t, EVENTS, { keepAlive: 100 });
    proxy.silence();
    await eventually(() => proxy.connections === 2);
    await hasEachOnce(await playOn());
  });

  test("a subscription that is refused for now is sent again", async (t) => {
    const { id, token } = await newGame("classic");
    const received = [];
    const socket = openSocket(GRAPHQL, token, { on: { message: (message) => received.push(message) } });
    const served = new Set();
    const stops = Array.from({ length: 51 }, (_, number) => {
      const sink = { next: () => served.add(number), error: assert.fail, complete: assert.fail };
      return socket.subscribe({ query: EVENTS, variables: { id } }, sink);
    });
    t.after(() => stops.forEach((stop) => stop()));
    await eventually(() => received.some(({ payload }) => payload?.[0]?.extensions.code === "rate_limited"));
    await eventually(() => served.size > 0);
    stops[[...served][0]](); // One socket may run 50.
    await eventually(() => served.size === 51);
  });

  test("a bad token, or a table that is not there, reaches the app", async () => {
    const failure = (token) =>
      new Promise((error) => {
        const sink = { next: ({ errors }) => error(errors), error, complete() {} };
        openSocket(GRAPHQL, token).subscribe({ query: EVENTS, variables: { id: "none" } }, sink);
      });
    assert.equal((await failure("bad"))[0].extensions.code, "unauthenticated");
    assert.equal((await failure((await newGame("classic")).token))[0].extensions.code, "not_found");
  });
});
