// The night so far: who is ahead, and a table of its games in which a tap opens one.

import { byPlace, standingsTable } from "../cards/standings.js";
import { classes, h } from "../lib/view.js";
import { button, icon } from "../lib/widgets.js";
import { listed, shown, signed, t, tn } from "../lib/words.js";
import { figureOf, ownerOf } from "../night/entries.js";
import { isFinal, isUpToDate } from "./result.js";
import { openGame } from "./routes.js";

/** @import { Entry, Game, NightView, Player } from "../lib/types.js" */
/** @import { View } from "../lib/view.js" */
/** @import { Night } from "../night/night.js" */

const MOST_COLUMNS = 6;

/** @type {(night: Night, view: NightView) => boolean} */
export const isDecided = (night, view) => !view.provisional && isUpToDate(night);

/** @type {(night: Night, view: NightView) => string} */
export function nightHeadline(night, view) {
  const count = view.winners.length;
  const names = listed(view.winners.map((id) => shown(night.nameOf(id) ?? "")));
  if (!count) return t("The night so far");
  return isDecided(night, view)
    ? tn("{names} wins the night", "{names} share the night", count, { names })
    : tn("{names} leads the night", "{names} lead the night", count, { names });
}

/** A family's games are drawn like a score pad, and a club's as standings over a list of games.
 * @type {(night: Night, view: NightView) => View} */
export function nightSoFar(night, view) {
  const players = byPlace(view.players.filter(({ games }) => games));
  if (view.games.length < 2) return null;
  const likePad = players.length <= MOST_COLUMNS && view.rank_by === "total";
  const decided = isDecided(night, view);
  /** @type {(player: Player, round: number) => void} */
  const open = ({ id }, round) => {
    const plays = (/** @type {Game} */ game) => game.entries.some(({ player }) => player === id);
    const game = view.games.find((each) => each.round === round && plays(each));
    if (game) openGame(night, game.number);
  };
  return h(
    "section",
    { class: classes("night", decided && view.winners.length && "decided") },
    h(
      "h2",
      {},
      view.winners.length > 0 && icon(decided ? "cup" : "clock"),
      nightHeadline(night, view),
    ),
    !likePad &&
      h("div", { class: "card" }, standingsTable({ ...view, provisional: !decided }, { open })),
    h("div", { class: "card" }, gamesTable(night, likePad ? players : [], decided)),
  );
}

/** @type {(night: Night, columns: Player[], decided: boolean) => View} */
function gamesTable(night, columns, decided) {
  /** @type {(game: Game, entry?: Entry, label?: string | null) => View} */
  function score(game, entry, label) {
    if (!entry) return "–";
    const won = isFinal(night, game) && game.winning_entries.includes(entry.id);
    return h(
      "span",
      { class: classes("score", won && "won") },
      label && `${shown(label)} `,
      figureOf(entry),
    );
  }
  /** @type {(game: Game) => View} */
  function cells(game) {
    const placed = columns.map(({ id }) => game.entries.find(({ player }) => player === id));
    if (game.entries.length && game.entries.every((entry) => placed.includes(entry))) {
      return placed.map((entry) => h("td", {}, score(game, entry)));
    }
    const scores = byPlace(game.entries).map((entry) => score(game, entry, ownerOf(night, entry)));
    return h(
      "td",
      { class: "loose", colspan: columns.length || 1 },
      scores.length ? scores : t("No scores yet"),
    );
  }
  const rows = night.games.map((game, i) => {
    const open = game.entries.length > 0 && game.provisional;
    const label = [night.titleOf(game), open && t("Provisional")].filter(Boolean).join(", ");
    const number = button([i + 1, open && icon("clock")], () => {}, { "aria-label": label });
    const current = game === night.game && "true";
    return h(
      "tr",
      { key: game.number, "aria-current": current, onclick: () => openGame(night, game.number) },
      h("th", { scope: "row" }, number),
      cells(game),
    );
  });
  const names = columns.map(({ name }) =>
    h("th", { scope: "col" }, h("span", { class: "name" }, shown(name))),
  );
  const totals = columns.map(({ total, place }) =>
    h(
      "td",
      {},
      h("span", { class: classes("score", decided && place === 1 && "won") }, signed(total)),
    ),
  );
  return h(
    "div",
    { class: "scrolls", tabindex: 0 },
    h(
      "table",
      { class: "games", "aria-label": t("All games") },
      h("thead", {}, h("tr", {}, h("th", { scope: "col" }, t("Game")), names)),
      h("tbody", {}, rows),
      columns.length > 0 &&
        h(
          "tfoot",
          {},
          h("tr", {}, h("th", { scope: "row", "aria-label": t("Total") }, "Σ"), totals),
        ),
    ),
  );
}
