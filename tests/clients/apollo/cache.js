// The cache policy, against real answers that arrive in awkward orders.
import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";
import { InMemoryCache, gql } from "@apollo/client";
import { buildClientSchema, getIntrospectionQuery, isAbstractType, print } from "graphql";
import { connect, follow } from "../apollo.js";
import { cachePolicy } from "../cache.js";
import { TABLE } from "../documents.js";
import { GRAPHQL, eventually, guest, newGame, plain, post } from "./support.js";

const FIELDS = TABLE.definitions[1];
const PLAY_AND_READ = gql`
  mutation ($id: ID!, $card: Card!) { playCard(tableId: $id, card: $card) { ...TableFields } } ${print(FIELDS)}`;
const schema = buildClientSchema((await post("/graphql", { query: getIntrospectionQuery() })).data);

beforeEach(() => mock.method(console, "warn"));
afterEach(() => {
  assert.equal(console.warn.mock.callCount(), 0, "Apollo warned, as it does when it loses data.");
  mock.restoreAll();
});

async function openGame() {
  const game = await newGame("classic");
  await game.myTurn();
  const client = connect(GRAPHQL, game.token, new InMemoryCache(cachePolicy));
  const variables = { id: game.id };
  const cached = (query = TABLE) => plain(client.readQuery({ query, variables }));
  await client.query({ query: TABLE, variables });
  return { ...game, client, variables, cached };
}

test("possibleTypes is that of the schema", () => {
  const abstract = Object.values(schema.getTypeMap()).filter(isAbstractType);
  const names = (type) =>
    schema
      .getPossibleTypes(type)
      .map((each) => each.name)
      .sort();
  const { Any, ...listed } = cachePolicy.possibleTypes;
  assert.deepEqual(listed, Object.fromEntries(abstract.map((type) => [type.name, names(type)])));
  assert.deepEqual([schema.getType("Any"), schema.getType("OpenTable")], [undefined, undefined]);
});

test("a query may have a fragment on each event type", async () => {
  const { client, variables } = await openGame();
  const types = cachePolicy.possibleTypes.Event;
  const own = { HandDealt: "myCards" };
  const fragments = types.map((type) => `fragment On${type} on ${type} { ...Common type ${own[type] ?? ""} }`);
  const query = gql`
    query ($id: ID!) { events(tableId: $id) { events { ${types.map((type) => `...On${type}`).join(" ")} } } }
    fragment Common on Event { seq }
    ${fragments.join("\n")}`;
  const { events } = (await client.query({ query, variables })).data.events;
  assert.deepEqual(plain(events[0]), { seq: 1, type: "table_created" });
  assert.equal(events.find((event) => event.type === "hand_dealt").myCards.length, 13);
});

test("a newer list with fewer fields neither evicts the open table nor mixes with it", async () => {
  const { client, cached, playOn } = await openGame();
  const before = cached();
  const now = await playOn();
  const { data } = await client.query({ query: gql`{ myTables { items { id seq turn { number } hand { trump } } } }` });
  assert.equal(data.myTables.items[0].turn.number, now.turn.number);
  assert.deepEqual(cached(), before);
});

test("a header's settings outlast a newer table that leaves them out", async () => {
  const { client, variables, cached, playOn } = await openGame();
  const header = gql`query ($id: ID!) { table(id: $id) { id seq inviteCode rules { hands } } }`;
  const { data } = await client.query({ query: header, variables });
  const { seq } = await playOn();
  await client.query({ query: TABLE, variables, fetchPolicy: "network-only" });
  assert.deepEqual(cached(header).table, { ...plain(data.table), seq });
});

