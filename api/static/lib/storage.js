// What outlives the tab. Small things go to localStorage, which is written at once, and images to
// IndexedDB. Where a browser allows neither, the page works on and forgets.

import { redraw } from "./view.js";

/** Also works over plain HTTP, where `randomUUID` does not. */
export const newId = () =>
  [...crypto.getRandomValues(new Uint32Array(4))]
    .map((n) => n.toString(36).padStart(7, "0"))
    .join("");

/** @type {(key: string) => any} */
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** Null removes the key. Says whether it worked.
 * @type {(key: string, value: unknown) => boolean} */
export function store(key, value) {
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @type {(use: (images: IDBObjectStore) => IDBRequest) => Promise<any>} */
async function inDatabase(use) {
  try {
    const opening = indexedDB.open("rollscan");
    opening.onupgradeneeded = () => opening.result.createObjectStore("images");
    const database = await done(opening);
    const request = use(database.transaction("images", "readwrite").objectStore("images"));
    database.close(); // once the transaction is over
    return await done(request);
  } catch {
    return undefined;
  }
}

/** @type {Map<string, any>} */
const inHand = new Map();
/** @type {Map<string, Promise<any>>} */
const loading = new Map();

/** @type {(key: string, image: unknown) => Promise<void>} */
export function keepImage(key, image) {
  inHand.set(key, image);
  return inDatabase((images) => images.put(image, key));
}

/** @type {(key: string) => Promise<void>} */
export function dropImage(key) {
  inHand.delete(key);
  return inDatabase((images) => images.delete(key));
}

/** Gives null if it is gone.
 * @type {(key: string, fetch?: () => Promise<any>) => Promise<any>} */
export async function loadImage(key, fetch = () => inDatabase((images) => images.get(key))) {
  if (inHand.has(key)) return inHand.get(key);
  if (!loading.has(key))
    loading.set(
      key,
      fetch().finally(() => loading.delete(key)),
    );
  inHand.set(key, (await loading.get(key)) ?? null);
  return inHand.get(key);
}

/** For views: undefined until it has loaded. A failed fetch is tried again at the next drawing.
 * @type {(key: string, fetch?: () => Promise<any>) => any} */
export function imageNow(key, fetch) {
  if (!inHand.has(key)) loadImage(key, fetch).then(redraw, () => {});
  return inHand.get(key);
}

/** Deletes the images that nothing stored refers to any more. */
export async function tidyImages() {
  for (const key of (await inDatabase((images) => images.getAllKeys())) ?? []) {
    const used = Object.values(localStorage).some((text) => text.includes(key));
    if (!used && !inHand.has(key)) await dropImage(key);
  }
}
