// The entries of the results file, the one that is open, and the changes to it.

import { call } from "../lib/server.js";
import { act } from "../lib/view.js";
import { Saver } from "./saver.js";

/** @import { Editable, Picture, Sheet, Standing } from "../lib/types.js" */
/**
 * @typedef {"question" | "unread" | "repeat" | "mixed" | "twice" | "short" | "name"} Task
 * @typedef {{where: string, file: string, game: number | null, player: string | null,
 *   total: number | null, task: Task | null, twin: number | null, checked: boolean,
 *   ends_game: boolean, in_stack: boolean}} Brief One that is left out has no game.
 * @typedef {{file: string, entries: Brief[], names: string[], verdict: string[], can_undo: boolean,
 *   games: {name: string, evening: string, heading: string, breaches: string[]}[],
 *   standings: {players: Standing[], rounds: number, rank_by: string, provisional: boolean}}} Overview
 * @typedef {{picture: Picture | null, margins: string | null}} Pictures
 * @typedef {{number: number, version: number, draft: Editable | null, problem: string | null,
 *   pictures: Pictures | null, newName: string}} OpenEntry
 *   Its pictures are null until they have come. `newName` is typed, and waits to be confirmed.
 */

// What changes a game's sheets comes before what is asked of the game.
const URGENCY = ["repeat", "question", "unread", "mixed", "twice", "short", "name", null];
const NO_PICTURES = { picture: null, margins: null };

export class Queue {
  /** @type {OpenEntry | null} */
  entry = null;
  saver = new Saver();
  /** Whether sheets that ask nothing are gone through too. */
  checking = false;
  /** @type {Promise<Pictures>} */
  #drawing = Promise.resolve(NO_PICTURES);
  #wanted = -1;
  /** @type {{number: number, pictures: Promise<Pictures>} | null} */
  #ahead = null;

  /** @param {Overview} overview */
  constructor(overview) {
    this.overview = overview;
    const urgency = (/** @type {number} */ n) => URGENCY.indexOf(overview.entries[n].task);
    /** The entries' numbers. It is fixed at the start, so that nothing moves as it is dealt with. */
    this.order = [...overview.entries.keys()].sort((a, b) => urgency(a) - urgency(b));
  }

  get position() {
    return this.order.indexOf(this.#wanted);
  }

  /** Whether the standings are showing: no entry is open, or on its way. */
  get finished() {
    return this.#wanted < 0;
  }

  showStandings() {
    this.#wanted = -1;
    this.entry = null;
  }

  /** @param {number} number */
  async open(number) {
    if (number >= this.overview.entries.length) return this.showStandings();
    this.#wanted = number;
    this.entry = null;
    await this.saver.idle();
    const pictures = this.#ahead?.number === number ? this.#ahead.pictures : this.#pictures(number);
    this.#ahead = null;
    const { version, sheet, original, problem } = await call("GET", `api/entries/${number}`);
    if (this.#wanted !== number) return;
    /** @type {OpenEntry} */
    const entry = { number, version, problem, draft: null, pictures: null, newName: "" };
    if (sheet) entry.draft = this.#draft(entry, sheet, original ?? sheet);
    this.entry = entry;
    dispatchEvent(new Event("opened"));
    act(async () => {
      entry.pictures = await pictures;
      const next = this.#following();
      if (this.entry === entry && next !== undefined)
        this.#ahead = { number: next, pictures: this.#pictures(next) };
    });
  }

  /** Asks for one entry's pictures at a time, and for none that was skipped past.
   * @param {number} number */
  #pictures(number) {
    this.#drawing = this.#drawing.then(() => {
      if (number !== this.#wanted && number !== this.#ahead?.number) return NO_PICTURES;
      return call("GET", `api/entries/${number}/pictures`).catch(() => NO_PICTURES);
    });
    return this.#drawing;
  }

  /** @param {number} by */
  step(by) {
    const number = this.order[this.position + by];
    return number === undefined ? undefined : this.open(number);
  }

