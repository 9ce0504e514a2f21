// Every request to the REST API: the token, errors and retries.

/** @import { Options, RetryOptions } from "./types.js" */
import { Clock } from "./clock.js";
import { WhistError, asWhistError, errorIn, parseJson } from "./errors.js";
import { Tokens } from "./tokens.js";
import { Waker, withTimeout } from "./waiting.js";

const MAX_ATTEMPTS = 6;
const MAX_RETRY_AFTER_SECONDS = 10;
const MOVE = /^POST \/tables\/[^/]+\/(actions|play|bid)$/;

export class Http {
  clock = new Clock();
  waker = new Waker();
  #base;
  #language;

  /** @param {Options} options */
  constructor(options) {
    if (!/^https?:\/\/./i.test(options?.url)) throw new TypeError("`url` must be the service's address, such as http://127.0.0.1:8000.");
    this.#base = `${options.url.replace(/(\/api\/v1)?\/*$/, "")}/api/v1`;
    this.#language = options.language;
    this.fetch = options.fetch;
    this.webSockets = Boolean(options.webSockets);
    this.timeoutMs = options.timeoutMs ?? 10_000;
    this.tokens = new Tokens(options, this.timeoutMs);
  }

  /**
   * @param {string} route
   * @param {any} [input]
   * @param {RetryOptions} [options]
   */
  async request(route, input, { retryUntil, onRetry } = {}) {
    const send = this.prepare(route, input);
    for (let attempt = 1; ; attempt++) {
      try {
        return await send();
      } catch (error) {
        if (!(error instanceof WhistError) || !error.isTransient) throw error;
        const isSpent = attempt >= MAX_ATTEMPTS || (error.retryAfter ?? 0) > MAX_RETRY_AFTER_SECONDS;
        if (isSpent && (!retryUntil || retryUntil.aborted)) throw error;
        onRetry?.(error, attempt);
        await this.waker.pause(attempt, error);
      }
    }
  }

  /**
   * Returns a function that makes one attempt. However often that is called, the service acts once:
   * a move names its turn, and any other POST carries the same key each time.
   * @param {string} route
   * @param {any} [input]
   * @returns {() => Promise<any>}
   */
  prepare(route, input = {}) {
    const { method, url, body, type } = this.encode(route, input);
    const key = method === "POST" && !(MOVE.test(route) && input.turn) ? randomKey() : null;
    const timeoutMs = this.timeoutMs + (Number(input.wait) || 0) * 1000; // A long-poll is meant to be slow.
    return () => this.authorized((authorization) => {
      // Without a token, whoever guesses the key gets the response.
      const isKeySafe = authorization.Authorization || hasCrypto();
      const headers = { ...authorization, ...(type && { "Content-Type": type }), ...(key && isKeySafe && { "Idempotency-Key": key }) };
      return withTimeout(timeoutMs, (signal) => this.#exchange(url, { method, headers, body, signal }));
    });
  }

  /**
   * Puts each of the input's fields in the path, the query or the body.
   * @param {string} route
   * @param {any} input
   */
  encode(route, input) {
    const [, method, template] = /^(GET|POST|PUT|PATCH|DELETE) (\/.*)$/.exec(route) ?? [];
    if (!method || !template) throw new TypeError(`A route is a method and a path, such as "GET /me", not "${route}".`);
    const isFile = Object.prototype.toString.call(input) !== "[object Object]";
    const fields = isFile ? {} : { ...input };
    const url = this.#base + template.replace(/\{(\w+)\}/g, (_, field) => {
      const value = String(fields[field] ?? "");
      // A URL can't hold these: they would lead to another route.
      if (/^\.{0,2}$/.test(value)) throw new WhistError({ code: "invalid", field, detail: `${field}: it is missing, or only dots.` });
      delete fields[field];
      return encodeURIComponent(value);
    });
    if (method === "GET" || method === "DELETE") return { method, url: url + queryOf(fields) };
    if (isFile) return { method, url, body: input, type: "application/octet-stream" };
    return { method, url, body: JSON.stringify(fields), type: "application/json" };
  }

  /**
   * Calls `send` with the headers for the token and the language, and once more if the token was refused and there is a way to get another.
   * @template T
   * @param {(headers: Record<string, string>) => Promise<T>} send
   */
  async authorized(send) {
    const language = typeof this.#language === "function" ? this.#language() : this.#language;
    for (let isFirst = true; ; isFirst = false) {
      const token = await this.tokens.get();
      try {
        return await send({ ...(token && { Authorization: `Bearer ${token}` }), ...(language && { "Accept-Language": language }) });
      } catch (thrown) {
        const error = asWhistError(thrown);
        if (!(isFirst && error.code === "unauthenticated" && this.tokens.renew(token))) throw error;
      }
    }
  }

  /**
   * @param {string} url
   * @param {RequestInit} init
   */
  async #exchange(url, init) {
    const response = await (this.fetch ?? fetch)(url, init);
    this.clock.setRoughly(response.headers.get("Date"));
    const text = await response.text();
    const answer = response.status === 204 ? null : parseJson(text);
    if (!response.ok || answer === undefined) throw errorIn(response.status, text, response.headers.get("Retry-After"));
    return answer;
  }
}

/** @param {Record<string, any>} fields */
function queryOf(fields) {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined && value !== null);
  return given.map(([name, value], index) => `${index ? "&" : "?"}${name}=${encodeURIComponent(value)}`).join("");
}

/** React Native has none. */
const hasCrypto = () => Boolean(globalThis.crypto?.getRandomValues);

function randomKey() {
  const numbers = new Uint32Array(4);
  return (hasCrypto() ? crypto.getRandomValues(numbers) : numbers.map(() => Math.random() * 2 ** 32)).join("-");
}
