// The race: each player's running total. Lines differ in colour and dash, and the standings name them.

import { h } from "../lib/view.js";
import { shown, signed, t } from "../lib/words.js";

/** @import { Night, Player } from "../lib/types.js" */
/** @import { Props, Tag } from "../lib/view.js" */

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [330, 170, 38, 12, 10, 22];
const COLOURS = 6; // --line-0 and so on, in the style sheet
const DASHES = ["none", "7 4", "2 4", "10 3 2 3"];
const TICKS = [5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 1e4, 1e5];
const MOST_DOTS = 12;

/** @type {(night: Night, player: Player) => Props} */
function pen(night, player) {
  const index = night.players.indexOf(player);
  return {
    style: { color: `var(--line-${index % COLOURS})` },
    "stroke-dasharray": DASHES[index % DASHES.length],
  };
}

/** @type {(night: Night, player: Player) => Tag} */
export const swatch = (night, player) =>
  h(
    "svg",
    { class: "swatch", viewBox: "0 0 28 4", "aria-hidden": "true" },
    h("path", { d: "M0 2h28", ...pen(night, player) }),
  );

/** @param {Night} night */
export function raceChart(night) {
  const begun = night.games.filter((game) => game.entries.length);
  const racers = night.players.filter((player) => player.place);
  const totals = racers.flatMap((player) => player.running);
  const [low, high] = [Math.min(0, ...totals), Math.max(10, ...totals)];
  const x = (/** @type {number} */ step) => LEFT + (step / begun.length) * (WIDTH - LEFT - RIGHT);
  const y = (/** @type {number} */ total) =>
    TOP + ((high - total) / (high - low)) * (HEIGHT - TOP - BOTTOM);
  const tick = TICKS.find((size) => (high - low) / size <= 5) ?? high;
  const first = Math.ceil(low / tick);
  const ticks = Array.from(
    { length: Math.floor(high / tick) - first + 1 },
    (_, i) => (first + i) * tick,
  );

  // A line runs only from its player's first game to their last, with a dot for each that they played.
  const lines = racers.map((player) => {
    const played = begun.flatMap((game, i) =>
      game.entries.some((entry) => entry.player === player.id) ? [i + 1] : [],
    );
    const points = [0, ...player.running].map((total, step) => [x(step), y(total)]);
    return h(
      "g",
      { key: player.id, ...pen(night, player) },
      h("polyline", {
        points: points.slice(played[0] - 1, played[played.length - 1] + 1).join(" "),
      }),
      begun.length <= MOST_DOTS &&
        played.map((step) => h("circle", { cx: points[step][0], cy: points[step][1], r: 3 })),
    );
  });

  const summary = racers
    .map((player) => `${shown(player.name)} ${signed(player.total)}`)
    .join(", ");
  const label = t("Running totals: {summary}", { summary });
  const every = Math.ceil(begun.length / 8);
  return h(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, class: "chart", role: "img", "aria-label": label },
    ticks.map((total) => [
      h("line", { x1: LEFT, x2: x(begun.length), y1: y(total), y2: y(total) }),
      h("text", { x: LEFT - 6, y: y(total) + 4, "text-anchor": "end" }, signed(total)),
    ]),
    begun.map(
      (game, i) =>
        (begun.length - 1 - i) % every === 0 &&
        h(
          "text",
          { x: x(i + 1), y: HEIGHT - 5, "text-anchor": "middle" },
          night.games.indexOf(game) + 1,
        ),
    ),
    lines,
  );
}
