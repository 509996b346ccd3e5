// Whether two readings are of the same piece of paper, and what a retake inherits.

import { cellsAtIssue, cellsNamed, keyOf, setPad, setValue, valuesOf } from "../cards/marks.js";
import { padOf, padsLike } from "../cards/pads.js";

/** @import { Draft } from "../cards/draft.js" */
/** @import { Sheet } from "../lib/types.js" */

// Players share their dice, so their sheets are alike. In simulated games, though, no two of
// 3,000 pairs had this share of their marks in common.
/** @type {Record<string, number>} */
const SAME_PAPER = { qwixx: 0.92, qwinto: 0.8 };
const LEAST_MARKS = 4;

/** The share of marks in common, leaving out the cells that either reading doubts.
 * @type {(one: Sheet, other: Sheet) => number} */
function likeness(one, other) {
  if (!padsLike(padOf(one)).includes(padOf(other))) return 0;
  const doubts = [...one.findings, ...other.findings].filter((each) => each.read);
  const doubted = new Set(doubts.flatMap(cellsAtIssue));
  const theirs = valuesOf(other);
  const marked = [...valuesOf(one)].filter(([name, value]) => (value ?? theirs.get(name)) !== null);
  const agrees = (/** @type {typeof marked[0]} */ [name, value]) => value === theirs.get(name);
  const sure = marked.filter((cell) => agrees(cell) || !doubted.has(cell[0]));
  const enough = sure.length >= Math.max(LEAST_MARKS, marked.length / 2);
  return enough ? sure.filter(agrees).length / sure.length : 0;
}

/** Zero unless they are alike enough to be the same paper.
 * @type {(old: Draft, sheet: Sheet) => number} */
export function resemblance(old, sheet) {
  const alike = Math.max(likeness(old.original, sheet), likeness(old.sheet, sheet));
  return alike >= SAME_PAPER[sheet.game] ? alike : 0;
}

/** Makes on the retake the corrections that a person made on the old reading.
 * @type {(old: Draft, retake: Draft) => void} */
export function inherit(old, retake) {
  if (!resemblance(old, retake.sheet)) return;
  const { original, sheet } = old;
  const [read, now] = [valuesOf(original), valuesOf(sheet)];
  const open = sheet.findings.map(keyOf);
  const answered = original.findings.filter((each) => each.read && !open.includes(keyOf(each)));
  const changed = [...now.keys()].filter((name) => now.get(name) !== read.get(name));
  const names = [...changed, ...answered.flatMap(cellsAtIssue)];
  const repadded = padOf(original) !== padOf(sheet);
  if (!names.length && !repadded && !sheet.ruling && !sheet.accepted) return;
  retake.edit((copy) => {
    if (repadded) setPad(copy, padOf(sheet));
    for (const cell of cellsNamed(copy, names)) setValue(copy, cell, now.get(cell.name) ?? null);
    const sameMarks = [...valuesOf(copy)].every(([name, value]) => value === now.get(name));
    Object.assign(copy, { ruling: sheet.ruling, accepted: sameMarks && sheet.accepted });
  });
}
