// What surrounds the screens.

import { link, showAgain } from "../navigation.js";
import { explainOptions } from "../rules/describe.js";
import { variants } from "../rules/variants.js";
import { LANGUAGES, language, setLanguage, t } from "../words/index.js";
import { button, iconButton, openDialog } from "./controls.js";
import { el, icon } from "./dom.js";

export function backLink(label = t("lobby.back"), place = {}) {
  return link(icon("back"), place, { class: "round", "aria-label": label, title: label });
}

export function titleBar(title, back = backLink()) {
  return el("header.bar", null, back, el("h1", null, title), iconButton("help", t("help"), openHelp));
}

export function languageButtons() {
  const others = Object.keys(LANGUAGES).filter((code) => code !== language());
  function choose(code) {
    setLanguage(code);
    showAgain();
  }
  return others.map((code) => button(LANGUAGES[code].language, () => choose(code), { lang: code }));
}

export function openHelp() {
  const topic = (name) => el("section", null, el("h3", null, t(`help.${name}`)), el("p", null, t(`help.${name}.text`)));
  const game = (variant) => el("section", null,
    el("h3", null, variant.title),
    el("p", null, LANGUAGES[language()][`help.${variant.name}.text`]),
    el("details.house-rules", null, el("summary", null, t("rules.house")), explainOptions(variant)),
  );
  openDialog(t("help"), topic("play"), variants.map(game), topic("keys"));
}
