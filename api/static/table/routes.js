// A sheet has an address of its own, so that Back closes it and a reload returns to it.

import { dismissToast } from "../lib/widgets.js";

/** @import { Score } from "./score.js" */
/** @import { Table } from "./table.js" */

/** @returns {{night?: string, sheet?: string}} */
export function route() {
  const [, night, sheet] =
    location.hash.match(/^#(?:\/night\/([\w-]+))?(?:\/sheet\/([\w-]+))?/) ?? [];
  return { night, sheet };
}

/** @type {(address: string, state?: unknown) => void} */
export function go(address, state = null) {
  history.pushState(state, "", address);
  dispatchEvent(new Event("hashchange"));
}

/** @type {(table: Table, score: Score) => void} */
export function openSheet(table, score) {
  table.save();
  dismissToast();
  go(`${table.address.replace(/\/$/, "")}/sheet/${score.id}`, "from the table");
}

/** @param {Table} table */
export function closeSheet(table) {
  if (!route().sheet) return;
  const cameFromTable = history.state;
  // The address changes at once, so that closing twice does not go back twice.
  history.replaceState(null, "", table.address);
  if (cameFromTable) history.back();
  dispatchEvent(new Event("hashchange"));
}
