// Hides the questions that do not apply to the kind of tournament that is chosen.
import "./zone.js";

const games = JSON.parse(document.getElementById("games").textContent);
const chosen = (name) => document.querySelector(`input[name=${name}]:checked`)?.value;

function showWhatApplies() {
  const holds = {
    ...games[chosen("variant")],
    [chosen("venue")]: true,
    [chosen("format")]: true,
    totals: chosen("format") !== "knockout",
    alone: chosen("individuals") === "True",
  };
  for (const part of document.querySelectorAll("[data-only]")) {
    part.hidden = !part.dataset.only.split(" ").every((condition) => holds[condition]);
  }
}

// Online, players mostly enter by a link. The box follows the venue until the organiser has touched it.
const selfEntry = document.querySelector("input[name=open_registration]");
let isChosen = false;
addEventListener("change", ({ target }) => {
  isChosen ||= target === selfEntry;
  if (target.name === "venue" && !isChosen) selfEntry.checked = target.value === "online";
});

addEventListener("change", showWhatApplies);
showWhatApplies();
