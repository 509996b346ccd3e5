// Decodes the files that players choose, in the worker.

import { free, sha256 } from "./bundles.js";

/** @typedef {object} Decoded
 * @property {string} digest
 * @property {Uint8Array} head The file's first bytes, which tell its kind.
 * @property {ImageBitmap} [bitmap] The picture, upright, unless the browser could not decode it. */

const HEAD_BYTES = 1024;

/** @type {Decoded | null} The page asks for a preview and then for a scan, which share this. */
let latest = null;

/** @type {(file: Blob) => Promise<Decoded>} */
export async function decode(file) {
  const bytes = await file.arrayBuffer();
  const digest = await sha256(bytes);
  const head = new Uint8Array(bytes.slice(0, HEAD_BYTES));
  free(bytes);
  if (latest?.digest === digest) return latest;
  release();
  const bitmap = await createImageBitmap(file).catch(() => undefined);
  latest = { digest, head, bitmap };
  return latest;
}

/** Frees the last picture now: the collector of garbage might leave it for minutes. */
export function release() {
  latest?.bitmap?.close();
  latest = null;
}
