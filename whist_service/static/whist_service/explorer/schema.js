// Browses the schema. The type on show is the page's #fragment, so links and Back work.

import { el, redraw } from "../../web/ui/dom.js";
import { ask } from "./transport.js";

const INTROSPECTION = `{
  __schema {
    types {
      kind name description
      fields { name description type { ...Type } args { ...Input } }
      inputFields { ...Input }
      enumValues { name }
      possibleTypes { name }
    }
  }
}
fragment Input on __InputValue { name description defaultValue type { ...Type } }
fragment Type on __Type { kind name ofType { kind name ofType { kind name ofType { kind name ofType { kind name ofType { name } } } } } }`;
const ROOTS = ["Query", "Mutation", "Subscription"];

/** `onTry` gets a query for the field that the reader chose. */
export async function browseSchema(container, search, onTry) {
  const { data, errors } = await ask({ query: INTROSPECTION });
  if (errors) throw new Error(errors[0].message);
  const types = new Map(data.__schema.types.filter(({ name }) => !name.startsWith("__")).map((type) => [type.name, type]));

  function drawField(owner, field) {
    const onclick = () => onTry(queryFor(owner, field, types));
    const tryIt = ROOTS.includes(owner.name) && el("button", { onclick, "aria-label": `Try ${field.name}` }, "Try");
    return el("li", null, tryIt, signature(field), field.args?.map((each) => el("div.argument", null, signature(each))));
  }

  function drawType(type) {
    const members = type.possibleTypes?.map((each) => el("li", null, el("code", null, typeLink(each))));
    return [
      el("h3", null, type.name),
      el("p", null, type.description),
      el("ul", null, fieldsOf(type).map((field) => drawField(type, field)), members),
      el("code", null, type.enumValues?.map(({ name }) => name).join(" ")),
    ];
  }

  function drawMatches(word) {
    const matches = ({ name, description }) => `${name} ${description ?? ""}`.toLowerCase().includes(word);
    const found = [...types.values()].flatMap((type) => {
      const fields = fieldsOf(type).filter(matches).map((field) => drawField(type, field));
      return fields.length || matches(type) ? [el("h3", null, typeLink(type)), el("ul", null, fields)] : [];
    });
    return found.length ? found : el("p", null, "Nothing in the schema matches.");
  }

  function draw() {
    const word = search.value.trim().toLowerCase();
    const roots = el("div.roots", null, ROOTS.filter((name) => types.has(name)).map((name) => typeLink({ name })));
    redraw(container, roots, word ? drawMatches(word) : drawType(types.get(location.hash.slice(1)) ?? types.get("Query")));
    container.scrollTop = 0;
  }

  function showType() {
    search.value = "";
    draw();
    container.focus();
  }

  search.addEventListener("input", draw);
  addEventListener("hashchange", showType);
  container.addEventListener("click", ({ target }) => target.hash === location.hash && showType());
  draw();
}

const fieldsOf = (type) => type.fields ?? type.inputFields ?? [];
const named = (type) => (type.ofType ? named(type.ofType) : type);

/** The type as GraphQL writes it, in pieces, with `show` applied to its name. */
function spelled(type, show) {
  if (type.kind === "NON_NULL") return [...spelled(type.ofType, show), "!"];
  return type.kind === "LIST" ? ["[", ...spelled(type.ofType, show), "]"] : [show(type.name)];
}

const typeLink = (type) => spelled(type, (name) => el("a", { href: `#${name}` }, name));

function signature({ name, type, description, defaultValue }) {
  const fallback = defaultValue && defaultValue !== "null" ? ` = ${defaultValue}` : null;
  return [el("code", null, el("span.field", null, name), ": ", typeLink(type), fallback), el("p", null, description)];
}

/** A query that passes the field's required arguments, and selects its plain fields. */
function queryFor(root, field, types) {
  const required = field.args.filter(({ type, defaultValue }) => type.kind === "NON_NULL" && defaultValue === null);
  const list = (show) => (required.length ? `(${required.map(show).join(", ")})` : "");
  const declared = list(({ name, type }) => `$${name}: ${spelled(type, String).join("")}`);
  const passed = list(({ name }) => `${name}: $${name}`);
  return `${root.name.toLowerCase()} ${declared}${declared && " "}{\n  ${field.name}${passed}${selection(field, types, 1)}\n}`;
}

function selection(field, types, depth) {
  const isPlain = (each) => ["SCALAR", "ENUM"].includes(types.get(named(each.type).name).kind);
  if (isPlain(field)) return "";
  const fields = fieldsOf(types.get(named(field.type).name));
  const inner = fields.filter((each) => !each.args.length && (depth === 1 || isPlain(each)));
  const lines = inner.length ? inner.map((each) => each.name + selection(each, types, depth + 1)) : ["__typename"];
  const indent = "  ".repeat(depth);
  return ` {\n${lines.map((line) => `${indent}  ${line}\n`).join("")}${indent}}`;
}
