// One sheet: its picture with the reading on top, its doubts as questions, and its points.

import { button, dialog, fill, form, h, signed, titled } from "./dom.js";
import { isPenalty, setPenalties, setValue, settle, valueOf } from "./marks.js";
import { call } from "./server.js";

const STATUS = { ok: "✓ Read clearly", review: "? Please check", impossible: "! Against the rules" };
const SIGNS = { note: "Note: ", review: "Check: ", impossible: "Against the rules: " };
const percent = (share) => `${share * 100}%`;

export const badge = (status) => h("span", { class: `badge ${status}` }, STATUS[status]);

export const findingView = (finding, ...actions) =>
  h("div", { class: `finding ${finding.severity}` },
    h("p", {}, h("b", {}, SIGNS[finding.severity]), finding.message), actions);

/** A window on the picture that holds `boxes`, with `margins` (left, top, right, bottom) in cells. */
function viewport(picture, boxes, margins, overlay) {
  const edge = (pick, axis, side) =>
    pick(...boxes.map((box) => box[axis] + side * (box[axis + 2] / 2 + margins[axis + side + 1] * boxes[0][axis + 2])));
  const [left, top] = [edge(Math.min, 0, -1), edge(Math.min, 1, -1)];
  const [width, height] = [edge(Math.max, 0, 1) - left, edge(Math.max, 1, 1) - top];
  const place = ([x, y, w, tall]) => ({
    left: percent((x - w / 2 - left) / width),
    top: percent((y - tall / 2 - top) / height),
    width: percent(w / width),
    height: percent(tall / height),
  });
  const image = h("img", { src: picture.image, alt: "", style: place([0.5, 0.5, 1, 1]) });
  const frame = h("div", { class: "picture" }, image, overlay(place));
  const shape = () => (frame.style.aspectRatio = (width * image.naturalWidth) / (height * image.naturalHeight));
  if (image.naturalWidth) shape();
  else image.onload = shape;
  return frame;
}

function closeUp(picture, names) {
  const boxes = names.map((name) => picture.cells[name]?.box).filter(Boolean);
  const outline = (place) => boxes.map((box) => h("span", { class: "cell flagged", style: place(box) }));
  return boxes.length > 0 && h("div", { class: "close-up" }, viewport(picture, boxes, [1.3, 0.35, 1.3, 0.35], outline));
}

