// One sheet in the course of being corrected. A change shows at once, and its points follow.

import { call, pause, Refusal } from "../lib/server.js";
import { act, redraw } from "../lib/view.js";

/** @import { Sheet } from "../lib/types.js" */
/**
 * @typedef {object} Editable What the cards need of a sheet that can be corrected.
 * @property {Sheet} sheet
 * @property {Sheet} original
 * @property {boolean} scored
 * @property {boolean} failing
 * @property {(change: (sheet: Sheet) => unknown) => void} edit
 * @property {() => void} [undo] Without it, the card has no Undo of its own.
 * @property {unknown[]} [history]
 */
/** @typedef {{sheet: Sheet, original?: Sheet, history?: Sheet[], scored?: boolean}} Saved */

const MOST_UNDOS = 60;
const RETRY_MILLISECONDS = 2000;

export class Draft {
  /** Whether the points and findings belong to the marks as they now are. */
  scored = true;
  /** Whether the server is out of reach. It is tried again until it answers. */
  failing = false;
  #asking = false;
  #onChange;

  /**
   * @param {Saved} saved `original` is the sheet as it was read: cells that differ look changed.
   * @param {(draft: Draft) => void} onChange Called after each change, and again once it is scored.
   */
  constructor({ sheet, original = sheet, history = [], scored = true }, onChange = () => {}) {
    this.sheet = sheet;
    this.original = original;
    this.history = history;
    this.#onChange = onChange;
    if (!scored) this.rescore();
  }

  /** @returns {Saved} */
  toJSON() {
    const { sheet, original, history, scored } = this;
    return { sheet, original: original === sheet ? undefined : original, history, scored };
  }

  /** @param {(sheet: Sheet) => unknown} change Is given a copy to alter. */
  edit(change) {
    const sheet = structuredClone(this.sheet);
    change(sheet);
    this.history = [...this.history, this.sheet].slice(-MOST_UNDOS);
    this.#become(sheet);
  }

  undo() {
    const sheet = this.history.pop();
    if (sheet) this.#become(sheet);
  }

  rescore() {
    this.scored = false;
    if (!this.#asking) act(() => this.#ask());
  }

  /** @param {Sheet} sheet */
  #become(sheet) {
    this.sheet = sheet;
    this.rescore();
    this.#onChange(this);
  }

  async #ask() {
    this.#asking = true;
    try {
      while (!this.scored) await this.#askOnce();
    } finally {
      this.#asking = false;
    }
    this.#onChange(this);
  }

  async #askOnce() {
    const asked = this.sheet;
    try {
      const sheet = await call("POST", "api/score", asked);
      this.failing = false;
      if (this.sheet === asked) Object.assign(this, { sheet, scored: true });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.failing = true;
      redraw();
      await pause(RETRY_MILLISECONDS);
    }
  }
}
