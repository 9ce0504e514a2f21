/** @import { ErrorCode } from "./types.js" */

/** Every failure of a request or a stream. Branch on `code`. `detail` is for people. */
export class WhistError extends Error {
  /**
   * @param {{ code: ErrorCode, detail?: string, field?: string | null, status?: number }} problem
   * @param {{ retryAfter?: number | null, cause?: unknown }} [more]
   */
  constructor({ code, detail = "", field = null, status = 0 }, { retryAfter = null, cause } = {}) {
    super(detail, cause === undefined ? undefined : { cause });
    this.name = "WhistError";
    this.code = code;
    this.detail = detail;
    /** The input at fault, such as `rules.target`. */
    this.field = field;
    /** The HTTP status, or 0 if no response came. */
    this.status = status;
    /** The seconds that the service asked us to wait. */
    this.retryAfter = retryAfter;
  }

  /** Whether the same request may succeed in a moment. */
  get isTransient() {
    const isPassing = this.status >= 500 || this.status === 408 || this.status === 429 || this.retryAfter !== null;
    return isPassing || this.code === "offline" || this.code === "token_failed";
  }
}

/** @param {unknown} error Whatever the network threw. */
export function asWhistError(error) {
  if (error instanceof WhistError) return error;
  return new WhistError({ code: "offline", detail: `The service can't be reached: ${error}` }, { cause: error });
}

/**
 * The error in a response that failed.
 * @param {number} status
 * @param {string} body
 * @param {string | null} retryAfterHeader
 */
export function errorIn(status, body, retryAfterHeader) {
  const retryAfter = Number(retryAfterHeader) > 0 ? Number(retryAfterHeader) : null;
  const problem = parseJson(body);
  if (typeof problem?.code === "string") return new WhistError({ ...problem, status }, { retryAfter });
  // A proxy's error page, a hotel's login page, or a wrong `url`.
  const code = status < 300 || status === 408 || status >= 500 ? "offline" : "bad_response";
  return new WhistError({ code, status, detail: `The response (${status}) is not from the whist API.` }, { retryAfter });
}

/**
 * @param {string} text
 * @returns {any} Undefined unless it is JSON.
 */
export function parseJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * Reports an error that no caller is waiting for, without breaking the code that met it.
 * @param {unknown} error
 */
export function throwUncaught(error) {
  setTimeout(() => {
    throw error;
  });
}
