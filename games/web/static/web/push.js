// Tells me of my turn when I am not looking, by Web Push.

import { followNotices } from "./notices.js";
import { recall, remember } from "./preferences.js";
import { whist } from "./service.js";
import { button } from "./ui/controls.js";
import { el, redraw } from "./ui/dom.js";
import { language, t } from "./words/index.js";

const WORKER = "/play-worker.js";
// The page's policy lets no plain string name a script.
const workerUrl = globalThis.trustedTypes?.createPolicy("worker", { createScriptURL: () => WORKER }).createScriptURL("") ?? WORKER;
const canPush = "serviceWorker" in navigator && "PushManager" in globalThis && "Notification" in globalThis;
const isOn = () => canPush && Boolean(recall("push")) && Notification.permission === "granted";
let registeredFor = null;
/** The turns that this tab has heard of, on any screen. Any other is news, even in a stream's first message. */
let known = [];

navigator.serviceWorker?.register(workerUrl, { scope: "/play" }).catch(() => {}); // Private windows may refuse.

/** Registers again at each launch and sign-in, as the API asks. A failure is tried again at the next screen. */
export function keepPushing(signal) {
  if (isOn() && registeredFor !== recall("token") + language()) subscribe().catch(() => {});
  // The service holds a push back while a stream is open, so a tab in the background must tell them itself.
  followNotices(signal, async (notices) => {
    const turns = notices.filter(({ kind }) => kind === "your_turn");
    const fresh = turns.filter(({ table_id, turn }) => !known.includes(`${table_id} ${turn}`));
    known = turns.map(({ table_id, turn }) => `${table_id} ${turn}`);
    if (!isOn() || !fresh.length || !document.hidden || recall("visible")) return;
    const worker = await navigator.serviceWorker.ready;
    for (const data of fresh) worker.showNotification(t("turn.mine"), { body: t("push.body"), tag: data.table_id, data });
  });
}

/** Empty until the operator has set Web Push up. With `offerOnly`, it is also empty once the player has turned it on. */
export function pushSwitch({ offerOnly = false } = {}) {
  const node = el("div.contents");
  async function turnOn() {
    if ((await Notification.requestPermission()) === "granted") await subscribe();
    draw();
  }
  async function turnOff() {
    await whist.request("DELETE /me/push-devices/{device_id}", { device_id: recall("push") }).catch((error) => error.code === "not_found" || Promise.reject(error));
    remember("push", "");
    draw();
  }
  function draw() {
    if (isOn()) redraw(node, !offerOnly && el("div.row.apart", null, el("p", null, t("push.is_on")), button(t("push.off"), turnOff, { class: "small" })));
    else if (canPush && Notification.permission !== "denied") redraw(node, button(t("push.on"), turnOn));
    else redraw(node, el("p.note", null, t(canPush ? "push.denied" : "push.unsupported")));
  }
  whist.request("GET /service/web-push").then(({ public_key }) => public_key && draw(), () => {});
  return node;
}

async function subscribe() {
  const { app_id, public_key } = await whist.request("GET /service/web-push");
  if (!public_key) return;
  const { pushManager } = await navigator.serviceWorker.ready;
  // A subscription is tied to the key that it was made with.
  if (recall("push_key") !== public_key) await (await pushManager.getSubscription())?.unsubscribe();
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: public_key }).catch(() => {
    throw new Error(t("push.failed"));
  });
  const device = { app_id, provider: "web_push", subscription: subscription.toJSON(), language: language(), label: "/play" };
  remember("push", (await whist.request("POST /me/push-devices", device)).id);
  remember("push_key", public_key);
  registeredFor = recall("token") + language();
}

/** Notes which tab I am looking at, if any. */
const tab = String(Math.random());
function noteVisibility({ type } = {}) {
  if (!document.hidden && type !== "pagehide") remember("visible", tab);
  else if (recall("visible") === tab) remember("visible", "");
}
for (const type of ["visibilitychange", "pagehide"]) addEventListener(type, noteVisibility);
noteVisibility();
