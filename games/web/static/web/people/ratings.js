// Ratings, in words.

import { whist } from "../service.js";
import { me } from "../session.js";
import { el, redraw } from "../ui/dom.js";
import { report } from "../ui/messages.js";
import { sleep } from "../ui/sleep.js";
import { t } from "../words/index.js";

export const signed = (number) => (number > 0 ? `+${number}` : number < 0 ? `−${-number}` : "±0");

export const describeRating = ({ rating, provisional }) => `${rating}${provisional ? "?" : ""}`;

export const howToBeRated = () => el("p.note", null, t(me.is_guest ? "rating.how.guest" : "rating.how"));

export const describeChange = ({ before, after }) => `${after} (${signed(after - before)})`;

/** Why a game changed a rating less than usual, if it did. */
export const changeNote = ({ reason }) => reason !== "full" && t(`rating.reason.${reason}`);

/** What a game did to my rating. The service counts it a moment after its end. */
export function ratingChange({ id, variant }, signal) {
  const node = el("p");
  async function look() {
    for (let pause = 500; pause <= 8000 && !signal.aborted; pause *= 2) {
      const { items } = await whist.request("GET /players/{user_id}/ratings/{variant}", { user_id: me.id, variant, limit: 100 });
      const change = items.find(({ table_id }) => table_id === id);
      if (change) return redraw(node, el("strong", null, t("rating.now", { rating: describeChange(change) })), " ", changeNote(change));
      await sleep(pause);
    }
  }
  look().catch(report);
  return node;
}
