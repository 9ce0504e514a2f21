import { parse } from "graphql";

const fields = `fragment TableFields on Table {
  id seq status mySeat winner
  seats { seat name away }
  score { ns ew }
  turn { number seat kind deadline }
  hand { number trump myCards legalCards trick { seat card } tricks { ns ew } }
}`;

export const TABLE_UPDATED = parse(`subscription ($id: ID!) {
  tableUpdated(tableId: $id) { ...TableFields }
} ${fields}`);
export const TABLE = parse(`query ($id: ID!) { table(id: $id) { ...TableFields } } ${fields}`);
export const MY_TABLES = parse(`{ myTables { items { id variant status score { ns ew } } } }`);
export const PLAY_CARD = parse(`mutation ($id: ID!, $card: Card!, $turn: Int!) {
  playCard(tableId: $id, card: $card, turn: $turn) { id }
}`);
export const MAKE_BID = parse(`mutation ($id: ID!, $bid: Bid!, $turn: Int!) {
  makeBid(tableId: $id, bid: $bid, turn: $turn) { id }
}`);
