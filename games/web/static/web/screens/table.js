// A table, from its first chair to its last score.

import { finishedRoom } from "../table/finished.js";
import { game } from "../table/game.js";
import { PacedTable } from "../table/paced-table.js";
import { waitingRoom } from "../table/waiting.js";
import { el, redraw } from "../ui/dom.js";
import { t } from "../words/index.js";
import { showFailure } from "./failure.js";

/** Each takes the table and a signal, and gives its `node` and an `update` to call at each change. */
const ROOMS = { waiting: waitingRoom, playing: game, finished: finishedRoom, abandoned: finishedRoom };

export function showTable(root, place, signal) {
  const table = new PacedTable(place.table, signal);
  const connection = el("p.connection", { role: "status" });
  const stage = el("div");
  let room, shown;
  let stay = new AbortController();

  function draw() {
    redraw(connection, !table.online && t("reconnecting"));
    if (!table.view) return;
    const wanted = `${table.view.status} ${Boolean(table.view.my_seat)}`;
    if (wanted !== shown) {
      shown = wanted;
      stay.abort();
      stay = new AbortController();
      room = ROOMS[table.view.status](table, stay.signal);
      for (const dialog of document.querySelectorAll("dialog")) dialog.close();
      stage.replaceChildren(room.node);
    }
    room.update();
  }

  root.append(connection, stage);
  signal.addEventListener("abort", () => stay.abort());
  table.addEventListener("change", draw);
  table.addEventListener("refused", ({ detail }) => {
    stay.abort();
    showFailure(root, detail);
  });
}
