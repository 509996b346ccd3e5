// The open entry: its question and sheet, the paper round it, its player and its game.

import { askRuling } from "../cards/entry.js";
import { isSettled, questionsOf } from "../cards/marks.js";
import { pads } from "../cards/pads.js";
import { questionCard } from "../cards/question-card.js";
import { sheetCard } from "../cards/sheet-card.js";
import { find, h, redraw } from "../lib/view.js";
import { button, buttons, dialog, field, form, submitButton } from "../lib/widgets.js";
import { shown, signed, t } from "../lib/words.js";
import { askGame, nameForm } from "./naming.js";

/** @import { Editable } from "../lib/types.js" */
/** @import { View } from "../lib/view.js" */
/** @import { OpenEntry, Queue } from "./queue.js" */

/** @type {(label: string, key: string, action: () => unknown, props?: object) => View} */
export const keyed = (label, key, action, props = {}) =>
  button([label, h("kbd", { "aria-hidden": "true" }, key)], action, {
    key: label,
    "aria-keyshortcuts": key,
    ...props,
  });

/** Puts the keyboard where the next thing is to be done.
 * @param {Queue} queue */
export async function focusTask(queue) {
  await redraw(); // which is done by the time that this goes on
  const sheet = queue.entry?.draft?.sheet;
  const breach = sheet?.findings.some((each) => each.severity !== "note" && !each.read);
  const settled = sheet && (isSettled(sheet) || !(breach || questionsOf(sheet).length));
  const task = queue.entry && queue.overview.entries[queue.entry.number].task;
  const naming = settled && (task === "twice" || !sheet.player) && !find(".doubt");
  (find(naming ? "[name=player]" : ".question") ?? find(".entry"))?.focus({ preventScroll: true });
}

/** Returns the draft with edits that also move the focus to what is next.
 * @type {(queue: Queue, draft: Editable) => Editable} */
function movingOn(queue, draft) {
  return {
    ...draft,
    edit: (alter) => {
      draft.edit(alter);
      focusTask(queue);
    },
  };
}

/** @type {(queue: Queue, entry: OpenEntry) => View} */
export function entryView(queue, entry) {
  const { draft, pictures } = entry;
  const brief = queue.overview.entries[entry.number];
  const picture = pictures?.picture ?? null;
  const game = brief.game === null ? null : queue.overview.games[brief.game];
  const title = [brief.player && shown(brief.player), game?.heading].filter(Boolean).join(" · ");
  const onkeydown = (/** @type {KeyboardEvent} */ { key, target, currentTarget, repeat }) => {
    if (key === "Escape") find(".entry")?.focus();
    return key === "Enter" && target === currentTarget && !repeat && queue.done();
  };
  const retake = button(t("Take another photo"), choosePhoto);
  return h(
    "article",
    {
      class: "entry",
      key: entry,
      tabindex: -1,
      "data-resume": !draft || !questionsOf(draft.sheet).length,
      onkeydown,
    },
    h("header", {}, h("h2", {}, title || t("Left out")), h("small", {}, brief.where)),
    h(
      "div",
      { class: "reading-side" },
      !game && h("p", { class: "finding note" }, t("This is left out, and counts for nothing.")),
      gameDoubt(queue, entry),
      draft
        ? [questionCard(movingOn(queue, draft), picture, { retake }), sheetCard(draft, picture)]
        : h("p", { class: "finding review" }, entry.problem),
    ),
    h(
      "div",
      { class: "paper-side" },
      pictures?.margins
        ? h("img", {
            class: "margins",
            src: pictures.margins,
            alt: t("The sheet with its margins"),
          })
        : h("p", { class: "margins hint" }, pictures ? t("Its photo was not found.") : "…"),
      draft && [nameForm(queue, entry, draft), gameView(queue, entry)],
      actions(queue, entry),
    ),
  );
}

