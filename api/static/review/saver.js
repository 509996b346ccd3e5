// Sends changes to the results file one after another, and knows whether all have got there.

import { pause, Refusal, request } from "../lib/server.js";
import { redraw } from "../lib/view.js";

const RETRY_MILLISECONDS = 2000;
const [REVIEW_ENDED, CANNOT_WRITE] = [404, 507];

export class Saver {
  /** How many changes are on their way. */
  waiting = 0;
  /** Why the first of them has not got there yet. */
  trouble = "";
  /** Why the last change was turned down, if it was. */
  refusal = "";
  #last = Promise.resolve();

  /** Resolves once every change so far is saved or turned down. */
  idle() {
    return this.#last;
  }

  /** Sends a change until it is saved or turned down. `body` is asked for when its turn comes.
   * @type {(method: string, path: string, body: () => unknown, saved: (reply: any) => void)
   *   => Promise<boolean>} */
  send(method, path, body, saved) {
    const headers = { "Idempotency-Key": crypto.randomUUID() };
    const attempt = async () => {
      try {
        saved((await request(method, path, { body: body(), headers })).json);
        this.trouble = this.refusal = "";
      } catch (error) {
        const { message, passing, status } = /** @type {Refusal} */ (error);
        const retry = passing || status === REVIEW_ENDED || status === CANNOT_WRITE;
        [this.trouble, this.refusal] = retry ? [message, ""] : ["", message];
        if (!(error instanceof Refusal)) reportError(error);
      }
      redraw();
    };
    this.waiting += 1;
    const outcome = this.#last.then(async () => {
      for (await attempt(); this.trouble; await attempt()) await pause(RETRY_MILLISECONDS);
      this.waiting -= 1;
      return !this.refusal;
    });
    this.#last = outcome.then(redraw);
    return outcome;
  }
}
