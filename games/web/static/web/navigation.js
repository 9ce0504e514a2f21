// The address says what is on show: /play, ?table=ID, ?table=ID&hand=N, ?invite=CODE, ?tournament=ID, ?player=ID or ?show=NAME.

import { el } from "./ui/dom.js";

export const address = (place = {}) => `/play?${new URLSearchParams(place)}`.replace(/\?$/, "");

export function go(place, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", address(place));
  showAgain();
}

/** Several parts of the page may learn of one new game. */
export const goToTable = (table) => location.pathname + location.search === address({ table }) || go({ table });

/** Where a typed code leads, or a link that was pasted, even in the middle of a message. */
export function placeIn(text) {
  const query = text.match(/\/play\/?\?([\w=&%-]+)/)?.[1];
  return query ? Object.fromEntries(new URLSearchParams(query)) : { invite: text.trim().slice(0, 64) };
}

export const showAgain = () => dispatchEvent(new PopStateEvent("popstate"));

/** A real link, so that it can be opened in a new tab. */
export function link(label, place, attributes) {
  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(place);
  }
  const href = address(place);
  return el("a.button", { href, onclick, "data-key": href, ...attributes }, label);
}
