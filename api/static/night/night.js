// A night as the back end last gave it, and which of its games this browser is showing.

import { call, Refusal, request } from "../lib/server.js";
import { newId } from "../lib/storage.js";
import { redraw } from "../lib/view.js";
import { language, t } from "../lib/words.js";
import { memoryOf, remember, summaryOf, usualRules } from "./memory.js";
import { seatsOf } from "./seating.js";

/** @import { Entry, Game, NightView } from "../lib/types.js" */

/** @type {Map<string, Night>} */
const nights = new Map();

/** @param {string} id */
export function nightAt(id) {
  const night = nights.get(id) ?? new Night(id);
  nights.set(id, night);
  return night;
}

/** Returns a new night at once. The back end hears of it with the first request. */
export function startNight() {
  const id = newId();
  remember(id, { starting: true, started: new Date().toISOString(), showing: 1 });
  navigator.storage?.persist?.();
  return nightAt(id);
}

/** Returns the rules of the game that is showing, or else those of a new night.
 * @param {Night} [night] */
export const rulesOf = (night) => night?.game ?? usualRules();

export class Night {
  /** @type {NightView | null} */
  view = null;
  /** Why the view may be out of date. Its status is 404 if the back end does not have the night.
   * @type {Refusal | null} */
  trouble = null;
  /** The request that the view answers, and its ETag. */
  #answered = { query: "", language, tag: "" };

  /** @param {string} id */
  constructor(id) {
    this.id = id;
    this.path = `api/nights/${id}`;
    this.address = `#/night/${id}`;
  }

  get games() {
    return this.view?.games ?? [];
  }

  get players() {
    return this.view?.players ?? [];
  }

  /** The number of the game that is showing (0 for the last), or the id of the change that starts it. */
  get showing() {
    return memoryOf(this.id).showing ?? 0;
  }

  /** @returns {Game | undefined} */
  get game() {
    return this.games.find((game) => game.number === this.showing);
  }

  /** Asks for the sheets of the game that is showing, and of no other. */
  get query() {
    return `sheets=${typeof this.showing === "number" ? this.showing : 0}`;
  }

  /** Whether the view has the sheets of the game that is showing. */
  get hasSheets() {
    return this.#answered.query === this.query;
  }

  /** @param {number | string} showing */
  show(showing) {
    remember(this.id, { showing });
    return this.refresh();
  }

  /** Counts the games as people do: a deleted one leaves no gap.
   * @param {Game} [game] */
  titleOf(game) {
    const index = game ? this.games.indexOf(game) : this.games.length;
    return t("Game {number}", { number: index + 1 });
  }

  /** @param {number | undefined} id */
  entryAt(id) {
    return this.games.flatMap((game) => game.entries).find((entry) => entry.id === id);
  }

  /** @param {number | null} player */
  nameOf(player) {
    return this.players.find(({ id }) => id === player)?.name ?? null;
  }

  /** Tells the back end of a night that was started here, unless it knows. */
  async introduce() {
    if (!memoryOf(this.id).starting) return;
    this.accept(await call("POST", "api/nights", { id: this.id, ...usualRules() }), this.query);
  }

  async refresh() {
    try {
      await this.introduce();
      const asked = { query: this.query, language, view: this.view };
      const known = this.hasSheets && this.#answered.language === language && this.#answered.tag;
      const headers = known ? { "If-None-Match": known } : undefined;
      const { json, tag } = await request("GET", `${this.path}?${asked.query}`, { headers });
      if (this.trouble) redraw();
      this.trouble = null;
      if (json && asked.query === this.query && asked.language === language) {
        if (asked.view === this.view) this.reset(); // not overtaken: even a restored backup is news
        this.accept(json, asked.query, tag ?? "");
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.trouble = error;
      redraw();
    }
  }

  /** Takes a view that came with this query, unless a later one has overtaken it.
   * @param {NightView} view
   * @param {string} query */
  accept(view, query, tag = "") {
    const before = this.view;
    if (before && view.version < before.version) return;
    this.view = view;
    this.trouble = null;
    this.#answered = { query, language, tag };
    const owner = (/** @type {Entry} */ entry) => this.nameOf(entry.player);
    const seats = seatsOf(this.game?.entries ?? [], owner);
    const { showing } = this;
    const seating = { ...memoryOf(this.id).seating, ...(seats && { [showing]: seats }) };
    remember(this.id, { ...summaryOf(view), seating });
    if (typeof showing === "string") return;
    const nearest = view.games.findLast(({ number }) => number <= showing) ?? view.games.at(-1);
    if (nearest && !(this.game && this.hasSheets)) this.show(nearest.number);
  }

  /** Drops the view, for when the back end may have gone back to an older one. */
  reset() {
    this.view = null;
    this.#answered.query = "";
  }
}
