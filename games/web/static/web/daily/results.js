// Results on a daily board, in words and in a table.

import { link } from "../navigation.js";
import { signed } from "../people/ratings.js";
import { me } from "../session.js";
import { el } from "../ui/dom.js";
import { percent, t } from "../words/index.js";
import { dailyPlace } from "./boards.js";

/** "Grand by West" and "Tricks 8–5". Everyone sat South, so north-south come first. */
function describePlay({ played_out, contract, bidder, tricks }) {
  if (!played_out) return [t("daily.given_up")];
  const goal = contract && (bidder ? t("daily.bid_by", { bid: t(`bid.${contract}`), seat: t(`seat.${bidder}`) }) : t(`bid.${contract}`));
  return [goal, `${t("tricks")} ${tricks.ns}–${tricks.ew}`].filter(Boolean);
}

export function againstExpert({ result, expert }) {
  if (!result.played_out) return t("daily.given_up");
  if (!expert) return t("daily.expert.playing");
  if (!expert.played_out) return t("daily.expert.none");
  const lead = result.net - expert.net;
  return t(`daily.expert.${lead > 0 ? "beaten" : lead < 0 ? "ahead" : "level"}`, { count: Math.abs(lead) });
}

const nameIn = ({ is_expert, user_id, name }) => (is_expert ? t("daily.expert") : user_id === me.id ? t("you.title") : name);

/** My own play has a review, so its replay is my table's. */
function replayLink(deal, { number, table_id }, result) {
  const theirs = dailyPlace(deal, { board: number, result: result.id, ...(result.user_id && { by: result.user_id }) });
  const isMine = result.user_id === me.id;
  const label = t(isMine ? "review" : "replay");
  return link(label, isMine ? { table: table_id, hand: 1 } : theirs, { class: "small", "aria-label": `${label}: ${nameIn(result)}` });
}

export function resultsTable(deal, board, results) {
  const heads = [t("standings.name"), t("points"), t("standings.score")];
  const line = (result) => el("tr", { "aria-current": result.user_id === me.id && "true" },
    el("td", null, el("bdi", null, nameIn(result)), result.is_bot && !result.is_expert && ` (${t("bot")})`, describePlay(result).map((text) => el("p.note", null, text))),
    el("td", null, result.played_out ? signed(result.net) : "–"),
    el("td", null, percent(result.percent)),
    el("td", null, result.played_out && replayLink(deal, board, result)),
  );
  return el("table.standings.results", null,
    el("thead", null, el("tr", null, heads.map((text) => el("th", { scope: "col" }, text)), el("td"))),
    el("tbody", null, results.map(line)),
  );
}
