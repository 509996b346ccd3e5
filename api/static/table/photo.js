// A photo of the table, with each sheet's score where the sheet lies.

import { percent } from "../cards/picture.js";
import { classes, h } from "../lib/view.js";
import { button } from "../lib/widgets.js";
import { signed, t } from "../lib/words.js";
import { openSheet } from "./routes.js";
import { isUnread, needsCheck, photoNow, totalOf } from "./score.js";
import { inGame } from "./verdict.js";

/** @import { Score } from "./score.js" */
/** @import { Table } from "./table.js" */

/** @param {Score} score */
export function figure(score) {
  const total = totalOf(score);
  return total !== null ? signed(total) : isUnread(score) ? "?" : "…";
}

/** The photos that hold several sheets, the newest first.
 * @param {Table} table
 * @param {Score} [current] The one that is being asked about. */
export function tablePhotos(table, current) {
  const placed = table.showing.filter((score) => score.photo && score.corners);
  const keys = [...new Set(placed.map((score) => score.photo))].reverse();
  const groups = keys.map((key) => placed.filter((score) => score.photo === key));
  return groups
    .filter((scores) => scores.length > 1)
    .map((scores) => photoView(table, scores, current));
}

/** @param {Table} table
 * @param {Score[]} scores All in one photo.
 * @param {Score} [current] */
export function photoView(table, scores, current) {
  const photo = photoNow(scores[0]);
  if (!photo) return null;
  const winners = table.outcome.of(inGame(table))?.winners ?? [];
  const spots = scores.flatMap((score) =>
    score.corners ? [{ score, corners: score.corners }] : [],
  );
  const state = (/** @type {Score} */ score) =>
    classes(
      isUnread(score) && "unread",
      needsCheck(score) && "doubtful",
      winners.includes(score) && "best",
      score === current && "current",
    );
  const outlines = spots.map(({ score, corners }) =>
    h("polygon", {
      points: corners.join(" "),
      key: score.id,
      class: state(score),
      onclick: () => openSheet(table, score),
    }),
  );
  const tags = spots.map(({ score, corners }) => {
    const middle = (/** @type {number} */ axis) =>
      corners.reduce((sum, corner) => sum + corner[axis], 0) / 4;
    const within = (/** @type {number} */ share) => percent(Math.min(0.88, Math.max(0.12, share)));
    const style = { left: within(middle(0) / photo.width), top: within(middle(1) / photo.height) };
    const content = [
      h("b", {}, figure(score), needsCheck(score) && "?"),
      h("small", {}, isUnread(score) ? t("Not read") : table.nameOf(score)),
    ];
    return button(content, () => openSheet(table, score), {
      key: score.id,
      class: classes("tag", state(score)),
      style,
    });
  });
  return h(
    "div",
    { class: "photo", key: scores[0].photo, style: { "--shape": photo.width / photo.height } },
    h("img", { src: photo.image, alt: t("The photo") }),
    h("svg", { viewBox: `0 0 ${photo.width} ${photo.height}`, "aria-hidden": "true" }, outlines),
    tags,
  );
}
