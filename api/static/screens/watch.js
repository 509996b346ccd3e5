// The watch link: live standings that fill a television, and change nothing.

import { byPlace, standingsTable } from "../cards/standings.js";
import { h } from "../lib/view.js";
import { t } from "../lib/words.js";
import { homeLink } from "./frame.js";
import { isDecided, nightHeading } from "./games.js";

/** @import { NightView } from "../lib/types.js" */
/** @import { View } from "../lib/view.js" */
/** @import { Night } from "../night/night.js" */

const FEWEST_ROWS = 8; // so that two players' names are not a foot high
// By the number of players: how many tables stand side by side, and how many rounds each has room for.
const LAYOUTS = [
  { most: 12, tables: 1, lastRounds: 8 },
  { most: 26, tables: 2, lastRounds: 3 },
  { most: 45, tables: 3, lastRounds: 1 },
  { most: Number.POSITIVE_INFINITY, tables: 4, lastRounds: 0 },
];

/** The browser lets go of the screen whenever the tab is hidden. */
let wakeLock = { released: true };

async function keepAwake() {
  if (!wakeLock.released || document.hidden) return;
  wakeLock = { released: false }; // a browser that refuses is asked only once
  wakeLock = (await navigator.wakeLock?.request().catch(() => null)) ?? wakeLock;
}

/** @type {(night: Night, view: NightView) => View} */
export function watchScreen(night, view) {
  keepAwake();
  const players = byPlace(view.players);
  const { tables, lastRounds } = LAYOUTS.find(({ most }) => players.length <= most) ?? LAYOUTS[0];
  const rows = Math.ceil(players.length / tables);
  const decided = isDecided(night);
  const table = (/** @type {number} */ i) => {
    const part = players.slice(i * rows, (i + 1) * rows);
    return standingsTable({ ...view, provisional: !decided, players: part }, { lastRounds });
  };
  const round = view.rounds > 0 && t("Round {number}", { number: view.rounds });
  const state = [round, !decided && t("Provisional")].filter(Boolean).join(" · ");
  const columns = Array.from({ length: tables }, (_, i) => table(i));
  const style = { "--rows": Math.max(rows, FEWEST_ROWS), "--tables": tables };
  const status = h("p", { role: "status" }, night.trouble?.message ?? state);
  return h(
    "main",
    { class: "watch", style },
    h("div", { class: "heading" }, nightHeading("h1", night, view), status, homeLink()),
    h("div", { class: "tables" }, columns),
  );
}
