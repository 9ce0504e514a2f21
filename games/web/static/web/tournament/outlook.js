// What my entry's state means for me, in words: on the tournament's page, and after a game.

import { link } from "../navigation.js";
import { el } from "../ui/dom.js";
import { t } from "../words/index.js";
import { isOver } from "./follow.js";

export function outlook(tournament, standings) {
  const mine = tournament.my_entry;
  if (!mine) return null;
  if (mine.state === "playing" && mine.table_id) return link(t("notice.go"), { table: mine.table_id }, { class: "primary" });
  return el("p", null, sentences(tournament, standings).filter(Boolean).map((key) => t(key, mine)).join(" "));
}

function sentences(tournament, standings) {
  const { state, round, entry, table_number, too_late_for_a_prize } = tournament.my_entry;
  const online = tournament.venue === "online";
  const stay = online && "entry.stay";
  // In a hall, someone who is left without a partner is not in the draw.
  const needsPartner = entry.seeks_partner && !online;

  function afterThisRound() {
    if (round === standings?.total_rounds) return ["entry.last_round"];
    return [entry.bye_in_round === round + 1 && "entry.bye.next", stay];
  }

  switch (state) {
    case "waiting_list":
      return ["entry.waiting", tournament.current_round ? "entry.waiting.begun" : "entry.waiting.before"];
    case "awaiting_draw":
      if (!tournament.current_round) return ["entry.awaiting_start", stay];
      return [needsPartner ? "entry.late.alone" : "entry.late", too_late_for_a_prize && "entry.late.no_prize", stay];
    case "drawn":
      return online ? ["entry.drawn", stay] : ["entry.at_table"];
    case "playing":
      if (online) return ["entry.awaiting_result"];
      return [table_number ? "entry.at_table" : "entry.own_card"];
    case "bye":
      return [tournament.format === "knockout" ? "entry.bye.through" : "entry.bye", ...afterThisRound()];
    case "match_over":
      return ["entry.match_over", ...afterThisRound()];
    case "finished":
      return [isOver(tournament) ? `entry.${tournament.status}` : "entry.no_more", victory(tournament, standings)];
    default:
      return [`entry.${state}`];
  }
}

/** The key that tells me that I came first, if I did. A Mitchell may have a winner in each direction. */
export function victory({ my_entry }, standings) {
  const row = standings?.final && standings.rows.find(({ entry }) => entry.id === my_entry?.entry.id);
  if (!row || row.no_prize || (row.direction_rank ?? row.rank) !== 1) return null;
  return (row.direction ? row.direction_shared : row.shared) ? "entry.won.shared" : "entry.won";
}
