// Who won, a short ranking, and what is missing if that is not final yet.

import { classes, h } from "../lib/view.js";
import { icon } from "../lib/widgets.js";
import { listed, signed, t, tn } from "../lib/words.js";
import { isBlank, isUnread, needsCheck, totalOf } from "./score.js";

/** @import { Tag, View } from "../lib/view.js" */
/** @import { Table } from "./table.js" */

/** A score that waits for "Replace?" to be answered is not in the game yet.
 * @param {Table} table */
export const inGame = (table) => table.showing.filter((score) => !score.wants);

/** @param {Table} table */
function missing(table) {
  const sending = table.uploads.showing.filter((upload) => !upload.error).length;
  const unsent = table.uploads.showing.length - sending;
  const unread = table.showing.filter(isUnread).length;
  const unchecked = inGame(table)
    .filter(needsCheck)
    .map((score) => table.nameOf(score));
  return [
    sending > 0 && tn("{count} photo is on its way.", "{count} photos are on their way.", sending),
    unsent > 0 && tn("{count} photo was not sent.", "{count} photos were not sent.", unsent),
    unread > 0 && tn("{count} sheet was not read.", "{count} sheets were not read.", unread),
    unchecked.length > 0 && t("To check: {names}.", { names: listed(unchecked) }),
    ...table.lacking(),
  ].filter(Boolean);
}

/** @type {(headline: string, final: boolean, ...details: View[]) => Tag} */
export const banner = (headline, final, ...details) =>
  h(
    "div",
    { class: classes("verdict", final && "final") },
    icon(final ? "cup" : "clock"),
    h("div", { "aria-live": "polite" }, h("p", { class: "winner" }, headline), details),
  );

/** @type {(reasons: unknown[]) => View} */
export const provisional = (reasons) =>
  reasons.length > 0 &&
  h("p", { class: "missing" }, t("Provisional. {reasons}", { reasons: reasons.join(" ") }));

/** @param {Table} table */
export function verdict(table) {
  const ranked = table.outcome.of(inGame(table));
  const reasons = missing(table);
  if (ranked === undefined) {
    const failing = table.outcome.failing || table.showing.some((score) => score.draft?.failing);
    return banner(
      t("Adding up…"),
      false,
      h("p", { class: "missing" }, failing ? t("Waiting for the server.") : "\u00a0"),
    );
  }
  if (!ranked) {
    const some = inGame(table).some((score) => !isUnread(score) && !isBlank(score));
    const advice = reasons.length ? reasons.join(" ") : t("Add the other players' sheets.");
    return some && banner(t("No winner yet"), false, h("p", { class: "missing" }, advice));
  }
  const { winners, ranking } = ranked;
  const values = {
    names: listed(winners.map((score) => table.nameOf(score))),
    total: totalOf(winners[0]) ?? 0,
  };
  const headline = reasons.length
    ? tn("{names} leads with {total}", "{names} lead with {total}", winners.length, values)
    : tn("{names} wins with {total}", "{names} share the win with {total}", winners.length, values);
  const others = ranking
    .slice(winners.length)
    .map((score) =>
      h("li", {}, table.nameOf(score), ": ", h("b", {}, signed(totalOf(score) ?? 0))),
    );
  return banner(
    headline,
    !reasons.length,
    h("ol", { class: "runners-up" }, others),
    provisional(reasons),
  );
}
