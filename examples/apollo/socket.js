// A graphql-ws client that outlasts a dropped network and a restart of the service. Apollo and urql both take it.
import { createClient } from "graphql-ws";

const BAD_TOKEN = 4403;
const MISSED_PING = 1011; // As when the app was asleep. graphql-ws never retries this code itself.
const TRANSIENT = ["unavailable", "rate_limited"];

export function openSocket(url, token, options) {
  let socket, pongTimer;
  // A phone that changes network gets no close event, so a socket that stops answering is dropped.
  function drop() {
    socket.onmessage = null; // If it woke again, it would deliver old messages among the new socket's.
    client.terminate();
  }
  const client = createClient({
    url: url.replace(/^http/, "ws"),
    connectionParams: { authorization: `Bearer ${token}` },
    retryAttempts: Infinity,
    shouldRetry: (cause) => cause?.code !== BAD_TOKEN, // By default, one refused connection is the end.
    retryWait: (tries) => new Promise((done) => setTimeout(done, Math.random() * Math.min(2 ** tries, 8) * 1000)),
    connectionAckWaitTimeout: 10_000,
    keepAlive: 10_000,
    on: {
      opened: (opened) => (socket = opened),
      ping: (received) => received || (pongTimer = setTimeout(drop, 5000)),
      pong: (received) => received && clearTimeout(pongTimer),
      closed: () => clearTimeout(pongTimer),
    },
    ...options,
  });
  return { ...client, subscribe: (request, sink) => subscribe(client, request, sink) };
}

/** Gives a close for a bad token the shape of any other error. */
const signInAgain = ({ reason }) => [{ message: reason, extensions: { code: reason.split(":")[0] } }];

/** Subscribes again after a transient error, and keeps the variable `after` at the last event received. */
function subscribe(client, request, sink) {
  const variables = { ...request.variables }; // graphql-ws sends this object again each time it reconnects.
  let stop;

  /** Takes GraphQL errors or a close event. Returns whether it will subscribe again. */
  function retries(cause) {
    const { code, retryAfter = 1 } = cause?.[0]?.extensions ?? {};
    if (!TRANSIENT.includes(code) && cause?.code !== MISSED_PING) return false;
    stop();
    const timer = setTimeout(start, retryAfter * 1000);
    stop = () => clearTimeout(timer);
    return true;
  }

  function start() {
    let isStopped = false;
    const unsubscribe = client.subscribe(
      { ...request, variables },
      {
        next(result) {
          if (isStopped || retries(result.errors)) return;
          const event = result.data?.tableEvents ?? result.data?.tableMessages?.event;
          if (event?.seq) variables.after = event.seq;
          sink.next(result);
        },
        error: (cause) => isStopped || retries(cause) || sink.error(cause?.code === BAD_TOKEN ? signInAgain(cause) : cause),
        complete: () => isStopped || sink.complete(),
      },
    );
    stop = () => {
      isStopped = true;
      unsubscribe();
    };
  }

  start();
  return () => stop();
}
