// Each client plays a whole game while its socket is cut, and never shows a stale table.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { parse } from "graphql";
import { MAKE_BID, MY_TABLES, PLAY_CARD } from "../documents.js";
import { clients, eventually, isMyTurn, newGame, plain, startProxy } from "./support.js";

const WHOSE_TURN = parse("{ myTables { items { id seq turn { number seat } hand { trump } } } }");

describe("a whole game", { concurrency: true }, () => {
  for (const [name, connect] of Object.entries(clients)) {
    test(name, async (t) => {
      const [{ id, token, serversTable }, proxy] = await Promise.all([newGame("norwegian"), startProxy()]);
      const client = connect(proxy.url, token);
      const shown = [];
      const following = client.follow(id, (table) => shown.push(plain(table)), assert.fail);
      t.after(() => (following.unsubscribe(), proxy.close()));

      let lastTurn = 0;
      let cards = 0;
      for (;;) {
        const table = await eventually(() =>
          shown.slice(-1).find((last) => !last.turn || (isMyTurn(last) && last.turn.number > lastTurn)),
        );
        assert.deepEqual(table, await serversTable());
        if (!table.turn) break;
        lastTurn = table.turn.number;
        if (table.turn.kind === "BID") {
          await client.mutate(MAKE_BID, { id, bid: "PASS", turn: lastTurn });
          continue;
        }
        if (++cards % 13 === 5) {
          proxy.refusals = 1;
          proxy.drop(); // So the bots' next cards are played while it is away.
        }
        await client.mutate(PLAY_CARD, { id, card: table.hand.legalCards[0], turn: lastTurn });
        for (const list of [MY_TABLES, WHOSE_TURN]) {
          assert.equal((await client.query(list)).data.myTables.items[0].id, id);
        }
      }

      const seqs = shown.map((table) => table.seq);
      assert.deepEqual(
        seqs,
        seqs.toSorted((a, b) => a - b),
      );
      assert.deepEqual([shown.at(-1).status, cards, proxy.connections], ["FINISHED", 26, 3]);
    });
  }
});
