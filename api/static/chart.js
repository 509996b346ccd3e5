// The race: each player's running total, game by game. Lines differ in dash and are named at their ends.

import { signed, svg } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [330, 200, 32, 96, 12, 24];
const COLOURS = ["#2563b5", "#c62f2c", "#1c7a3f", "#a86400", "#7040a3", "#0b7480"];
const DASHES = ["none", "7 4", "2 4", "10 3 2 3"];
const LINE_HEIGHT = 13;

/** `games` are the numbers under the axis. */
export function raceChart(players, games) {
  const totals = players.flatMap((player) => player.running);
  const [low, high] = [Math.min(0, ...totals), Math.max(10, ...totals)];
  const x = (step) => LEFT + (step / games.length) * (WIDTH - LEFT - RIGHT);
  const y = (total) => TOP + ((high - total) / (high - low)) * (HEIGHT - TOP - BOTTOM);
  const tick = [5, 10, 25, 50, 100, 250, 500, 1e3, 1e4, 1e5].find((size) => (high - low) / size <= 5);
  const first = Math.ceil(low / tick);
  const ticks = Array.from({ length: Math.floor(high / tick) - first + 1 }, (_, i) => (first + i) * tick);

  let lastLabel = -Infinity;
  const ranked = [...players].sort((a, b) => b.total - a.total);
  const lines = ranked.map((player, rank) => {
    const index = players.indexOf(player);
    const colour = COLOURS[index % COLOURS.length];
    const points = [0, ...player.running].map((total, step) => [x(step), y(total)]);
    const lowest = HEIGHT - 8 - (ranked.length - 1 - rank) * LINE_HEIGHT;
    lastLabel = Math.min(Math.max(y(player.total), lastLabel + LINE_HEIGHT), lowest);
    const letters = [...player.name];
    const name = letters.length > 9 ? `${letters.slice(0, 8).join("")}…` : player.name;
    return [
      svg("polyline", { points: points.join(" "), stroke: colour, "stroke-dasharray": DASHES[index % DASHES.length] }),
      points.slice(1).map(([cx, cy]) => svg("circle", { cx, cy, r: 3, fill: colour })),
      svg("text", { x: x(games.length) + 8, y: lastLabel + 4, fill: colour, class: "name" }, `${signed(player.total)} ${name}`),
    ];
  });

  const summary = ranked.map((player) => `${player.name}: ${player.running.join(", ")}`).join("; ");
  return svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, class: "chart", role: "img", "aria-label": `Running totals. ${summary}` },
    ticks.map((total) => [
      svg("line", { x1: LEFT, x2: x(games.length), y1: y(total), y2: y(total) }),
      svg("text", { x: LEFT - 6, y: y(total) + 4, "text-anchor": "end" }, signed(total)),
    ]),
    games.map((number, i) => (games.length - 1 - i) % Math.ceil(games.length / 10) === 0 &&
      svg("text", { x: x(i + 1), y: HEIGHT - 6, "text-anchor": "middle" }, String(number))),
    svg("text", { x: LEFT, y: HEIGHT - 6, "text-anchor": "middle" }, "Game"),
    lines);
}
