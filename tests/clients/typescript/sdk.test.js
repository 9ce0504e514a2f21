// The installed package against a real service. The tests run side by side, since one must wait for a missed heartbeat.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Whist, WhistError } from "whist-client";
import { startProxy } from "./proxy.js";

const url = process.env.WHIST_URL;
const firstMove = ({ turn, hand }) => (turn.kind === "bid" ? "pass" : hand.legal_cards[0]);
const newToken = async () => (await new Whist({ url }).request("POST /auth/guest")).token;

// This device's clock is an hour fast.
const realNow = Date.now;
Date.now = () => realNow() + 3_600_000;

async function until(check) {
  for (let tries = 0; !check(); tries++) {
    assert.ok(tries < 12_000, `It never came true: ${check}`);
    await sleep(10);
  }
}

async function guest(options) {
  const whist = new Whist({ url, ...options });
  await whist.guest();
  return whist;
}

async function againstBots(whist, options) {
  const rules = { hands: 1, partners: "seats" };
  const { id } = await whist.request("POST /tables", { variant: "classic", rules, turn_seconds: null, bot_delay_ms: 0, ...options });
  for (const step of ["bots", "start"]) await whist.request(`POST /tables/{table_id}/${step}`, { table_id: id });
  return id;
}

/** Follows a table, and records all that its handlers are given. */
function follow(test, whist, id, options) {
  const heard = { views: [], events: [], online: [], errors: [] };
  const table = whist.followTable(id, {
    onView: (view) => heard.views.push(view),
    onEvent: (event) => heard.events.push(event),
    onOnline: (online) => heard.online.push(online),
    onError: (error) => heard.errors.push(error),
    ...options,
  });
  test.after(() => table.close());
  return { table, ...heard };
}

async function waitingTable(test, whist) {
  const { id } = await whist.request("POST /tables", { variant: "classic" });
  const followed = follow(test, whist, id);
  await until(() => followed.online.length);
  return followed;
}

