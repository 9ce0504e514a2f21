// Before the game: who sits where.

import { withName } from "../lobby/account.js";
import { describeTable } from "../lobby/listings.js";
import { go } from "../navigation.js";
import { chairOf, hasRoom } from "../players.js";
import { chosen } from "../preferences.js";
import { newEntropy } from "../service.js";
import { button, rememberedChoice } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { titleBar } from "../ui/frame.js";
import { t } from "../words/index.js";
import { chat } from "./chat.js";
import { awaitedPlayers, inviting } from "./inviting.js";
import { noticeBar } from "./notice-bar.js";

export function waitingRoom(table, signal) {
  const summary = el("p.note");
  const chairs = el("div.chairs");
  const actions = el("div.inline");
  const seats = el("section.panel.stack", null, el("h2", null, t("waiting.seats")), summary, chairs, actions);
  const invitation = table.view.invite_code && inviting(table);
  const awaited = awaitedPlayers(table);
  // On a phone only the first panel is in sight, and a new table's host needs the link.
  const panels = amMaker(table.view) ? [invitation, seats] : [seats, invitation];
  const node = el("div.room", null,
    titleBar(t("waiting")),
    noticeBar(signal, { kinds: [], except: table.id }),
    el("div.room-panels", null, awaited.node, panels, chat(table, signal)),
  );

  function update() {
    const { view } = table;
    const team = (name, seats) => el("div", null, el("h3", null, t(`team.${name}`)), seats.map((seat) => drawChair(table, seat)));
    redraw(summary, describeTable(view), view.rules.partners === "cut" && ` · ${t("cut.for_partners")}`);
    redraw(chairs, team("ns", ["N", "S"]), team("ew", ["E", "W"]));
    redraw(actions, drawActions(table));
    awaited.update();
  }
  return { node, update };
}

const amMaker = (view) => Boolean(view.my_seat) && chairOf(view, view.my_seat).is_maker;

function drawChair(table, seat) {
  const { view, connected } = table;
  const chair = chairOf(view, seat);
  const [isMine, isEmpty, isHuman] = [seat === view.my_seat, chair.kind === "empty", chair.kind === "human"];
  const place = t(`seat.${seat}`);
  const send = (what, body) => table.live.send(what, { seat, ...body });
  const act = (name, action) => button(t(name), action, {
    class: "small", "aria-label": `${t(name)}: ${place}`, "data-key": `${name} ${seat}`,
  });
  const notes = [place, isMine && t("you"), isHuman && connected?.includes(seat) === false && !isMine && t("offline")];
  return el("div.chair", { class: isMine ? "mine" : chair.kind },
    el("p.note", null, notes.filter(Boolean).join(" · ")),
    el("strong", null, isHuman ? chair.name : t(isEmpty ? "chair.empty" : `bot.${chair.level}`)),
    el("div.row", null,
      view.my_seat ? !isMine && (!isHuman || amMaker(view)) && act("chair.sit", () => send("seat")) : isEmpty && act("chair.sit", () => withName(() => send("join"))),
      amMaker(view) && isEmpty && act("chair.bot", () => send("bots", { level: chosen("level") })),
      amMaker(view) && !isEmpty && !isMine && act("chair.remove", () => send("remove")),
    ),
  );
}

function drawActions(table) {
  const { view } = table;
  if (!view.my_seat) return el("p.note", null, t("watching"));
  const leave = button(t("leave"), () => {
    table.isLeaving = true;
    return table.live.send("leave").then(() => go({})).finally(() => (table.isLeaving = false));
  });
  if (!amMaker(view)) return [el("p.note.grow", null, t("waiting.for_maker")), leave];

  const needsBots = hasRoom(view);
  async function start() {
    if (needsBots) await table.live.send("bots", { level: chosen("level") });
    await table.live.send("start", { entropy: newEntropy() });
  }
  const startButton = button(t(needsBots ? "start.with_bots" : "start"), start, { class: "primary", "data-key": "start" });
  return [needsBots && rememberedChoice("level"), startButton, leave];
}
