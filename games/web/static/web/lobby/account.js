// My name, making an account, and signing in.

import { showAgain } from "../navigation.js";
import { pushSwitch } from "../push.js";
import { whist } from "../service.js";
import { isUnnamed, me, rename, signOut } from "../session.js";
import { isOver } from "../tournament/follow.js";
import { button, field, form, openDialog, submitButton } from "../ui/controls.js";
import { el } from "../ui/dom.js";
import { toast } from "../ui/messages.js";
import { t } from "../words/index.js";

const MAX_NAME_LENGTH = 60;

/** Empty for a new guest: others can do nothing with a table of "Guest". */
export function nameField(attributes) {
  const value = isUnnamed() ? "" : me.name;
  return field(t("account.name"), { name: "name", value, required: true, maxLength: MAX_NAME_LENGTH, autocomplete: "nickname", ...attributes });
}

/** Asks a new guest for a name first. */
export async function withName(action) {
  if (!isUnnamed()) return action();
  const submit = ({ name }) => rename(name).then(action).then(() => dialog.close());
  const dialog = openDialog(t("account.who"), form("inline", submit, nameField({ autofocus: true }), submitButton(t("account.continue"))));
}

export function openAccount() {
  const naming = form("inline", ({ name }) => rename(name).then(showAgain), nameField(), submitButton(t("account.save")));
  const then = (open) => () => {
    dialog.close();
    open(naming.elements.name.value);
  };
  const asGuest = () => [
    el("p.note", null, t("account.note")),
    el("div.row", null, button(t("account.register"), then(openRegistration), { class: "primary" }), button(t("account.log_in"), then(openSignIn))),
  ];
  const asAccount = () => [
    el("div.row.apart", null, signedIn()),
    !me.email && el("p.note", null, t("account.no_email")),
    el("a", { href: "/account/" }, t("account.manage")),
  ];
  const dialog = openDialog(t("account"), naming, el("hr"), me.is_guest ? asGuest() : asAccount(), pushSwitch());
}

function openRegistration(typedName) {
  async function register({ name, email, ...credentials }) {
    await rename(name.trim() || (isUnnamed() ? "Guest" : "")); // The service names a "Guest" after their username.
    await whist.register({ ...credentials, email: email || null });
    showAgain();
    if (email) toast(t("account.confirm", { email }));
  }
  openDialog(t("account.register"), form("stack", register,
    nameField({ value: typedName, required: false }),
    credentialFields("new-password"),
    field(t("account.email"), { name: "email", type: "email", maxLength: 254, autocomplete: "email" }),
    el("p.note", null, t("account.email.note")),
    submitButton(t("account.register")),
  ));
}

export function openSignIn() {
  const note = el("p.note", null, t("account.brings_games"));
  openDialog(t("account.log_in"), signInForm(), note);
  whist.request("GET /tournaments", { mine: true }).then(({ items }) => {
    const entered = items.find((each) => each.my_entry && !isOver(each));
    if (entered) note.after(el("p.failure", null, t("account.leaves_entry", entered)));
  }, () => {});
}

export function signInForm(username = "") {
  async function logIn(credentials) {
    try {
      await whist.logIn(credentials);
    } catch (error) {
      throw error.code === "unauthenticated" ? new Error(t(credentials.username.includes("@") ? "account.wrong.email" : "account.wrong")) : error;
    }
    showAgain();
  }
  return form("stack", logIn,
    credentialFields("current-password", username),
    el("div.row.apart", null, submitButton(t("account.log_in")), el("a", { href: "/account/forgot-password" }, t("account.forgot"))),
  );
}

function credentialFields(autocomplete, value = "") {
  return el("div.fields", null,
    field(t("account.username"), { name: "username", value, required: true, maxLength: MAX_NAME_LENGTH, autocomplete: "username", autocapitalize: "none" }),
    field(t("account.password"), { name: "password", required: true, autocomplete, type: "password" }),
  );
}

export function signedIn() {
  return [el("p", null, t("account.signed_in", me)), button(t("account.log_out"), () => signOut().then(showAgain))];
}
