// The photo of the table, with each sheet's name where the sheet lies.

import { percent } from "../cards/picture.js";
import { recallLarge } from "../lib/storage.js";
import { classes, h, whenLoaded } from "../lib/view.js";
import { button } from "../lib/widgets.js";
import { shown, t } from "../lib/words.js";
import { titleOf } from "../night/entries.js";
import { photoKey } from "../night/outbox.js";
import { isFinal } from "./result.js";
import { openEntry } from "./routes.js";

/** @import { Photo } from "../lib/shrink.js" */
/** @import { Entry, Game } from "../lib/types.js" */
/** @import { View } from "../lib/view.js" */
/** @import { Night } from "../night/night.js" */
/** @typedef {{current?: Entry, proposed?: Map<Entry, string> | null}} Emphasis */

/** Only the phone that took a photo has it.
 * @type {(night: Night, entry: Entry) => Photo | undefined} */
export function photoOf(night, { capture }) {
  const key = photoKey(night, capture);
  return capture ? whenLoaded(key, () => recallLarge(key)) : undefined;
}

/** Draws the game's photos that hold several sheets, the newest first.
 * @type {(night: Night, game: Game, emphasis: Emphasis) => View} */
export function tablePhotos(night, game, emphasis) {
  const firsts = game.entries.filter((entry) => {
    const together = game.entries.filter(({ capture }) => capture === entry.capture);
    return together.length > 1 && together[0] === entry;
  });
  return firsts.reverse().map((entry) => photoWith(night, game, entry, emphasis));
}

/** Draws the photo in which this entry lies.
 * @type {(night: Night, game: Game, entry: Entry, emphasis?: Emphasis) => View} */
export function photoWith(night, game, entry, { current, proposed } = {}) {
  const photo = photoOf(night, entry);
  if (!photo) return null;
  const spots = game.entries.flatMap((each) => {
    const state = classes(
      each.problem && "unread",
      isFinal(night, game) && game.winning_entries.includes(each.id) && "best",
      each === current && "current",
    );
    const { corners } = each;
    return corners && each.capture === entry.capture ? [{ each, corners, state }] : [];
  });
  const outlines = spots.map(({ each, corners, state }) =>
    h("polygon", { key: each.id, class: state, points: corners.join(" ") }),
  );
  const tags = spots.map(({ each, corners, state }) => {
    const [left, top] = [photo.width, photo.height].map((size, axis) => {
      const middle = corners.reduce((sum, corner) => sum + corner[axis], 0) / 4;
      return percent(Math.min(0.82, Math.max(0.18, middle / size)));
    });
    const name = proposed?.get(each);
    const props = { key: each.id, class: classes("tag", state), style: { left, top } };
    const label = name ? `${shown(name)}?` : titleOf(night, each);
    return button(label, () => openEntry(night, each.id), props);
  });
  return h(
    "div",
    { class: "photo", key: entry.capture, style: { "--shape": photo.width / photo.height } },
    h("img", { src: photo.image, alt: t("The photo") }),
    h("svg", { viewBox: `0 0 ${photo.width} ${photo.height}`, "aria-hidden": "true" }, outlines),
    tags,
  );
}
