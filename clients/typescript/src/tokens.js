// Where the token comes from, and where it is kept.

/** @import { Options } from "./types.js" */
import { WhistError } from "./errors.js";
import { withTimeout } from "./waiting.js";

const KEY = "whist.token";

export class Tokens {
  #source;
  #storage;
  #timeoutMs;
  /** @type {string | null} */
  #held;
  /** @type {Promise<string> | null} */
  #asking = null;

  /**
   * @param {Options} options
   * @param {number} timeoutMs
   */
  constructor({ token, storage }, timeoutMs) {
    this.#source = typeof token === "function" ? token : null;
    this.#held = typeof token === "string" ? token : null;
    // A stored token could be that of whoever used the app before.
    this.#storage = token ? null : storage;
    this.#timeoutMs = timeoutMs;
  }

  /** The storage is read each time, since another tab may have logged in or out. */
  async get() {
    if (this.#storage) return this.#storage.getItem(KEY);
    if (this.#held || !this.#source) return this.#held;
    this.#asking ??= this.#ask(this.#source).finally(() => (this.#asking = null));
    return this.#asking;
  }

  /** @param {string | null} token */
  async set(token) {
    this.#held = token;
    await (token ? this.#storage?.setItem(KEY, token) : this.#storage?.removeItem(KEY));
  }

  /**
   * Returns whether `get` may now give a better token than this one, which the service refused.
   * @param {string | null} refused
   */
  renew(refused) {
    if (this.#source && this.#held === refused) this.#held = null;
    return this.#source !== null;
  }

  /** @param {() => string | Promise<string>} source */
  async #ask(source) {
    try {
      const token = await withTimeout(this.#timeoutMs, async () => source());
      if (!token || typeof token !== "string") throw new TypeError("it must return the token as a string");
      return (this.#held = token);
    } catch (cause) {
      throw new WhistError({ code: "token_failed", detail: `The token function failed: ${cause}` }, { cause });
    }
  }
}
