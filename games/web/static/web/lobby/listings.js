// The lobby's lists of tables and tournaments.

import { go, link } from "../navigation.js";
import { followNotices } from "../notices.js";
import { isMyTurn, tallyText } from "../players.js";
import { whist } from "../service.js";
import { me } from "../session.js";
import { button, iconButton } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { duration, explain, t } from "../words/index.js";

const REFRESH_MS = 10_000;
const [FIRST_SHOWN, MAX_SHOWN] = [5, 100];

export function describeTable({ variant, rules, turn_seconds, rated }) {
  return [
    t(`variant.${variant}.full`),
    rules.target ? t("length.target", rules) : t("length.hands", { count: rules.hands }),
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
  followNotices(signal, refresh);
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

export function describeTournament({ format, variant, venue }) {
  return [t(`format.${format}`), t(`variant.${variant}.full`), t(`venue.${venue}`)].join(" · ");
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

function listPanel(name, load) {
  const list = el("div.stack");
  let limit = FIRST_SHOWN;
  function showMore() {
    limit = Math.min(limit * 4, MAX_SHOWN);
    return refresh();
  }
  async function refresh() {
    try {
      const { rows, more } = await load(limit);
      const moreButton = Boolean(more) && limit < MAX_SHOWN && button(t("more"), showMore, { class: "small" });
      redraw(list, rows.length ? el("ul.listing", null, rows) : el("p.note", null, t(`${name}.none`)), moreButton);
    } catch (error) {
      redraw(list, el("p.note", null, explain(error)));
    }
  }
  return { panel: el("section.panel", { "aria-label": t(name) }, el("h2", null, t(name)), list), refresh };
}

function row(title, note, ...actions) {
  return el("li", null, el("div", null, el("p", null, title), el("p.note", null, note)), actions);
}

function myRow(view) {
  const standing = view.status === "waiting" ? describeTable(view) : tallyText(view, view.score);
  const state = isMyTurn(view) ? t("turn.mine") : t(`status.${view.status}`);
  const action = link(t("mine.open"), { table: view.id }, { class: view.status === "playing" ? "small primary" : "small" });
  return row(playerNames(view), `${state} · ${standing}`, action);
}

function openRow(listing) {
  const place = { table: listing.id };
  const join = () => whist.request("POST /tables/{table_id}/join", { table_id: listing.id }).then(() => go(place));
  const hasRoom = listing.seats.some((chair) => chair.kind === "empty");
  const action = hasRoom ? button(t("join"), join, { class: "small primary", "data-key": listing.id }) : link(t("watch"), place, { class: "small" });
  return row(playerNames(listing), describeTable(listing), action);
}

function tournamentRow(tournament) {
  const action = link(t("tournament.see"), { tournament: tournament.id }, { class: "small" });
  return row(tournament.name, `${stateOf(tournament)} · ${describeTournament(tournament)}`, action);
}

function invitationRow({ id, inviter_name, table }, refresh) {
  const accept = () => whist.request("POST /invitations/{invitation_id}/accept", { invitation_id: id }).then(() => go({ table: table.id }));
  return row(t("invite.from", { name: inviter_name }), describeTable(table),
    button(t("join"), accept, { class: "small primary", "data-key": id }),
    iconButton("close", t("invite.decline"), () => whist.request("DELETE /invitations/{invitation_id}", { invitation_id: id }).then(refresh)),
  );
}
