// The menu: all that an evening can do without.

import { wholeNumber } from "../cards/entry.js";
import { loadPads, scoringName } from "../cards/pads.js";
import * as host from "../lib/host.js";
import { call, request } from "../lib/server.js";
import { newId, store } from "../lib/storage.js";
import { h } from "../lib/view.js";
import { button, closing, dialog, field, menuRow, select } from "../lib/widgets.js";
import { LANGUAGES, language, loadWords, t } from "../lib/words.js";
import { change, startGame } from "../night/changes.js";
import { forget, knownNights, usualRules } from "../night/memory.js";
import { nightAt, rulesOf, startNight } from "../night/night.js";
import { addSheetButton } from "./camera.js";
import { exportScores, printSheets } from "./downloads.js";
import { askLinks, invite, keepNights } from "./links.js";
import { editPlayers } from "./players.js";
import { go } from "./routes.js";
import { confirmForGood } from "./unsent.js";

/** @import { NightView, Rules } from "../lib/types.js" */
/** @import { View } from "../lib/view.js" */
/** @import { Night } from "../night/night.js" */

/** @type {(label: string, action: () => unknown, detail?: string) => View} */
const row = (label, action, detail) => menuRow(label, closing(action), detail);

/** @type {(label: string, action: () => unknown, style?: string) => View} */
const wide = (label, action, style = "") =>
  button(label, closing(action), { class: `wide ${style}` });

/** @param {Night} [night] */
export function openMenu(night) {
  dialog(t("Menu"), (close) => [
    night ? night.view && nightRows(night, night.view) : host.hasServer && linkRows(),
    row(t("Scoring"), () => editScoring(night), `Qwinto: ${scoringName(rulesOf(night))}`),
    row(t("Print sheets"), printSheets, t("For when the pad runs out")),
    host.menu(close),
    select(t("Language"), LANGUAGES, language, (code) => speak(code, night)),
  ]);
}

function linkRows() {
  const inviteToNewNight = () => {
    const fresh = startNight();
    go(fresh.address);
    invite(fresh);
  };
  return [
    row(t("Invite"), inviteToNewNight, t("Several games, on everyone's phone")),
    row(t("Open a link"), askLinks),
    knownNights().length > 0 && row(t("Keep your nights"), keepNights),
  ];
}

/** @type {(night: Night, view: NightView) => View} */
function nightRows(night, view) {
  const { game } = night;
  const headers = { "Idempotency-Key": newId() };
  const playAgain = async () =>
    go(nightAt((await request("POST", `${night.path}/next`, { headers })).json.id).address);
  const deleteGame = () =>
    change(night, "deletion", { method: "DELETE", route: "/games/{game}", version: game?.version });
  const deleteNight = () =>
    confirmForGood(t("Delete night"), t("Delete this night for everyone?"), async () => {
      await call("DELETE", night.path);
      forget(night.id);
      night.reset();
      go("#/");
    });
  /** @type {(title: string, rows: View, detail?: string) => View} */
  const submenu = (title, rows, detail) => row(title, () => dialog(title, () => rows), detail);
  const forGame = [
    addSheetButton(night),
    view.games.length > 1 && wide(t("Delete this game"), deleteGame, "danger"),
  ];
  const forNight = [
    wide(t("Start a game at another table"), () => startGame(night, { players: [] })),
    wide(t("Export CSV"), () => exportScores(night, view.started)),
    wide(t("New night, same players"), playAgain),
    wide(t("Delete night"), deleteNight, "danger"),
  ];
  return [
    host.hasServer && row(t("Invite"), () => invite(night), t("Other phones, or a television")),
    row(t("Players"), () => editPlayers(night)),
    game && submenu(t("This game"), forGame, t("Add a sheet, or delete the game")),
    submenu(t("This night"), forNight, t("Another table, or an export")),
  ];
}

/** @type {(code: string, night?: Night) => Promise<void>} */
async function speak(code, night) {
  await loadWords(code);
  store("language", code);
  await Promise.all([loadPads(), night?.refresh()]);
}

/** Changes the rules of the game that is showing, and of the nights that start from now on.
 * @type {(night: Night | undefined, news: Partial<Rules>) => void} */
export function setRules(night, news) {
  const { game, scoring, skip_penalty } = { ...rulesOf(night), ...news };
  store("rules", { ...usualRules(), scoring, skip_penalty });
  if (!night?.game) return;
  const [body, { version }] = [{ game, scoring, skip_penalty }, night.game];
  change(night, "scoring", { method: "PUT", route: "/games/{game}", version, body });
}

/** @param {Night} [night] */
function editScoring(night) {
  const onchange = (/** @type {any} */ { target }) =>
    setRules(night, { skip_penalty: wholeNumber(target.value || "0", 0, 99) });
  const scorings = { official: t("Official"), highest: t("Simplified: highest number") };
  const rankings = {
    total: t("The highest total"),
    wins: t("The most wins"),
    average: t("The best average"),
  };
  dialog(t("Scoring"), () => {
    const { scoring, skip_penalty } = rulesOf(night);
    const penalty = h("input", { inputmode: "numeric", value: skip_penalty, onchange });
    return [
      select(t("Qwinto scoring"), scorings, scoring, (to) => setRules(night, { scoring: to })),
      scoring === "highest" && field(t("Points off for a skipped cell"), penalty),
      night?.view &&
        select(t("The night is won by"), rankings, night.view.rank_by, (rank_by) =>
          change(night, "scoring", { method: "PUT", route: "/ranking", body: { rank_by } }),
        ),
    ];
  });
}
