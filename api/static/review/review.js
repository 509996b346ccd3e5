// The review of a results file: the queue beside the entry that is open.

import { loadPads } from "../cards/pads.js";
import { standingsTable } from "../cards/standings.js";
import { call } from "../lib/server.js";
import { act, classes, h, mount } from "../lib/view.js";
import { buttons, toastView } from "../lib/widgets.js";
import { loadWords, shown, signed, t, tn } from "../lib/words.js";
import { entryView, focusTask, keyed } from "./entry.js";
import { Queue } from "./queue.js";

/** @import { View } from "../lib/view.js" */

const LISTED = 14; // entries, round the open one: a thousand would make every key slow

/** @type {(queue: Queue) => View} */
function heading(queue) {
  const { overview, saver } = queue;
  const left = overview.entries.filter((each) => each.task).length;
  const problem = saver.trouble || saver.refusal;
  const saving = saver.waiting ? t("Saving…") : t("Everything is saved.");
  return h(
    "div",
    { class: "top" },
    h("h1", {}, overview.file),
    h("p", { class: "left" }, tn("{count} sheet needs you", "{count} sheets need you", left)),
    h("p", { class: "saved", role: "status" }, problem ? t("Your change is not saved.") : saving),
    keyed(t("Undo"), "z", () => queue.undo(), {
      disabled: !overview.can_undo && !saver.waiting,
      "data-repeat": true,
    }),
    keyed(t("Standings"), "s", () => queue.showStandings()),
    problem && h("p", { class: "finding impossible", role: "alert" }, problem),
  );
}

/** @type {(queue: Queue) => View} */
function list(queue) {
  const { order, position, overview } = queue;
  const first = Math.max(0, Math.min(position - 3, order.length - LISTED));
  const labels = {
    question: t("Please check"),
    unread: t("Not read"),
    repeat: t("Twice?"),
    mixed: t("Its game"),
    twice: t("Same name"),
    short: t("Its game"),
    name: t("No name"),
  };
  const rows = order.slice(first, first + LISTED).map((number) => {
    const { file, player, total, task, game } = overview.entries[number];
    const props = { class: classes("row", game === null && "left-out"), tabindex: -1, key: number };
    return h(
      "button",
      {
        ...props,
        type: "button",
        "aria-current": number === order[position] && "true",
        onclick: () => queue.open(number),
      },
      h("span", {}, h("bdi", {}, player ? shown(player) : file)),
      task
        ? h("small", { class: task === "name" ? "to-name" : "" }, labels[task])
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
  const { file, verdict, entries, standings } = queue.overview;
  const open = entries.some((each) => each.task);
  const unchecked = entries.filter((each) => !each.checked && each.game !== null).length;
  const label = tn("Check the {count} other sheet", "Check the {count} other sheets", unchecked);
  return h(
    "section",
    { class: "ending", tabindex: -1, "data-resume": true },
    h("h2", {}, open || standings.provisional ? t("Standings") : t("Everything is settled.")),
    verdict.map((line, i) => h("p", { class: i ? "hint" : "verdict" }, line)),
    standings.players.length > 0 && h("div", { class: "card" }, standingsTable(standings)),
    h("p", {}, t("For the standings and the report, run:")),
    h(
      "pre",
      {},
      `rollscan score ${/\s/.test(file) ? `"${file}"` : file} --standings standings.csv --report report.html`,
    ),
    open
      ? buttons(keyed(t("Go on"), "d", () => queue.goOn(), { class: "primary" }))
      : unchecked > 0 && buttons(keyed(label, "c", () => queue.checkTheRest())),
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
        "The keys on its buttons answer a question. A accepts a sheet, T types its total and Z undoes. Among the cells, use the arrows and Space. Esc leaves a field, and Enter goes on.",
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
  addEventListener("beforeunload", (event) => queue.saver.waiting && event.preventDefault());
  addEventListener("opened", () => focusTask(queue));
  await queue.goOn();
});
