// Timeouts, pauses between attempts, and waking from them.

/** @import { WhistError } from "./errors.js" */

/**
 * @template T
 * @param {number} milliseconds
 * @param {(signal: AbortSignal) => Promise<T>} work
 * @returns {Promise<T>}
 */
export function withTimeout(milliseconds, work) {
  const controller = new AbortController(); // React Native has no AbortSignal.timeout.
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new Error(`no answer in ${milliseconds} ms`));
      controller.abort();
    }, milliseconds);
    work(controller.signal).then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/**
 * In milliseconds. The jitter keeps a roomful of phones from coming back at the same instant.
 * @param {number} attempt
 * @param {WhistError} error
 */
export function backoff(attempt, error) {
  return error.retryAfter ? error.retryAfter * 1000 : Math.min(250 * 2 ** attempt, 5000) * (0.5 + Math.random() / 2);
}

/** Tells streams and retries that the device has woken or changed network. A browser says so by itself. */
export class Waker {
  /** @type {Set<() => void>} */
  #listeners = new Set();

  wake() {
    for (const listener of [...this.#listeners]) listener();
  }

  /**
   * Returns a function that stops listening.
   * @param {() => void} listener
   */
  listen(listener) {
    const onVisible = () => document.hidden || listener();
    /** @param {"addEventListener" | "removeEventListener"} method */
    function inBrowser(method) {
      globalThis[method]?.("online", listener);
      globalThis[method]?.("offline", listener);
      globalThis.document?.[method]?.("visibilitychange", onVisible);
    }
    this.#listeners.add(listener);
    inBrowser("addEventListener");
    return () => {
      this.#listeners.delete(listener);
      inBrowser("removeEventListener");
    };
  }

  /**
   * A clock may be running, so waking ends the pause early, unless the service asked for it.
   * @param {number} attempt
   * @param {WhistError} error
   * @returns {Promise<void>}
   */
  pause(attempt, error) {
    return new Promise((resolve) => {
      const timer = setTimeout(end, backoff(attempt, error));
      const stopListening = this.listen(() => error.retryAfter || end());
      function end() {
        clearTimeout(timer);
        stopListening();
        resolve();
      }
    });
  }
}
