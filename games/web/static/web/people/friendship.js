// The buttons that change my friendship with a player.

import { withName } from "../lobby/account.js";
import { whist } from "../service.js";
import { button } from "../ui/controls.js";
import { t } from "../words/index.js";

const ACTIONS = {
  none: [["friend.add", "PUT"]],
  received: [["friend.accept", "PUT"], ["invite.decline", "DELETE"]],
  sent: [["friend.withdraw", "DELETE"]],
  friends: [["friend.remove", "DELETE"]],
};

export function friendshipButtons({ id, friendship }, onChange) {
  return ACTIONS[friendship ?? "none"].map(([name, method]) => {
    const change = () => whist.request(`${method} /me/friends/{user_id}`, { user_id: id }).then(onChange);
    return button(t(name), method === "PUT" ? () => withName(change) : change, { class: method === "PUT" ? "small primary" : "small", "data-key": `${name} ${id}` });
  });
}
