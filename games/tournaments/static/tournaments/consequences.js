// Brings what must be confirmed into view, after the page's own script has placed the cursor.
import { whenShown } from "./forms.js";

const panel = document.querySelector(".consequences");
addEventListener("load", () => whenShown(() => requestAnimationFrame(() => {
  const wrong = panel.querySelector("[aria-invalid=true]");
  (wrong ?? panel).focus({ preventScroll: true });
  (wrong ?? panel).scrollIntoView({ block: wrong ? "center" : "start" });
})));
