// Before the game: who sits where, and inviting the rest.

import { describeTable } from "../lobby/listings.js";
import { address, go } from "../navigation.js";
import { chairOf } from "../players.js";
import { chosen } from "../preferences.js";
import { newEntropy } from "../service.js";
import { button, field, form, rememberedChoice, submitButton } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { titleBar } from "../ui/frame.js";
import { toast } from "../ui/messages.js";
import { t } from "../words/index.js";
import { chat } from "./chat.js";

export function waitingRoom(table, signal) {
  const summary = el("p.note");
  const chairs = el("div.chairs");
  const actions = el("div.inline");
  const node = el("div.room", null, titleBar(t("waiting")), el("div.room-panels", null,
    el("section.panel.stack", null, el("h2", null, t("waiting.seats")), summary, chairs, actions),
    el("div.stack", null, table.view.invite_code && inviting(table), chat(table, signal)),
  ));

  function update() {
    const { view } = table;
    const team = (name, seats) => el("div", null, el("h3", null, t(`team.${name}`)), seats.map((seat) => drawChair(table, seat)));
    redraw(summary, describeTable(view), view.rules.partners === "cut" && ` · ${t("rule.partners.cut")}`);
    redraw(chairs, team("ns", ["N", "S"]), team("ew", ["E", "W"]));
    redraw(actions, drawActions(table));
  }
  return { node, update };
}

const amMaker = (view) => Boolean(view.my_seat) && chairOf(view, view.my_seat).is_maker;

function drawChair(table, seat) {
  const { view, connected } = table;
  const chair = chairOf(view, seat);
  const [isMine, isEmpty, isHuman] = [seat === view.my_seat, chair.kind === "empty", chair.kind === "human"];
  const place = t(`seat.${seat}`);
  const act = (name, what, body) => button(t(name), () => table.live.send(what, { seat, ...body?.() }), {
    class: "small", "aria-label": `${t(name)}: ${place}`, "data-key": `${name} ${seat}`,
  });
  const notes = [place, isMine && t("you"), isHuman && connected?.includes(seat) === false && !isMine && t("offline")];
  return el("div.chair", { class: isMine ? "mine" : chair.kind },
    el("p.note", null, notes.filter(Boolean).join(" · ")),
    el("strong", null, isHuman ? chair.name : t(isEmpty ? "chair.empty" : `bot.${chair.level}`)),
    el("div.row", null,
      view.my_seat ? !isMine && (!isHuman || amMaker(view)) && act("chair.sit", "seat") : isEmpty && act("chair.sit", "join"),
      amMaker(view) && isEmpty && act("chair.bot", "bots", () => ({ level: chosen("level") })),
      amMaker(view) && !isEmpty && !isMine && act("chair.remove", "remove"),
    ),
  );
}

function drawActions(table) {
  const { view } = table;
  if (!view.my_seat) return el("p.note", null, t("watching"));
  const leave = button(t("leave"), () => table.live.send("leave").then(() => go({})));
  if (!amMaker(view)) return [el("p.note.grow", null, t("waiting.for_maker")), leave];

  const hasRoom = view.seats.some((chair) => chair.kind === "empty");
  async function start() {
    if (hasRoom) await table.live.send("bots", { level: chosen("level") });
    await table.live.send("start", { entropy: newEntropy() });
  }
  const startButton = button(t(hasRoom ? "start.with_bots" : "start"), start, { class: "primary", "data-key": "start" });
  return [hasRoom && rememberedChoice("level"), startButton, leave];
}

function inviting(table) {
  const code = table.view.invite_code;
  const url = location.origin + address({ invite: code });
  const linkField = field(t("invite.link"), { value: url, readonly: true, onfocus: ({ target }) => target.select() });

  async function copy() {
    linkField.querySelector("input").focus();
    // Browsers offer the clipboard only over HTTPS and on localhost.
    if (navigator.clipboard) await navigator.clipboard.writeText(url);
    else document.execCommand("copy");
    toast(t("invite.copied"));
  }

  async function invite({ username }, fields) {
    await table.live.send("invitations", { username });
    fields.reset();
    toast(t("invite.sent", { name: username }));
  }

  const username = field(t("invite.username"), { name: "username", required: true, autocomplete: "off", autocapitalize: "none" });
  return el("section.panel.stack", null,
    el("h2", null, t("invite")),
    el("div.inline", null, linkField, button(t("invite.copy"), copy, { class: "primary" })),
    el("p", null, el("span.note", null, t("invite.code"), " "), el("span.code", null, code)),
    form("inline", invite, username, submitButton(t("invite.send"), { class: null })),
  );
}
