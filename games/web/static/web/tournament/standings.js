import { el } from "../ui/dom.js";
import { language, t } from "../words/index.js";

const MAX_SHOWN = 20;

/** The leaders, and my own entry wherever it stands. */
export function standingsTable({ final, rows }, myEntryId) {
  const title = t(final ? "standings.final" : "standings");
  const shown = rows.filter(({ entry }, index) => index < MAX_SHOWN || entry.id === myEntryId);
  const line = ({ rank, shared, entry, score }) => el("tr", { "aria-current": entry.id === myEntryId && "true" },
    el("td", null, `${rank}${shared ? "=" : ""}`),
    el("td", null, entry.name),
    el("td", null, score.toLocaleString(language(), { maximumFractionDigits: 2 })),
  );
  const head = ["standings.place", "standings.name", "standings.score"].map((key) => el("th", { scope: "col" }, t(key)));
  return el("section.panel.stack", { "aria-label": title },
    el("h2", null, title),
    el("table.standings", null, el("thead", null, el("tr", null, head)), el("tbody", null, shown.map(line))),
  );
}
