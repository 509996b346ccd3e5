// The nights that this browser has joined. The server will not list them.

import { recall, store } from "../lib/storage.js";
import { h } from "../lib/view.js";
import { icon } from "../lib/widgets.js";
import { listed, locale, shown, t, tn } from "../lib/words.js";

/** @import { Night } from "../lib/types.js" */
/** @typedef {{id: string, started: string, names: string[], games?: number, winners?: string[],
 *   provisional?: boolean}} Remembered */

const MOST_NIGHTS = 20;

/** @type {() => Remembered[]} */
const remembered = () => recall("nights") ?? [];
/** @type {(id: string) => Remembered[]} */
const apartFrom = (id) => remembered().filter((night) => night.id !== id);

/** @param {Night} night */
export function remember({ id, started, players, games, winners, provisional }) {
  const night = {
    id,
    started,
    provisional,
    names: players.map((player) => player.name),
    games: games.filter((game) => game.entries.length).length,
    winners: players.filter((player) => winners.includes(player.id)).map((player) => player.name),
  };
  store("nights", [night, ...apartFrom(id)]);
  for (const old of remembered().slice(MOST_NIGHTS)) forget(old.id);
}

/** @param {string} id */
export function forget(id) {
  store("nights", apartFrom(id));
  store(`table #/night/${id}`, null);
  store(`uploads #/night/${id}`, null);
}

export const rememberedNames = () => [...new Set(remembered().flatMap((night) => night.names))];

/** @param {string} started */
export const timeOf = (started) =>
  new Date(started).toLocaleString(locale(), {
    weekday: "short",
    day: "numeric",
    month: "short",
    hour: "numeric",
    minute: "2-digit",
  });

/** @param {Remembered} night */
function summary({ games, winners = [], provisional }) {
  if (!games) return games === 0 && t("No scores yet");
  const names = listed(winners.map(shown));
  const result = provisional ? t("Ahead: {names}", { names }) : t("Won by {names}", { names });
  return [tn("{count} game", "{count} games", games), winners.length > 0 && ` · ${result}`];
}

export function rememberedNights() {
  const rows = remembered()
    .sort((a, b) => b.started.localeCompare(a.started))
    .map((night) =>
      h(
        "a",
        { class: "row", key: night.id, href: `#/night/${night.id}` },
        h(
          "span",
          { class: "who" },
          h("span", {}, timeOf(night.started)),
          h("small", {}, summary(night)),
          h("small", {}, listed(night.names.map(shown))),
        ),
        icon("next"),
      ),
    );
  return (
    rows.length > 0 && h("section", { class: "card nights" }, h("h2", {}, t("Your nights")), rows)
  );
}
