// My place in the daily deal, and the standings.

import { openAccount } from "../lobby/account.js";
import { link } from "../navigation.js";
import { playerLink } from "../people/links.js";
import { whist } from "../service.js";
import { me } from "../session.js";
import { button, choice } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { MAX_SHOWN, figure, listPanel, row } from "../ui/lists.js";
import { report } from "../ui/messages.js";
import { decimal, explain, t } from "../words/index.js";
import { dailyPlace, finishedBoards } from "./boards.js";

const FIRST_SHOWN = 10;

/** My figures. A guest has no place, and is told why. */
export function drawMyDay(deal) {
  return [
    el("dl.figures", null,
      figure("daily.score", finishedBoards(deal).length ? decimal(deal.score) : "–"),
      figure("standings.place", deal.standing?.rank ?? "–"),
      figure("daily.streak", t("daily.days", { count: deal.streak.current })),
    ),
    !deal.is_ranked && el("div.row.apart", null, el("p.note.grow", null, t("daily.guest")), button(t("account"), openAccount, { class: "small" })),
  ];
}

/** Gives the `panel`, and `show(deal)` to call whenever the deal has been read. */
export function standingsPanel() {
  const picked = { period: "day", among: "everyone" };
  const pick = (name, values, words = name) => choice(t(name), name, values.map((value) => [value, t(`${words}.${value}`)]), picked[name], ({ target }) => {
    picked[name] = target.value;
    refresh().catch(report);
  });
  const list = el("div.stack");
  let [deal, limit, asked] = [null, FIRST_SHOWN, 0];

  async function refresh() {
    const attempt = ++asked;
    const [isMonth, friends] = [picked.period === "month", picked.among === "friends"];
    const period = isMonth ? { month: deal.day.slice(0, 7) } : { day: deal.day };
    const page = await whist.request("GET /daily/{variant}/standings", { variant: deal.variant, ...period, friends, limit }).catch((error) => ({ error }));
    if (attempt !== asked) return;
    if (page.error) return redraw(list, el("p.note", null, explain(page.error)));
    // My own rank is among everyone, so it can't be added to a list of friends.
    const mine = !friends && page.next_cursor && !page.items.some(({ user_id }) => user_id === me.id) && (isMonth ? deal.month_standing : deal.standing);
    const lines = mine ? [...page.items, mine] : page.items;
    redraw(list,
      lines.length ? standingsTable(lines) : el("p.note", null, t("daily.standings.none")),
      page.next_cursor && limit < MAX_SHOWN && button(t("more"), () => refresh((limit = MAX_SHOWN)), { class: "small" }),
    );
  }

  const panel = el("section.panel.stack", { "aria-label": t("standings") },
    el("h2", null, t("standings")),
    el("div.inline", null, pick("period", ["day", "month"], "daily.period"), pick("among", ["everyone", "friends"])),
    list,
    el("p.note", null, t("daily.how")),
  );
  return { panel, show: (latest) => refresh((deal = latest)) };
}

function standingsTable(lines) {
  const heads = ["standings.place", "standings.name", "daily.boards", "standings.score"].map((key) => el("th", { scope: "col" }, t(key)));
  const line = ({ rank, user_id, name, is_bot, boards, score }) => el("tr", { "aria-current": user_id === me.id && "true" },
    [rank, playerLink({ id: user_id, name, is_bot }), boards, decimal(score)].map((cell) => el("td", null, cell)),
  );
  return el("table.standings", null, el("thead", null, el("tr", null, heads)), el("tbody", null, lines.map(line)));
}

/** The friends who have played that day. Gives the same as `standingsPanel`. */
export function friendsPanel() {
  let deal;
  const { panel, refresh } = listPanel("daily.friends", async (limit) => {
    const { items, next_cursor } = await whist.request("GET /daily/{variant}/standings", { variant: deal.variant, day: deal.day, friends: true, limit });
    const rows = items.filter(({ user_id }) => user_id !== me.id).map(({ user_id, name, boards, score }) => row(
      el("bdi", null, name),
      `${t("daily.played", { count: boards, total: deal.boards.length })} · ${t("daily.score")}: ${decimal(score)}`,
      link(t("daily.compare"), dailyPlace(deal, { with: user_id }), { class: "small", "aria-label": t("daily.compare.with", { name }) }),
    ));
    return { rows, more: next_cursor };
  }, FIRST_SHOWN);
  panel.append(el("p.more", null, link(t("daily.friends.find"), { show: "friends" }, { class: "small" })));
  return { panel, show: (latest) => refresh((deal = latest)) };
}
