// Whose a sheet is, and which game it is in. Neither a player nor a game is made without asking.

import { call } from "../lib/server.js";
import { h } from "../lib/view.js";
import { buttons, dialog, field, form, submitButton } from "../lib/widgets.js";
import { shown, t } from "../lib/words.js";

/** @import { Editable } from "../lib/types.js" */
/** @import { View } from "../lib/view.js" */
/** @import { OpenEntry, Queue } from "./queue.js" */

/** Returns the player and the game that this name is a spelling of, each null if there is none.
 * @type {(entry: OpenEntry, name: string) => Promise<{player: string | null, game: string | null}>} */
const known = ({ number }, name) =>
  call("GET", `api/entries/${number}/known?${new URLSearchParams({ name })}`);

/** @type {(message: string, label: string) => View} */
const confirmation = (message, label) =>
  h(
    "div",
    { class: "finding review", role: "status" },
    h("p", {}, message),
    buttons(submitButton(label)),
  );

/** @type {(queue: Queue, entry: OpenEntry, draft: Editable) => View} */
export function nameForm(queue, entry, draft) {
  const { names } = queue.overview;
  /** Names the sheet, unless the name is new and has not been confirmed.
   * @type {(text: string, confirmed: boolean) => Promise<boolean>} */
  const name = async (text, confirmed) => {
    const typed = text.trim();
    const listed = names.find((each) => each.toLowerCase() === typed.toLowerCase());
    const player = listed ?? (!typed || confirmed ? typed : (await known(entry, typed)).player);
    entry.newName = player === null ? typed : "";
    if (player !== null && (player || null) !== draft.sheet.player)
      draft.edit((sheet) => Object.assign(sheet, { player: player || null }));
    return player !== null;
  };
  const onblur = (/** @type {any} */ { target }) =>
    target.isConnected && document.hasFocus() && name(target.value, false);
  const submit = async (/** @type {Record<string, string>} */ { player }) => {
    const named = await name(player, player.trim() === entry.newName);
    if (named && queue.entry === entry) await queue.done();
  };
  const { player } = draft.sheet;
  return form(
    submit,
    field(t("Player"), completing("player", names, { value: player, key: player ?? "", onblur })),
    entry.newName &&
      confirmation(
        t("Nobody is called {name} yet.", { name: shown(entry.newName) }),
        t("Add this player"),
      ),
  );
}

/** @type {(queue: Queue, entry: OpenEntry) => void} */
export function askGame(queue, entry) {
  const { games, entries } = queue.overview;
  const { evening } = games[entries[entry.number].game ?? 0];
  const names = games.filter((each) => each.name && each.evening === evening).map((g) => g.name);
  let newName = "";
  dialog(t("Move to another game"), (close) => {
    const move = async (/** @type {Record<string, string>} */ typed) => {
      const game = typed.game.trim();
      const asked = !game || game === newName || names.includes(game);
      if (!asked && !(await known(entry, game)).game) {
        newName = game;
        return;
      }
      close();
      if (game) await queue.change(entry, { game });
    };
    return form(
      move,
      field(t("A game, or a name for a new one"), completing("game", names, { autofocus: true })),
      newName
        ? confirmation(
            t("No game is called {name} yet.", { name: shown(newName) }),
            t("Make this game"),
          )
        : buttons(submitButton(t("Save"))),
    );
  });
}

/** Returns an input that completes what is typed, and selects the part that it added.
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
