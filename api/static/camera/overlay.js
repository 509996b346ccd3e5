// Draws what lies over the camera's picture: outlines, totals, advice and the way out.

import { classes, h } from "../lib/view.js";
import { signed, t } from "../lib/words.js";

/** @import { View } from "../lib/view.js" */
/** @import { Outline, Seen } from "./sweep.js" */

/** @type {(seen: Seen, video: HTMLVideoElement, finish: () => void) => View} */
export const overlay = (seen, video, finish) => [
  h(
    "svg",
    { viewBox: `0 0 ${video.videoWidth} ${video.videoHeight}`, "aria-hidden": "true" },
    seen.outlines.map(outline),
  ),
  h("p", { class: "finder-advice", role: "status" }, seen.advice),
  h(
    "div",
    { class: "finder-bar" },
    tally(seen),
    h("button", { type: "button", onclick: finish }, seen.totals.length ? t("Done") : t("Close")),
  ),
];

/** @type {(outline: Outline) => View} */
function outline({ id, corners, total }) {
  const [x, y] = [0, 1].map((axis) => corners.reduce((sum, each) => sum + each[axis], 0) / 4);
  const size = Math.hypot(corners[3][0] - corners[0][0], corners[3][1] - corners[0][1]) / 5;
  const place = { transform: `translate(${x}px, ${y}px) scale(${size / 32})` };
  return h(
    "g",
    { key: id, class: classes("finder-sheet", total !== null && "finder-sure") },
    h("path", { d: `M${corners.join("L")}Z` }),
    total !== null &&
      h(
        "g",
        { style: place },
        h("rect", { x: -58, y: -36, width: 116, height: 72, rx: 24 }),
        h("text", { dy: ".35em" }, signed(total)),
      ),
  );
}

/** A place for each player's total, with the highest marked.
 * @type {(seen: Seen) => View} */
function tally({ totals, awaited }) {
  const sure = totals.filter((total) => total !== null);
  const best = sure.length > 1 ? Math.max(...sure) : undefined;
  return h(
    "ol",
    { class: "finder-totals", "aria-label": t("Totals"), "aria-live": "polite" },
    totals.map((total) =>
      total === null
        ? h("li", { class: "finder-unsure" }, "?")
        : h(
            "li",
            { class: classes("finder-total", total === best && "finder-best") },
            signed(total),
          ),
    ),
    Array.from({ length: awaited }, () =>
      h("li", { class: "finder-awaited", "aria-hidden": "true" }),
    ),
  );
}
