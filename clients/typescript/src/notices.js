// The player's own stream, across all their tables.

import { openStream } from "./stream.js";

/** Calls `onChange` with what is waiting for me: the latest notice of each table. */
export function followNotices(signal, onChange, onRefused) {
  const latest = new Map();
  function onMessage(name, data) {
    if (name === "heartbeat") return;
    if (name === "snapshot") latest.clear();
    for (const notice of data.notices ?? [data]) latest.set(notice.table_id, notice);
    onChange([...latest.values()]);
  }
  openStream("/me/stream", { signal, onMessage, onRefused });
}
