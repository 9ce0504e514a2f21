// The package's front: signing in, requests, and following.

/** @import { Arguments, Input, NoticeOptions, Options, Output, Route, Schemas, TableOptions, User } from "./types.js" */
import { WhistError } from "./errors.js";
import { Http } from "./http.js";
import { followNotices } from "./notices.js";
import { Table } from "./table.js";

/** One player's connection to one service. */
export class Whist {
  #http;
  /** @type {Set<(tableId: string, turn: number) => void>} */
  #moveListeners = new Set();

  /** @param {Options} options */
  constructor(options) {
    this.#http = new Http(options);
  }

  /**
   * Calls any route, such as `request("POST /tables/{table_id}/join", { table_id, seat: "E" })`. Retries are safe.
   * @template {Route} R
   * @param {R} route
   * @param {Arguments<Input<R>>} rest
   * @returns {Promise<Output<R>>}
   */
  request(route, ...[input, options]) {
    return this.#http.request(route, input, options);
  }

  /**
   * The user of the token that is held. Null if there is none, or if it no longer works, and then it is forgotten.
   * @returns {Promise<User | null>}
   */
  async currentUser() {
    const token = await this.#http.tokens.get();
    const user = token ? await this.request("GET /me").catch(unlessSignedOut) : null;
    if (!user && token === (await this.#http.tokens.get())) await this.#http.tokens.set(null);
    return user;
  }

  /**
   * Makes a new guest, whose token replaces the one that is held.
   * @param {Input<"POST /auth/guest">} [input]
   */
  guest(input) {
    return this.#signIn(this.request("POST /auth/guest", input));
  }

  /**
   * Makes an account. A guest who is signed in becomes that account, and keeps their games.
   * @param {Input<"POST /auth/register">} input
   */
  register(input) {
    return this.#signIn(this.request("POST /auth/register", input));
  }

  /**
   * The account gets the games of a guest who is signed in.
   * @param {Input<"POST /auth/login">} input
   */
  logIn(input) {
    return this.#signIn(this.request("POST /auth/login", input));
  }

  /** @param {Input<"POST /auth/id-token">} input */
  logInWithIdToken(input) {
    return this.#signIn(this.request("POST /auth/id-token", input));
  }

  /** Revokes the token, and forgets it. A suspended player's can only be forgotten. */
  async logOut() {
    await this.request("POST /auth/logout").catch((error) => error?.code === "forbidden" || unlessSignedOut(error));
    await this.#http.tokens.set(null);
  }

  /**
   * Follows a table until it is closed, and reconnects whenever it must.
   * @param {string} id
   * @param {TableOptions} [options]
   */
  followTable(id, options = {}) {
    return new Table(this.#http, id, options, (turn) => this.#moveListeners.forEach((listener) => listener(id, turn)));
  }

  /**
   * Follows what is waiting for me at all my tables: turns, invitations, matches and rounds.
   * @param {NoticeOptions} options
   * @returns {{ close(): void }}
   */
  followNotices(options) {
    const { stream, onMoved } = followNotices(this.#http, options);
    if (!stream.signal.aborted) this.#moveListeners.add(onMoved);
    stream.signal.addEventListener("abort", () => this.#moveListeners.delete(onMoved));
    return { close: stream.close };
  }

  /**
   * The seconds left until a time that the service gave, by the server's clock. Never below 0, and null for no time.
   * @param {string | null | undefined} deadline
   */
  secondsUntil(deadline) {
    return this.#http.clock.secondsUntil(deadline);
  }

  /** Reconnects and retries at once. Call it when the app wakes or the network changes. In a browser there is no need. */
  wake() {
    this.#http.waker.wake();
  }

  /**
   * @param {Promise<Schemas["SignInView"]>} answer
   * @returns {Promise<User>}
   */
  async #signIn(answer) {
    const { token, user } = await answer;
    await this.#http.tokens.set(token);
    return user;
  }
}

/** @param {unknown} error */
function unlessSignedOut(error) {
  if (error instanceof WhistError && error.code === "unauthenticated") return null;
  throw error;
}
