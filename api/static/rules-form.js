// The choice of game and of Qwinto's scoring.

import { field, h, titled } from "./dom.js";

export const DEFAULT_RULES = { game: "qwixx", scoring: "official", skip_penalty: 0 };
export const rulesOf = ({ game, scoring, skip_penalty }) => ({ game, scoring, skip_penalty });

export const rulesName = ({ game, scoring }) =>
  titled(game) + (game === "qwinto" && scoring === "highest" ? " (simplified)" : "");

const select = (options, chosen) =>
  h("select", {}, Object.entries(options).map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label)));

/** With `scoringOnly` the game is taken as given. */
export function rulesForm(rules, scoringOnly = false) {
  const game = select({ qwixx: "Qwixx", qwinto: "Qwinto" }, rules.game);
  const scoring = select({ official: "Official", highest: "Simplified: highest number" }, rules.scoring);
  const skip = h("input", { type: "number", min: 0, max: 99, value: rules.skip_penalty });
  const fields = [field("Game", game), field("Scoring", scoring), field("Points off a skipped cell", skip)];
  const showRelevant = () => {
    fields[0].hidden = scoringOnly;
    fields[1].hidden = game.value !== "qwinto";
    fields[2].hidden = fields[1].hidden || scoring.value !== "highest";
  };
  showRelevant();
  return {
    element: h("div", { onchange: showRelevant }, fields),
    value: () => ({ game: game.value, scoring: scoring.value, skip_penalty: Number(skip.value) }),
  };
}
