// Photos on their way to the server, one at a time. They are kept until their sheets have arrived.

import { pause, Refusal, refusal } from "../lib/server.js";
import { dropImage, keepImage, loadImage, newId, recall, store } from "../lib/storage.js";
import { act, redraw } from "../lib/view.js";
import { language, t } from "../lib/words.js";
import { arrive } from "./arrivals.js";
import { shrunk } from "../lib/shrink.js";

/** @import { Scans } from "../lib/types.js" */
/** @import { Table } from "./table.js" */

/**
 * @typedef {object} Upload
 * @property {string} id The key of its file.
 * @property {string} photo The key of its preview.
 * @property {string} name
 * @property {string} shot
 * @property {number} game The one that was showing when it was taken.
 * @property {string} [replaces] The score that it is a retake of.
 * @property {boolean} [shrunk]
 * @property {string} [error]
 */

const MOST_MEGABYTES = 30;
const BUSY_TRIES = 10;
const PATIENCE_MILLISECONDS = 240_000; // the server gives up on an upload before this

export class Uploads {
  /** @type {{upload: Upload, sent: number, request?: XMLHttpRequest} | null} */
  current = null;
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    /** @type {Upload[]} */
    this.all = recall(`uploads ${table.address}`) ?? [];
    queueMicrotask(() => this.#work());
  }

  get showing() {
    return this.all.filter((upload) => upload.game === this.#table.number);
  }

  /** @param {File[]} files
   * @param {{game: number, replaces?: string}} purpose */
  add(files, purpose) {
    const shot = newId();
    for (const file of files) {
      const upload = { id: newId(), photo: newId(), name: file.name, shot, ...purpose };
      keepImage(upload.id, file);
      this.all.push(upload);
    }
    this.#table.show(purpose.game);
    scrollTo(0, 0); // where its progress shows
    this.#work();
  }

  /** Takes on another table's photos, as ones of this game.
   * @param {Uploads} other
   * @param {number} game */
  takeOver(other, game) {
    this.all.push(...other.all.splice(0).map((upload) => ({ ...upload, game })));
    other.current?.request?.abort();
    other.#save();
    this.#work();
  }

  /** @param {Upload} upload */
  retry(upload) {
    upload.error = undefined;
    this.#work();
  }

  /** @param {Upload} upload */
  cancel(upload) {
    this.all = this.all.filter((other) => other !== upload);
    if (this.current?.upload === upload) this.current.request?.abort();
    dropImage(upload.id);
    this.#save();
  }

  #save() {
    store(`uploads ${this.#table.address}`, this.all.length ? this.all : null);
    redraw();
  }

  #work() {
    this.#save();
    const upload = this.all.find((each) => !each.error);
    if (this.current || !upload) return;
    this.current = { upload, sent: 0 };
    act(async () => {
      try {
        const scans = await this.#scan(upload);
        if (!this.all.includes(upload)) return;
        arrive(this.#table, upload, scans);
        this.cancel(upload);
      } catch (error) {
        upload.error =
          error instanceof Refusal ? error.message : t("Something went wrong. Try again.");
        if (!(error instanceof Refusal)) throw error;
      } finally {
        this.current = null;
        this.#work();
      }
    });
  }

  /** @param {Upload} upload
   * @returns {Promise<Scans>} */
  async #scan(upload) {
    /** @type {Blob | null} */
    let blob = await loadImage(upload.id);
    if (!blob) throw new Refusal(t("This photo is no longer here. Take it again."));
    if (!upload.shrunk) {
      const smaller = await shrunk(blob);
      blob = smaller.blob;
      if (smaller.photo) await keepImage(upload.photo, smaller.photo);
      await keepImage(upload.id, blob);
      upload.shrunk = true;
      this.#save();
    }
    if (blob.size > MOST_MEGABYTES * 1e6) {
      throw new Refusal(
        t("The file is over {most} MB. Send a smaller one.", { most: MOST_MEGABYTES }),
      );
    }
    for (let tries = BUSY_TRIES; this.all.includes(upload); tries--) {
      const request = await this.#send(blob, upload.name);
      if (request.status === 200 && request.response) return request.response;
      const seconds = Number(request.getResponseHeader("Retry-After"));
      if (!seconds || !tries) throw refusal(request.status, request.response);
      await pause(seconds * 1000);
    }
    throw refusal(0); // it was cancelled, so nobody sees this
  }

  /** `fetch` cannot report an upload's progress.
   * @param {Blob} blob
   * @param {string} name
   * @returns {Promise<XMLHttpRequest>} */
  #send(blob, name) {
    const current = /** @type {NonNullable<typeof this.current>} */ (this.current);
    const { scoring, skip_penalty } = this.#table.rules;
    const form = new FormData();
    form.append("files", blob, name);
    form.append("qwinto_scoring", scoring);
    form.append("skip_penalty", String(skip_penalty));
    form.append("pictures", "true");
    const request = new XMLHttpRequest();
    current.request = request;
    request.open("POST", "api/scans");
    request.setRequestHeader("Accept-Language", language);
    request.responseType = "json";
    request.timeout = PATIENCE_MILLISECONDS;
    request.upload.onprogress = ({ loaded, total }) => {
      current.sent = loaded / total;
      redraw();
    };
    request.send(form);
    return new Promise((resolve) => {
      request.onloadend = () => resolve(request);
    });
  }
}
