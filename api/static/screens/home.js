// The first screen: an invitation to take a photo, and what this browser remembers.

import { decimal } from "../cards/standings.js";
import { h } from "../lib/view.js";
import { icon, nameInTable, table, tableRow } from "../lib/widgets.js";
import { listed, locale, shown, signed, t, tn } from "../lib/words.js";
import { allTimeRecords, knownNights, nightInPlay } from "../night/memory.js";
import { nightAt } from "../night/night.js";
import { unsent } from "../night/outbox.js";
import { frame, homeLink, welcome } from "./frame.js";
import { isDecided } from "./games.js";
import { keepReminder } from "./links.js";
import { unsentInWords } from "./unsent.js";

/** @import { Memory } from "../night/memory.js" */

export function homeScreen() {
  const nights = knownNights().filter(
    ({ id, games, players }) => games !== 0 || players?.length || unsent(nightAt(id)).length,
  );
  const inPlay = nightInPlay();
  const href = inPlay?.games && nightAt(inPlay.id).address;
  return frame(
    { bar: [homeLink(), h("p", { class: "title" }, "rollscan")] },
    href
      ? h("a", { class: "button primary wide", href }, t("Back to tonight's games"))
      : invitation(),
    recordsTable(),
    nights.length > 0 && [
      h("h2", {}, t("Your nights")),
      h("section", { class: "card nights" }, nights.map(nightRow)),
      keepReminder(),
    ],
  );
}

const invitation = () =>
  welcome(
    h("h1", {}, t("Who won?")),
    h("p", {}, t("Lay the Qwixx or Qwinto sheets side by side, and take one photo from above.")),
    h("p", { class: "hint desktop" }, t("You can also drop or paste a photo here.")),
  );

function recordsTable() {
  const title = t("All nights together");
  const headings = [t("Player"), t("Games"), t("Wins"), t("Average"), t("Best")];
  const rows = allTimeRecords().map(({ name, games, wins, total, best }) =>
    tableRow({ key: name }, nameInTable(name), [games, wins, decimal(total / games), signed(best)]),
  );
  const card = h("section", { class: "card" }, table("records", title, headings, rows));
  return rows.length > 0 && [h("h2", {}, title), card];
}

/** @type {(started?: string) => string} */
export const dateOf = (started) =>
  started
    ? new Date(started).toLocaleDateString(locale(), { dateStyle: "full" })
    : t("A night from a link");

/** @param {Memory} night */
function nightRow({ id, started, games, winners = [] }) {
  const night = nightAt(id);
  const names = listed(winners.map(shown));
  const facts = [
    games && tn("{count} game", "{count} games", games),
    names && (isDecided(night) ? t("Won by {names}", { names }) : t("Ahead: {names}", { names })),
    unsentInWords(night),
    night.trouble?.status === 404 && t("This night was not found"),
  ];
  return h(
    "a",
    { class: "row", key: id, href: night.address },
    h("span", { class: "who" }, dateOf(started), h("small", {}, facts.filter(Boolean).join(" · "))),
    icon("next"),
  );
}