test("a mutation's answer shows only if it is the whole table", async () => {
  const { client, id, cached, myTurn } = await openGame();
  const before = cached();
  const narrow = gql`
    mutation ($id: ID!, $card: Card!) { playCard(tableId: $id, card: $card) { id seq hand { trump } } }`;
  await client.mutate({ mutation: narrow, variables: { id, card: before.table.hand.legalCards[0] } });
  assert.deepEqual(cached(), before);
  const card = (await myTurn()).hand.legalCards[0];
  const { data } = await client.mutate({ mutation: PLAY_AND_READ, variables: { id, card } });
  assert.deepEqual(cached().table, plain(data.playCard));
});

test("answers that arrive after a newer message change nothing", async (t) => {
  const { client, id, variables, cached, myTurn } = await openGame();
  const following = follow(client, id, () => {}, assert.fail);
  t.after(() => following.unsubscribe());

  const realFetch = fetch;
  const held = [];
  const hold = async (send) => {
    const count = held.length;
    globalThis.fetch = async (...request) => {
      globalThis.fetch = realFetch;
      const response = await realFetch(...request);
      return new Promise((resolve) => held.push(() => resolve(response)));
    };
    const answer = send();
    await eventually(() => held.length > count);
    return { answer };
  };
  const query = await hold(() => client.query({ query: TABLE, variables, fetchPolicy: "network-only" }));
  const card = cached().table.hand.legalCards[0];
  const mutation = await hold(() => client.mutate({ mutation: PLAY_AND_READ, variables: { id, card } }));
  const now = await myTurn();
  await eventually(() => cached().table.seq === now.seq);

  held.forEach((release) => release());
  assert.deepEqual(plain((await query.answer).data.table), now);
  await mutation.answer;
  assert.deepEqual(cached().table, now);
});

test("queries for different fields of one value are all kept", async () => {
  const { client, variables, cached } = await openGame();
  const queries = [
    TABLE,
    gql`query ($id: ID!) { table(id: $id) { id seq seats { kind } hand { dealer } } }`,
    gql`{ myTables { items { id seats { seat } } } }`,
    gql`{ myTables { items { id seats { name } } } }`,
    gql`query ($id: ID!) { table(id: $id) { id seq seats { player { id rating(variant: CLASSIC) { rating } } } } }`,
    gql`{ me { id player { id rating(variant: CLASSIC) { provisional } } } }`,
    gql`{ me { id tables { items { id turn { seat } } } } }`,
    gql`{ me { id tables { items { id turn { kind } } } } }`,
  ];
  const answers = [];
  for (const query of queries) answers.push(plain((await client.query({ query, variables })).data));
  client.cache.gc();
  assert.deepEqual(
    queries.map((query) => cached(query)),
    answers,
  );
});

test("a value of the scalar JSON is replaced whole", async () => {
  const token = await guest();
  const client = connect(GRAPHQL, token, new InMemoryCache(cachePolicy));
  const query = gql`{ myDataItem(key: "look") { value } }`;
  const mutation = gql`mutation ($value: JSON!) { setMyDataItem(key: "look", value: $value) { key } }`;
  for (const value of [{ a: 1, b: 2 }, { a: 1 }, { c: 1 }, { c: [1, 2] }, { c: [1] }]) {
    await client.mutate({ mutation, variables: { value } });
    assert.deepEqual((await client.query({ query, fetchPolicy: "network-only" })).data.myDataItem.value, value);
  }
});

test("the next user of a device never sees the last one's cards", async () => {
  const { client, variables, cached } = await openGame();
  assert.equal(cached().table.hand.myCards.length, 13);
  const spectator = await guest();
  const seen = async (cache, fetchPolicy) => {
    const { table } = (await connect(GRAPHQL, spectator, cache).query({ query: TABLE, variables, fetchPolicy })).data;
    return [table.mySeat, table.hand.myCards];
  };
  assert.deepEqual(await seen(new InMemoryCache(cachePolicy)), [null, []]);
  assert.deepEqual(await seen(client.cache, "network-only"), [null, []]); // The same `seq`, as another reader sees it.
  await client.clearStore();
  assert.deepEqual(client.cache.extract(), {});
});
