// Who is playing. A newcomer becomes a guest at once, and may make that guest an account later.

import { whist } from "./service.js";

export let me = null;

export async function ensureSignedIn(guestName) {
  me = (await whist.currentUser()) ?? (await whist.guest({ name: guestName }));
}

export async function rename(name) {
  if (name !== me.name) me = await whist.request("PATCH /me", { name });
}
