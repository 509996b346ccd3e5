// The watch link: live standings that fill a television, and change nothing.

import { byPlace, standingsTable } from "../cards/standings.js";
import { classes, h } from "../lib/view.js";
import { icon } from "../lib/widgets.js";
import { t } from "../lib/words.js";
import { homeLink } from "./frame.js";
import { isDecided, nightHeadline } from "./games.js";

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

let isKeptAwake = false;

/** The browser lets go of the screen whenever the tab is hidden. */
async function keepAwake() {
  if (isKeptAwake || document.hidden) return;
  isKeptAwake = true;
  const lock = await navigator.wakeLock?.request().catch(() => undefined);
  lock?.addEventListener("release", () => {
    isKeptAwake = false;
  });
}

/** @type {(night: Night, view: NightView) => View} */
export function watchScreen(night, view) {
  keepAwake();
  const players = byPlace(view.players);
  const { tables, lastRounds } = LAYOUTS.find(({ most }) => players.length <= most) ?? LAYOUTS[0];
  const rows = Math.ceil(players.length / tables);
  const decided = isDecided(night);
  const table = (/** @type {number} */ i) =>
    standingsTable(
      { ...view, provisional: !decided, players: players.slice(i * rows, (i + 1) * rows) },
      { lastRounds },
    );
  const round = view.rounds > 0 && t("Round {number}", { number: view.rounds });
  const state = [round, !decided && t("Provisional")].filter(Boolean).join(" · ");
  const columns = Array.from({ length: tables }, (_, i) => table(i));
  return h(
    "main",
    {
      class: classes("watch", decided && view.winners.length && "decided"),
      style: { "--rows": Math.max(rows, FEWEST_ROWS), "--tables": tables },
    },
    h(
      "div",
      { class: "heading" },
      h("h1", {}, icon(decided ? "cup" : "clock"), nightHeadline(night, view)),
      h("p", { role: "status" }, night.trouble?.message ?? state),
      homeLink(),
    ),
    h("div", { class: "tables" }, columns),
  );
}