/** For answers that today's service can't be made to give. */
async function otherServer(test, handler) {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

describe("whist-client", { concurrency: true, timeout: 240_000 }, () => {
  for (const variant of ["classic", "norwegian"]) {
    it(`plays ${variant} whist while streams, moves and their answers are lost`, async (test) => {
      let sent = 0;
      const proxy = await startProxy(test, url, (line) => line.endsWith("/actions") && [null, "lose answer", null, "lose request"][sent++ % 4]);
      const whist = await guest({ url: proxy.url });
      const { id } = await whist.request("POST /tables", { variant, rules: { hands: 1 }, turn_seconds: null, bot_delay_ms: 20 });
      const moves = [];
      const { table, views, events, online, errors } = follow(test, whist, id, {
        onTurn(view) {
          assert.equal(events.at(-1).seq, view.seq);
          if (moves.push([view.turn.number, firstMove(view)]) % 3 === 0) proxy.cutStreams();
          return firstMove(view);
        },
      });
      await until(() => table.view);
      await table.send("bots");
      await table.send("start");
      await until(() => table.view.end_reason || errors.length);

      const log = (await whist.request("GET /tables/{table_id}/events", { table_id: id, after: views[0].seq })).events;
      const cards = (some) => some.filter(({ type }) => type === "card_played").map(({ card }) => card);
      const seqs = (some) => some.map(({ seq }) => seq);
      assert.deepEqual(errors, []);
      assert.deepEqual(seqs(events), seqs(log));
      assert.deepEqual(cards(events), cards(log));
      assert.equal(new Set(cards(events)).size, 52);
      assert.deepEqual(log.filter(({ by }) => by === "player").map(({ turn, card, bid }) => [turn, card ?? bid]), moves);
      assert.deepEqual(seqs(views), seqs(views).sort((a, b) => a - b));
      assert.deepEqual(table.view, await whist.request("GET /tables/{id}", { id }));
      assert.ok(online.includes(false) && sent > moves.length);
    });
  }

  it("notices a silent stream by its missing heartbeat", async (test) => {
    const proxy = await startProxy(test, url);
    const whist = await guest({ url: proxy.url });
    const { table, online } = await waitingTable(test, whist);
    proxy.silenceStreams();
    const { seq } = await whist.request("POST /tables/{table_id}/bots", { table_id: table.id });
    await until(() => table.view.seq === seq);
    assert.deepEqual(online, [true, false, true]);
  });

  for (const cause of ["it is woken", "its own change is not echoed"]) {
    it(`replaces a silent stream before any heartbeat is due when ${cause}`, async (test) => {
      const proxy = await startProxy(test, url);
      const whist = await guest({ url: proxy.url });
      const { table, online } = await waitingTable(test, whist);
      proxy.silenceStreams();
      if (cause === "it is woken") whist.wake();
      else await table.send("bots");
      await until(() => online.length > 1);
      assert.deepEqual(online, [true, true]);
    });
  }

  it("makes one table when the first answer is lost and the second never comes", async (test) => {
    const fates = ["lose answer", "hang"];
    const proxy = await startProxy(test, url, (line) => line === "POST /api/v1/tables" && fates.shift());
    const whist = await guest({ url: proxy.url, timeoutMs: 3000 });
    const failures = [];
    const { id } = await whist.request("POST /tables", { variant: "classic" }, { onRetry: ({ code }) => failures.push(code) });
    assert.deepEqual(failures.slice(0, 2), ["offline", "offline"]);
    assert.deepEqual((await whist.request("GET /tables")).items.map((each) => each.id), [id]);
  });

  it("gives up after six attempts, unless it is told to go on", async (test) => {
    let attempts = 0;
    const whist = new Whist({ url: await otherServer(test, (request, response) => response.writeHead(++attempts < 15 ? 502 : 200).end("{}")) });
    const onRetry = () => setImmediate(() => whist.wake());
    await assert.rejects(whist.request("GET /me", {}, { onRetry }), { code: "offline", status: 502 });
    assert.equal(attempts, 6);
    assert.deepEqual(await whist.request("GET /me", {}, { onRetry, retryUntil: new AbortController().signal }), {});
  });

  it("waits out a short Retry-After even when woken, and throws a long one", async (test) => {
    const times = [];
    const whist = new Whist({
      url: await otherServer(test, (request, response) => {
        response.writeHead(429, { "Retry-After": times.push(performance.now()) === 1 ? 2 : 600 }).end('{"code": "rate_limited"}');
      }),
    });
    const onRetry = () => setImmediate(() => whist.wake());
    await assert.rejects(whist.request("GET /me", {}, { onRetry }), { code: "rate_limited", retryAfter: 600 });
    assert.ok(times.length === 2 && times[1] - times[0] > 1900);
  });

  it("counts a turn's time by the server's clock, from the first view", async (test) => {
    const token = await newToken();
    const id = await againstBots(new Whist({ url, token }), { seat: "E", turn_seconds: 600 });
    const left = [];
    const { table } = follow(test, new Whist({ url, token }), id, { onView: () => left.push(table.secondsLeft) });
    await until(() => left.length);
    assert.ok(left[0] > 400 && left[0] < 620, `${left}`);
  });

  it("drops a move that was chosen for a turn that has passed", async (test) => {
    const whist = await guest();
    const id = await againstBots(whist, { seat: "E" });
    const turns = [];
    const { table, errors } = follow(test, whist, id, {
      async onTurn({ turn, hand }) {
        if (turns.push(turn.number) > 1) return;
        await table.play(hand.legal_cards[0]);
        await until(() => turns.length > 1);
        return table.view.hand.legal_cards[0];
      },
    });
    await until(() => turns.length > 1);
    await assert.rejects(table.play(table.view.hand.legal_cards[0], { turn: 1 }), { code: "stale_turn", status: 409 });
    assert.equal((await whist.request("GET /tables/{id}", { id })).hand.my_cards.length, 12);
    assert.deepEqual(errors, []);
  });

  it("clears the notice of a turn that was taken", async (test) => {
    const whist = await guest();
    const { table } = follow(test, whist, await againstBots(whist, { seat: "E", bot_delay_ms: 60_000 }));
    let kinds;
    test.after(whist.followNotices({ onNotices: (notices) => (kinds = notices.map(({ kind }) => kind)) }).close);
    await until(() => table.view && kinds?.includes("your_turn"));
    await table.play(table.view.hand.legal_cards[0]);
    assert.deepEqual(kinds, ["game_started"]);
  });

  it("keeps a token in storage, through a wrong password and until it is revoked", async () => {
    const saved = new Map();
    const storage = { getItem: async (key) => saved.get(key) ?? null, setItem: async (...pair) => saved.set(...pair), removeItem: async (key) => saved.delete(key) };
    const whist = new Whist({ url: `${url}/`, storage });
    assert.equal(await whist.currentUser(), null);
    const { id } = await whist.guest({ name: "Ærø" });
    const account = { username: id, password: "a long password" };
    await assert.rejects(whist.logIn(account), { code: "unauthenticated", status: 401 });
    assert.equal((await new Whist({ url, storage }).currentUser()).name, "Ærø");
    assert.equal((await whist.register(account)).id, id);
    await whist.logOut();
    assert.equal(saved.size, 0);
    assert.equal((await whist.logIn(account)).id, id);
    await whist.request("POST /auth/logout");
    assert.deepEqual([await whist.currentUser(), saved.size], [null, 0]);
  });

  it("asks a token function again when it fails, and when its token is revoked under a stream", async (test) => {
    const account = { username: crypto.randomUUID(), password: "a long password" };
    const studio = new Whist({ url });
    await studio.register(account);
    let asked = 0;
    async function token() {
      if (++asked === 1) throw new Error("The studio's server is down.");
      return (await studio.request("POST /auth/login", account)).token;
    }
    const whist = new Whist({ url, token });
    const { table, errors } = await waitingTable(test, whist);
    await studio.request("POST /auth/logout-others");
    const [{ seq }] = await Promise.all([table.send("bots"), whist.request("GET /me"), whist.request("GET /me")]);
    await until(() => table.view.seq === seq);
    assert.deepEqual([asked, errors], [3, []]);
  });

  it("says what is wrong", async (test) => {
    const whist = await guest();
    const { table, errors } = follow(test, whist, "no such table");
    await until(() => errors.length);
    assert.ok(table.closed && errors[0] instanceof WhistError);
    assert.deepEqual([errors[0].code, errors[0].status], ["not_found", 404]);
    await assert.rejects(table.play("SA"), { code: "wrong_phase" });
    await assert.rejects(whist.request("POST /tables/{table_id}/join"), { code: "invalid", field: "table_id" });
    await assert.rejects(whist.request("DELETE /me/data/{key}", { key: ".." }), { code: "invalid", field: "key" });
    await assert.rejects(whist.request("POST /tables", { variant: "bridge" }), { code: "invalid", field: "variant", detail: /classic/ });
    const elsewhere = await otherServer(test, (request, response) => response.writeHead(404).end("<h1>Not Found</h1>"));
    await assert.rejects(new Whist({ url: elsewhere }).request("GET /me"), { code: "bad_response", status: 404 });
    assert.throws(() => new Whist({ url: "localhost:8000" }), /`url` must be/);

    const wrong = follow(test, whist, await againstBots(whist, { seat: "E" }), { onTurn: () => "pass" });
    await until(() => wrong.errors.length);
    assert.deepEqual([wrong.errors[0].field, wrong.table.closed], ["card", false]);
  });

  it("gives the first view before a move that was made while the stream opened", async (test) => {
    const token = await newToken();
    const other = new Whist({ url, token });
    const { id, seq } = await other.request("POST /tables", { variant: "classic" });
    async function lateFetch(address, init) {
      if (address.includes("/stream")) await other.request("POST /tables/{table_id}/bots", { table_id: id, seat: "E" });
      return fetch(address, init);
    }
    const heard = [];
    follow(test, new Whist({ url, token, fetch: lateFetch }), id, { onView: (view) => heard.push(view.seq), onEvent: ({ type }) => heard.push(type) });
    await until(() => heard.length > 2);
    assert.deepEqual(heard, [seq, "seat_taken", seq + 1]);
  });

  it("sends a file", async () => {
    const pbn = '[Board "7"]\n[Dealer "N"]\n[Deal "N:AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432"]\n';
    const whist = await guest();
    for (const file of [pbn, Buffer.from(pbn), new Blob([pbn])]) {
      assert.equal((await whist.request("POST /deals/parse", file)).deals[0].cards.E[0], "HA");
    }
  });

  it("passes on what a newer service sends, a byte at a time, and never goes back", async (test) => {
    const stream = Buffer.from([
      'event: snapshot\ndata: {"seq": 5}',
      ": a comment",
      "event: weather\ndata: not JSON",
      'event: weather\ndata: {"seq": 99}',
      'id: 6\ndata: {"seq": 6, "type": "honours_shown"}',
      'id: 6\ndata: {"seq": 6, "type": "honours_shown"}',
      'event: snapshot\ndata: {"seq": 5}',
      'event: snapshot\ndata: {"seq": 6, "status": "på vent"}',
    ].join("\n\n") + "\n\n");
    const bytes = new ReadableStream({ start: (controller) => stream.forEach((byte) => controller.enqueue(Uint8Array.of(byte))) });
    const whist = new Whist({ url, fetch: async (address) => new Response(address.includes("/stream") ? bytes : '{"seq": 5}') });
    const { views, events } = follow(test, whist, "a");
    await until(() => views.length > 2);
    assert.deepEqual(views, [{ seq: 5 }, { seq: 5 }, { seq: 6, status: "på vent" }]);
    assert.deepEqual(events, [{ seq: 6, type: "honours_shown" }]);
  });
});