  /** Records that a person has been over this sheet, and goes on to the next that needs one. */
  async done() {
    const { entry, saver } = this;
    if (!entry || entry.newName) return; // that name would be dropped
    const pending = saver.waiting > 0;
    this.entry = null;
    await saver.idle();
    if (pending && saver.refusal) return; // it is being opened again
    const unchecked = entry.draft && !this.overview.entries[entry.number].checked;
    if (unchecked && !(await this.change(entry, { sheet: entry.draft?.sheet }))) return;
    await this.goOn();
  }

  /** Opens the next entry that needs a person, or else the standings. */
  async goOn() {
    const here = this.overview.entries[this.#wanted]?.task ? this.#wanted : undefined;
    const next = this.#following() ?? here;
    if (next === undefined) this.showStandings();
    else await this.open(next);
  }

  #following() {
    const { entries } = this.overview;
    const others = [
      ...this.order.slice(this.position + 1),
      ...this.order.slice(0, Math.max(0, this.position)),
    ];
    const unchecked = (/** @type {number} */ n) => !entries[n].checked && entries[n].game !== null;
    return (
      others.find((n) => entries[n].task) ?? (this.checking ? others.find(unchecked) : undefined)
    );
  }

  checkTheRest() {
    this.checking = true;
    return this.goOn();
  }

  /** Saves a change of an entry, and returns whether it was taken.
   * @type {(entry: OpenEntry, change: object, saved?: (reply: any) => void) => Promise<boolean>} */
  change(entry, change, saved) {
    const body = () => ({ version: entry.version, ...change });
    return this.#save("PUT", `api/entries/${entry.number}`, body, (reply) => {
      entry.version = reply.version;
      saved?.(reply);
    });
  }

  /** Fills in an entry that was not read or, if it was, adds a sheet to its page.
   * @type {(entry: OpenEntry, sheet: Sheet) => Promise<void>} */
  enter(entry, sheet) {
    const { number } = entry;
    const body = () => ({ version: entry.version, sheet });
    return entry.draft
      ? this.#saveAndOpen("POST", "api/entries", () => ({ ...body(), beside: number }))
      : this.#saveAndOpen("PUT", `api/entries/${number}`, () => ({ ...body(), left_out: false }));
  }

  /** @type {(entry: OpenEntry, photo: {media_type: string, photo: string}) => Promise<void>} */
  retake(entry, photo) {
    const body = () => ({ version: entry.version, ...photo });
    return this.#saveAndOpen("POST", `api/entries/${entry.number}/retake`, body);
  }

  /** Takes back whatever was done last, and shows the entry that it was done to. */
  undo() {
    return this.#saveAndOpen("POST", "api/undo", () => undefined);
  }

  /** @type {(method: string, path: string, body: () => unknown) => Promise<void>} */
  async #saveAndOpen(method, path, body) {
    let number = -1;
    this.entry = this.#ahead = null;
    const saved = await this.#save(method, path, body, (reply) => {
      number = reply.number;
    });
    if (saved) await this.open(number);
  }

  /** @type {Saver["send"]} */
  async #save(method, path, body, saved) {
    const taken = await this.saver.send(method, path, body, (reply) => {
      this.#take(reply.overview);
      saved(reply);
    });
    if (!taken) {
      this.#take(await call("GET", "api/review"));
      if (!this.finished) await this.open(this.#wanted);
    }
    return taken;
  }

  /** Shows this overview. An entry that is new comes after the open one.
   * @param {Overview} overview */
  #take(overview) {
    const added = [...overview.entries.keys()].slice(this.order.length);
    this.order.splice(this.position + 1, 0, ...added);
    this.order = this.order.filter((number) => number < overview.entries.length);
    this.overview = overview;
  }

  /** Returns the sheet for the cards. An edit shows at once, and its points come with the reply.
   * @type {(entry: OpenEntry, sheet: Sheet, original: Sheet) => Editable} */
  #draft(entry, sheet, original) {
    /** @type {Editable} */
    const draft = {
      sheet,
      original,
      scored: true,
      failing: false,
      edit: (alter) => {
        const edited = structuredClone(draft.sheet);
        alter(edited);
        Object.assign(draft, { sheet: edited, scored: false });
        const saved = (/** @type {{sheet: Sheet}} */ { sheet }) =>
          draft.sheet === edited && Object.assign(draft, { sheet, scored: true });
        act(() => this.change(entry, { sheet: edited }, saved));
      },
    };
    return draft;
  }
}
