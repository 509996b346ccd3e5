// The ways to a photo: the camera, the file picker, a drop or a paste. And how each upload is doing.

import { classes, h } from "../lib/view.js";
import { button, buttons, icon } from "../lib/widgets.js";
import { t } from "../lib/words.js";
import { enterByHand } from "./by-hand.js";

/** @import { Props, Tag, View } from "../lib/view.js" */
/** @import { Score } from "./score.js" */
/** @import { Table } from "./table.js" */

const CAMERA = { accept: "image/*", capture: "environment" };
/** The game that was showing when a picker was opened. Another phone may move on meanwhile.
 * @type {WeakMap<EventTarget, number>} */
const openedIn = new WeakMap();

/** Over plain HTTP a phone's camera can only be reached through a file input.
 * @type {(table: Table, label: View, style: string, props: Props, replaces?: string) => Tag} */
function picker(table, label, style, props, replaces) {
  const onclick = (/** @type {any} */ { target }) => openedIn.set(target, table.number);
  const onchange = (/** @type {any} */ { target }) => {
    table.uploads.add([...target.files], { game: openedIn.get(target) ?? table.number, replaces });
    openedIn.delete(target);
    target.value = "";
  };
  return h(
    "label",
    { class: classes("button", style), key: style },
    h("input", { type: "file", class: "unseen", onclick, onchange, ...props }),
    label,
  );
}

/** @type {(table: Table, score: Score) => Tag} */
export const retakeButton = (table, score) =>
  picker(table, t("Take it again"), "primary", CAMERA, score.id);

/** @param {Table} table */
export const dock = (table) =>
  h(
    "nav",
    { class: "dock", "aria-label": t("Add a score") },
    picker(table, [icon("photos"), t("Files")], "side", {
      accept: "image/*,.heic,.pdf",
      multiple: true,
      "aria-label": t("Choose files"),
    }),
    picker(table, [icon("camera"), t("Take a photo")], "primary", CAMERA),
    button([icon("pencil"), t("By hand")], () => enterByHand(table), { class: "side" }),
  );

/** @param {Table} table */
export function uploadsView({ uploads }) {
  return uploads.showing.map((upload) => {
    const cancel = () => uploads.cancel(upload);
    if (upload.error) {
      return h(
        "div",
        { class: "finding review upload", key: upload.id, role: "alert" },
        h("p", {}, upload.error, h("small", {}, h("bdi", {}, upload.name))),
        buttons(
          button(t("Try again"), () => uploads.retry(upload), { class: "primary" }),
          button(t("Discard"), cancel),
        ),
      );
    }
    const sent = uploads.current?.upload === upload ? uploads.current.sent : 0;
    return h(
      "div",
      { class: "card sending", key: upload.id, role: "status" },
      h(
        "label",
        {},
        sent < 1 ? t("Sending…") : t("Reading…"),
        h("progress", { value: sent < 1 && sent }),
      ),
      button(t("Cancel"), cancel),
    );
  });
}

/** @param {() => Table | null} showing */
export function acceptDropsAndPastes(showing) {
  const add = (/** @type {DataTransfer | null} */ data) => {
    const table = showing();
    if (data?.files.length) table?.uploads.add([...data.files], { game: table.number });
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    add(event.dataTransfer);
  });
  addEventListener("paste", (event) => add(event.clipboardData));
}
