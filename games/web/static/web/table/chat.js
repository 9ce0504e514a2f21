// Chat, which the service keeps open before and after a game.

import { whist } from "../service.js";
import { field, form, submitButton } from "../ui/controls.js";
import { el, keepChildren, redraw } from "../ui/dom.js";
import { report } from "../ui/messages.js";
import { t } from "../words/index.js";

const MAX_LINE_LENGTH = 500;

export function chat(table, signal) {
  const lines = new Map();
  const log = el("div", { role: "log", "aria-label": t("chat"), tabindex: 0 });
  const unheard = el("p.failure", { role: "alert" });

  /** A line may come twice: in the answer or the history, and on the stream. */
  function add(...heard) {
    for (const line of heard) lines.set(line.id, line);
    const ids = [...lines.values()].sort((a, b) => Date.parse(a.at) - Date.parse(b.at)).map((line) => line.id);
    keepChildren(log, ids, (id) => el("p", null, el("bdi", null, lines.get(id).name), " ", lines.get(id).text));
    log.scrollTop = log.scrollHeight;
  }

  async function say({ text }, fields) {
    const line = await table.live.send("chat", { text });
    add(line);
    const names = table.view.seats.filter(({ user_id }) => line.hidden_from.includes(user_id)).map(({ name }) => name);
    redraw(unheard, names.length > 0 && t("chat.hidden_from", { names: names.join(", ") }));
    fields.reset();
  }

  // Chat is not in the table's log, so a stream that reconnects doesn't replay it.
  const loadHistory = () => whist.request("GET /tables/{table_id}/chat", { table_id: table.id, limit: 50 })
    .then(({ items }) => add(...items.reverse()), report);
  table.addEventListener("open", loadHistory, { signal });
  table.addEventListener("chat", ({ detail }) => add(detail), { signal });
  loadHistory();

  const input = field(t("chat.line"), { name: "text", required: true, maxLength: MAX_LINE_LENGTH, autocomplete: "off" });
  return el("section.panel.stack.chat", null,
    el("h2", null, t("chat")),
    el("p.note", null, t("chat.note")),
    log,
    unheard,
    table.view.my_seat && form("inline", say, input, submitButton(t("chat.send"), { class: null })),
  );
}
