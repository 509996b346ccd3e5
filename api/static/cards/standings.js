// The standings as a table, with a column for each round: for a night, a television and the review.

import { classes, h } from "../lib/view.js";
import { button, nameInTable, table, tableRow } from "../lib/widgets.js";
import { locale, signed, t } from "../lib/words.js";

/** @import { Standing } from "../lib/types.js" */
/** @import { View } from "../lib/view.js" */

/** @type {(average: number | null) => string} */
export const decimal = (average) =>
  average
    ?.toLocaleString(locale(), { minimumFractionDigits: 1, maximumFractionDigits: 1 })
    .replace("-", "−") ?? "–";

/** Returns the players by place, those without one last.
 * @type {<T extends {place: number | null}>(players: T[]) => T[]} */
export const byPlace = (players) =>
  [...players].sort((a, b) => (a.place ?? players.length + 1) - (b.place ?? players.length + 1));

/**
 * @template {Standing} T
 * @param {{players: T[], rounds: number, rank_by?: string, provisional: boolean}} standings
 * @param {{lastRounds?: number, open?: (player: T, round: number) => unknown}} options
 *   `lastRounds` leaves out the earlier columns. `open` makes each score a button.
 */
export function standingsTable({ players, rounds, rank_by, provisional }, options = {}) {
  const { open } = options;
  const lastRounds = Math.min(rounds, options.lastRounds ?? rounds);
  const numbers = Array.from({ length: rounds }, (_, i) => i + 1).slice(rounds - lastRounds);
  /** @type {{label: string, of: (player: T) => View}[]} */
  const sums = [
    { label: t("Wins"), of: ({ wins }) => wins },
    rank_by === "average"
      ? { label: t("Average"), of: ({ average }) => decimal(average) }
      : { label: t("Total"), of: ({ total }) => signed(total) },
  ];
  if (rank_by === "wins") sums.reverse(); // what decides comes last
  /** @type {(player: T, round: number) => View} */
  const score = (player, round) => {
    const total = player.rounds[round - 1] ?? null;
    if (total === null) return "–";
    return open ? button(signed(total), () => open(player, round)) : signed(total);
  };
  const row = (/** @type {T} */ player) =>
    tableRow(
      { key: player.name, class: classes(player.place === 1 && !provisional && "won") },
      [h("span", { class: "place" }, player.place ?? "–"), nameInTable(player.name)],
      [
        ...numbers.map((round) => score(player, round)),
        ...sums.map(({ of }) => (player.place ? of(player) : "–")),
      ],
    );
  const headings = [t("Player"), ...numbers, ...sums.map(({ label }) => label)];
  return table("standings", t("Standings"), headings, byPlace(players).map(row));
}
