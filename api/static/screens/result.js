// A game's scores, each once and ranked, with the winner on top and what is still missing below.

import { badge } from "../cards/findings.js";
import { byPlace } from "../cards/standings.js";
import { classes, h } from "../lib/view.js";
import { button, icon } from "../lib/widgets.js";
import { listed, shown, t, tn } from "../lib/words.js";
import { change } from "../night/changes.js";
import { figureOf, titleOf } from "../night/entries.js";
import { unsent } from "../night/outbox.js";
import { openEntry } from "./routes.js";

/** @import { Entry, Game } from "../lib/types.js" */
/** @import { View } from "../lib/view.js" */
/** @import { Night } from "../night/night.js" */

/** Says whether the view is the whole truth: nothing is unsent, and the back end answers.
 * @type {(night: Night) => boolean} */
export const isUpToDate = (night) => !night.trouble && !unsent(night).length;

/** A name that is on its way changes no score, so it does not take the gold away for a moment.
 * @type {(night: Night, game: Game) => boolean} */
export const isFinal = (night, game) =>
  !game.provisional && !night.trouble && unsent(night).every(({ body }) => body?.names);

/** @type {(night: Night, game: Game, entry: Entry) => string} */
export function headlineOf(night, game, entry) {
  const name = titleOf(night, entry);
  if (!isFinal(night, game)) return t("{name} leads", { name });
  const shared = game.winning_entries.length > 1;
  return shared ? t("{name} shares the win", { name }) : t("{name} wins", { name });
}

/** @type {(night: Night, game: Game) => View} */
export function resultCard(night, game) {
  const final = isFinal(night, game);
  const row = (/** @type {Entry} */ entry) => {
    const leads = game.winning_entries.includes(entry.id);
    const title = leads ? headlineOf(night, game, entry) : titleOf(night, entry);
    const name = h("span", { class: classes(leads && "winner") }, title);
    const content = [
      leads ? icon(final ? "cup" : "clock") : h("span", { class: "place" }, entry.place ?? "–"),
      h("span", { class: "who" }, name, remark(entry)),
      h("b", {}, figureOf(entry)),
    ];
    return button(content, () => openEntry(night, entry.id), {
      key: entry.id,
      class: classes("row", leads && "leader", leads && final && "final"),
    });
  };
  const lacking = final && game.winning_entries.length ? [] : whatIsLacking(night, game);
  const complete = () =>
    change(night, "answer", { method: "POST", route: "/games/{game}/complete" });
  const enough = game.awaited > 0 && button(t("That is everyone"), complete);
  return h(
    "div",
    { class: "card result", "aria-live": "polite" },
    byPlace(game.entries).map(row),
    lacking.length > 0 && h("div", { class: "lacking" }, h("p", {}, lacking.join(" ")), enough),
  );
}

/** @type {(entry: Entry) => View} */
function remark({ total, pending, sheet, settled }) {
  if (total === null) return h("span", { class: "badge impossible" }, t("Not read"));
  if (pending) return h("small", {}, t("New photo"));
  return sheet && (!settled || sheet.accepted || sheet.ruling) && badge(sheet);
}

/** Returns why a game has no final winner, in sentences.
 * @type {(night: Night, game: Game) => string[]} */
function whatIsLacking(night, { entries, missing, awaited, winning_entries, questions }) {
  const unread = entries.filter(({ total }) => total === null).length;
  const unchecked = entries.filter(
    (each) => each.total !== null && (!each.settled || each.repeats),
  );
  const names = listed(missing.map((id) => shown(night.nameOf(id) ?? "")));
  const reasons = [
    awaited > 0 &&
      (awaited === missing.length
        ? t("No score yet: {names}.", { names })
        : tn("{count} sheet is still to come.", "{count} sheets are still to come.", awaited)),
    unread > 0 && tn("{count} sheet was not read.", "{count} sheets were not read.", unread),
    unchecked.length > 0 &&
      !questions.length &&
      t("To check: {names}.", { names: listed(unchecked.map((each) => titleOf(night, each))) }),
  ].filter((reason) => reason !== false);
  if (winning_entries.length) {
    return reasons.length || isUpToDate(night)
      ? [t("Provisional. {reasons}", { reasons: reasons.join(" ") })]
      : [];
  }
  if (questions.length) return [t("No winner yet")];
  return reasons.length ? reasons : [t("Add the other players' sheets.")];
}
