// For a player who is suspended, or whose token no longer works.

import { signInForm } from "../lobby/account.js";
import { showAgain } from "../navigation.js";
import { anonymous } from "../service.js";
import { lastUsername, signOut } from "../session.js";
import { button } from "../ui/controls.js";
import { el } from "../ui/dom.js";
import { languageButtons } from "../ui/frame.js";
import { t } from "../words/index.js";

export async function showSignedOut(root, why) {
  const { support_url } = await anonymous.request("GET /service");
  const leave = () => signOut().then(showAgain);
  const ways = why === "suspended"
    ? el("div.row", null, button(t("retry"), showAgain), button(t("account.log_out"), leave))
    : [signInForm(lastUsername()), el("hr"), button(t("session.as_guest"), leave)];
  root.append(el("div.lobby.centred", null,
    el("section.panel.stack.narrow", null,
      el("h1", null, t(`session.${why}`)),
      el("p", null, t(`session.${why}.text`)),
      ways,
      support_url && el("a", { href: support_url }, t("session.support")),
    ),
    el("footer", null, languageButtons()),
  ));
}
