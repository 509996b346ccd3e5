// The night as a whole: who is ahead, the race, and the list of its games.

import { classes, h } from "../lib/view.js";
import { button, dialog, icon } from "../lib/widgets.js";
import { capitalised, shown, signed, t, tn } from "../lib/words.js";
import { banner, provisional } from "../table/verdict.js";
import { raceChart, swatch } from "./chart.js";

/** @import { Game, Night } from "../lib/types.js" */
/** @import { View } from "../lib/view.js" */
/** @import { Live } from "./live.js" */

const MOST_REASONS = 2;

/** @type {(live: Live, game: Game) => string} */
const lackingIn = (live, { missing, unsettled }) =>
  [
    missing.length > 0 && t("No score yet: {names}.", { names: live.names(...missing) }),
    unsettled.length > 0 && t("To check: {names}.", { names: live.names(...unsettled) }),
  ]
    .filter(Boolean)
    .join(" ");

/** @type {(live: Live, counts: (game: number) => boolean) => string | false} */
function unsavedIn(live, counts) {
  const waiting = [...live.scores.filter((score) => score.unsaved), ...live.uploads.all];
  const count = waiting.filter((each) => counts(each.game)).length;
  return (
    count > 0 &&
    tn(
      "{count} score on this phone is not saved yet.",
      "{count} scores on this phone are not saved yet.",
      count,
    )
  );
}

/** @type {(live: Live, night: Night) => string[]} */
function missing(live, night) {
  const open = night.games.filter((game) => game.entries.length && game.provisional);
  const reasons = open
    .slice(0, MOST_REASONS)
    .map((game) => `${live.title(game.number)} – ${lackingIn(live, game)}`);
  const more = open.length - reasons.length;
  if (more) reasons.push(tn("{count} more game is open.", "{count} more games are open.", more));
  const unsaved = unsavedIn(live, () => true);
  if (unsaved) reasons.push(unsaved);
  if (live.offline) reasons.push(t("Waiting for the server."));
  return reasons;
}

/** @type {(live: Live, night: Night) => View} */
export function standings(live, night) {
  if (!night.winners.length) return null;
  const reasons = missing(live, night);
  const values = { names: live.names(...night.winners) };
  const headline = reasons.length
    ? tn("{names} leads the night", "{names} lead the night", night.winners.length, values)
    : tn("{names} wins the night", "{names} share the night", night.winners.length, values);
  const raced = night.games.filter((game) => game.entries.length).length > 1;
  const last = night.players.length + 1;
  const rows = [...night.players]
    .sort((a, b) => (a.place ?? last) - (b.place ?? last))
    .map((player) => {
      const record = [
        tn("{count} game", "{count} games", player.games),
        tn("{count} win", "{count} wins", player.wins),
      ];
      return h(
        "li",
        { class: "row", key: player.id },
        h("span", { class: classes("place", player.place === 1 && "first") }, player.place ?? "–"),
        h(
          "span",
          { class: "who" },
          h("span", {}, shown(player.name)),
          h(
            "small",
            {},
            raced && player.place && swatch(night, player),
            player.place ? record.join(" · ") : t("No scores yet"),
          ),
        ),
        player.place && h("b", {}, signed(player.total)),
      );
    });
  return h(
    "section",
    { class: "night" },
    h("h2", {}, t("The night so far")),
    h(
      "div",
      { class: "card" },
      banner(headline, !reasons.length, provisional(reasons)),
      h("ol", { class: "standings", "aria-label": t("Standings") }, rows),
      raced && raceChart(night),
    ),
  );
}

/** @param {Live} live */
export function chooseGame(live) {
  /** @param {Game} game */
  function result(game) {
    const unsaved = unsavedIn(live, (number) => number === game.number);
    if (unsaved) return unsaved;
    if (!game.winners.length) return t("No scores yet");
    return game.provisional
      ? lackingIn(live, game)
      : t("Won by {names}", { names: live.names(...game.winners) });
  }
  dialog(t("All games"), (close) =>
    [...(live.night?.games ?? [])].reverse().map((game) => {
      const open = () => {
        close();
        live.show(game.number);
      };
      const title = `${live.title(game.number)} · ${capitalised(game.game)}`;
      return button(
        [
          h("span", { class: "who" }, h("span", {}, title), h("small", {}, result(game))),
          icon("next"),
        ],
        open,
        {
          class: "row",
          key: game.number,
          "aria-current": game === live.game && "true",
        },
      );
    }),
  );
}
