// The kinds of sheet, as the server describes them.

import { call } from "../lib/server.js";
import { t } from "../lib/words.js";

/** @import { Pad, Sheet } from "../lib/types.js" */

/** @type {Pad[]} */
export let pads = [];

/** Call it after `loadWords`, and before any card is drawn. */
export async function loadPads() {
  pads = await call("GET", "api/pads");
}

/** @type {(sheet: Sheet) => Pad} */
export function padOf(sheet) {
  const chosen = (/** @type {Pad} */ pad) =>
    Object.entries(pad.choice).every(([key, value]) => Reflect.get(sheet, key) === value);
  return /** @type {Pad} */ (pads.find((pad) => pad.game === sheet.game && chosen(pad)));
}

/** The pads whose cells lie where this one's do, so that a reading of one is a reading of each.
 * @param {Pad} pad */
export function padsLike(pad) {
  const shape = (/** @type {Pad} */ each) => each.cells.map((cell) => cell.name).join();
  return pads.filter((other) => other.game === pad.game && shape(other) === shape(pad));
}

/** @param {{scoring?: string, skip_penalty?: number}} rules */
export function scoringName({ scoring, skip_penalty }) {
  if (scoring !== "highest") return t("official scoring");
  if (!skip_penalty) return t("simplified scoring");
  return t("simplified scoring, {points} a skipped cell", { points: -skip_penalty });
}

/** @param {Sheet} sheet */
export const kindOf = (sheet) =>
  [padOf(sheet).title, sheet.scoring && scoringName(sheet)].filter(Boolean).join(" · ");
