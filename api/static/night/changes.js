// Makes a change, and takes one back. Undo is a change like any other, so it waits in the outbox too.

import { recall, store } from "../lib/storage.js";
import { dismissToast, toast } from "../lib/widgets.js";
import { t } from "../lib/words.js";
import { isOver, playOn, remember } from "./memory.js";
import { contentOf, enqueue, unsent, withdraw } from "./outbox.js";

/** @import { Night } from "./night.js" */
/** @import { Change, Reading, Reply, Wish } from "./outbox.js" */
/** @typedef {keyof ReturnType<typeof labels>} Kind */
/** @typedef {{id: string, kind: Kind, showing: number | string}} Step */

const MOST_STEPS = 200;

const labels = () => ({
  photo: t("Photo"),
  names: t("Names"),
  totals: t("Totals"),
  correction: t("Correction"),
  answer: t("Answer"),
  move: t("Score moved"),
  removal: t("Score deleted"),
  next: t("Next game"),
  deletion: t("Game deleted"),
  players: t("Players"),
  scoring: t("Scoring"),
});

/** The step that was just undone, and what brings it back.
 * @type {{night: Night, kind: Kind, wish: Wish, content?: Blob | Reading} | null} */
let undone = null;
/** @type {Map<string, (result: any) => void>} */
const awaitingResult = new Map();

/** @type {(night: Night) => Step[]} */
const stepsOf = (night) => recall(`undo ${night.id}`) ?? [];

/** @type {(night: Night, id: string) => void} */
function dropStep(night, id) {
  const others = stepsOf(night).filter((step) => step.id !== id);
  store(`undo ${night.id}`, others);
}

/** Queues a change, by default of the game that is showing, and returns its id.
 * @type {(night: Night, kind: Kind, wish: Wish, content?: Blob | Reading) => string} */
export function change(night, kind, wish, content) {
  const { showing } = night;
  const id = enqueue(night, { game: showing, ...wish }, content);
  store(`undo ${night.id}`, [...stepsOf(night), { id, kind, showing }].slice(-MOST_STEPS));
  if (!isOver(night.id)) playOn(night.id);
  undone = null;
  dismissToast();
  return id;
}

/** @type {(id: string, use: (result: any) => void) => void} */
export const whenDone = (id, use) => void awaitingResult.set(id, use);

/** @type {(night: Night, files: (Blob | Reading)[], purpose?: {game?: number | string, body?: object}) => void} */
export function addPhotos(night, files, purpose) {
  for (const file of files) {
    const name = file instanceof File ? file.name : "";
    const wish = { method: "POST", route: "/captures", file: name, body: {}, ...purpose };
    change(night, "photo", wish, file);
  }
}

/** Starts a game and shows it at once. Without a body, it follows the one that is showing.
 * @param {Night} night
 * @param {object} [body] */
export function startGame(night, body) {
  night.show(change(night, "next", { method: "POST", route: "/games", body }));
}

/** Takes a change back, sent or not, and returns the wish that would make it again.
 * @type {(night: Night, id: string) => Wish} */
function takeBack(night, id) {
  const waiting = unsent(night).find((each) => each.id === id);
  const undoing = (/** @type {string} */ undoes) => ({
    method: "POST",
    route: `/changes/${undoes}/undo`,
    undoes,
  });
  dropStep(night, id);
  if (night.showing === id) night.show(waiting?.game ?? 0);
  if (!waiting || (waiting.tried && !waiting.refused)) return undoing(enqueue(night, undoing(id)));
  withdraw(night, id);
  const { id: _id, order: _order, tried: _tried, refused: _refused, ...wish } = waiting;
  return wish;
}

/** Returns the name of what Undo would take back, if there is anything.
 * @type {(night: Night) => string | undefined} */
export function lastChange(night) {
  const step = stepsOf(night).at(-1);
  return step && labels()[step.kind];
}

/** @type {(night: Night) => string | undefined} */
export const lastUndone = (night) => (undone?.night === night ? labels()[undone.kind] : undefined);

/** Takes back a change, by default the last, so that Redo can bring it back.
 * @type {(night: Night, id?: string) => Promise<void>} */
export async function undo(night, id = stepsOf(night).at(-1)?.id) {
  if (!id) return;
  const step = stepsOf(night).find((each) => each.id === id);
  const content = contentOf(night, id).catch(() => undefined); // before it is dropped
  const wish = takeBack(night, id);
  if (!step) return;
  const showItsGame = () => night.show(step.showing);
  if (step.kind === "deletion" && wish.undoes) whenDone(wish.undoes, showItsGame);
  else showItsGame();
  dismissToast();
  undone = { night, kind: step.kind, wish, content: wish.undoes ? undefined : await content };
}

export function redo() {
  if (!undone) return;
  const { night, kind, wish, content } = undone;
  const id = change(night, kind, wish, content);
  if (wish.route === "/games") night.show(id);
}

/** Shows the night that a change has made, at the game where the change went.
 * @param {{night: Night, change: Change, reply: Reply, query: string}} news */
function showReply({ night, change: { id, game }, reply, query }) {
  const { result } = reply;
  if (result?.game && [id, game].includes(night.showing)) {
    remember(night.id, { showing: result.game });
  }
  const moved = (/** @type {Step} */ step) =>
    step.showing === id ? { ...step, showing: result.game } : step;
  store(`undo ${night.id}`, stepsOf(night).map(moved));
  if (reply.change === "nothing") dropStep(night, id);
  night.accept(reply, query);
  if (result?.failed) toast(result.failed);
  else if (result?.repeated?.length && !result.added.length) {
    toast(t("These sheets were here already."));
  }
  awaitingResult.get(id)?.(result);
}

addEventListener("changed", (event) => showReply(/** @type {CustomEvent} */ (event).detail));
