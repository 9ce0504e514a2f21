// One player: their ratings and totals, and being their friend.

import { link, showAgain } from "../navigation.js";
import { refreshOnNotices } from "../notices.js";
import { friendshipButtons } from "../people/friendship.js";
import { showPage } from "../people/links.js";
import { changeNote, describeChange, describeRating, howToBeRated } from "../people/ratings.js";
import { safetyButtons } from "../people/safety.js";
import { titleOf } from "../rules/variants.js";
import { whist } from "../service.js";
import { me } from "../session.js";
import { el } from "../ui/dom.js";
import { figure, listPanel, row } from "../ui/lists.js";
import { report } from "../ui/messages.js";
import { day, decimal, t } from "../words/index.js";

export async function showProfile(root, place, signal) {
  const whom = { user_id: place.player };
  const isMe = place.player === me.id;
  const [player, { variants }, streak, safety] = await Promise.all([
    whist.request("GET /players/{user_id}", whom),
    whist.request("GET /players/{user_id}/statistics", whom),
    whist.request("GET /players/{user_id}/daily-streak", whom),
    !isMe && safetyButtons(place.player),
  ]);
  const notes = [player.is_bot && t("bot"), player.is_guest && t("account.guest"), t("profile.since", { day: day(player.created_at) })];
  const played = variants.filter(({ games }) => games.played);
  showPage(root, signal, t("profile"),
    el("section.panel.stack", null,
      el("div.verdict", null, el("h2", null, player.name), el("p.note", null, notes.filter(Boolean).join(" · "))),
      player.friendship && el("p.verdict", null, t(`friend.${player.friendship}`)),
      !isMe && el("div.row.centred", null, friendshipButtons(player, showAgain), safety),
      streak.best > 0 && el("p.verdict", null, t("daily.streak.of", { current: t("daily.days", { count: streak.current }), best: streak.best })),
      !played.length && !streak.best && el("p.verdict", null, t("profile.no_games")),
      isMe && !variants.some(({ rating }) => rating.games.played) && howToBeRated(),
    ),
    played.map((totals) => [drawTotals(totals), totals.rating.games.played > 0 && history(whom, totals.variant)]),
  );
  // "Withdraw" must not stay on show once they have accepted, since it would end the friendship.
  const check = ({ friendship }) => friendship !== player.friendship && !signal.aborted && showAgain();
  if (!isMe) refreshOnNotices(signal, () => whist.request("GET /players/{user_id}", whom).then(check, report));
}

function drawTotals({ variant, rating, games, best_winning_streak, hands, tricks, grands_bid, grands_made, against_bots }) {
  return el("section.panel.stack", null,
    el("h2", null, titleOf(variant)),
    el("dl.figures", null,
      rating.games.played > 0 && [figure("rating", describeRating(rating)), figure("standings.place", rating.rank ?? "–"), figure("rating.best", rating.best)],
      figure("games", games.played),
      figure("games.won", games.won),
      figure("games.lost", games.lost),
      figure("games.streak", best_winning_streak),
      hands > 0 && figure("games.tricks", decimal(tricks / hands)),
      grands_bid > 0 && figure("games.grands", `${grands_made}/${grands_bid}`),
    ),
    rating.games.played > 0 && rating.provisional && el("p.note", null, t("rating.provisional.note")),
    drawAgainstBots(against_bots.filter((each) => each.games.played)),
  );
}

function drawAgainstBots(levels) {
  const heads = ["games.against_bots", "games", "games.won", "games.tricks"].map((key) => el("th", { scope: "col" }, t(key)));
  const line = ({ level, games, hands, tricks }) => el("tr", null,
    el("th", { scope: "row" }, t(`level.${level}`)),
    [games.played, games.won, hands ? decimal(tricks / hands) : "–"].map((figure) => el("td", null, figure)),
  );
  return levels.length > 0 && el("table.standings.results", null, el("thead", null, el("tr", null, heads)), el("tbody", null, levels.map(line)));
}

function history(whom, variant) {
  const { panel, refresh } = listPanel("rating.history", async (limit) => {
    const { items, next_cursor } = await whist.request("GET /players/{user_id}/ratings/{variant}", { ...whom, variant, limit });
    const rows = items.map((change) => row(
      `${t(`outcome.${change.outcome}`)} · ${describeChange(change)}`,
      [day(change.at), changeNote(change)].filter(Boolean).join(" · "),
      change.table_id && link(t("mine.open"), { table: change.table_id }, { class: "small" }),
    ));
    return { rows, more: next_cursor };
  });
  refresh();
  return panel;
}
