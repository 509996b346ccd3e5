// Between this phone's scores and the night's entries: taking the server's, and saving ours.

import { Refusal } from "../lib/server.js";
import { isUnread, pictureOf } from "../table/score.js";
import { rulesOf } from "../table/table.js";

/** @import { Entry, Game, Night, Sheet } from "../lib/types.js" */
/** @import { Score } from "../table/score.js" */
/** @import { Live } from "./live.js" */

/** @type {(score: {game: number, player?: number}) => string} */
export const entryRoute = ({ game, player }) => `/games/${game}/entries/${player}`;

/** @type {(night: Night | null, number: number) => Game | undefined} */
export const gameIn = (night, number) => night?.games.find((game) => game.number === number);

/** @type {(night: Night | null, seat: {game: number, player?: number}) => Entry | undefined} */
export const entryIn = (night, { game, player }) =>
  gameIn(night, game)?.entries.find((entry) => entry.player === player);

/** Makes the saved scores those of the game that is showing. Unsaved ones are left alone.
 * @param {Live} live */
export function adopt(live) {
  if (!live.ready) return;
  // A sheet that this phone could not read may have been entered on another.
  live.scores = live.scores.filter((score) => !(isUnread(score) && entryIn(live.night, score)));
  for (const score of live.scores) if (score.unsaved) rehome(live, score);
  const free = new Set(live.showing.filter((score) => !score.unsaved));
  const entries = (live.game?.entries ?? []).filter(
    (entry) => !live.scoreOf(entry.player)?.unsaved,
  );
  const adopted = entries.map((entry) => {
    const alike = [...free].filter((score) => standsFor(score, entry));
    const known = alike.find((score) => score.player === entry.player) ?? alike[0];
    if (known) free.delete(known);
    return updated(live, known, entry);
  });
  const kept = live.scores.filter((score) => score.unsaved || adopted.includes(score));
  live.scores = [...new Set([...kept, ...adopted])];
  live.applyRules();
}

/** An unsaved score outlives its game or its player, and is asked about again.
 * @type {(live: Live, score: Score) => void} */
function rehome(live, score) {
  const isHere = live.players.some(({ id }) => id === (score.player ?? score.wants));
  if (!isHere) Object.assign(score, { player: undefined, wants: undefined });
  if (gameIn(live.night, score.game)) return;
  Object.assign(score, {
    game: live.number,
    player: undefined,
    wants: undefined,
    refused: undefined,
  });
}

/** What tells one scan from another, and no correction changes. Empty for a sheet made by hand.
 * @type {(sheet?: Sheet | null) => string} */
export const scanOf = (sheet) =>
  sheet?.corners ? String([sheet.corners, Object.values(sheet.confidence)]) : "";

/** A scanned sheet is known again whoever it has been moved to.
 * @type {(score: Score, entry: Entry) => boolean} */
function standsFor(score, { sheet, player }) {
  if (!sheet?.corners)
    return (
      score.player === player &&
      !score.draft?.sheet.corners &&
      Boolean(score.draft) === Boolean(sheet)
    );
  return scanOf(score.draft?.sheet) === scanOf(sheet);
}

/** @type {(live: Live, known: Score | undefined, entry: Entry) => Score} */
function updated(live, known, { player, version, sheet, total, picture }) {
  /** @type {Score} */
  const score = known ?? { id: `${version}-${player}`, game: live.number };
  const moved = score.player !== player && (!score.picture || score.picture.startsWith("api/"));
  if (moved && picture && sheet?.corners) {
    score.picture = `${live.path}${entryRoute({ game: live.number, player })}/picture?version=${version}`;
  }
  if (sheet && score.draft) {
    if (score.version !== version) score.draft.history = []; // or Undo would undo another phone's work
    score.draft.sheet = sheet;
  } else if (sheet) score.draft = live.draftOf({ sheet });
  else score.total = total;
  return Object.assign(score, { player, version, sent: score.picture });
}

/** @type {(score: Score) => boolean} */
export const isDue = (score) =>
  Boolean(score.unsaved && score.player && !score.refused && !isUnread(score));

/** Saves one score that is ready for it, and says whether to go on.
 * @param {Live} live */
export async function saveNext(live) {
  const score =
    live.night && live.scores.find((each) => isDue(each) && (each.draft?.scored ?? true));
  if (!score) return false;
  try {
    await matchGame(live, score);
    await put(live, score);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.passing && error.status !== 507) return false; // the next poll tries again
    const overtaken = (entryIn(live.night, score)?.version ?? 0) !== (score.version ?? 0);
    if (overtaken) Object.assign(score, { wants: score.player, player: undefined });
    else score.refused = error.message;
    adopt(live);
  }
  live.save();
  return true;
}

/** The first sheet decides whether a game is Qwixx or Qwinto.
 * @type {(live: Live, score: Score) => Promise<void>} */
async function matchGame(live, { draft, game: number }) {
  const game = gameIn(live.night, number);
  const others = live.scores.filter(
    (score) => score.game === number && score.draft && !score.unsaved,
  );
  if (!draft || !game || game.game === draft.sheet.game || others.length) return;
  await live.send("PUT", `/games/${number}`, {
    ...rulesOf(game),
    game: draft.sheet.game,
    version: game.version,
  });
}

/** @type {(live: Live, score: Score) => Promise<void>} */
async function put(live, score) {
  const { game, player, version, total, picture: key } = score;
  const sheet = score.draft?.sheet;
  const picture = sheet && key !== score.sent ? await pictureOf(score) : undefined;
  const content = sheet ? { sheet, picture } : { total };
  await live.send("PUT", entryRoute({ game, player }), { version, ...content }, (night) => {
    const stayed = live.scores.includes(score) && score.player === player && score.game === game;
    const seated = stayed ? score : live.scoreOf(player ?? 0, game);
    if (seated) seated.version = entryIn(night, { game, player })?.version;
    if (seated !== score) return;
    score.sent = key;
    score.unsaved = score.draft?.sheet !== sheet || score.total !== total || score.picture !== key;
  });
}
