// Keeps a stream of Server-Sent Events open, through lost networks, sleeping phones and restarts.

import { API, backoff, request } from "./http.js";

const MESSAGES = ["message", "snapshot", "turn", "presence", "chat", "notice", "heartbeat"];
const MAX_SILENCE_MS = 20_000; // A heartbeat comes every 15 seconds.

let skew = 0;

/** Compare deadlines with this: a device's own clock may be minutes off. */
export const serverNow = () => Date.now() + skew;

/**
 * Calls `onMessage(name, data)` until `signal` aborts. An event of a table's log has the name "message".
 * `prepare` runs before each attempt, and gives its query. `onRefused` gets an error that no retry would cure.
 * Returns a function that connects anew.
 */
export function openStream(path, { signal, prepare, onOpen, onMessage, onOnline, onRefused }) {
  let source, timer;
  let failures = 0;
  let attempts = 0;

  function close() {
    source?.close();
    clearTimeout(timer);
    return ++attempts;
  }

  async function connect() {
    const attempt = close();
    if (signal.aborted) return;
    try {
      // EventSource can send no header, and a token must stay out of URLs: a ticket stands in for a minute.
      const [query, { ticket }] = await Promise.all([prepare?.(), request("POST", "/stream-tickets")]);
      if (attempt === attempts) listen(`${API}${path}?${new URLSearchParams({ ...query, ticket })}`);
    } catch (error) {
      if (attempt !== attempts) return;
      if (error.isTransient) retry(error);
      else onRefused(error);
    }
  }

  function listen(url) {
    source = new EventSource(url);
    source.onopen = onOpen;
    source.onerror = () => retry(); // Its own retry would use the old ticket.
    for (const name of MESSAGES) source.addEventListener(name, hear);
    timer = setTimeout(retry, MAX_SILENCE_MS);
  }

  function hear({ type, data }) {
    const message = JSON.parse(data);
    if (message.server_time) skew = Date.parse(message.server_time) - Date.now();
    clearTimeout(timer);
    timer = setTimeout(retry, MAX_SILENCE_MS);
    failures = 0;
    onOnline?.(true);
    onMessage(type, message);
  }

  function retry(refusal) {
    close();
    onOnline?.(false);
    timer = setTimeout(connect, backoff(++failures, refusal));
  }

  // After a sleep or a change of network, a connection that looks open may be dead.
  addEventListener("online", connect, { signal });
  addEventListener("offline", connect, { signal });
  document.addEventListener("visibilitychange", () => document.hidden || connect(), { signal });
  signal.addEventListener("abort", close);
  connect();
  return connect;
}
