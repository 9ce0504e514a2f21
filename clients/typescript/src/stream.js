// Keeps a stream open, through lost networks, sleeping phones and restarts. Every stream goes through here.

/** @import { Http } from "./http.js" */
/** @import { FollowOptions } from "./types.js" */
import { WhistError, asWhistError, throwUncaught } from "./errors.js";
import { readSocket } from "./socket.js";
import { readMessages } from "./sse.js";
import { backoff } from "./waiting.js";

const MAX_SILENCE_MS = 20_000; // A heartbeat comes every 15 seconds.

/**
 * Calls `onMessage(name, data)` until it is closed. `prepare` runs before each attempt, and gives the route's input.
 * @param {Http} http
 * @param {string} route
 * @param {FollowOptions & { prepare?: () => Promise<object>, onMessage: (name: string, data: any) => void }} options
 */
export function openStream(http, route, { signal, prepare, onMessage, onOnline, onError = throwUncaught }) {
  const life = new AbortController();
  let attempt = new AbortController();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  let failures = 0;
  let mustWait = false;
  let isKnownLost = false;

  /**
   * Calls a handler of the app's, whose own bug must not pass for a broken connection.
   * @template T
   * @param {((value: T) => unknown) | undefined} handler
   * @param {T} value
   */
  function tell(handler, value) {
    try {
      if (!life.signal.aborted) handler?.(value);
    } catch (error) {
      throwUncaught(error);
    }
  }

  function hangUp() {
    attempt.abort();
    clearTimeout(timer);
  }

  /** @param {number} milliseconds */
  function expectMessageIn(milliseconds) {
    clearTimeout(timer);
    timer = setTimeout(() => retry(asWhistError("the stream is silent")), milliseconds);
  }

  async function connect() {
    hangUp();
    mustWait = false;
    const { signal } = (attempt = new AbortController());
    let isOpen = false;

    /** @type {typeof onMessage} */
    function hear(name, data) {
      // After `closed`, the next attempt finds out whether a new token helps, or what the lasting error is.
      if (signal.aborted || name === "closed") return;
      expectMessageIn(MAX_SILENCE_MS);
      if (data.server_time) http.clock.set(data.server_time);
      if (name === "heartbeat") failures = 0;
      isKnownLost = false;
      if (!isOpen) tell(onOnline, (isOpen = true));
      onMessage(name, data);
    }

    try {
      const { url } = http.encode(route, (await prepare?.()) ?? {});
      // If no socket opens, a plain request either gets through or is told why not.
      const wasRead = http.webSockets && (await readSocket(http, url, signal, hear));
      if (!wasRead) await http.authorized(async (headers) => {
        if (signal.aborted) return;
        expectMessageIn(http.timeoutMs);
        await readMessages({ url, headers, signal }, http.fetch, hear);
      });
      throw asWhistError("the stream ended");
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof WhistError && error.isTransient) return retry(error);
      close();
      if (error instanceof WhistError) onError(error);
      else throwUncaught(error);
    }
  }

  /** @param {WhistError} error */
  function retry(error) {
    hangUp();
    mustWait = error.retryAfter !== null;
    timer = setTimeout(connect, backoff(++failures, error));
    if (!isKnownLost) tell(onOnline, false);
    isKnownLost = true;
  }

  function reconnect() {
    if (!life.signal.aborted && !mustWait) connect();
  }

  function close() {
    life.abort();
    hangUp();
    stopListening();
    signal?.removeEventListener("abort", close);
  }

  // After a sleep or a change of network, a connection that looks open may be dead.
  const stopListening = http.waker.listen(reconnect);
  signal?.addEventListener("abort", close);
  if (signal?.aborted) close();
  reconnect();
  return { signal: life.signal, tell, reconnect, close };
}
