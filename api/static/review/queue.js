// The entries of the results file, the one that is open, and the saving of each change.

import { Draft } from "../cards/draft.js";
import { call, pause, Refusal } from "../lib/server.js";
import { act, redraw } from "../lib/view.js";
import { toast } from "../lib/widgets.js";

/** @import { Picture, Sheet } from "../lib/types.js" */
/**
 * @typedef {{where: string, game: string | null, player: string | null, total: number | null,
 *   task: "question" | "unread" | "name" | null, checked: boolean}} Brief One left out has no game.
 * @typedef {{file: string, entries: Brief[], names: string[], verdict: string[],
 *   games: {name: string, breaches: string[]}[]}} Overview
 * @typedef {{picture: Picture | null, margins: string | null}} Pictures
 * @typedef {{number: number, version: number, draft: Draft | null, problem: string | null,
 *   pictures: Pictures | null}} Entry Its pictures are null until they have come.
 */

const TASKS = ["question", "unread", "name", null];
const RETRY_MILLISECONDS = 2000;
const NO_PICTURES = { picture: null, margins: null };

export class Queue {
  /** @type {Entry | null} */
  entry = null;
  /** How many changes are on their way to the file. */
  unsaved = 0;
  /** Why they have not got there. */
  trouble = "";
  /** Whether sheets that ask nothing are gone through too. */
  checking = false;
  #saving = Promise.resolve();
  /** @type {Promise<Pictures>} */
  #drawing = Promise.resolve(NO_PICTURES);
  #wanted = -1;
  #refusals = 0;
  /** @type {{number: number, pictures: Promise<Pictures>} | null} */
  #ahead = null;

  /** @param {Overview} overview */
  constructor(overview) {
    this.overview = overview;
    const urgency = (/** @type {number} */ number) => TASKS.indexOf(overview.entries[number].task);
    /** The entries' numbers. It is fixed at the start, so that nothing moves as it is dealt with. */
    this.order = [...overview.entries.keys()].sort((a, b) => urgency(a) - urgency(b));
  }

  get position() {
    return this.order.indexOf(this.#wanted);
  }

  /** @param {number} number */
  async open(number) {
    this.#wanted = number;
    this.entry = null;
    await this.#saving;
    const pictures = this.#ahead?.number === number ? this.#ahead.pictures : this.#pictures(number);
    this.#ahead = null;
    const { version, sheet, original, problem } = await call("GET", `api/entries/${number}`);
    if (this.#wanted !== number) return;
    /** @type {Entry} */
    const entry = { number, version, problem, draft: null, pictures: null };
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

  /** One request at a time, and none for an entry that was skipped past: saves must not wait.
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
    const { entry } = this;
    if (!entry) return;
    const refusals = this.#refusals;
    this.entry = null;
    await this.#saving;
    const unchecked = refusals === this.#refusals && !this.overview.entries[entry.number].checked;
    if (entry.draft && unchecked) await this.change(entry, { sheet: entry.draft.sheet });
    if (refusals !== this.#refusals) return; // it is being opened again
    const next =
      this.#following() ?? (this.overview.entries[entry.number].task ? entry.number : undefined);
    if (next === undefined) this.#wanted = -1;
    else await this.open(next);
  }

  /** Whether everything is settled, and no entry is open or on its way. */
  get finished() {
    return this.#wanted < 0;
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
    const next = this.#following();
    return next === undefined ? undefined : this.open(next);
  }

  /** Fills in an entry that was not read or, if it was, adds a sheet to its page.
   * @type {(entry: Entry, sheet: Sheet) => Promise<void>} */
  async enter(entry, sheet) {
    let { number } = entry;
    this.entry = null;
    if (!entry.draft) this.change(entry, { sheet, left_out: false });
    else {
      await this.#save(async () => {
        const reply = await call("POST", "api/entries", {
          beside: entry.number,
          version: entry.version,
          sheet,
        });
        ({ number, overview: this.overview } = reply);
        this.order.splice(this.position + 1, 0, number);
      });
    }
    await this.open(number);
  }

  /** @type {(entry: Entry, change: {sheet?: Sheet, game?: string, left_out?: boolean}) => Promise<void>} */
  change(entry, change) {
    return this.#save(async () => {
      const reply = await call("PUT", `api/entries/${entry.number}`, {
        version: entry.version,
        ...change,
      });
      entry.version = reply.version;
      this.overview = reply.overview;
    });
  }

  /** @type {(entry: Entry, sheet: Sheet, original: Sheet) => Draft} */
  #draft(entry, sheet, original) {
    return new Draft({ sheet, original }, (draft) => {
      if (!draft.scored) this.change(entry, { sheet: draft.sheet });
    });
  }

  /** Changes go one after another, and each is sent until it is saved or refused.
   * @param {() => Promise<void>} send */
  #save(send) {
    this.unsaved += 1;
    this.#saving = this.#saving.then(async () => {
      do {
        this.trouble = await send().then(
          () => "",
          (error) => this.#failed(error),
        );
        redraw();
        if (this.trouble) await pause(RETRY_MILLISECONDS);
      } while (this.trouble);
      this.unsaved -= 1;
      redraw();
    });
    return this.#saving;
  }

  /** Gives the trouble, if it is worth trying again.
   * @param {Error} error */
  #failed(error) {
    if (error instanceof Refusal && error.passing) return error.message;
    this.#refusals += 1;
    toast(error.message);
    act(async () => {
      this.overview = await call("GET", "api/review");
      if (this.overview.entries.length !== this.order.length) location.reload();
      else if (!this.finished) await this.open(this.#wanted);
    });
    return "";
  }
}
