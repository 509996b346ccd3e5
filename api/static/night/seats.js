// Giving a score to a player, taking it away and moving it. Each says what it did, with an Undo.

import { keepImage, newId } from "../lib/storage.js";
import { toast } from "../lib/widgets.js";
import { t } from "../lib/words.js";
import { pictureOf } from "../table/score.js";
import { entryIn, entryRoute } from "./entries.js";

/** @import { Score } from "../table/score.js" */
/** @import { Live } from "./live.js" */
/** @typedef {{game: number, player: number}} Seat */

/** Takes the picture off the server before its entry goes, so that the entry can be put back.
 * @param {Score} score */
export async function rescuePicture(score) {
  if (!score.picture?.startsWith("api/")) return;
  const picture = await pictureOf(score);
  score.picture = newId();
  score.sent = score.picture;
  keepImage(score.picture, picture);
}

/** Puts back a score that was deleted. If its seat has been taken since, that is asked about.
 * @type {(live: Live, score: Score) => void} */
export function restore(live, score) {
  const taken = live.scoreOf(score.player ?? 0, score.game);
  const seat = taken && { player: undefined, wants: score.player };
  live.add({ ...score, version: 0, sent: undefined, unsaved: true, ...seat });
}

/** @type {(live: Live, score: Score, player: number) => void} */
export function give(live, score, player) {
  if (live.scoreOf(player, score.game)) {
    live.change(score, { wants: player });
    return;
  }
  live.change(score, { player, wants: undefined, version: 0, sent: undefined });
  toast(t("Given to {name}.", { name: live.names(player) }), () => takeBack(live, score));
}

/** Makes it nobody's again.
 * @type {(live: Live, score: Score) => Promise<void>} */
const takeBack = (live, score) =>
  live.inTurn(async () => {
    const loosen = () => live.change(score, { player: undefined, version: 0 });
    if (!score.version) return loosen();
    await live.send("DELETE", `${entryRoute(score)}?version=${score.version}`, undefined, () => {
      if (!live.scores.includes(score)) live.scores.push(score);
      loosen();
    });
  });

/** `old` is the score that the question showed, so a newer one is not replaced unseen.
 * @type {(live: Live, score: Score, old: Score) => Promise<void>} */
export async function replace(live, score, old) {
  const { player, version } = old;
  await rescuePicture(old);
  live.drop(old);
  live.change(score, { player, version, wants: undefined, sent: undefined });
  toast(t("Given to {name}.", { name: live.names(player) }), () => {
    live.add({ ...old, version: score.version, sent: undefined, unsaved: true });
    if (!live.scores.includes(score)) live.scores.push(score);
    live.change(score, { player: undefined, version: 0 });
  });
}

/** @type {(live: Live, score: Score) => Promise<void>} */
export async function deleteScore(live, score) {
  const name = live.nameOf(score);
  await rescuePicture(score);
  await live.inTurn(async () => {
    if (!score.version) return live.drop(score);
    await live.send("DELETE", `${entryRoute(score)}?version=${score.version}`, undefined, () =>
      live.drop(score),
    );
  });
  toast(t("Removed: {name}", { name }), () => restore(live, score));
}

/** Moves a saved score, and swaps it with any that is there.
 * @type {(live: Live, from: Seat, to: Seat) => Promise<void>} */
export async function move(live, from, to) {
  const seen = (/** @type {Seat} */ seat) => ({
    ...seat,
    version: entryIn(live.night, seat)?.version ?? 0,
  });
  const swapping = seen(to).version > 0;
  await live.inTurn(() => live.send("POST", "/moves", { source: seen(from), target: seen(to) }));
  const values = { name: live.names(to.player), game: live.title(to.game) };
  const message = swapping
    ? t("Swapped with {name} ({game}).", values)
    : t("Moved to {name} ({game}).", values);
  toast(message, () => move(live, to, from));
}
