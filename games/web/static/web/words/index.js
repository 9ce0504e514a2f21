// The page's language. To add one, translate en.js and list it here.

import { recall, remember } from "../preferences.js";
import en from "./en.js";
import nb from "./nb.js";

export const LANGUAGES = { en, nb };

const FIELD_NOUNS = { text: "message", user_id: "id", details: "text", email: "email address" };

export function language() {
  const wanted = [recall("language") ?? "", ...navigator.languages];
  const codes = wanted.map((tag) => tag.split("-")[0].replace(/^n[no]$/, "nb"));
  return codes.find((code) => Object.hasOwn(LANGUAGES, code)) ?? "en";
}

export const setLanguage = (code) => remember("language", code);

/** t("turn.other", { name }). With a `count` of 1, the key's `.one` form is used if there is one. */
export function t(key, values = {}) {
  const words = LANGUAGES[language()];
  const text = (values.count === 1 && words[`${key}.one`]) || (words[key] ?? key);
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** An error in the page's language, by its stable code; failing that, or where it is about a field, in the service's own words. */
export function explain(error) {
  return (!error.field && LANGUAGES[language()][`error.${error.code}`]) || withoutField(error);
}

/** An error begins with its field's name in the API: "username: it is taken." becomes "That username is taken." */
function withoutField({ message, field }) {
  if (!message.startsWith(`${field}: `)) return message;
  const cause = message.slice(field.length + 2);
  const sentence = language() === "en" ? cause.replace(/^it\b|\bit(?=\.$)/, `that ${FIELD_NOUNS[field] ?? field}`) : cause;
  return sentence.replace(/^./, (first) => first.toUpperCase());
}

/** The reason for a hint, in the same way. */
export function explainHint(hint) {
  return LANGUAGES[language()][`hint.why.${hint.code}`] ?? hint.reason;
}

/** "ace of spades", or for several of one suit "10, 8 of clubs". */
export function cardName(...cards) {
  const ranks = cards.map(([, rank]) => (/\d/.test(rank) ? rank : t(`rank.${rank}`)));
  return t("card", { rank: ranks.join(", "), suit: t(`suit.${cards[0][0]}`) });
}

export const decimal = (number) => number.toLocaleString(language(), { maximumFractionDigits: 1 });

export const percent = (number) => (number / 100).toLocaleString(language(), { style: "percent", maximumFractionDigits: 1 });

const UNITS = [["day", 86_400], ["hour", 3600], ["minute", 60], ["second", 1]];

export function duration(seconds, unitDisplay = "long") {
  const [unit, size] = UNITS.find(([, length]) => seconds >= 1.5 * length) ?? UNITS.at(-1);
  return new Intl.NumberFormat(language(), { style: "unit", unit, unitDisplay }).format(Math.round(seconds / size));
}

/** A date such as "2027-01-05", which is the same day in every time zone. */
export const calendarDay = (date) => day(`${date}T12:00`);

/** "5 Jan", with the year unless it is this one. */
export function day(time) {
  const date = new Date(time);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString(language() === "en" ? "en-GB" : language(), { day: "numeric", month: "short", year });
}
