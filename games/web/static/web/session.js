// Who is playing. A newcomer becomes a guest at once, and may make that guest an account later.

import { recall } from "./preferences.js";
import { whist } from "./service.js";

export let me = null;
let myToken = null;

export async function ensureSignedIn(guestName) {
  me = (await whist.currentUser()) ?? (await whist.guest({ name: guestName }));
  myToken = recall("token");
}

/** Tabs share the SDK's token, so signing in at one changes whom the others act for. */
export const isSomeoneElseNow = () => Boolean(me && recall("token")) && recall("token") !== myToken;

export async function rename(name) {
  if (name !== me.name) me = await whist.request("PATCH /me", { name });
}
