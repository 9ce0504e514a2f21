// Where an organiser's link leads: entering, the wait between rounds, and the standings.

import { describeTournament, stateOf } from "../lobby/listings.js";
import { isFull, myPart } from "../tournament/entry.js";
import { followTournament, isOver } from "../tournament/follow.js";
import { victory } from "../tournament/outlook.js";
import { standingsTables } from "../tournament/standings.js";
import { el, redraw } from "../ui/dom.js";
import { backLink, languageButtons } from "../ui/frame.js";
import { report } from "../ui/messages.js";
import { language, t } from "../words/index.js";

export async function showTournament(root, place, signal) {
  const [heading, part, results] = [el("div.verdict"), el("div.stack"), el("div.contents")];
  let previous;

  function draw(tournament, standings) {
    // Others enter all the while, and that must not wipe what I am typing.
    const mine = concernsMe(tournament, standings);
    if (mine !== previous) keepingFields(part, () => redraw(part, myPart(tournament, standings, place.partner, () => refresh())));
    previous = mine;
    document.title = `${tournament.name} · Whist`;
    redraw(heading,
      el("h1", null, tournament.name),
      el("p.note", null, describeTournament(tournament)),
      el("p", null, stateOf(tournament), nextStart(tournament)),
      Boolean(tournament.description) && el("p.description", null, tournament.description),
    );
    redraw(results, standings && standingsTables(standings, tournament.my_entry?.entry.id));
  }

  const refresh = await followTournament(place.tournament, signal, draw, report);
  root.append(el("div.lobby.tournament", null,
    el("header", null, backLink(), languageButtons()),
    el("section.panel.stack", null, heading, part),
    results,
  ));
}

/** The tournament may fill up while I fill in its form. */
function keepingFields(part, change) {
  const fields = [...part.querySelectorAll("input[name]")];
  change();
  for (const { name, value, checked } of fields) Object.assign(part.querySelector(`input[name="${name}"]`) ?? {}, { value, checked });
}

function concernsMe(tournament, standings) {
  const { my_entry, status, registration_open, individuals } = tournament;
  const prospects = my_entry ? [standings?.total_rounds, victory(tournament, standings)] : isFull(tournament);
  return JSON.stringify([my_entry, prospects, status, registration_open, individuals]);
}

function nextStart(tournament) {
  const at = tournament.current_round ? tournament.next_round_at : tournament.starts_at;
  if (!at || isOver(tournament)) return null;
  const time = new Date(at).toLocaleString(language(), { day: "numeric", month: "long", hour: "numeric", minute: "2-digit" });
  return ` · ${t(tournament.current_round ? "tournament.goes_on" : "tournament.starts", { time })}`;
}
