// A table, from its first chair to its last score.

import { boardOf } from "../daily/boards.js";
import { finishedBoardRoom } from "../daily/finished.js";
import { WhistError } from "../service.js";
import { isLostSession } from "../session.js";
import { finishedRoom } from "../table/finished.js";
import { game } from "../table/game.js";
import { PacedTable } from "../table/paced-table.js";
import { waitingRoom } from "../table/waiting.js";
import { el, redraw } from "../ui/dom.js";
import { toast } from "../ui/messages.js";
import { t } from "../words/index.js";
import { showFailure } from "./failure.js";

const afterwards = (table, signal) => (boardOf(table.view) && table.view.my_seat ? finishedBoardRoom : finishedRoom)(table, signal);

/** Each takes the table and a signal, and gives its `node` and an `update` to call at each change. */
const ROOMS = { waiting: waitingRoom, playing: game, finished: afterwards, abandoned: afterwards };

export function showTable(root, place, signal) {
  const table = new PacedTable(place.table, signal);
  const connection = el("p.connection", { role: "status" });
  const stage = el("div");
  let room, shown, hadSeat;
  let stay = new AbortController();

  function draw() {
    redraw(connection, !table.online && t("reconnecting"));
    if (!table.view) return;
    if (hadSeat && !table.view.my_seat && !table.isLeaving) toast(t("error.unseated"));
    hadSeat = Boolean(table.view.my_seat);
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
    if (table.isLeaving || isLostSession(detail)) return; // The stream of notices deals with the second.
    showFailure(root, hadSeat && detail.code === "not_found" ? new WhistError({ code: "unseated" }) : detail);
  });
}
