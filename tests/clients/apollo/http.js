// GraphQL over HTTP, as graphql-http's audit, Apollo and urql see it.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { ApolloClient, HttpLink, InMemoryCache } from "@apollo/client";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";
import { Client, fetchExchange } from "@urql/core";
import { persistedExchange } from "@urql/exchange-persisted";
import { parse } from "graphql";
import { auditServer } from "graphql-http";
import { PLAY_CARD, TABLE } from "../documents.js";
import { GRAPHQL, clients, guest } from "./support.js";

const ME = parse("{ me { name } }");

test("the audit", async () => {
  const results = await auditServer({ url: GRAPHQL });
  assert.equal(results.length, 61);
  // 9ABE wants a 4xx for a body that is not labelled as JSON, and docs/api.md promises to read one.
  assert.deepEqual(
    results.filter((each) => each.status !== "ok").map((each) => each.id),
    ["9ABE"],
  );
});

for (const [name, connect] of Object.entries(clients)) {
  test(`${name} gets each error's code`, async () => {
    const client = connect(GRAPHQL, await guest());
    const code = (asking) =>
      asking.then(assert.fail, (error) => (error.graphQLErrors ?? error.errors)[0].extensions.code);
    assert.equal(await code(client.query(TABLE, { id: "none" })), "not_found");
    assert.equal(await code(client.mutate(PLAY_CARD, { id: "none", card: "S1", turn: 1 })), "invalid");
    assert.equal(await code(client.query(parse("{ nothing }"))), "invalid");
    assert.equal(await code(client.query(TABLE, { id: "x".repeat(10_000_000) })), "too_large");
    assert.equal(await code(connect(GRAPHQL, "bad").query(ME)), "unauthenticated");
  });
}

/** A `fetch` that notes whether each request held the query's text. */
function noting(sent) {
  return (url, options) => {
    const hasText = options.body ? "query" in JSON.parse(options.body) : new URL(url).searchParams.has("query");
    sent.push(`${options.method} ${hasText ? "text" : "hash"}`);
    return fetch(url, options);
  };
}

for (const [useGETForHashedQueries, method] of [
  [false, "POST"],
  [true, "GET"],
]) {
  test(`Apollo's persisted queries fall back from ${method}`, async () => {
    const sent = [];
    const sha256 = (text) => createHash("sha256").update(text).digest("hex");
    const headers = { authorization: `Bearer ${await guest("Åse")}` };
    const http = new HttpLink({ uri: GRAPHQL, headers, fetch: noting(sent) });
    const link = new PersistedQueryLink({ sha256, useGETForHashedQueries }).concat(http);
    const client = new ApolloClient({ link, cache: new InMemoryCache() });
    for (const _ of [1, 2])
      assert.equal((await client.query({ query: ME, fetchPolicy: "no-cache" })).data.me.name, "Åse");
    assert.deepEqual(sent, [`${method} hash`, "POST text", "POST text"]);
  });
}

test("urql's persisted queries fall back", async () => {
  const sent = [];
  const fetchOptions = { headers: { authorization: `Bearer ${await guest("Åse")}` } };
  const exchanges = [persistedExchange(), fetchExchange];
  const client = new Client({ url: GRAPHQL, exchanges, fetchOptions, fetch: noting(sent) });
  for (const _ of [1, 2]) assert.equal((await client.query(ME, {})).data.me.name, "Åse");
  assert.deepEqual(sent, ["GET hash", "GET text", "GET text"]);
});
