// A table's rules, in words.

import { el } from "../ui/dom.js";
import { t } from "../words/index.js";
import { variantNamed } from "./variants.js";

/** These are told in other ways: as the game's length, and by who sits where. */
const TOLD_APART = ["target", "hands", "partners"];

const isSame = (one, other) => String(one) === String(other);

/** The title of the preset that these rules follow, or else the variant's. A number of hands may replace a preset's target. */
export function gameTitle({ variant, rules }) {
  const { title, presets } = variantNamed(variant);
  const holds = ([name, value]) => isSame(rules[name], value) || (name === "target" && rules.hands);
  return presets.find((preset) => Object.entries(preset.rules).every(holds))?.title ?? title;
}

export const describeLength = ({ target, hands }) => (hands ? t("length.hands", { count: hands }) : t("length.target", { target }));

/** The options that differ from the variant's own. */
function houseRules({ variant, rules }) {
  const { options, defaults } = variantNamed(variant);
  return options.filter(({ name }) => !TOLD_APART.includes(name) && !isSame(rules[name] ?? defaults[name], defaults[name]));
}

function describeOption({ name, title, type, choices }, rules) {
  const shown = (value) => choices.find((each) => each.value === value)?.title ?? value;
  if (type === "boolean") return rules[name] ? title : t("rules.off", { title });
  return `${title}: ${[rules[name]].flat().map(shown).join(", ")}`;
}

/** ["Honours", "Rubber"]. */
export const describeHouseRules = (game) => houseRules(game).map((option) => describeOption(option, game.rules));

/** The house rules of one table, each with what it means. */
export const explainHouseRules = (game) => definitions(houseRules(game).map((option) => [describeOption(option, game.rules), option.help]));

/** Every preset and option that a variant has. */
export function explainOptions({ name, presets, options }) {
  const describePreset = ({ rules }) => [describeLength(rules), ...describeHouseRules({ variant: name, rules })].join(" · ");
  return definitions([...presets.map((preset) => [preset.title, describePreset(preset)]), ...options.map(({ title, help }) => [title, help])]);
}

function definitions(pairs) {
  return pairs.length > 0 && el("dl.definitions", null, pairs.map(([term, meaning]) => [el("dt", null, term), el("dd.note", null, meaning)]));
}
