// Choosing a game: a variant as it is, or one of its presets.

import { recall, remember } from "../preferences.js";
import { choice } from "../ui/controls.js";
import { t } from "../words/index.js";
import { chosenVariant, variants, withOptions } from "./variants.js";

export function variantChoice() {
  const options = variants.map(({ name, title }) => [name, title]);
  return choice(t("variant"), "variant", options, chosenVariant().name, ({ target }) => remember("variant", target.value));
}

/** Gives its `node`, and `picked()`: the variant, and the rules that its form starts from. */
export function gameChoice() {
  const games = variants.flatMap((variant) => [{ variant, preset: null }, ...variant.presets.map((preset) => ({ variant, preset }))]);
  const last = games.findLastIndex(({ variant, preset }) => variant === chosenVariant() && (!preset || preset.name === recall("preset")));
  const selected = () => games[node.querySelector("select").selectedIndex];
  const node = choice(t("variant"), "game", games.map(({ variant, preset }, index) => [index, (preset ?? variant).title]), last, () => {
    remember("variant", selected().variant.name);
    remember("preset", selected().preset?.name ?? "");
  });

  function picked() {
    const { variant, preset } = selected();
    // Here players pick their own seats, so a cut is for those who ask for one.
    return { variant, rules: withOptions(variant, variant.defaults, { partners: "seats", ...preset?.rules }) };
  }
  return { node, picked };
}
