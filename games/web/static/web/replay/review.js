// Which plays cost a trick, with all cards known.

import { about, tallyText } from "../players.js";
import { whist } from "../service.js";
import { button } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { sleep } from "../ui/sleep.js";
import { cardName, explain, t } from "../words/index.js";

export function verdictOn({ cost, better }) {
  const suits = [...new Set(better.map((card) => card[0]))];
  const names = suits.map((suit) => cardName(...better.filter((card) => card[0] === suit)));
  return t("review.cost", { count: cost, better: names.join("; ") });
}

export function reviewPanel(whichHand, view, { signal, onReady, onChoose }) {
  const body = el("div.stack", null, el("p.note", null, t("review.pending")), el("progress", { "aria-hidden": "true" }));
  let mistakes = [];

  function drawMistake(mistake) {
    const { trick, seat, card } = mistake;
    const play = `${t("trick.number", { trick })} ${about(view, seat, "said.card", { card: cardName(card) })}`;
    return el("li", { class: seat === view.my_seat && "mine" },
      el("div", null, el("p", null, play), el("p.note", null, verdictOn(mistake))),
      button(t("review.show"), () => choose(mistake), { class: "small", "aria-label": `${t("review.show")}: ${play}` }),
    );
  }

  function choose(mistake) {
    onChoose(mistake);
    scrollTo({ top: 0 });
  }

  /** The first request queues the work, so ask until it is ready. */
  async function load() {
    const ask = () => whist.request("GET /tables/{table_id}/hands/{number}/review", whichHand, { retryUntil: signal });
    let review;
    while ((review = await ask()).status === "pending") {
      await sleep(1000);
      if (signal.aborted) return;
    }
    mistakes = review.mistakes;
    redraw(body,
      el("p.note", null, t("review.note")),
      review.from_trick > 1 && el("p", null, t("review.from", review)),
      el("p", null, t("review.best", { tricks: tallyText(view, review.best_tricks) })),
      mistakes.length ? el("ol.listing", null, mistakes.map(drawMistake)) : el("p", null, t("review.none")),
    );
    onReady();
  }

  load().catch((error) => redraw(body, el("p.failure", null, explain(error))));
  const node = el("section.review.panel.stack", { "aria-label": t("review") }, el("h2", null, t("review")), body);
  return { node, mistakes: () => mistakes };
}
