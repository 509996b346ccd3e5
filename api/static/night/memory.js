// What this browser remembers of each night. A server lists no nights, so only a person forgets one.

import { dropLarge, recall, recallAll, store } from "../lib/storage.js";

/** @import { Game, NightView, Rules, Standing } from "../lib/types.js" */
/** @import { Seat } from "./seating.js" */

/**
 * @typedef {object} Memory
 * @property {string} id
 * @property {string} [started]
 * @property {number} [touched] When this browser last played in it.
 * @property {boolean} [starting] Whether the back end has yet to hear of it.
 * @property {number | string} [showing] A game's number, or the id of the change that starts it.
 * @property {Omit<Standing, "rounds">[]} [players]
 * @property {string[]} [winners]
 * @property {boolean} [provisional]
 * @property {boolean} [watching]
 * @property {number} [games] How many have a score.
 * @property {boolean} [midRound]
 * @property {Record<number, Seat[]>} [seating] Where everyone sat, by the number of the game.
 */

const EVENING_MILLISECONDS = 12 * 3600_000;

/** @type {(id: string) => Memory} */
export const memoryOf = (id) => recall(`night ${id}`) ?? { id };

/** @type {(id: string, news: Partial<Memory>) => void} */
export const remember = (id, news) => store(`night ${id}`, { ...memoryOf(id), ...news });

/** Says whether a next game has begun, or some tables have yet to finish the latest round.
 * @type {(games: Game[], rounds: number) => boolean} */
function isMidRound(games, rounds) {
  const tablesIn = (/** @type {number} */ n) => games.filter(({ round }) => round === n).length;
  const begun = games.some(({ follows, entries }) => follows && !entries.length);
  return begun || tablesIn(rounds) < tablesIn(rounds - 1);
}

/** @param {NightView} view */
export const summaryOf = ({ players, games, ...view }) => ({
  started: view.started,
  provisional: view.provisional,
  midRound: isMidRound(games, view.rounds),
  watching: view.watching,
  starting: undefined,
  players: players.map(({ rounds: _, ...player }) => player),
  winners: players.filter(({ id }) => view.winners.includes(id)).map(({ name }) => name),
  games: games.filter((game) => game.entries.length).length,
});

/** @param {string} id */
export function forget(id) {
  for (const { id: change } of recallAll(`outbox ${id} `)) store(`outbox ${id} ${change}`, null);
  for (const kind of ["night", "undo"]) store(`${kind} ${id}`, null);
  dropLarge(`${id} `);
}

/** @type {(night: Memory) => number} */
const lastPlayed = ({ started, touched = 0 }) => Math.max(Date.parse(started ?? "") || 0, touched);

/** Returns the nights, the last played first.
 * @type {() => Memory[]} */
export const knownNights = () => recallAll("night ").sort((a, b) => lastPlayed(b) - lastPlayed(a));

/** Returns those that this browser took part in: a watch link's night may be among them already. */
export const ownNights = () => knownNights().filter((night) => !night.watching);

/** @type {(night: Memory) => boolean} */
export const isTonight = (night) => Date.now() - lastPlayed(night) < EVENING_MILLISECONDS;

/** Returns the night that this browser is playing in this evening, if any. */
export const nightInPlay = () => ownNights().slice(0, 1).find(isTonight);

/** Says whether this is an earlier evening's night, to which a new photo is not added unasked.
 * @type {(id: string) => boolean} */
export const isOver = (id) => Boolean(memoryOf(id).games) && !isTonight(memoryOf(id));

/** @type {(id: string) => void} */
export const playOn = (id) => remember(id, { touched: Date.now() });

/** Returns the rules by which a new night starts.
 * @type {() => Rules} */
export const usualRules = () =>
  recall("rules") ?? { game: "qwixx", scoring: "official", skip_penalty: 0 };

/** Returns what two names have in common if they are one player's, as the back end's `name_key`.
 * @type {(name: string) => string} */
export function nameKey(name) {
  const seen = name.replace(/\p{DI}/gu, "").replace(/[`´ʹʻʼʽ‘’‛′｀]/g, "'");
  const folded = seen.normalize("NFKD").toLowerCase().toUpperCase();
  const dashed = folded.replace(/[\p{Pd}−]/gu, "-");
  return dashed.replace(/\s+/g, " ").trim();
}

/** Returns each player's record over all the nights, most wins first. */
export function allTimeRecords() {
  /** @type {Map<string, {name: string, games: number, wins: number, total: number, best: number}>} */
  const records = new Map();
  for (const { name, games, wins, total, best } of ownNights().flatMap((n) => n.players ?? [])) {
    if (best === null) continue;
    const sum = records.get(nameKey(name)) ?? { name, games: 0, wins: 0, total: 0, best };
    sum.games += games;
    sum.wins += wins;
    sum.total += total;
    records.set(nameKey(name), { ...sum, best: Math.max(sum.best, best) });
  }
  return [...records.values()].sort((a, b) => b.wins - a.wins || b.total - a.total);
}
