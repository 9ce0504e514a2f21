// The part of a form that chooses a table's rules. The game and its length are in sight, and every option is under "House rules".

import { choice } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { t } from "../words/index.js";
import { gameChoice } from "./choices.js";
import { describeHouseRules, describeLength } from "./describe.js";
import { optionField } from "./fields.js";
import { applies, toSend, withOptions } from "./variants.js";

const USUAL_LENGTHS = [{ hands: 1 }, ...[5, 7, 9, 13].map((target) => ({ target }))];

/** Gives its `node`, and `read()`: the `variant` and `rules` of a new table. */
export function rulesForm() {
  const game = gameChoice();
  const length = choice(t("length"), null, [], null, ({ target }) => change(lengths[target.selectedIndex]));
  const [inForce, list] = [el("span.note"), el("div.stack")];
  const details = el("details.house-rules", null, el("summary", null, t("rules.house"), inForce), list);
  let variant, rules, fields, lengths;

  function startOver() {
    ({ variant, rules } = game.picked());
    fields = variant.options.map((option) => {
      const { node, show } = optionField(option, (value) => change({ [option.name]: value }));
      return { option, show, node: el("div", null, node, el("p.note", null, option.help)) };
    });
    list.replaceChildren(...fields.map(({ node }) => node));
    change({});
  }

  function change(changes) {
    rules = withOptions(variant, rules, changes);
    if (!rules.target && !rules.hands) rules.target = variant.defaults.target;
    for (const { option, node, show } of fields) {
      node.hidden = !applies(option, rules);
      show(rules[option.name]);
    }
    redraw(inForce, describeHouseRules({ variant: variant.name, rules: toSend(variant, rules) }).join(" · "));
    showLength();
  }

  function showLength() {
    const isCurrent = (each) => describeLength(each) === describeLength(rules);
    lengths = USUAL_LENGTHS.some(isCurrent) ? USUAL_LENGTHS : [...USUAL_LENGTHS, { target: rules.target, hands: rules.hands }];
    const menu = length.querySelector("select");
    redraw(menu, lengths.map((each) => el("option", null, describeLength(each))));
    menu.selectedIndex = lengths.findIndex(isCurrent);
  }

  game.node.addEventListener("change", startOver);
  // A browser can't point to a bad value that is folded away.
  details.addEventListener("invalid", () => (details.open = true), { capture: true });
  startOver();
  return { node: [el("div.fields", null, game.node, length), details], read: () => ({ variant: variant.name, rules: toSend(variant, rules) }) };
}
