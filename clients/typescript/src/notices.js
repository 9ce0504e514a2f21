// The player's own stream, across all their tables.

/** @import { Http } from "./http.js" */
/** @import { Notice, NoticeOptions } from "./types.js" */
import { openStream } from "./stream.js";

/**
 * @param {Http} http
 * @param {NoticeOptions} options
 */
export function followNotices(http, options) {
  /** @type {Map<unknown, Notice>} */
  const latest = new Map();
  const stream = openStream(http, "GET /me/stream", { ...options, onMessage });

  /** @param {Notice[]} notices */
  function add(notices) {
    for (const notice of notices) latest.set(notice.table_id ?? notice.tournament_id ?? notice.kind, notice);
    stream.tell(options.onNotices, [...latest.values()]);
  }

  /**
   * @param {string} name
   * @param {any} data
   */
  function onMessage(name, data) {
    if (name === "notice") add([data]);
    if (name === "snapshot") {
      latest.clear();
      add(data.notices);
    }
  }

  /**
   * No message says that I took my turn. This leaves the notice that the next snapshot would have.
   * @param {string} tableId
   * @param {number} turn
   */
  function onMoved(tableId, turn) {
    const notice = latest.get(tableId);
    if (notice?.kind === "your_turn" && notice.turn === turn) add([{ ...notice, kind: "game_started", turn: null, deadline: null }]);
  }
  return { stream, onMoved };
}
