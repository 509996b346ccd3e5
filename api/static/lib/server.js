// Every call to the server. Addresses are relative, so the page works under any path.

import { language, t } from "./words.js";

const PATIENCE_MILLISECONDS = 15000;

/** A failure, in words for players. Its status is 0 if the server was not reached. */
export class Refusal extends Error {
  /** @param {string} message */
  constructor(message, status = 400) {
    super(message);
    this.status = status;
  }

  /** Whether the same request may well succeed later. */
  get passing() {
    return [0, 408, 429].includes(this.status) || this.status >= 500;
  }
}

/** @type {(status: number, reply?: any) => Refusal} */
export function refusal(status, reply) {
  // A list of details is a validator's, which is for programmers.
  if (typeof reply?.detail === "string") return new Refusal(reply.detail, status);
  if (status === 404) return refusal(0); // a proxy's: our own would have said what is gone
  if (status === 413) return new Refusal(t("That is too large for this server."), status);
  if (status === 422) return new Refusal(t("That cannot be saved. Check what you typed."), status);
  if (status) return new Refusal(t("Something went wrong on the server. Try again."), status);
  return new Refusal(t("The server cannot be reached. Check the connection."), status);
}

/** Gives the reply's JSON, which is null if there is none, and its ETag.
 * @type {(method: string, path: string, body?: unknown, headers?: Record<string, string>)
 *   => Promise<{json: any, tag: string | null}>} */
export async function request(method, path, body, headers = {}) {
  const response = await fetch(path, {
    method,
    headers: { "Content-Type": "application/json", "Accept-Language": language, ...headers },
    body: JSON.stringify(body),
    cache: "no-store",
    signal: AbortSignal.timeout?.(PATIENCE_MILLISECONDS),
  }).catch(() => Promise.reject(refusal(0)));
  const empty = [204, 304].includes(response.status);
  const json = empty ? null : await response.json().catch(() => undefined);
  if (!response.ok && !empty) throw refusal(response.status, json);
  if (json === undefined) throw refusal(0); // cut short, or a hotel's login page
  return { json, tag: response.headers.get("ETag") };
}

/** @type {(method: string, path: string, body?: unknown) => Promise<any>} */
export const call = async (method, path, body) => (await request(method, path, body)).json;

/** @type {(milliseconds: number) => Promise<void>} */
export const pause = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
