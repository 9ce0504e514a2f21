// A panel with a list that can grow.

import { explain, t } from "../words/index.js";
import { button } from "./controls.js";
import { el, redraw } from "./dom.js";

export const MAX_SHOWN = 100;

/** `load(limit)` gives the `rows`, and whether there are `more`. The words `name` and `name.none` are its texts. */
export function listPanel(name, load, firstShown = 5) {
  const list = el("div.stack");
  let limit = firstShown;
  function showMore() {
    limit = Math.min(limit * 4, MAX_SHOWN);
    return refresh();
  }
  async function refresh() {
    try {
      const { rows, more } = await load(limit);
      const moreButton = Boolean(more) && limit < MAX_SHOWN && button(t("more"), showMore, { class: "small" });
      redraw(list, rows.length ? el("ul.listing", null, rows) : el("p.note", null, t(`${name}.none`)), moreButton);
    } catch (error) {
      redraw(list, el("p.note", null, explain(error)));
    }
  }
  return { panel: el("section.panel", { "aria-label": t(name) }, el("h2", null, t(name)), list), refresh };
}

export function row(title, note, ...actions) {
  return el("li", null, el("div", null, el("p", null, title), el("p.note", null, note)), actions);
}

/** One item of a `dl.figures`. `name` is the key of its label. */
export const figure = (name, value) => el("div", null, el("dt", null, t(name)), el("dd", null, value));
