// Refreshes the public page, and turns the pages of lists that do not fit the screen.
import { autoRefresh } from "./refresh.js";

const TURN_MS = 10000;
const live = document.getElementById("live");
const wide = matchMedia("(min-width: 900px)");
let turn = 0;

/** A bracket can't be split over pages, so its type shrinks until it fits. */
function fit(sheet, box) {
  sheet.style.fontSize = "";
  for (let size = 95; wide.matches && size >= 30 && sheet.offsetHeight > box.clientHeight; size -= 5) {
    sheet.style.fontSize = `${size}%`;
  }
}

function pagesOf(box) {
  const items = [...box.querySelectorAll("[data-item]")];
  for (const item of items) item.hidden = false;
  for (const sheet of box.querySelectorAll(".sheet")) fit(sheet, box);
  if (!wide.matches || !items.length) return [items];
  const places = items.map((item) => item.getBoundingClientRect());
  const height = box.getBoundingClientRect().bottom - places[0].top + 1;
  const pages = [];
  let top = -Infinity;
  places.forEach((place, index) => {
    if (place.bottom - top > height) {
      pages.push([]);
      top = place.top;
    }
    pages.at(-1).push(items[index]);
  });
  return pages;
}

function layOut() {
  document.body.classList.toggle("paged", wide.matches);
  for (const panel of live.querySelectorAll(".panel")) {
    const pages = pagesOf(panel.querySelector(".pages"));
    const current = ((turn % pages.length) + pages.length) % pages.length;
    pages.forEach((page, index) => page.forEach((item) => (item.hidden = index !== current)));
    const folio = live.dataset.folio.replace("{number}", current + 1).replace("{count}", pages.length);
    panel.querySelector(".folio").textContent = pages.length > 1 ? folio : "";
  }
}

let timer;
function turnPage(step) {
  turn += step;
  layOut();
  clearTimeout(timer);
  timer = setTimeout(turnPage, TURN_MS, 1);
}

addEventListener("resize", layOut);
addEventListener("keydown", ({ key }) => {
  const step = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[key];
  if (step) turnPage(step);
});
// Inside another site's page, the browser sends no cookies, so a choice of language would be refused.
document.querySelector(".languages").hidden = top !== self;
document.fonts.ready.then(layOut);
turnPage(0);
autoRefresh(layOut);
