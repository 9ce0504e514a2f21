// My name, and signing in.

import { showAgain } from "../navigation.js";
import { whist } from "../service.js";
import { me, rename } from "../session.js";
import { button, field, form, openDialog, submitButton } from "../ui/controls.js";
import { el } from "../ui/dom.js";
import { t } from "../words/index.js";

export const nameField = (value = me.name) => field(t("account.name"), { name: "name", value, required: true, autocomplete: "nickname" });

export function openAccount() {
  const naming = form("inline", ({ name }) => rename(name).then(showAgain), nameField(), submitButton(t("account.save")));
  openDialog(t("account"), naming, el("hr"), me.is_guest ? signingIn({ mayRegister: true }) : signedIn());
}

export const openSignIn = () => openDialog(t("account.log_in"), signingIn({ mayRegister: false }));

function signingIn({ mayRegister }) {
  async function submit({ isNew, ...credentials }) {
    try {
      await (isNew ? whist.register(credentials) : whist.logIn(credentials));
    } catch (error) {
      throw error.code === "unauthenticated" ? new Error(t("account.wrong")) : error;
    }
    showAgain();
  }
  return form("stack", submit,
    mayRegister && el("p.note", null, t("account.note")),
    el("div.fields", null,
      field(t("account.username"), { name: "username", required: true, autocomplete: "username", autocapitalize: "none" }),
      field(t("account.password"), { name: "password", required: true, autocomplete: "current-password", type: "password" }),
    ),
    el("div.row", null,
      submitButton(t("account.log_in")),
      mayRegister && submitButton(t("account.register"), { class: null, name: "isNew", value: "yes" }),
    ),
  );
}

export function signedIn() {
  return [el("p", null, t("account.signed_in", me)), button(t("account.log_out"), () => whist.logOut().then(showAgain))];
}
