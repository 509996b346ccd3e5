// Windows on a sheet's picture, and the plain grid that stands in when there is none.

import { classes, h } from "../lib/view.js";

/** @import { Box, Pad, Picture } from "../lib/types.js" */
/** @import { Props, Tag, View } from "../lib/view.js" */
/** @typedef {[number, number, number, number]} Margins Left, top, right and bottom, in cells. */

/** Each image's width over its height, known once it has loaded.
 * @type {WeakMap<Picture, number>} */
const shapes = new WeakMap();
/** @type {WeakMap<Pad, Picture>} */
const grids = new WeakMap();
const USUAL_SHAPE = 1.4;
const LINE_HEIGHT = 1.25; // of a plain grid, in columns

/** @type {(share: number) => string} */
export const percent = (share) => `${(share * 100).toFixed(2)}%`;

/** The smallest box round `boxes`, and then the margins.
 * @type {(boxes: Box[], margins: Margins) => Box} */
export function around(boxes, margins) {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => [
    Math.min(...boxes.map((box) => box[axis] - box[axis + 2] / 2)) -
      margins[axis] * boxes[0][axis + 2],
    Math.max(...boxes.map((box) => box[axis] + box[axis + 2] / 2)) +
      margins[axis + 2] * boxes[0][axis + 2],
  ]);
  return [(left + right) / 2, (top + bottom) / 2, right - left, bottom - top];
}

/** @type {(picture: Picture, names: string[]) => Box[]} */
export const boxesOf = (picture, names) =>
  names.flatMap((name) => (picture.cells[name] ? [picture.cells[name].box] : []));

/** Shows one part of the picture. `overlay` is given what turns a box into a style.
 * @type {(picture: Picture, part: Box, overlay?: (place: (box: Box) => Props) => View) => Tag} */
export function viewport(picture, [x, y, width, height], overlay = () => null) {
  const place = (/** @type {Box} */ box) => ({
    left: percent((box[0] - box[2] / 2 - x) / width + 0.5),
    top: percent((box[1] - box[3] / 2 - y) / height + 0.5),
    width: percent(box[2] / width),
    height: percent(box[3] / height),
  });
  const onload = (/** @type {any} */ { target }) =>
    shapes.set(picture, target.naturalWidth / target.naturalHeight);
  const shape = ((shapes.get(picture) ?? USUAL_SHAPE) * width) / height;
  return h(
    "span",
    { class: classes("picture", !picture.image && "plain"), style: { "--shape": shape } },
    picture.image &&
      h("img", {
        key: picture,
        src: picture.image,
        alt: "",
        onload,
        style: place([0.5, 0.5, 1, 1]),
      }),
    overlay(place),
  );
}

/** All of the sheet's cells, and the line above them where names are written.
 * @type {(picture: Picture) => Box} */
export const sheetPart = (picture) =>
  around(
    boxesOf(picture, Object.keys(picture.cells)),
    picture.image ? [0.25, 1.5, 0.3, 0.3] : [0.15, 0.15, 0.15, 0.15],
  );

/** Draws all of a sheet, to know it by.
 * @type {(picture?: Picture | null) => View} */
export const overview = (picture) =>
  picture && h("div", { class: "close-up tall" }, viewport(picture, sheetPart(picture)));

/** A picture without an image, whose boxes are laid out as on the pad.
 * @param {Pad} pad */
export function plainGrid(pad) {
  const columns = Math.max(...pad.cells.map((cell) => cell.column));
  const lines = pad.rows.map((row) => row.name);
  /** @type {Picture} */
  const grid = grids.get(pad) ?? { image: "", cells: {} };
  for (const { name, column, row } of pad.cells) {
    const [x, y] = [(column - 0.5) / columns, (lines.indexOf(row) + 0.5) / lines.length];
    grid.cells[name] = { box: [x, y, 0.9 / columns, 0.82 / lines.length] };
  }
  grids.set(pad, grid);
  shapes.set(grid, columns / (lines.length * LINE_HEIGHT));
  return grid;
}

/** The named cells, outlined, with enough round them to judge by.
 * @type {(picture: Picture | null, names: string[]) => View} */
export function closeUp(picture, names) {
  const boxes = picture ? boxesOf(picture, names) : [];
  if (!picture || !boxes.length) return null;
  const outlines = (/** @type {(box: Box) => Props} */ place) =>
    boxes.map((box) => h("span", { class: "outline", style: place(box) }));
  return h(
    "div",
    { class: classes("close-up", boxes.length > 4 && "tall") },
    viewport(picture, around(boxes, [1.4, 0.45, 1.4, 0.45]), outlines),
  );
}
