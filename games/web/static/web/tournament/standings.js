import { el } from "../ui/dom.js";
import { language, t } from "../words/index.js";

const MAX_SHOWN = 20;
const MAX_DECIMALS = 2;

/** One list, or in a Mitchell with two winners one for each direction. */
export function standingsTables({ final, rows }, myEntryId) {
  const title = t(final ? "standings.final" : "standings");
  if (!rows.some(({ direction }) => direction)) return standingsTable(title, rows, myEntryId);
  return ["NS", "EW"].map((direction) => {
    const field = rows.filter((row) => row.direction === direction).map((row) => ({ ...row, rank: row.direction_rank, shared: row.direction_shared }));
    const name = t(`team.${direction.toLowerCase()}`);
    return field.length > 0 && standingsTable(`${title}: ${name}`, field.sort((a, b) => a.rank - b.rank), myEntryId);
  });
}

/** The leaders, and my own entry wherever it stands. */
function standingsTable(title, rows, myEntryId) {
  const shown = rows.filter(({ entry }, index) => index < MAX_SHOWN || entry.id === myEntryId);
  const decimals = Math.max(0, ...shown.map(({ score }) => decimalsOf(score)));
  const line = ({ rank, shared, entry, score, no_prize }) => el("tr", { "aria-current": entry.id === myEntryId && "true" },
    el("td", null, rank, shared && "="),
    el("td", null, entry.name, no_prize && el("p.note", null, noPrize(entry, no_prize))),
    el("td", null, score.toLocaleString(language(), { minimumFractionDigits: decimals, maximumFractionDigits: decimals })),
  );
  const head = ["standings.place", "standings.name", "standings.score"].map((key) => el("th", { scope: "col" }, t(key)));
  return el("section.panel.stack", { "aria-label": title },
    el("h2", null, title),
    el("table.standings", null, el("thead", null, el("tr", null, head)), el("tbody", null, shown.map(line))),
  );
}

/** The service gives its reason in English, and that of bots needs no saying. */
const noPrize = ({ is_bot }, reason) => [t("standings.no_prize"), !is_bot && [" ", el("span", { lang: "en" }, reason)]];

const decimalsOf = (score) => score.toLocaleString("en", { maximumFractionDigits: MAX_DECIMALS }).split(".")[1]?.length ?? 0;
