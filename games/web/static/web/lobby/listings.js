// The lobby's lists of tables and tournaments.

import { boardOf } from "../daily/boards.js";
import { go, link } from "../navigation.js";
import { refreshOnNotices } from "../notices.js";
import { hasRoom, isMyTurn, tallyText } from "../players.js";
import { describeHouseRules, describeLength, gameTitle } from "../rules/describe.js";
import { whist } from "../service.js";
import { me } from "../session.js";
import { gamesText } from "../table/scoring.js";
import { button, iconButton } from "../ui/controls.js";
import { MAX_SHOWN, listPanel, row } from "../ui/lists.js";
import { day, duration, t } from "../words/index.js";
import { withName } from "./account.js";

const REFRESH_MS = 10_000;

export function describeTable({ variant, rules, turn_seconds, rated }) {
  return [
    gameTitle({ variant, rules }),
    describeLength(rules),
    ...describeHouseRules({ variant, rules }),
    turn_seconds ? t("clock.each", { time: duration(turn_seconds) }) : t("clock.none"),
    ...(rated ? [t("rated")] : []),
  ].join(" · ");
}

export function playerNames({ seats }) {
  const names = seats.filter((chair) => chair.kind === "human" && chair.name).map((chair) => chair.name);
  const count = seats.filter((chair) => chair.kind === "bot").length;
  return [...names, ...(count ? [t("bots", { count })] : [])].join(", ");
}

export function myGames(signal) {
  const { panel, refresh } = listPanel("mine", async (limit) => {
    const [invitations, playing, latest] = await Promise.all([
      whist.request("GET /invitations"),
      whist.request("GET /tables", { status: "playing" }),
      whist.request("GET /tables", { limit }),
    ]);
    const tables = [...playing.items, ...latest.items.filter(({ status }) => status !== "playing")];
    return { rows: [...invitations.items.map((each) => invitationRow(each, refresh)), ...tables.map(myRow)], more: latest.next_cursor };
  });
  refreshOnNotices(signal, refresh);
  return panel;
}

export function openTables(signal) {
  const { panel, refresh } = listPanel("open", async (limit) => {
    const pages = await Promise.all(["waiting", "playing"].map((status) => whist.request("GET /lobby/tables", { status, limit })));
    const others = pages.flatMap((page) => page.items).filter(({ seats }) => !seats.some((chair) => chair.user_id === me.id));
    return { rows: others.map(openRow), more: pages.some((page) => page.next_cursor) };
  });
  const timer = setInterval(() => document.hidden || refresh(), REFRESH_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  refresh();
  return panel;
}

export function describeTournament({ format, variant, rules, venue }) {
  return [t(`format.${format}`), gameTitle({ variant, rules }), ...describeHouseRules({ variant, rules }), t(`venue.${venue}`)].join(" · ");
}

export function stateOf({ status, current_round, entry_count }) {
  return t(`tournament.${status}`, { round: current_round, count: entry_count });
}

/** Mine, and those that I could enter. With none, there is no panel. */
export function tournaments() {
  const { panel, refresh } = listPanel("tournaments", async (limit) => {
    const [mine, listed] = await Promise.all([
      whist.request("GET /tournaments", { mine: true, limit }),
      whist.request("GET /tournaments", { status: "registration", limit: MAX_SHOWN }),
    ]);
    const open = listed.items.filter((each) => each.registration_open && !each.my_entry);
    const rows = [...mine.items.filter((each) => each.my_entry), ...open.slice(0, limit)].map(tournamentRow);
    panel.hidden = rows.length === 0;
    return { rows, more: mine.next_cursor || open.length > limit };
  });
  panel.hidden = true;
  refresh();
  return panel;
}

function myRow(view) {
  const standing = view.status === "waiting" ? describeTable(view) : describeScore(view);
  const state = isMyTurn(view) ? t("turn.mine") : t(stateKey(view));
  const action = link(t("mine.open"), { table: view.id }, { class: view.status === "playing" ? "small primary" : "small" });
  const game = view.status !== "waiting" && gameTitle(view);
  const board = boardOf(view);
  return row(board ? `${t("daily")} · ${t("daily.board", board)}` : playerNames(view), [day(view.created_at), game, state, standing].filter(Boolean).join(" · "), action);
}

function describeScore(view) {
  if (!view.rules.rubber) return tallyText(view, view.score);
  return view.status === "playing" ? `${gamesText(view)} · ${t("score")}: ${tallyText(view, view.score)}` : gamesText(view);
}

function stateKey({ status, end_reason, winner, my_seat, origin }) {
  // A daily board is played against the field, so its own winner says little.
  if (status === "finished" && boardOf({ origin })) return end_reason === "played_out" ? "daily.finished" : "end.conceded";
  if (end_reason === "called_off") return "end.abandoned";
  if (status !== "finished") return `status.${status}`;
  return `outcome.${winner ? (winner.includes(my_seat) ? "won" : "lost") : "drawn"}`;
}

function openRow(listing) {
  const place = { table: listing.id };
  const join = () => withName(() => whist.request("POST /tables/{table_id}/join", { table_id: listing.id }).then(() => go(place)));
  const action = hasRoom(listing) ? button(t("join"), join, { class: "small primary", "data-key": listing.id }) : link(t("watch"), place, { class: "small" });
  return row(playerNames(listing), describeTable(listing), action);
}

function tournamentRow(tournament) {
  const action = link(t("tournament.see"), { tournament: tournament.id }, { class: "small" });
  return row(tournament.name, `${stateOf(tournament)} · ${describeTournament(tournament)}`, action);
}

export const describeInvitation = ({ inviter_name, rematch_of }) => t(rematch_of ? "rematch.from" : "invite.from", { name: inviter_name });

function invitationRow(invitation, refresh) {
  const { id, table } = invitation;
  const accept = () => whist.request("POST /invitations/{invitation_id}/accept", { invitation_id: id }).then(() => go({ table: table.id }));
  return row(describeInvitation(invitation), hasRoom(table) ? describeTable(table) : t("error.table_full"),
    hasRoom(table) && button(t("join"), accept, { class: "small primary", "data-key": id }),
    iconButton("close", t("invite.decline"), () => whist.request("DELETE /invitations/{invitation_id}", { invitation_id: id }).then(refresh)),
  );
}
