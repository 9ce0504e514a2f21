// The package's types. Those of the API come from docs/openapi.json, by way of `npm run build`.

import type { components, paths } from "../dist/schema.js";
import type { WhistError } from "./errors.js";

export * from "./index.js";
export type { Table } from "./table.js";

/** Every type of the API, by its name in the OpenAPI document. */
export type Schemas = components["schemas"];
export type Bid = Schemas["Bid"];
export type Card = Schemas["Card"];
export type Seat = Schemas["Seat"];
export type User = Schemas["UserView"];
export type Notice = Schemas["Notice"];
export type TableEvent = Schemas["EventPage"]["events"][number];
export type TableView = Schemas["TableView"];
/** The view when it is my turn. */
export type MyTurn = TableView & { my_seat: Seat; turn: Schemas["TurnView"]; hand: Schemas["HandView"] };

/** The service's codes, and three of this package's own. A newer service may send others. */
export type ErrorCode = Schemas["Code"] | "offline" | "bad_response" | "token_failed";

type Awaitable<T> = T | Promise<T>;

/** `localStorage` and React Native's `AsyncStorage` both fit. */
export interface TokenStorage {
  getItem(key: string): Awaitable<string | null>;
  setItem(key: string, value: string): unknown;
  removeItem(key: string): unknown;
}

export type Fetch = (url: string, init: any) => Promise<Response>;

export interface Options {
  /** Where the service is, such as `https://whist.example.com`. */
  url: string;
  /** A token, or a function that gets one from your server. The function is called again when its token is refused. */
  token?: string | (() => Awaitable<string>);
  /** Where to keep the token of a guest or a login. By default it is kept in memory. It is not used with `token`. */
  storage?: TokenStorage;
  /** The language of errors and hints, such as `"nb"`, or a function that gives it. By default a browser sends its own. */
  language?: string | (() => string);
  /** How long to wait for each attempt at a request. The default is 10,000. */
  timeoutMs?: number;
  /** Used in place of the platform's own. Its responses must have a streaming `body`. */
  fetch?: Fetch;
  /** Follow streams over WebSockets where they get through. Use it in a web app, whose players may open many tabs. */
  webSockets?: boolean;
}

export interface RetryOptions {
  /** Go on past the usual six attempts, until this signal aborts. */
  retryUntil?: AbortSignal;
  /** Called when an attempt has failed and another will follow. The first attempt is 1. */
  onRetry?(error: WhistError, attempt: number): void;
}

export interface FollowOptions {
  /** Stops following, as `close()` does. */
  signal?: AbortSignal;
  /** True each time the stream opens, and false when it is lost. It reconnects by itself. */
  onOnline?(online: boolean): void;
  /** An error that no retry would cure. Without this handler, it is thrown as an uncaught error. */
  onError?(error: WhistError): void;
}

export interface TableOptions extends FollowOptions {
  /** The table now, and after every change. */
  onView?(view: TableView): void;
  /** Called once for each of my turns. Return a card or a bid to make that move, or nothing to move later. */
  onTurn?(view: MyTurn): Awaitable<Card | Bid | undefined | void>;
  /** Each event after the first view: once, in order, and before the view that includes it. */
  onEvent?(event: TableEvent): void;
  /** The seats whose players are connected. */
  onPresence?(connected: Seat[]): void;
  onChat?(line: Schemas["ChatLineView"]): void;
}

export interface NoticeOptions extends FollowOptions {
  /** All that is waiting for me, now and after every change: the latest notice of each table or tournament. */
  onNotices(notices: Notice[]): void;
}

type Method = "get" | "post" | "put" | "patch" | "delete";
type RouteOf<P, M extends Method> = P extends `/api/v1${infer Path}` & keyof paths
  ? paths[P][M] extends { responses: unknown } ? `${Uppercase<M>} ${Path}` : never
  : never;

/** A method and a path, such as `"POST /tables/{table_id}/join"`. Streams are followed, not requested. */
export type Route = Exclude<{ [M in Method]: RouteOf<keyof paths, M> }[Method], `GET ${string}/stream`>;

type Operation<R> = R extends `${infer M} ${infer Path}`
  ? paths[`/api/v1${Path}` & keyof paths][Lowercase<M> & Method]
  : never;
type Part<T, K extends string> = T extends { [key in K]?: infer V } ? ([NonNullable<V>] extends [never] ? {} : NonNullable<V>) : {};
type Content<R> = Part<Part<Operation<R>, "requestBody">, "content">;
type InUrl<R, K extends string> = Part<Part<Operation<R>, "parameters">, K>;

type InputOfOne<R> = "application/octet-stream" extends keyof Content<R>
  ? string | Blob | ArrayBuffer | Uint8Array
  : InUrl<R, "path"> & InUrl<R, "query"> & Part<Content<R>, "application/json">;

/** A route's path, query and body fields in one object, or the file that it takes. */
export type Input<R> = R extends string ? InputOfOne<R> : never; // One route at a time, or tsc tries every combination.

type Json<T> = T extends { content: { "application/json": infer Body } } ? Body : null;
type Responses<R> = Part<Operation<R>, "responses">;

/** A route's response: null where it has no body. */
export type Output<R> = R extends string ? Json<Responses<R>[keyof Responses<R> & (200 | 201 | 202 | 204)]> : never;

/** The input may be left out when it has no required field. */
export type Arguments<I> = {} extends I ? [input?: I, options?: RetryOptions] : [input: I, options?: RetryOptions];

type CommandOf<R> = R extends `POST /tables/{table_id}/${infer Name}` ? Name : never;
/** The last part of a route that changes a table, such as `"start"`. */
export type Command = CommandOf<Route>;
export type CommandRoute<C extends Command> = `POST /tables/{table_id}/${C}`;
type WithoutTable<I> = I extends unknown ? Omit<I, "table_id"> : never;
export type CommandInput<C extends Command> = WithoutTable<Input<CommandRoute<C>>>;
