// What the checks share. tests/clients/test_apollo.py runs them in a copy of examples/apollo.
import { once } from "node:events";
import net from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { InMemoryCache } from "@apollo/client";
import { print } from "graphql";
import WebSocket from "ws";
import * as apollo from "../apollo.js";
import { cachePolicy } from "../cache.js";
import { TABLE } from "../documents.js";
import * as urql from "../urql.js";

globalThis.WebSocket = WebSocket;
export const SERVICE = process.env.SERVICE_URL;
export const GRAPHQL = `${SERVICE}/graphql`;

export async function post(path, body, token) {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const response = await fetch(SERVICE + path, { method: "POST", headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.status === 204 ? null : response.json();
}

export const guest = async (name = "Guest") => (await post("/api/v1/auth/guest", { name })).token;

/** A started table of one player and three bots with no delay, so that they outrun the player's own answers. */
export async function newGame(variant, rules = { hands: 2 }) {
  const token = await guest();
  const options = { variant, rules, turn_seconds: null, bot_delay_ms: 0, visibility: "public" };
  const { id } = await post("/api/v1/tables", options, token);
  await post(`/api/v1/tables/${id}/bots`, { level: "beginner" }, token);
  await post(`/api/v1/tables/${id}/start`, {}, token);
  const serversTable = async () =>
    (await post("/graphql", { query: print(TABLE), variables: { id } }, token)).data.table;
  const myTurn = () => eventually(async () => [await serversTable()].find(isMyTurn));
  const playOn = async () => {
    await post(`/api/v1/tables/${id}/play`, { card: (await myTurn()).hand.legalCards[0] }, token);
    return myTurn();
  };
  return { token, id, serversTable, myTurn, playOn };
}

export const isMyTurn = (table) => table.turn?.seat === table.mySeat;

export const plain = (value) =>
  JSON.parse(JSON.stringify(value, (name, each) => (name === "__typename" ? undefined : each)));

export async function eventually(check) {
  for (const giveUp = Date.now() + 120_000; Date.now() < giveUp; await sleep(5)) {
    const found = await check();
    if (found) return found;
  }
  throw new Error(`Gave up waiting for ${check}`);
}

const withApollo = (client, follow) => ({
  follow: (...rest) => follow(client, ...rest),
  query: (query, variables) => client.query({ query, variables, fetchPolicy: "network-only" }),
  mutate: (mutation, variables) => client.mutate({ mutation, variables }),
});

/** Shows what the cache holds for the query, and not the subscription's own messages. */
function followByQuery(client, id, show, fail) {
  let hasLoaded = false;
  const watching = client.watchQuery({ query: TABLE, variables: { id } }).subscribe(({ data, error, loading }) => {
    if (error || (loading && hasLoaded)) return fail(error ?? "The open table was evicted.");
    hasLoaded = !loading;
    if (data) show(data.table);
  });
  watching.add(apollo.follow(client, id, () => {}, fail));
  return watching;
}

export const clients = {
  "Apollo with its defaults": (url, token) => withApollo(apollo.connect(url, token), apollo.follow),
  "Apollo with the policy": (url, token) =>
    withApollo(apollo.connect(url, token, new InMemoryCache(cachePolicy)), followByQuery),
  "urql with its defaults"(url, token) {
    const client = urql.connect(url, token);
    const checked = (result) => (result.error ? Promise.reject(result.error) : result);
    return {
      follow: (...rest) => urql.follow(client, ...rest),
      query: (query, variables) => client.query(query, variables).toPromise().then(checked),
      mutate: (mutation, variables) => client.mutation(mutation, variables).toPromise().then(checked),
    };
  },
};

/** A TCP proxy to the service, which can cut, close or refuse WebSockets, or silence them in one direction. */
export async function startProxy() {
  const all = new Set();
  const sockets = new Set();
  const server = net.createServer((near) => {
    all.add(near.on("error", () => {}));
    near.once("data", (head) => {
      if (/^upgrade: websocket/im.test(head)) {
        if (proxy.refusals > 0 && proxy.refusals--) return near.destroy();
        proxy.connections++;
        sockets.add(near.on("close", () => sockets.delete(near)));
      }
      const { port, hostname } = new URL(SERVICE);
      const far = net.connect(port, hostname).on("error", () => near.destroy());
      far.write(head);
      near
        .on("close", () => far.destroy())
        .pipe(far)
        .pipe(near);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const proxy = {
    url: `http://127.0.0.1:${server.address().port}/graphql`,
    connections: 0,
    refusals: 0,
    drop: () => sockets.forEach((each) => each.destroy()),
    closeWith: (code) => sockets.forEach((each) => each.end(Buffer.from([0x88, 2, code >> 8, code & 255]))),
    silence: () => sockets.forEach((each) => each.unpipe()),
    close: () => server.close() && all.forEach((each) => each.destroy()),
  };
  return proxy;
}
