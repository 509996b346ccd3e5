// What outlives the tab. Small values go to localStorage, which is written at once, and large ones
// to IndexedDB. What the browser refuses to keep is held in memory, and `isUnkept` says so.

import { redraw } from "./view.js";

// Several sites may share an origin.
const SITE = `rollscan ${location.pathname.replace(/index\.html$/, "")} `;

/** @type {Map<string, any>} */
const values = new Map();
/** @type {Map<string, any>} */
const largeValues = new Map();
/** @type {Set<string>} */
const unkept = new Set();

/** Returns a random id. Unlike `randomUUID`, this also works over plain HTTP. */
export const newId = () =>
  [...crypto.getRandomValues(new Uint32Array(4))]
    .map((n) => n.toString(36).padStart(7, "0"))
    .join("");

/** @type {(key: string) => any} */
export const recall = (key) => values.get(key) ?? null;

/** @type {(prefix: string) => any[]} */
export const recallAll = (prefix) =>
  [...values].flatMap(([key, value]) => (key.startsWith(prefix) ? [value] : []));

/** Stores a small value. Null removes it.
 * @type {(key: string, value: unknown) => void} */
export function store(key, value) {
  if (value === null) values.delete(key);
  else values.set(key, value);
  unkept.delete(key);
  try {
    if (value === null) localStorage.removeItem(SITE + key);
    else localStorage.setItem(SITE + key, JSON.stringify(value));
  } catch {
    if (value !== null) unkept.add(key);
  }
  redraw();
}

/** Says whether the browser has refused the value under this key.
 * @type {(key: string) => boolean} */
export const isUnkept = (key) => unkept.has(key);

/** Takes in what other tabs, or earlier visits, have stored. */
function readStorage() {
  try {
    const stored = Object.entries(localStorage).filter(([key]) => key.startsWith(SITE));
    for (const key of values.keys()) if (!unkept.has(key)) values.delete(key);
    for (const [key, text] of stored) {
      const name = key.slice(SITE.length);
      if (!unkept.has(name)) values.set(name, JSON.parse(text));
    }
  } catch {
    // This browser allows no storage, which `store` will find and report.
  }
  redraw();
}

/** Runs one request on a database of large values, and resolves once it is committed.
 * @type {(use: (images: IDBObjectStore) => IDBRequest, name?: string) => Promise<any>} */
export const inDatabase = (use, name = SITE) =>
  new Promise((resolve, reject) => {
    const opening = indexedDB.open(name);
    opening.onupgradeneeded = () => opening.result.createObjectStore("images");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("images", "readwrite");
      const request = use(transaction.objectStore("images"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close(); // once the transaction is over
    };
  });

/** @type {(key: string, value: unknown) => Promise<void>} */
export async function storeLarge(key, value) {
  largeValues.set(key, value);
  try {
    // In a private tab, WebKit stores bytes but no Blob.
    const plain =
      value instanceof Blob ? { type: value.type, bytes: await value.arrayBuffer() } : value;
    if (largeValues.has(key)) await inDatabase((images) => images.put(plain, key));
  } catch {
    unkept.add(key);
    redraw();
  }
}

/** Resolves to undefined if there is none.
 * @type {(key: string) => Promise<any>} */
export async function recallLarge(key) {
  const value = largeValues.get(key) ?? (await inDatabase((images) => images.get(key)));
  return value?.bytes instanceof ArrayBuffer ? new Blob([value.bytes], value) : value;
}

/** Deletes the large values whose keys begin like this.
 * @type {(prefix: string) => Promise<void>} */
export function dropLarge(prefix) {
  for (const key of largeValues.keys()) if (key.startsWith(prefix)) largeValues.delete(key);
  const range = IDBKeyRange.bound(prefix, `${prefix}\uffff`);
  return inDatabase((images) => images.delete(range)).catch(() => {}); // it only takes up room
}

readStorage();
addEventListener("storage", readStorage);
addEventListener("pageshow", readStorage);
