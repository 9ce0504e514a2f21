import { link, showAgain } from "../navigation.js";
import { button } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { explain, t } from "../words/index.js";

export function showFailure(root, error) {
  const isFinal = error.code === "unseated";
  const ways = el("div.row", null, link(t("lobby.back"), {}, { class: "primary" }), !isFinal && button(t("retry"), showAgain));
  const panel = el("section.panel.stack.narrow", null, el("h1", null, t(isFinal ? "failure.unseated" : "failure")), el("p", { role: "alert" }, explain(error)), ways);
  redraw(root, el("div.lobby.centred", null, panel));
  if (!error.code) throw error; // A bug, which belongs in the console.
}
