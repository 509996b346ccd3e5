// The server's ranking and checks of the scores that are showing. It is never given for any others.

import { valuesOf } from "../cards/marks.js";
import { pads } from "../cards/pads.js";
import { call, pause } from "../lib/server.js";
import { redraw } from "../lib/view.js";
import { language } from "../lib/words.js";
import { isUnread } from "./score.js";

/** @import { Finding } from "../lib/types.js" */
/** @import { Score } from "./score.js" */
/** @typedef {{ranking: Score[], winners: Score[], findings: Finding[]}} Ranked */

const RETRY_MILLISECONDS = 2000;

/** @type {(score: Score) => unknown} */
const essence = ({ draft, total }) =>
  draft ? [draft.sheet.variant, draft.sheet.total, ...valuesOf(draft.sheet).values()] : total;

/** A typed total is ranked as a blank sheet with a ruling.
 * @type {(score: Score) => unknown} */
const sheetOf = ({ draft, total }) => draft?.sheet ?? { ...pads[0].blank, ruling: { total } };

export class Outcome {
  #question = "";
  /** @type {{ranking: number[], winners: number[], findings: Finding[]} | null | undefined} */
  #answer;
  /** Whether the server is out of reach. It is tried again until it answers. */
  failing = false;

  /** Undefined until the server has answered, and null with fewer than two to rank.
   * @param {Score[]} scores
   * @returns {Ranked | null | undefined} */
  of(scores) {
    const all = scores.filter((score) => !isUnread(score));
    if (all.length < 2) return null;
    if (all.some(({ draft }) => draft && !draft.scored)) return undefined;
    const question = JSON.stringify([language, all.map(essence)]);
    if (question !== this.#question) this.#ask(question, { sheets: all.map(sheetOf) });
    const answer = this.#answer;
    const pick = (/** @type {number[]} */ indexes) => indexes.map((index) => all[index]);
    return (
      answer && {
        ranking: pick(answer.ranking),
        winners: pick(answer.winners),
        findings: answer.findings,
      }
    );
  }

  /** @param {string} question
   * @param {unknown} body */
  async #ask(question, body) {
    this.#question = question;
    this.#answer = undefined;
    while (question === this.#question && this.#answer === undefined) {
      const answer = await call("POST", "api/table", body).catch((error) =>
        error.status === 422 ? null : undefined,
      );
      if (question !== this.#question) return;
      this.#answer = answer;
      this.failing = answer === undefined;
      redraw();
      if (this.failing) await pause(RETRY_MILLISECONDS);
    }
  }
}
