// The first screen: one game scored on the spot, and the ways to a night and to blank sheets.

import { pads, scoringName } from "./cards/pads.js";
import { h } from "./lib/view.js";
import { button, buttons, dialog, field, icon, select } from "./lib/widgets.js";
import { capitalised, t } from "./lib/words.js";
import { rememberedNames, rememberedNights } from "./night/memory.js";
import { keepAsNight, nameInput, startNight } from "./night/start.js";
import { dock, uploadsView } from "./table/camera.js";
import { gameView } from "./table/game-view.js";
import { scoringFields } from "./table/rules-form.js";
import { isUnread } from "./table/score.js";
import { scoreCards } from "./table/sheet-screen.js";
import { ASIDE } from "./table/table.js";

/** @import { View } from "./lib/view.js" */
/** @import { Score } from "./table/score.js" */
/** @import { Table } from "./table/table.js" */

/** @param {Table} table */
export function homeScreen(table) {
  const hasAside = table.scores.some((score) => score.game === ASIDE);
  const back = table.showing.length
    ? t("Add the last game's sheets")
    : t("Bring back the last game");
  const scoring = () => dialog(t("Qwinto scoring"), () => scoringFields(table));
  return [
    table.showing.length ? game(table) : [uploadsView(table), welcome()],
    hasAside && button(back, () => table.bringBack(), { class: "wide quiet" }),
    h(
      "div",
      { class: "card menu" },
      menuRow(t("Start a game night"), t("Several games, on everyone's phone"), () =>
        startNight(table),
      ),
      menuRow(t("Qwinto scoring"), capitalised(scoringName(table.rules)), scoring),
      menuRow(t("Print sheets"), t("For when the pad runs out"), printSheets),
    ),
    rememberedNights(),
    dock(table),
  ];
}

/** @type {(title: string, detail: string, action: () => unknown) => View} */
const menuRow = (title, detail, action) =>
  button(
    [h("span", { class: "who" }, h("span", {}, title), h("small", {}, detail)), icon("next")],
    action,
    { class: "row", key: title },
  );

const welcome = () =>
  h(
    "section",
    { class: "welcome" },
    h("img", { src: "static/welcome.svg", alt: "", width: 280, height: 150 }),
    h("h1", {}, t("Who won?")),
    h("p", {}, t("Lay the Qwixx or Qwinto sheets side by side, and take one photo from above.")),
    h("p", { class: "hint desktop" }, t("You can also drop or paste a photo here.")),
  );

/** A sheet by itself is shown opened.
 * @param {Table} table */
function game(table) {
  const [first, second] = table.showing;
  const alone = !second && [
    uploadsView(table),
    !isUnread(first) && h("div", { class: "inline owner" }, ownerField(table, first)),
    scoreCards(table, first),
  ];
  return [
    alone ? h("section", { class: "game alone" }, alone) : gameView(table),
    buttons(
      !table.showing.every(isUnread) &&
        button(t("Keep as game {number}", { number: 1 }), () => keepAsNight(table), {
          class: "primary",
        }),
      button(t("New game"), () => table.putAside()),
    ),
  ];
}

/** @type {(table: Table, score: Score) => View} */
export const ownerField = (table, score) => [
  nameInput({
    key: score.id,
    value: score.name,
    placeholder: t("Whose is it?"),
    "aria-label": t("Name"),
    list: "names",
    oninput: (/** @type {any} */ { target }) => table.change(score, { name: target.value }),
  }),
  h(
    "datalist",
    { id: "names" },
    rememberedNames().map((value) => h("option", { value })),
  ),
];

function printSheets() {
  const kinds = pads.filter(
    (pad, i) =>
      i === pads.findIndex((each) => each.game === pad.game && each.variant === pad.variant),
  );
  const choice = {
    pad: "0",
    paper: /-(US|CA|MX)$/.test(navigator.language) ? "letter" : "a4",
    ink_saver: "false",
  };
  /** @type {(label: string, key: keyof typeof choice, options: [string | number, string][]) => View} */
  const chooser = (label, key, options) =>
    field(
      label,
      select(options, choice[key], (value) => Object.assign(choice, { [key]: value })),
    );
  dialog(t("Print sheets"), () => {
    const { game, variant } = kinds[Number(choice.pad)];
    const query = new URLSearchParams({
      variant,
      paper: choice.paper,
      ink_saver: choice.ink_saver,
      language: document.documentElement.lang,
    });
    return [
      chooser(
        t("Sheet"),
        "pad",
        kinds.map((pad, i) => [i, pad.title]),
      ),
      chooser(t("Paper"), "paper", [
        ["a4", "A4"],
        ["letter", "Letter"],
      ]),
      chooser(t("Ink"), "ink_saver", [
        ["false", t("Full colour")],
        ["true", t("Save ink")],
      ]),
      buttons(
        h(
          "a",
          { class: "button primary", href: `api/printable/${game}.pdf?${query}`, target: "_blank" },
          t("Open the PDF"),
        ),
      ),
    ];
  });
}
