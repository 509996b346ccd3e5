// Where a photo's sheets go: in place of those that they repeat, beside the others, or to a new game.

import { questionsOf } from "../cards/marks.js";
import { keepImage, newId } from "../lib/storage.js";
import { toast } from "../lib/widgets.js";
import { t, tn } from "../lib/words.js";
import { inherit, resemblance } from "./repeats.js";
import { isUnread } from "./score.js";

/** @import { Scans } from "../lib/types.js" */
/** @import { Score } from "./score.js" */
/** @import { Table } from "./table.js" */
/** @import { Upload } from "./uploads.js" */
/** @typedef {Map<Score, Score>} Pairs Each new score, and the old one that it replaces. */

/** @type {(table: Table, upload: Upload, scans: Scans) => void} */
export function arrive(table, upload, scans) {
  const found = scoresIn(table, upload, scans);
  const present = table.scores.filter((score) => score.game === upload.game);
  const earlier = present.filter((score) => score.shot !== upload.shot);
  const pairs = pairRepeats(present, found);
  const allNew = !pairs.size && !upload.replaces && earlier.length === present.length;
  // On the first screen, another tableful is the next game's.
  if (
    !upload.game &&
    allNew &&
    [present, found].every((scores) => scores.filter(isRead).length > 1)
  ) {
    table.putAside();
    table.scores.push(...found);
    toast(t("These look like the next game."), () => table.bringBack(), t("Same game"));
  } else {
    const superseded = pairRetakes(upload, earlier, found, pairs);
    table.scores.push(...found.filter((score) => !pairs.has(score)));
    if (pairs.size) replace(table, pairs, superseded);
  }
  table.applyRules();
  table.save();
  dispatchEvent(new Event("arrival"));
}

/** @type {(score: Score) => boolean} */
const isRead = (score) => !isUnread(score);

/** @type {(table: Table, upload: Upload, scans: Scans) => Score[]} */
function scoresIn(table, { game, shot, photo }, { results, pictures = [] }) {
  /** @type {(content: Partial<Score>) => Score} */
  const score = (content) => ({ id: newId(), game, shot, photo, unsaved: true, ...content });
  return results.flatMap(({ sheets, unread, error, blank }) => [
    ...sheets.map((sheet) => {
      const picture = newId();
      keepImage(picture, pictures.shift());
      return score({ draft: table.draftOf({ sheet }), corners: sheet.corners, picture });
    }),
    ...unread.map(({ corners, ...problem }) => score({ problem, corners })),
    ...(error && !blank && !unread.length ? [score({ problem: error })] : []),
  ]);
}

/** The closest pairs are made first.
 * @type {(present: Score[], found: Score[]) => Pairs} */
function pairRepeats(present, found) {
  const candidates = found.flatMap((fresh) =>
    present.map((old) => ({
      fresh,
      old,
      alike: old.draft && fresh.draft ? resemblance(old.draft, fresh.draft.sheet) : 0,
    })),
  );
  const pairs = new Map();
  for (const { fresh, old, alike } of candidates.sort((a, b) => b.alike - a.alike)) {
    if (alike && !pairs.has(fresh) && ![...pairs.values()].includes(old)) pairs.set(fresh, old);
  }
  return pairs;
}

/** Adds the pairs that no marks can show: the photo after one that failed is taken for its retake.
 * If it has nothing new to put in that one's place, the failure is returned.
 * @type {(upload: Upload, earlier: Score[], found: Score[], pairs: Pairs) => Score | undefined} */
function pairRetakes(upload, earlier, found, pairs) {
  const tableAgain = pairs.size > 0;
  /** @param {Score} old */
  function wantsRetake(old) {
    if (old.draft) return questionsOf(old.draft.sheet).some((each) => each.code === "retake");
    return isUnread(old) && (tableAgain || old.problem?.code !== "unsupported-sheet");
  }
  const free = earlier.filter((old) => ![...pairs.values()].includes(old));
  const named = free.filter((old) => old.id === upload.replaces);
  const waiting = [...new Set([...named, ...free.filter(wantsRetake)])];
  const unpaired = found.filter((each) => !pairs.has(each));
  for (const fresh of unpaired) {
    const index = waiting.findIndex((old) => isRead(fresh) || isUnread(old));
    if (index >= 0) pairs.set(fresh, waiting.splice(index, 1)[0]);
  }
  return unpaired.length ? undefined : waiting.find((old) => isUnread(old) && !old.corners);
}

/** What a photo gave, apart from whose it is.
 * @type {(score: Score) => Partial<Score>} */
const reading = ({ draft, total, problem, picture, photo, corners, shot }) => ({
  draft,
  total,
  problem,
  picture,
  photo,
  corners,
  shot,
});

/** @type {(table: Table, pairs: Pairs, superseded?: Score) => void} */
function replace(table, pairs, superseded) {
  const swaps = [...pairs].map(([fresh, old]) => ({ fresh, old, before: reading(old) }));
  for (const { fresh, old, before } of swaps) {
    table.change(old, reading(fresh));
    if (before.draft && fresh.draft) inherit(before.draft, fresh.draft);
  }
  if (superseded) table.drop(superseded);
  function keepBoth() {
    for (const { fresh, old, before } of swaps) {
      if (!table.scores.includes(old)) continue;
      table.change(old, before);
      table.add({ ...fresh, draft: fresh.draft && table.draftOf({ sheet: fresh.draft.original }) });
    }
    if (superseded) table.add(superseded);
    table.applyRules();
  }
  const message = tn(
    "The new photo replaces {count} sheet.",
    "The new photo replaces {count} sheets.",
    pairs.size,
  );
  toast(message, keepBoth, t("Keep both"));
}
