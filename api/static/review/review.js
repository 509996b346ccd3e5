// The review of a results file: the queue beside the entry that is open.

import { loadPads } from "../cards/pads.js";
import { call } from "../lib/server.js";
import { act, classes, h, mount } from "../lib/view.js";
import { buttons, toastView } from "../lib/widgets.js";
import { loadWords, shown, signed, t, tn } from "../lib/words.js";
import { entryView, focusTask, keyed } from "./entry.js";
import { Queue } from "./queue.js";

/** @import { View } from "../lib/view.js" */

const LISTED = 14; // entries, round the open one: a thousand would make every key slow

/** @type {(queue: Queue) => View} */
function heading({ overview, unsaved, trouble }) {
  const left = overview.entries.filter((each) => each.task).length;
  return h(
    "div",
    { class: "top" },
    h("h1", {}, overview.file),
    h("p", { class: "left" }, tn("{count} sheet needs you", "{count} sheets need you", left)),
    h("p", { class: "saved", role: "status" }, unsaved ? t("Saving…") : t("Everything is saved.")),
    trouble &&
      h(
        "p",
        { class: "finding impossible", role: "alert" },
        trouble,
        " ",
        t("Keep this page open: it tries again."),
      ),
  );
}

/** @type {(queue: Queue) => View} */
function list(queue) {
  const { order, position, overview } = queue;
  const first = Math.max(0, Math.min(position - 3, order.length - LISTED));
  const tasks = { question: t("Please check"), unread: t("Not read"), name: t("No name") };
  const rows = order.slice(first, first + LISTED).map((number) => {
    const { where, player, total, task, game } = overview.entries[number];
    const props = { class: classes("row", game === null && "left-out"), tabindex: -1, key: number };
    return h(
      "button",
      {
        ...props,
        type: "button",
        "aria-current": number === order[position] && "true",
        onclick: () => queue.open(number),
      },
      h("span", {}, h("bdi", {}, player ? shown(player) : where)),
      task
        ? h("small", { class: task === "name" ? "to-name" : "" }, tasks[task])
        : h("b", {}, total === null ? "" : signed(total)),
    );
  });
  return h(
    "nav",
    { "aria-label": t("Sheets") },
    h(
      "p",
      { class: "hint" },
      t("{number} of {count}", { number: position + 1 || "–", count: order.length }),
    ),
    rows,
    buttons(
      keyed(t("Previous"), "k", () => queue.step(-1)),
      keyed(t("Next"), "j", () => queue.step(1)),
    ),
  );
}

/** @type {(queue: Queue) => View} */
function ending(queue) {
  const { file, verdict, entries } = queue.overview;
  const unchecked = entries.filter((each) => !each.checked && each.game !== null).length;
  const label = tn("Check the {count} other sheet", "Check the {count} other sheets", unchecked);
  return h(
    "section",
    { class: "ending", tabindex: -1, "data-resume": true },
    h("h2", {}, t("Everything is settled.")),
    verdict.map((line) => h("p", { class: "verdict" }, line)),
    h("p", {}, t("For the standings and the report, run:")),
    h(
      "pre",
      {},
      `rollscan score ${/\s/.test(file) ? `"${file}"` : file} --standings standings.csv --report report.html`,
    ),
    unchecked > 0 && buttons(keyed(label, "c", () => queue.checkTheRest())),
  );
}

/** @type {(queue: Queue) => View} */
function screen(queue) {
  const open = queue.entry && entryView(queue, queue.entry);
  return [
    heading(queue),
    list(queue),
    queue.finished ? ending(queue) : open,
    h(
      "p",
      { class: "keys hint" },
      t(
        "1 to 9 answer a question. A accepts a sheet, T types its total and Z undoes. Among the cells, use the arrows and Space. Esc leaves a field, and Enter goes on.",
      ),
    ),
  ];
}

mount(/** @type {Element} */ (document.querySelector("#toast")), toastView);
act(async () => {
  const [overview] = await Promise.all([call("GET", "api/review"), loadWords(), loadPads()]);
  const queue = new Queue(overview);
  document.title = `${overview.file} · rollscan`;
  mount(/** @type {Element} */ (document.querySelector("main")), () => screen(queue));
  addEventListener("beforeunload", (event) => queue.unsaved && event.preventDefault());
  addEventListener("opened", () => focusTask(queue));
  const [first] = queue.order;
  if (overview.entries[first]?.task) await queue.open(first);
});
