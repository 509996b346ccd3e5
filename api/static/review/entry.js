// The open entry: its question and sheet, the paper round it, its player and its game.

import { askRuling } from "../cards/entry.js";
import { isSettled, questionsOf } from "../cards/marks.js";
import { pads } from "../cards/pads.js";
import { questionCard } from "../cards/question-card.js";
import { sheetCard } from "../cards/sheet-card.js";
import { find, h, redraw } from "../lib/view.js";
import { button, buttons, dialog, field, form, submitButton } from "../lib/widgets.js";
import { shown, signed, t } from "../lib/words.js";

/** @import { Draft } from "../cards/draft.js" */
/** @import { View } from "../lib/view.js" */
/** @import { Entry, Queue } from "./queue.js" */

/** @type {(name: string) => string} */
const folded = (name) => name.normalize("NFKC").toLowerCase().replace(/\s/g, "");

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
  const naming =
    sheet && !sheet.player && (isSettled(sheet) || !(breach || questionsOf(sheet).length));
  (find(naming ? "[name=player]" : ".question") ?? find(".entry"))?.focus({ preventScroll: true });
}

/** @type {(queue: Queue, entry: Entry) => View} */
export function entryView(queue, entry) {
  const { draft, pictures } = entry;
  const brief = queue.overview.entries[entry.number];
  const picture = pictures?.picture ?? null;
  const leftOut = brief.game === null;
  const leaveOut = () => queue.change(entry, { left_out: !leftOut });
  const onkeydown = (/** @type {KeyboardEvent} */ { key, target, currentTarget, repeat }) => {
    if (key === "Escape") find(".entry")?.focus();
    return key === "Enter" && target === currentTarget && !repeat && queue.done();
  };
  return h(
    "article",
    {
      class: "entry",
      key: entry,
      tabindex: -1,
      "data-resume": !draft || !questionsOf(draft.sheet).length,
      onkeydown,
    },
    h("h2", {}, brief.where),
    h(
      "div",
      { class: "reading-side" },
      leftOut && h("p", { class: "finding note" }, t("This is left out, and counts for nothing.")),
      draft
        ? [
            questionCard(draft, picture, { onanswer: () => focusTask(queue) }),
            sheetCard(draft, picture),
          ]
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
      draft && [nameForm(queue, draft), gameView(queue, entry)],
      buttons(
        keyed(t("Done, next"), "d", () => queue.done(), { class: "primary" }),
        draft && keyed(t("Name it"), "n", () => find("[name=player]")?.focus()),
        draft &&
          keyed(t("Correct cells"), "c", () =>
            (find("button.cell.flagged") ?? find("button.cell"))?.focus(),
          ),
        draft && !leftOut && keyed(t("Change its game"), "g", () => askGame(queue, entry)),
        keyed(draft ? t("Add a missed sheet") : t("Enter it by hand"), "e", () =>
          askPad(queue, entry),
        ),
        keyed(leftOut ? t("Count it again") : t("Leave it out"), "x", leaveOut),
      ),
    ),
  );
}

/** @type {(queue: Queue, draft: Draft) => View} */
function nameForm(queue, draft) {
  const { names } = queue.overview;
  const name = (/** @type {string} */ typed) => {
    const player = names.find((each) => folded(each) === folded(typed)) ?? (typed.trim() || null);
    if (player !== draft.sheet.player) draft.edit((sheet) => Object.assign(sheet, { player }));
  };
  const onblur = (/** @type {any} */ { target }) =>
    target.isConnected && document.hasFocus() && name(target.value);
  const submit = (/** @type {Record<string, string>} */ { player }) => {
    name(player);
    return queue.done();
  };
  return form(
    submit,
    field(
      t("Player"),
      completing("player", names, {
        value: draft.sheet.player,
        key: draft.sheet.player ?? "",
        onblur,
      }),
    ),
  );
}

/** An input that completes what is typed, and selects the part that it added.
 * @type {(name: string, choices: string[], props: object) => View} */
function completing(name, choices, props) {
  const oninput = (/** @type {any} */ { target, inputType, isComposing }) => {
    const typed = target.value;
    const starts = choices.filter((each) => each.toLowerCase().startsWith(typed.toLowerCase()));
    const [shortest] = starts.sort((a, b) => a.length - b.length);
    if (
      inputType !== "insertText" ||
      isComposing ||
      !shortest ||
      target.selectionStart < typed.length
    )
      return;
    target.value = typed + shortest.slice(typed.length);
    target.setSelectionRange(typed.length, shortest.length);
  };
  const onfocus = (/** @type {any} */ { target }) => target.select();
  return [
    h(
      "datalist",
      { id: `${name}s` },
      choices.map((value) => h("option", { value })),
    ),
    h("input", {
      name,
      list: `${name}s`,
      autocomplete: "off",
      maxlength: 200,
      dir: "auto",
      oninput,
      onfocus,
      ...props,
    }),
  ];
}

/** @type {(queue: Queue, entry: Entry) => View} */
function gameView({ overview }, { number }) {
  const { game } = overview.entries[number];
  if (game === null) return null;
  const table = overview.entries.filter((each) => each.game === game);
  const scores = table
    .slice(0, 8)
    .map(({ player, total }) => `${shown(player ?? "?")} ${total === null ? "–" : signed(total)}`);
  const player = folded(overview.entries[number].player ?? "");
  const twice = player && table.filter((each) => folded(each.player ?? "") === player).length > 1;
  return h(
    "div",
    { class: "game" },
    h("p", {}, h("b", {}, game || t("All sheets")), h("br"), scores.join(" · ")),
    twice &&
      h("p", { class: "finding review" }, t("Another sheet in this game has the same name.")),
    overview.games
      .find((each) => each.name === game)
      ?.breaches.map((text) => h("p", { class: "hint" }, text)),
  );
}

/** @type {(queue: Queue, entry: Entry) => void} */
function askGame(queue, entry) {
  const games = queue.overview.games.map((each) => each.name).filter(Boolean);
  dialog(t("Move to another game"), (close) => {
    const move = (/** @type {Record<string, string>} */ { game }) => {
      close();
      if (game.trim())
        queue.change(entry, { game: games.find((each) => folded(each) === folded(game)) ?? game });
    };
    return form(
      move,
      field(t("A game, or a name for a new one"), completing("game", games, { autofocus: true })),
      buttons(submitButton(t("Save"))),
    );
  });
}

/** @type {(queue: Queue, entry: Entry) => void} */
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
