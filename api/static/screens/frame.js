// What every screen has round it: the bar with the menu, and the dock with its line of status.

import { banner } from "../lib/host.js";
import { h } from "../lib/view.js";
import { button, icon, iconButton, toastMessage } from "../lib/widgets.js";
import { t } from "../lib/words.js";
import { lastChange, lastUndone, redo, undo } from "../night/changes.js";
import { cameraButton, filesButton, target } from "./camera.js";
import { openMenu } from "./menu.js";
import { askTotals } from "./totals.js";

/** @import { View } from "../lib/view.js" */
/** @import { Night } from "../night/night.js" */

export const homeLink = () =>
  h(
    "a",
    { class: "button round", href: "#/", "aria-label": t("Your nights") },
    h("img", { src: "static/icon.svg", alt: "", width: 28, height: 28 }),
  );

/** @type {(parts: {night?: Night, bar: View, actions?: View}, ...content: View[]) => View} */
export function frame({ night, bar, actions = addingButtons() }, ...content) {
  const menu = iconButton("menu", t("Menu"), () => openMenu(night));
  const dock = h("nav", { class: "dock" }, actions, night && undoButton(night));
  return [
    h("header", {}, bar, menu),
    h("main", {}, banner(), content),
    h("footer", {}, h("p", { class: "status", role: "status" }, status(night)), dock),
  ];
}

/** @param {Night} night */
const undoButton = (night) =>
  button([icon("undo"), t("Undo")], () => undo(night), {
    key: "undo",
    class: "side",
    disabled: !lastChange(night),
    "aria-keyshortcuts": "z",
  });

const addingButtons = () => [
  filesButton(),
  button([icon("keypad"), t("Totals")], () => askTotals(target().night), {
    key: "totals",
    class: "side",
  }),
  cameraButton(),
];

/** The line keeps its room when it is empty, so that a message covers nothing.
 * @type {(night?: Night) => View} */
function status(night) {
  const [message, undone, last] = [
    toastMessage(),
    night && lastUndone(night),
    night && lastChange(night),
  ];
  if (undone)
    return [message ?? t("Undone: {change}", { change: undone }), button(t("Redo"), redo)];
  return message ? h("b", {}, message) : last && t("Last change: {change}", { change: last });
}
