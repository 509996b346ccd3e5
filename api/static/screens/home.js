// The first screen: an invitation to take a photo, and what this browser remembers.

import { decimal } from "../cards/standings.js";
import { hasServer } from "../lib/host.js";
import { h } from "../lib/view.js";
import { button, icon } from "../lib/widgets.js";
import { listed, locale, shown, signed, t, tn } from "../lib/words.js";
import { allTimeRecords, knownNights } from "../night/memory.js";
import { nightAt } from "../night/night.js";
import { unsent } from "../night/outbox.js";
import { frame, homeLink } from "./frame.js";
import { isForgetfulTab, keepNights } from "./links.js";

/** @import { Memory } from "../night/memory.js" */

export function homeScreen() {
  const nights = knownNights().filter(
    ({ id, games, players }) => games !== 0 || players?.length || unsent(nightAt(id)).length,
  );
  return frame(
    { bar: [homeLink(), h("p", { class: "title" }, "rollscan")] },
    h(
      "section",
      { class: "welcome" },
      h("img", { src: "static/welcome.svg", alt: "", width: 280, height: 150 }),
      h("h1", {}, t("Who won?")),
      h("p", {}, t("Lay the Qwixx or Qwinto sheets side by side, and take one photo from above.")),
      h("p", { class: "hint desktop" }, t("You can also drop or paste a photo here.")),
    ),
    recordsTable(),
    nights.length > 0 && [
      h("h2", {}, t("Your nights")),
      h("section", { class: "card nights" }, nights.map(nightRow)),
      hasServer &&
        isForgetfulTab() &&
        button(t("Keep your nights"), keepNights, { class: "wide quiet" }),
    ],
  );
}

function recordsTable() {
  const records = allTimeRecords();
  const headings = [t("Player"), t("Games"), t("Wins"), t("Average"), t("Best")];
  const rows = records.map(({ name, games, wins, total, best }) =>
    h(
      "tr",
      { key: name },
      h("th", { scope: "row" }, h("span", { class: "name" }, shown(name))),
      [games, wins, decimal(total / games), signed(best)].map((each) => h("td", {}, each)),
    ),
  );
  const head = h(
    "tr",
    {},
    headings.map((label) => h("th", { scope: "col" }, label)),
  );
  const table = h("table", { class: "records" }, h("thead", {}, head), h("tbody", {}, rows));
  return (
    records.length > 0 && [
      h("h2", {}, t("All nights together")),
      h("section", { class: "card" }, h("div", { class: "scrolls", tabindex: 0 }, table)),
    ]
  );
}

/** @type {(started?: string) => string} */
export const dateOf = (started) =>
  started
    ? new Date(started).toLocaleDateString(locale(), { dateStyle: "full" })
    : t("A night from a link");

/** @param {Memory} night */
function nightRow({ id, started, games, winners = [], provisional }) {
  const night = nightAt(id);
  const waiting = unsent(night).length;
  const names = listed(winners.map(shown));
  const open = provisional || waiting;
  const facts = [
    games && tn("{count} game", "{count} games", games),
    names && (open ? t("Ahead: {names}", { names }) : t("Won by {names}", { names })),
    waiting &&
      tn("{count} change is not saved yet.", "{count} changes are not saved yet.", waiting),
    night.trouble?.status === 404 && t("This night was not found"),
  ];
  return h(
    "a",
    { class: "row", key: id, href: night.address },
    h("span", { class: "who" }, dateOf(started), h("small", {}, facts.filter(Boolean).join(" · "))),
    icon("next"),
  );
}
