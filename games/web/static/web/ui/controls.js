// Buttons, forms and dialogs that all screens share.

import { CHOICES, chosen, remember } from "../preferences.js";
import { explain, t } from "../words/index.js";
import { el, icon } from "./dom.js";
import { report, toast } from "./messages.js";

/** While its action runs a second press does nothing, and a failure is shown. */
export function button(label, action, attributes) {
  let busy = false;
  async function onclick() {
    if (busy) return;
    busy = true;
    try {
      await action();
    } catch (error) {
      report(error);
    }
    busy = false;
  }
  const key = typeof label === "string" && label;
  return el("button.button", { type: "button", "data-key": key, onclick, ...attributes }, label);
}

export function iconButton(name, label, action) {
  return button(icon(name), action, { class: "round", "aria-label": label, title: label, "data-key": name });
}

/** `submit` gets the fields' values by name, and the form. A failure is shown inside the form. */
export function form(className, submit, ...children) {
  const failure = el("p.failure", { role: "alert" });
  let busy = false;
  async function onsubmit(event) {
    event.preventDefault();
    if (busy) return;
    busy = true;
    failure.textContent = "";
    try {
      await submit(Object.fromEntries(new FormData(event.target)), event.target);
    } catch (error) {
      failure.textContent = explain(error);
      failure.scrollIntoView({ block: "nearest" });
    }
    busy = false;
  }
  return el("form", { class: className, onsubmit }, children, failure);
}

export const submitButton = (label, attributes) => el("button.button", { class: "primary", ...attributes }, label);

export const field = (label, attributes) => el("label.field", null, el("span", null, label), el("input", attributes));

/** A link to pass on, with the buttons that copy and share it. */
export function linkToShare(label, url) {
  const shown = field(label, { value: url, readonly: true, onfocus: ({ target }) => target.select() });
  async function copy() {
    shown.querySelector("input").focus();
    // Browsers offer the clipboard only over HTTPS and on localhost.
    if (navigator.clipboard) await navigator.clipboard.writeText(url);
    else document.execCommand("copy");
    toast(t("invite.copied"));
  }
  const share = () => navigator.share({ url }).catch(() => {}); // It fails when the player closes the sheet.
  return el("div.inline", null, shown, button(t("invite.copy"), copy, { class: "primary" }), navigator.share && button(t("invite.share"), share));
}

export const checkbox = (label, name) => el("label.check", null, el("input", { type: "checkbox", name }), label);

/** `options` are [value, label] pairs. */
export function choice(label, name, options, selected, onchange) {
  const items = options.map(([value, text]) => el("option", { value, selected: value === selected }, text));
  return el("label.field", null, el("span", null, label), el("select", { name, onchange }, items));
}

export function rememberedChoice(name) {
  const options = CHOICES[name].map((value) => [value, t(`${name}.${value}`)]);
  return choice(t(name), name, options, chosen(name), ({ target }) => remember(name, target.value));
}

/** A modal dialog, which goes when it is closed or the screen changes. */
export function openDialog(title, ...children) {
  const heading = el("header", null, el("h2", null, title), iconButton("close", t("close"), () => dialog.close()));
  const toasts = el("div.toasts", { role: "alert" });
  const dialog = el("dialog.panel", { "aria-label": title, onclose: () => dialog.remove() }, heading, children, toasts);
  document.getElementById("screen").append(dialog);
  dialog.showModal();
  return dialog;
}