/** @type {(queue: Queue, entry: OpenEntry) => View} */
function actions(queue, entry) {
  const { game, in_stack, ends_game } = queue.overview.entries[entry.number];
  const [isRead, leftOut] = [Boolean(entry.draft), game === null];
  const focusCell = () => (find("button.cell.flagged") ?? find("button.cell"))?.focus();
  const onchange = async (/** @type {any} */ { target }) => {
    const [file] = target.files;
    target.value = "";
    if (file) await queue.retake(entry, { media_type: file.type, photo: await base64(file) });
  };
  return [
    buttons(
      keyed(t("Done, next"), "d", () => queue.done(), { class: "primary" }),
      isRead && keyed(t("Name it"), "n", () => find("[name=player]")?.focus()),
      isRead && keyed(t("Correct cells"), "c", focusCell),
      isRead && !leftOut && keyed(t("Change its game"), "g", () => askGame(queue, entry)),
      keyed(isRead ? t("Add a missed sheet") : t("Enter it by hand"), "e", () =>
        askPad(queue, entry),
      ),
      keyed(t("Use another photo"), "r", choosePhoto),
      keyed(leftOut ? t("Count it again") : t("Leave it out"), "x", () =>
        queue.change(entry, { left_out: !leftOut }),
      ),
      isRead &&
        !leftOut &&
        in_stack &&
        keyed(ends_game ? t("Its game goes on") : t("Its game ends here"), "l", () =>
          queue.change(entry, { ends_game: !ends_game }),
        ),
    ),
    h("input", { type: "file", accept: "image/*,.heic,.pdf", hidden: true, onchange }),
  ];
}

const choosePhoto = () => find("input[type=file]")?.click();

/** @type {(file: Blob) => Promise<string>} */
const base64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*,/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });

/** Returns what keeps this sheet's game provisional, with the ways to settle that at one stroke.
 * @type {(queue: Queue, entry: OpenEntry) => View} */
function gameDoubt(queue, entry) {
  const { entries } = queue.overview;
  const { task, twin } = entries[entry.number];
  /** @type {(label: string, key: string, change: object) => View} */
  const settle = (label, key, change) =>
    keyed(label, key, async () => (await queue.change(entry, change)) && queue.goOn());
  /** @type {(message: string, ...answers: View[]) => View} */
  const doubt = (message, ...answers) =>
    h("section", { class: "doubt finding review" }, h("p", {}, message), buttons(answers));
  if (twin !== null)
    return doubt(
      t("This may be the same sheet as {sheet}.", { sheet: entries[twin].where }),
      settle(t("Yes: leave this one out"), "y", { left_out: true }),
      settle(t("No: they are two sheets"), "w", { distinct: true }),
      keyed(t("Show the other"), "o", () => queue.open(twin)),
    );
  if (task === "mixed")
    return doubt(
      t("This game has both Qwixx and Qwinto sheets."),
      settle(t("Make two games of it"), "y", { split: true }),
    );
  return (
    task === "short" &&
    doubt(
      t("This game has fewer sheets than the others. Is one missing, here or before?"),
      settle(t("That is everyone"), "y", { ends_game: true }),
    )
  );
}

/** @type {(queue: Queue, entry: OpenEntry) => View} */
function gameView({ overview }, { number }) {
  const { game } = overview.entries[number];
  if (game === null) return null;
  const { heading, breaches } = overview.games[game];
  const scores = overview.entries
    .filter((each) => each.game === game)
    .slice(0, 8)
    .map(({ player, total }) => `${shown(player ?? "?")} ${total === null ? "–" : signed(total)}`);
  return h(
    "div",
    { class: "game" },
    h("p", {}, h("b", {}, heading), h("br"), scores.join(" · ")),
    breaches.map((text) => h("p", { class: "hint" }, text)),
  );
}

/** @type {(queue: Queue, entry: OpenEntry) => void} */
function askPad(queue, entry) {
  dialog(t("Enter it by hand"), (close) => {
    const start = async (/** @type {Record<string, string>} */ { pad }, ruled = false) => {
      close();
      await queue.enter(entry, pads[Number(pad)].blank);
      await focusTask(queue);
      if (ruled && queue.entry?.draft) askRuling(queue.entry.draft);
      else find("button.cell")?.focus();
    };
    const choices = pads.map((pad, i) => h("option", { value: i }, pad.title));
    return form(
      start,
      field(t("Sheet"), h("select", { name: "pad", autofocus: true }, choices)),
      buttons(
        submitButton(t("Tap in the marks")),
        button(t("Type the total"), () => start({ pad: "0" }, true)),
      ),
    );
  });
}
