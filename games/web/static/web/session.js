// Who is playing. A newcomer becomes a guest at once, and may make that guest an account later.

import { showAgain } from "./navigation.js";
import { recall, remember } from "./preferences.js";
import { whist } from "./service.js";
import { toast } from "./ui/messages.js";
import { LANGUAGES, t } from "./words/index.js";

export let me = null;
let myToken = null;

/** Gives null, or why the player can't go on as who they were: "suspended" or "signed_out". */
export async function ensureSignedIn() {
  const hadToken = Boolean(recall("token"));
  try {
    me = await whist.currentUser();
  } catch (error) {
    if (error.code === "forbidden") return "suspended";
    throw error;
  }
  if (!me && lastUsername()) return "signed_out";
  if (!me && hadToken) toast(t("session.guest_gone"));
  me ??= await whist.guest({ name: t("account.guest") });
  myToken = recall("token");
  remember("username", me.username ?? "");
  return null;
}

/** Of the account that was signed in here, unless it signed out by itself. */
export const lastUsername = () => recall("username") ?? "";

export async function signOut() {
  remember("username", "");
  await whist.logOut();
}

export const isLostSession = ({ code }) => code === "unauthenticated" || code === "forbidden";

/** Another tab may be signing out, and will have a new token for us all in a moment. */
export function checkSessionSoon(signal) {
  setTimeout(() => signal.aborted || showAgain(), 1000);
}

/** Tabs share the SDK's token, so signing in at one changes whom the others act for. */
export const isSomeoneElseNow = () => Boolean(myToken && recall("token")) && recall("token") !== myToken;

export const isUnnamed = () => !me || Object.values(LANGUAGES).some((words) => words["account.guest"] === me.name);

export async function rename(name) {
  if (!name || name === me.name) return;
  me = await whist.request("PATCH /me", { name });
  dispatchEvent(new Event("renamed"));
}
