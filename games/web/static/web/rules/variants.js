// The games that the service plays, with their options and presets. The client knows none of them by name.

import { recall } from "../preferences.js";
import { anonymous } from "../service.js";
import { language } from "../words/index.js";

export let variants = [];
let loadedIn = null;

/** Titles and help come in the page's language. */
export async function loadVariants() {
  const wanted = language();
  if (loadedIn === wanted) return;
  const { items } = await anonymous.request("GET /variants");
  if (language() === wanted) [variants, loadedIn] = [items, wanted];
}

export const variantNamed = (name) => variants.find((each) => each.name === name);

export const titleOf = (name) => variantNamed(name).title;

export const chosenVariant = () => variantNamed(recall("variant")) ?? variants[0];

export const applies = ({ needs }, rules) => !needs || rules[needs.option] === needs.value;

/** `rules` with these changes. An option that is turned on turns off those that it excludes. */
export function withOptions(variant, rules, changes) {
  const changed = { ...rules };
  for (const { name, excludes } of variant.options.filter((option) => option.name in changes)) {
    changed[name] = changes[name];
    if (changes[name]) for (const other of excludes) changed[other] = null;
  }
  return changed;
}

/** What to send as a new table's `rules`. */
export function toSend(variant, rules) {
  const sent = variant.options.filter((option) => (rules[option.name] ?? null) !== null && applies(option, rules));
  return Object.fromEntries(sent.map(({ name }) => [name, rules[name]]));
}
