// Draws a game's result, and the night's standings, as a picture to send round.

import { byPlace, decimal } from "../cards/standings.js";
import { offerFile } from "../lib/files.js";
import { shown, signed, t } from "../lib/words.js";
import { figureOf, titleOf } from "../night/entries.js";
import { isDecided, nightHeadline } from "./games.js";
import { dateOf } from "./home.js";
import { headlineOf, isFinal } from "./result.js";

/** @import { Game } from "../lib/types.js" */
/** @import { Night } from "../night/night.js" */
/** @typedef {{text: string, figure?: string, place?: number | null, gold?: boolean, large?: boolean}} Line */

const WIDTH = 1080;
const MARGIN = 60;
const MOST_STANDINGS = 10;
const COLOURS = ["#d7322f", "#f2b60f", "#24954d", "#2f6fd0"];

/** @type {(night: Night, game: Game) => Line[]} */
function linesOf(night, game) {
  const final = isFinal(night, game);
  const title = [night.titleOf(game), dateOf(night.view?.started), !final && t("Provisional")];
  const scores = byPlace(game.entries).map((entry) =>
    game.winning_entries.includes(entry.id)
      ? { text: headlineOf(night, game, entry), figure: figureOf(entry), gold: final, large: true }
      : { text: titleOf(night, entry), figure: figureOf(entry), place: entry.place },
  );
  const lines = [{ text: title.filter(Boolean).join(" · ") }, ...scores];
  const { view } = night;
  if (!view || view.rounds < 2) return lines;
  const standings = byPlace(view.players.filter(({ place }) => place)).map((player) => ({
    text: shown(player.name),
    figure: view.rank_by === "average" ? decimal(player.average) : signed(player[view.rank_by]),
    place: player.place,
    gold: player.place === 1 && isDecided(night),
  }));
  return [...lines, { text: nightHeadline(night, view) }, ...standings.slice(0, MOST_STANDINGS)];
}

/** @type {(line: Line) => number} */
const heightOf = ({ large }) => (large ? 210 : 116);

/** @type {(pen: CanvasRenderingContext2D, line: Line, top: number) => void} */
function drawLine(pen, line, top) {
  const { text, figure, place, gold, large } = line;
  const height = heightOf(line) - 12;
  /** @type {(words: string, x: number, size: number, align: CanvasTextAlign, room?: number) => void} */
  const write = (words, x, size, align, room) => {
    Object.assign(pen, {
      font: `700 ${size}px ui-rounded, system-ui, sans-serif`,
      textAlign: align,
    });
    pen.fillText(words, x, top + height / 2 + size * (figure ? 0.35 : 0.8), room);
  };
  pen.fillStyle = "#596173";
  if (!figure) return write(text, MARGIN + 8, 38, "left", WIDTH - 2 * MARGIN);
  pen.fillStyle = gold ? "#ffcf40" : "#fff";
  pen.beginPath();
  pen.roundRect(MARGIN, top, WIDTH - 2 * MARGIN, height, 32);
  pen.fill();
  pen.fillStyle = "#1b2130";
  if (!large) write(String(place ?? "–"), MARGIN + 62, 44, "center");
  write(text, MARGIN + (large ? 44 : 124), large ? 80 : 52, "left", 620);
  write(figure, WIDTH - MARGIN - 44, large ? 120 : 58, "right", 230);
}

/** @type {(night: Night, game: Game) => Promise<void>} */
export async function sharePicture(night, game) {
  const lines = linesOf(night, game);
  const canvas = document.createElement("canvas");
  canvas.width = WIDTH;
  canvas.height = lines.reduce((sum, line) => sum + heightOf(line), 150);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = "#f5f2ea";
  pen.fillRect(0, 0, WIDTH, canvas.height);
  for (const [i, colour] of COLOURS.entries()) {
    pen.fillStyle = colour;
    pen.fillRect((i * WIDTH) / COLOURS.length, 0, WIDTH, 24);
  }
  let top = 24;
  for (const line of [...lines, { text: "rollscan" }]) {
    drawLine(pen, line, top);
    top += heightOf(line);
  }
  const png = await new Promise((resolve) => canvas.toBlob(resolve));
  offerFile(t("The result as a picture"), new File([png], "rollscan.png", { type: "image/png" }));
}
