// Every request to the REST API: the token, errors and retries.

import { recall } from "../preferences.js";

export const API = "/api/v1";
const TIMEOUT_MS = 10_000;
const MAX_ATTEMPTS = 6;

/** A problem document, or the code "offline" where none arrived. Act on `code`; `message` is for people. */
export class Refusal extends Error {
  constructor({ status = 0, code = "offline", detail = "", field }, retryAfter) {
    super(detail);
    Object.assign(this, { status, code, field, retryAfter });
  }

  /** Whether the same request may succeed in a moment. */
  get isTransient() {
    return this.code === "offline" || this.status >= 500 || this.retryAfter > 0;
  }
}

export const get = (path) => retried(() => request("GET", path));
export const patch = (path, body) => retried(() => request("PATCH", path, body));
export const remove = (path) => retried(() => request("DELETE", path));

/** A retry must not do it twice. An action names its turn; anything else carries one key through all attempts. */
export function post(path, body = {}) {
  const headers = body.turn ? {} : { "Idempotency-Key": randomText() };
  return retried(() => request("POST", path, body, headers));
}

/** One attempt. */
export async function request(method, path, body, headers) {
  const token = recall("token");
  let response, answer;
  try {
    response = await fetch(API + path, {
      method,
      headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }), ...headers },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    answer = response.status === 204 ? null : await response.json();
  } catch {
    throw new Refusal({}); // No network, no answer in time, or a proxy's error page.
  }
  if (!response.ok) throw new Refusal(answer, Number(response.headers.get("Retry-After")));
  return answer;
}

async function retried(send) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await send();
    } catch (error) {
      const wait = backoff(attempt, error);
      if (!error.isTransient || attempt === MAX_ATTEMPTS || wait > TIMEOUT_MS) throw error;
      await sleepUntilOnline(wait);
    }
  }
}

/** Outlasts an outage of any length, until `signal` aborts. `send` must be harmless to repeat with no key. */
export async function persist(send, signal, onDelay) {
  for (;;) {
    try {
      return await send();
    } catch (error) {
      if (!error.isTransient || signal.aborted) throw error;
      onDelay?.(error);
      await sleepUntilOnline(backoff(1, error));
    }
  }
}

/** A clock may be running, so the wait ends early when the network returns. */
function sleepUntilOnline(milliseconds) {
  return new Promise((resolve) => {
    setTimeout(resolve, milliseconds);
    addEventListener("online", resolve, { signal: AbortSignal.timeout(Math.ceil(milliseconds)) });
  });
}

/** In milliseconds. The jitter keeps a roomful of phones from coming back at the same instant. */
export function backoff(attempt, refusal) {
  return refusal?.retryAfter * 1000 || Math.min(250 * 2 ** attempt, 5000) * (0.5 + Math.random() / 2);
}

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export const randomText = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export const tablePath = (id) => `/tables/${encodeURIComponent(id)}`;
