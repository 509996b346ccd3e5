// A night's table: kept in step with the server, with whatever is not saved yet on top.

import { call, pause, Refusal, request } from "../lib/server.js";
import { act, redraw } from "../lib/view.js";
import { listed, shown, t, tn } from "../lib/words.js";
import { go, route } from "../table/routes.js";
import { DEFAULT_RULES, rulesOf, Table } from "../table/table.js";
import { adopt, isDue, saveNext } from "./entries.js";
import { forget, remember } from "./memory.js";
import { deleteScore } from "./seats.js";

/** @import { Game, Night, Rules } from "../lib/types.js" */
/** @import { Score } from "../table/score.js" */

const POLL_MILLISECONDS = 1000;

/** @type {Map<string, Live>} */
export const nights = new Map();

/** @param {string} id */
export function nightAt(id) {
  const live = nights.get(id) ?? new Live(id);
  nights.set(id, live);
  return live;
}

export class Live extends Table {
  /** @type {Night | null} */
  night = null;
  /** The game that the night's sheets were sent for: the server leaves out all the others'. */
  detailed = 0;
  offline = false;
  gone = false;
  /** The game that is showing, or 0 to follow the latest. */
  #opened = 0;
  #tag = "";
  #queue = Promise.resolve();
  #saving = false;

  /** @param {string} id */
  constructor(id) {
    super(`#/night/${id}`);
    this.id = id;
    this.path = `api/nights/${id}`;
    const open = this.scores.find((score) => score.id === route().sheet);
    this.#opened =
      (open ?? this.scores.find((score) => score.unsaved) ?? this.uploads.all[0])?.game ?? 0;
    addEventListener("storage", () => adopt(this));
    this.#poll();
  }

  /** @returns {Game | undefined} */
  get game() {
    const games = this.night?.games ?? [];
    return games.find((game) => game.number === this.#opened) ?? games.at(-1);
  }

  get number() {
    return this.game?.number ?? 0;
  }

  get rules() {
    return rulesOf(this.game ?? DEFAULT_RULES);
  }

  get players() {
    return this.night?.players ?? [];
  }

  /** Whether the scores that are showing are all there are. */
  get ready() {
    return Boolean(this.night) && !this.gone && this.detailed === this.number;
  }

  /** @param {number} number */
  title(number) {
    const index = this.night?.games.findIndex((game) => game.number === number) ?? 0;
    return t("Game {number}", { number: index + 1 });
  }

  /** @param {(number | undefined)[]} ids */
  names(...ids) {
    return listed(
      this.players.filter((player) => ids.includes(player.id)).map((player) => shown(player.name)),
    );
  }

  /** @param {Score} score */
  nameOf(score) {
    return score.player ? this.names(score.player) : super.nameOf(score);
  }

  /** @param {number} player */
  scoreOf(player, game = this.number) {
    return this.scores.findLast((score) => score.game === game && score.player === player);
  }

  /** The players who are in the game that is showing, and have no score in it yet. */
  get awaited() {
    return this.players.filter(({ id }) => !this.scoreOf(id) && !this.game?.out.includes(id));
  }

  lacking() {
    const loose = this.showing.filter((score) => !score.player).length;
    const awaited = this.awaited.map((player) => player.id);
    if (awaited.length > loose)
      return [t("No score yet: {names}.", { names: this.names(...awaited) })];
    const spare = loose - awaited.length;
    return spare
      ? [tn("{count} sheet has no player.", "{count} sheets have no player.", spare)]
      : [];
  }

  /** @param {number} number */
  show(number) {
    const opened = number === this.night?.games.at(-1)?.number ? 0 : number;
    if (opened === this.#opened) return;
    this.#opened = opened;
    this.reword();
  }

  reword() {
    for (const score of this.scores) if (score.unsaved) score.draft?.rescore();
    this.#tag = "";
    this.refresh();
  }

  /** @param {Rules} rules */
  setRules(rules) {
    return this.inTurn(() =>
      this.send("PUT", `/games/${this.number}`, { ...rules, version: this.game?.version }),
    );
  }

  /** @param {Score} score */
  remove(score) {
    return score.player ? deleteScore(this, score) : super.remove(score);
  }

  save() {
    super.save();
    if (this.#saving) return;
    this.#saving = true;
    act(() =>
      this.inTurn(async () => {
        try {
          while (await saveNext(this));
        } finally {
          this.#saving = false;
          adopt(this); // an unsaved score may have been hiding an entry
        }
      }),
    );
  }

  /** Changes go one at a time, each knowing the version that the last one made.
   * @template T
   * @param {() => Promise<T>} change */
  inTurn(change) {
    const done = this.#queue.then(change);
    this.#queue = done.then(redraw, redraw);
    return done;
  }

  /**
   * @param {string} method
   * @param {string} route
   * @param {unknown} [body]
   * @param {(night: Night) => void} [first] Sees the changed night before it is shown.
   */
  async send(method, route, body, first) {
    const asked = this.#opened;
    try {
      const night = await call(
        method,
        `${this.path}${route}${route.includes("?") ? "&" : "?"}sheets=${asked}`,
        body,
      );
      first?.(night);
      this.#accept(night, asked);
    } catch (error) {
      if (error instanceof Refusal && !error.passing) await this.refresh(); // show what got in the way
      throw error;
    }
  }

  async refresh() {
    const asked = this.#opened;
    try {
      const known = this.#tag ? { "If-None-Match": this.#tag } : undefined;
      const { json, tag } = await request("GET", `${this.path}?sheets=${asked}`, undefined, known);
      if (json && asked === this.#opened) this.#tag = tag ?? "";
      if (json) this.#accept(json, asked);
      if (this.offline) redraw();
      this.offline = false;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.gone = error.status === 404;
      this.offline = !this.gone;
      if (this.gone) forget(this.id);
      redraw();
    }
  }

  async #poll() {
    while (!this.gone) {
      const unsaved = this.scores.some(isDue);
      if (unsaved && this.night) this.save();
      if (unsaved || (route().night === this.id && !document.hidden)) await this.refresh();
      await pause(POLL_MILLISECONDS);
    }
  }

  /** @param {Night} night
   * @param {number} asked */
  #accept(night, asked) {
    const [before, showing] = [this.night, this.number];
    if (before && night.version < before.version) return;
    const busy = this.#isBusy();
    const numbers = night.games.map((game) => game.number);
    this.night = night;
    remember(night);
    // Another phone's "Next game" does not take away what this one is working on.
    if (busy && !this.#opened) this.#opened = showing;
    if (this.#opened === numbers.at(-1) || !numbers.includes(this.#opened)) this.#opened = 0;
    this.detailed = asked || (numbers.at(-1) ?? 0);
    if (this.ready) adopt(this);
    else this.reword();
    const followed = before && !before.next_night && night.next_night;
    if (followed && !busy && route().night === this.id) go(`#/night/${night.next_night}`);
    redraw();
  }

  #isBusy() {
    const open = route().sheet || document.querySelector("dialog[open] form");
    return (
      Boolean(open) ||
      this.uploads.showing.length > 0 ||
      this.showing.some((score) => score.unsaved)
    );
  }

  /** Starts the next game, unless another phone just has, and shows it. */
  async nextGame(rules = this.rules) {
    const number = this.night?.next_game ?? 1;
    await this.inTurn(() => this.send("PUT", `/games/${number}`, rules)).catch((error) => {
      if (!this.night?.games.some((game) => game.number === number)) throw error;
    });
    this.show(number);
    return number;
  }
}
