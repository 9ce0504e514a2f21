// The button that puts /play on a home screen. Safari offers none, and installs from its Share menu.

import { button } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { t } from "../words/index.js";

const node = el("div.contents");
let offer = null;

export function installButton() {
  async function install() {
    const used = offer;
    offer = null;
    installButton();
    await used.prompt();
  }
  redraw(node, offer && button(t("install"), install));
  return node;
}

addEventListener("beforeinstallprompt", (event) => {
  offer = event;
  installButton();
});
