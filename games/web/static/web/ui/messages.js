// What the page says in passing: toasts for all, and announcements for screen readers.

import { explain } from "../words/index.js";
import { el } from "./dom.js";

/** A modal dialog covers and silences the page, so it has toasts of its own. */
export function toast(text) {
  const node = el("p.toast", null, text);
  const inDialog = [...document.querySelectorAll("dialog[open] > .toasts")].at(-1);
  (inDialog ?? document.getElementById("toasts")).replaceChildren(node);
  setTimeout(() => node.remove(), 5000);
}

/** Each line soon goes again: a lasting list of the cards played would remember tricks for the player. */
export function announce(text) {
  const node = el("p", null, text);
  document.getElementById("spoken").append(node);
  setTimeout(() => node.remove(), 1500);
}

export const report = (error) => toast(explain(error));

/** For a request that is being retried. A short break in the network is not worth a word. */
export const reportOutage = (error, attempt) => attempt % 5 === 0 && report(error);
