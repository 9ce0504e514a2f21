// The page's one stream of my notices. A browser allows few connections to a server, so all listeners share it.

import { whist } from "./service.js";
import { report } from "./ui/messages.js";

const listeners = new Set();
let stream = null;
let latest = null;

/** Calls `onNotices` until `signal` aborts. With `inBackground: false`, a hidden tab holds no connection for it. */
export function followNotices(signal, onNotices, { inBackground = true } = {}) {
  if (signal.aborted) return;
  const listener = { onNotices, inBackground };
  listeners.add(listener);
  signal.addEventListener("abort", () => {
    listeners.delete(listener);
    openOrClose();
  });
  openOrClose();
  if (latest) onNotices(latest);
}

function openOrClose() {
  if ([...listeners].some(({ inBackground }) => inBackground || !document.hidden)) {
    stream ??= whist.followNotices({ onNotices: tellAll, onError: report });
  } else {
    stream?.close();
    stream = latest = null;
  }
}

function tellAll(notices) {
  latest = notices;
  for (const { onNotices } of [...listeners]) onNotices(notices);
}

document.addEventListener("visibilitychange", openOrClose);
