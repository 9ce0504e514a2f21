// A form's field for each type of option. Each gives its `node`, and `show(value)`, and calls `set(value)` when it is changed.

import { checkbox, choice, field } from "../ui/controls.js";
import { el } from "../ui/dom.js";

const MAX_NUMBERS_TO_LIST = 5;

export const optionField = (option, set) => FIELDS[option.type](option, set);

const FIELDS = { boolean: booleanField, integer: integerField, choice: choiceField, list: listField };

function booleanField({ title }, set) {
  const node = checkbox(title);
  const input = node.querySelector("input");
  input.addEventListener("change", () => set(input.checked));
  return { node, show: (value) => (input.checked = Boolean(value)) };
}

function integerField({ title, minimum, maximum }, set) {
  const count = maximum - minimum + 1;
  if (count <= MAX_NUMBERS_TO_LIST) {
    const choices = Array.from({ length: count }, (_, index) => ({ value: minimum + index, title: minimum + index }));
    return choiceField({ title, choices }, set);
  }
  const node = field(title, { type: "number", min: minimum, max: maximum, inputmode: "numeric", oninput: () => set(input.value ? input.valueAsNumber : null) });
  const input = node.querySelector("input");
  return { node, show: (value) => input === document.activeElement || (input.value = value ?? "") };
}

function choiceField({ title, choices }, set) {
  const node = choice(title, null, choices.map((each) => [each.value, each.title]), null, ({ target }) => set(choices[target.selectedIndex].value));
  return { node, show: (value) => (node.querySelector("select").value = value) };
}

/** A menu for each item, and an empty one that adds another. Emptying a menu removes its item. */
function listField({ title, choices, minimum, maximum }, set) {
  const onchange = () => set(menus.map(({ value }) => value).filter(Boolean));
  const menus = Array.from({ length: maximum }, (_, index) => el("select", { "aria-label": `${title}: ${index + 1}`, onchange },
    index >= minimum && el("option", { value: "" }, "–"),
    choices.map((each) => el("option", { value: each.value }, each.title)),
  ));
  function show(values) {
    menus.forEach((menu, index) => Object.assign(menu, { value: values[index] ?? "", hidden: index > values.length }));
  }
  return { node: el("div.field", { role: "group", "aria-label": title }, el("span", null, title), el("div.menus", null, menus)), show };
}
