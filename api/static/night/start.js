// Starting a night: from a list of names, or from the game that is on the first screen.

import { call, Refusal } from "../lib/server.js";
import { newId, recall, store } from "../lib/storage.js";
import { h } from "../lib/view.js";
import { buttons, dialog, field, form, submitButton } from "../lib/widgets.js";
import { shown, t } from "../lib/words.js";
import { thumbnail } from "../table/game-view.js";
import { figure } from "../table/photo.js";
import { go } from "../table/routes.js";
import { nightAt } from "./live.js";

/** @import { Night, Rules } from "../lib/types.js" */
/** @import { Props, Tag } from "../lib/view.js" */
/** @import { Table } from "../table/table.js" */

const MOST_PLAYERS = 12;
const LONGEST_NAME = 40;

/** @type {(props: Props) => Tag} */
export const nameInput = (props) =>
  h("input", {
    maxlength: LONGEST_NAME,
    autocapitalize: "words",
    autocomplete: "off",
    dir: "auto",
    ...props,
  });

/** @param {string[]} typed */
export function checkedNames(typed) {
  const names = typed.map((name) => name.replace(/\s+/g, " ").trim());
  if (!names.length || names.some((name) => !/[\p{L}\p{N}\p{P}\p{S}]/u.test(name)))
    throw new Refusal(t("Type a name."));
  if (names.length > MOST_PLAYERS)
    throw new Refusal(t("A night has at most {most} players.", { most: MOST_PLAYERS }));
  const long = names.find((name) => [...name].length > LONGEST_NAME);
  if (long) throw new Refusal(t("A name has at most {most} letters.", { most: LONGEST_NAME }));
  const twice = names.find(
    (name, i) => names.findIndex((other) => other.toLowerCase() === name.toLowerCase()) < i,
  );
  if (twice)
    throw new Refusal(t("There is already a player called {name}.", { name: shown(twice) }));
  return names;
}

/** Asking again after a lost reply gives the same night, not a second one.
 * @type {(players: string[], rules: Rules) => Promise<Night>} */
async function create(players, rules) {
  const wish = JSON.stringify([players, rules]);
  const last = recall("starting");
  const token = last?.wish === wish ? last.token : newId();
  store("starting", { wish, token });
  const night = await call("POST", "api/nights", { players, ...rules, token });
  store("starting", null);
  return night;
}

/** @param {Table} table */
export function startNight(table) {
  const start = async (/** @type {Record<string, string>} */ { names }) => {
    const players = checkedNames(names.split(/[\n,]/).filter((name) => name.trim()));
    go(`#/night/${(await create(players, table.rules)).id}`);
  };
  dialog(t("Start a game night"), () =>
    form(
      start,
      field(
        t("Players, one a line"),
        h("textarea", { name: "names", rows: 4, autocapitalize: "words", autofocus: true }),
      ),
      buttons(submitButton(t("Start the night"))),
    ),
  );
}

/** @param {Table} table */
export function keepAsNight(table) {
  const scores = table.showing;
  const standIn = (/** @type {number} */ i) => t("Player {number}", { number: i + 1 });

  async function keep() {
    const players = checkedNames(scores.map((score, i) => score.name?.trim() || standIn(i)));
    const game = scores.find((score) => score.draft)?.draft?.sheet.game ?? table.rules.game;
    const night = await create(players, { ...table.rules, game });
    const live = nightAt(night.id);
    // From here the night's table has them, and saves them as it would any others.
    for (const [i, score] of scores.entries()) {
      const draft = score.draft && live.draftOf(score.draft.toJSON());
      live.add({
        ...score,
        draft,
        name: undefined,
        game: 1,
        player: night.players[i].id,
        version: 0,
        unsaved: true,
      });
      table.drop(score);
    }
    live.uploads.takeOver(table.uploads, 1);
    go(live.address);
  }

  const names = new Set(scores.map((score) => score.name?.trim().toLowerCase()).filter(Boolean));
  if (names.size === scores.length) return keep();
  const rows = () =>
    scores.map((score, i) =>
      h(
        "div",
        { class: "row", key: score.id },
        thumbnail(score),
        nameInput({
          value: score.name,
          placeholder: standIn(i),
          "aria-label": t("Sheet {number}", { number: i + 1 }),
          oninput: (/** @type {any} */ { target }) => table.change(score, { name: target.value }),
        }),
        h("b", {}, figure(score)),
      ),
    );
  return dialog(t("Whose is whose?"), () =>
    form(keep, rows(), buttons(submitButton(t("Start the night")))),
  );
}
