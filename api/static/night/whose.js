// Whose is whose: the questions about a score's player and game.

import { sheetPart, viewport } from "../cards/picture.js";
import { classes, h } from "../lib/view.js";
import { button, buttons, dialog, field, icon, select } from "../lib/widgets.js";
import { shown, signed, t } from "../lib/words.js";
import { figure } from "../table/photo.js";
import { openSheet } from "../table/routes.js";
import { isUnread, pictureNow } from "../table/score.js";
import { entryIn, scanOf } from "./entries.js";
import { askNewPlayer } from "./players.js";
import { give, move, replace } from "./seats.js";

/** @import { View } from "../lib/view.js" */
/** @import { Prompt } from "../table/game-view.js" */
/** @import { Score } from "../table/score.js" */
/** @import { Live } from "./live.js" */

/** @type {(live: Live) => Prompt | undefined} */
export function whosePrompt(live) {
  const loose = live.showing.filter((score) => !score.player && !isUnread(score));
  const score = loose.find((each) => each.wants) ?? loose[0];
  if (!score) return undefined;
  return {
    score,
    view: replaceCard(live, score) ?? whoseCard(live, score, loose),
  };
}

/** @type {(live: Live, score: Score, loose: Score[]) => View} */
function whoseCard(live, score, loose) {
  const picture = pictureNow(score);
  const choices = live.players
    .filter((player) => !player.left)
    .map(({ id, name }, i) =>
      button(shown(name), () => give(live, score, id), {
        key: id,
        class: classes(live.awaited.some((each) => each.id === id) && "primary"),
        "aria-keyshortcuts": i < 9 && i + 1,
      }),
    );
  const complete = !live.awaited.length && live.game === live.night?.games.at(-1);
  const toNextGame = async () => refile(live, loose, await live.nextGame());
  return h(
    "section",
    { class: "question whose", tabindex: -1, "data-resume": true },
    button(
      [
        picture && h("span", { class: "thumbnail" }, viewport(picture, sheetPart(picture))),
        h(
          "span",
          { class: "who" },
          h("span", {}, t("Whose is it?")),
          h("small", {}, live.nameOf(score)),
        ),
        h("b", {}, figure(score)),
      ],
      () => openSheet(live, score),
      { class: "row" },
    ),
    complete && button(t("This is from the next game"), toNextGame, { class: "wide primary" }),
    h("div", { class: "buttons owners" }, choices),
    h(
      "div",
      { class: "buttons lesser" },
      button(t("New player"), () => askNewPlayer(live, (player) => give(live, score, player))),
      (live.night?.games.length ?? 0) > 1 && button(t("Another game"), () => askGame(live, loose)),
      button(t("Discard"), () => live.remove(score)),
    ),
  );
}

/** It is drawn from the night as it now is, so it cannot go stale.
 * @type {(live: Live, score: Score) => View} */
export function replaceCard(live, score) {
  const player = score.wants;
  if (!player) return null;
  const old = live.scoreOf(player);
  const values = { name: live.names(player), old: old ? figure(old) : "", total: figure(score) };
  const isSameSheet = !score.picture || scanOf(score.draft?.sheet) === scanOf(old?.draft?.sheet);
  const decline = () =>
    isSameSheet ? live.remove(score) : live.change(score, { wants: undefined });
  const accept = () => (old ? replace(live, score, old) : give(live, score, player));
  return h(
    "section",
    { class: "question replace", key: values.old, tabindex: -1, "data-resume": true },
    h(
      "p",
      { role: "alert" },
      old
        ? t("{name} already has {old}. Replace it with {total}?", values)
        : t("The score of {name} has been deleted. Enter {total}?", values),
    ),
    buttons(
      button(t("No"), decline),
      button(old ? t("Replace") : t("Save"), accept, { class: "primary" }),
    ),
  );
}

/** @type {(live: Live, scores: Score[], game: number) => void} */
function refile(live, scores, game) {
  for (const score of scores) live.change(score, { game, wants: undefined });
  live.show(game);
}

/** @type {(live: Live, number: number, choose: (number: number) => unknown) => View} */
const gameField = (live, number, choose) =>
  field(
    t("Game"),
    select(
      (live.night?.games ?? []).map((game) => [game.number, live.title(game.number)]),
      number,
      (value) => choose(Number(value)),
    ),
  );

/** @type {(live: Live, scores: Score[]) => void} */
function askGame(live, scores) {
  dialog(t("Which game is it from?"), (close) =>
    gameField(live, live.number, (game) => {
      close();
      refile(live, scores, game);
    }),
  );
}

/** Above an opened score: says whose it is, and changes that.
 * @type {(live: Live, score: Score) => View} */
export const ownerButton = (live, score) =>
  button(
    [
      h(
        "span",
        { class: "who" },
        h("span", {}, score.player ? live.nameOf(score) : t("Whose is it?")),
        h(
          "small",
          {},
          live.title(score.game),
          score.player && score.unsaved && ` · ${t("Saving…")}`,
        ),
      ),
      h("i", {}, t("Move")),
      icon("next"),
    ],
    () => askSeat(live, score),
    { class: "row", key: "owner" },
  );

/** @type {(live: Live, score: Score) => void} */
function askSeat(live, score) {
  let game = score.game;
  const chooseGame = (/** @type {number} */ number) => {
    game = number;
  };
  dialog(t("Whose is it?"), (close) => {
    async function choose(/** @type {number} */ player) {
      await live.inTurn(async () => {}); // whatever is being saved
      if (score.player && score.version)
        await move(live, { game: score.game, player: score.player }, { game, player });
      else {
        live.change(score, { game, player: undefined });
        give(live, score, player);
        live.show(game);
      }
      close();
    }
    const rows = live.players.map(({ id, name }) => {
      const there = entryIn(live.night, { game, player: id });
      const same = game === score.game && id === score.player;
      const swap = there && !same && score.player && h("small", {}, t("Swaps the two scores"));
      return button(
        [
          h("span", { class: "who" }, h("span", {}, shown(name)), swap),
          there && h("b", {}, signed(there.total)),
        ],
        () => choose(id),
        { class: "row", key: id, disabled: same },
      );
    });
    return [gameField(live, game, chooseGame), rows];
  });
}
