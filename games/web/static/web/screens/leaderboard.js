// The best players of each game: of all time or this month, among everyone or my friends.

import { go } from "../navigation.js";
import { playerLink, showPage } from "../people/links.js";
import { describeRating, howToBeRated, signed } from "../people/ratings.js";
import { chosenVariant, titleOf, variants } from "../rules/variants.js";
import { whist } from "../service.js";
import { me } from "../session.js";
import { button, choice } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { t } from "../words/index.js";

const PAGE = 25;

export async function showLeaderboard(root, place, signal) {
  const options = { variant: variants.map(({ name }) => name), period: ["all", "month"], among: ["everyone", "friends"] };
  const picked = { variant: chosenVariant().name, period: "all", among: "everyone" };
  for (const name in options) if (options[name].includes(place[name])) picked[name] = place[name];
  const label = (name, value) => (name === "variant" ? titleOf(value) : t(`${name}.${value}`));
  const pick = (name) => choice(t(name), name, options[name].map((value) => [value, label(name, value)]), picked[name],
    ({ target }) => go({ show: "leaderboard", ...picked, [name]: target.value }, { replace: true }));

  const month = picked.period === "month" ? new Date().toISOString().slice(0, 7) : null;
  const load = (more) => whist.request("GET /leaderboards/{variant}", { variant: picked.variant, month, friends: picked.among === "friends", ...more });
  const aroundMe = load({ around_me: true, limit: 3 }).catch((error) => (error.code === "not_found" ? { items: [] } : Promise.reject(error)));
  let [page, near] = await Promise.all([load({ limit: PAGE }), aroundMe]);
  const mine = near.items.find(({ user_id }) => user_id === me.id);
  const lines = [...page.items];
  const board = el("div.stack");

  async function showMore() {
    page = await load({ limit: PAGE, cursor: page.next_cursor });
    lines.push(...page.items);
    draw();
  }

  function draw() {
    const shown = mine && !lines.some(({ user_id }) => user_id === me.id) ? [...lines, mine] : lines;
    const heads = [t("standings.place"), t("standings.name"), t("games"), t(month ? "rating.gain" : "rating")];
    redraw(board,
      shown.length ? el("table.standings", null, el("thead", null, el("tr", null, heads.map((text) => el("th", { scope: "col" }, text)))), el("tbody", null, shown.map(drawLine)))
        : el("p", null, t("leaderboard.none")),
      page.next_cursor && button(t("more"), showMore, { class: "small" }),
      !month && shown.some(({ rating }) => rating.provisional) && el("p.note", null, t("rating.provisional.note")),
      !mine && howToBeRated(),
    );
  }

  draw();
  showPage(root, signal, t("leaderboard"), el("section.panel.stack", null, el("div.inline", null, Object.keys(options).map(pick)), board));
}

function drawLine({ user_id, name, is_bot, rank, rating, month }) {
  return el("tr", { "aria-current": user_id === me.id && "true" },
    el("td", null, rank),
    el("td", null, playerLink({ id: user_id, name, is_bot })),
    el("td", null, (month ?? rating).games.played),
    el("td", null, month ? signed(month.gain) : describeRating(rating)),
  );
}