/** `onChange(sheet)` is called with the newly scored sheet after each correction. */
export function sheetEditor(sheet, picture, onChange = () => {}) {
  const element = h("div", { class: "sheet" });
  const cells = Object.entries(picture?.cells ?? {}).filter(([name]) => name.includes(":"));
  const isWritten = (name) => sheet.game === "qwinto" && !isPenalty(name);
  let queue = Promise.resolve();

  // One at a time, so that quick taps build on each other.
  function edit(change) {
    const done = queue.then(async () => {
      const draft = JSON.parse(JSON.stringify(sheet));
      change(draft);
      sheet = await call("POST", "/api/score", draft);
      render();
      await onChange(sheet);
    });
    queue = done.catch(() => {});
    return done;
  }

  const set = (name, value) => edit((draft) => setValue(draft, name, picture.cells[name], value));
  const toggle = (name, cell) =>
    edit((draft) => setValue(draft, name, cell, valueOf(draft, name, cell) ? null : 1));

  function keypad(name) {
    const cell = picture.cells[name];
    dialog(titled(cell.label), (close) => {
      const choose = async (value) => (await set(name, value), close());
      const other = h("input", { type: "number", min: 0, max: 99, required: true, placeholder: "Other", "aria-label": "Another number" });
      const key = (label, value) =>
        button(label, () => choose(value), { "aria-pressed": String(value === valueOf(sheet, name, cell)) });
      return [
        closeUp(picture, [name]),
        h("div", { class: "keypad" }, Array.from({ length: 18 }, (_, i) => key(String(i + 1), i + 1))),
        form(() => choose(Number(other.value)),
          h("div", { class: "buttons" }, key("Empty", null), other, h("button", {}, "Set"))),
      ];
    });
  }

  function cellButton([name, cell], place) {
    const value = valueOf(sheet, name, cell);
    const flagged = sheet.findings.some((each) => each.severity !== "note" && each.cells.includes(name));
    const reading = (value === null ? "" : isWritten(name) ? value : "✕") + (flagged ? "?" : "");
    return h("button", {
      type: "button",
      class: `cell${flagged ? " flagged" : ""}`,
      style: place(cell.box),
      "data-key": name,
      "aria-label": titled(cell.label) + (isWritten(name) ? `: ${value ?? "empty"}` : ""),
      "aria-pressed": !isWritten(name) && String(value !== null),
      onclick: () => (isWritten(name) ? keypad(name) : toggle(name, cell)),
    }, reading && h("span", {}, reading));
  }

  function answers(doubt) {
    const [name] = doubt.cells;
    if (doubt.cells.some(isPenalty)) {
      const choice = (n) => button(`${n}×`, () => edit((draft) => setPenalties(draft, n)), { "aria-label": `${n} boxes crossed` });
      return [0, 1, 2, 3, 4].map(choice);
    }
    if (!picture?.cells[name]) {
      const same = (other) => other.message === doubt.message;
      return button("It is right", () => edit((draft) => settle(draft, same)));
    }
    if (!isWritten(name)) return [button("Crossed", () => set(name, 1)), button("Not crossed", () => set(name, null))];
    const [read] = doubt.read;
    return [button(`It is ${read ?? "empty"}`, () => set(name, read)), button("Change…", () => keypad(name))];
  }

  function remedy({ code, cells: [name] }) {
    if (code === "lock-not-crossed" && picture) return button("Mark the lock", () => set(name, 1));
    const ignoreSums = (draft) => Object.assign(draft, { written_total: null, written_sums: {} });
    const onScoreLine = code === "miscounted" || code === "other-scoring";
    return onScoreLine && button("The marks are right", () => edit(ignoreSums));
  }

  function points() {
    const parts = Object.entries(sheet.rows).map(([colour, row]) => [colour, row.points]);
    if (sheet.scoring === "official") parts.push(["bonuses", sheet.bonuses.reduce((sum, bonus) => sum + bonus)]);
    parts.push([sheet.game === "qwinto" ? "misthrows" : "penalties", `${sheet.penalties}×`]);
    return h("dl", { class: "points" }, parts.map(([name, value]) =>
      h("div", { class: name }, h("dt", {}, titled(name)), h("dd", {}, signed(value)))));
  }

  function render() {
    const doubts = sheet.findings.filter((each) => each.read && each.severity === "review");
    const [doubt] = doubts;
    const boxes = Object.values(picture?.cells ?? {}).map((cell) => cell.box);
    fill(
      element,
      h("div", { class: "heading", "aria-live": "polite" },
        h("p", { class: "total" }, h("b", {}, signed(sheet.total)), " points"), badge(sheet.status)),
      doubt && h("div", { class: "finding review question" },
        picture && closeUp(picture, doubt.cells.some(isPenalty) ? cells.map(([name]) => name).filter(isPenalty) : doubt.cells),
        h("p", {}, doubts.length > 1 && h("b", {}, `1 of ${doubts.length}: `), doubt.message,
          doubt.cells.some(isPenalty) && " Tap the number of boxes that are crossed."),
        h("div", { class: "buttons" }, answers(doubt))),
      picture && [
        // Names are written above the rows.
        viewport(picture, boxes, [0.2, 1.5, 0.25, 0.3], (place) => cells.map((cell) => cellButton(cell, place))),
        h("p", { class: "hint" }, "Tap any cell to correct it."),
      ],
      points(),
      sheet.findings.filter((each) => !doubts.includes(each)).map((each) => findingView(each, remedy(each))),
    );
  }

  render();
  return {
    element,
    edit,
    /** The sheet once every tap so far has been scored. */
    settled: () => queue.then(() => sheet),
  };
}
