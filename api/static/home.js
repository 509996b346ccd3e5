// The first screen: score sheets on the spot, or start a game night.

import { camera } from "./camera.js";
import { button, card, field, fill, form, guarded, h, listed, signed, titled } from "./dom.js";
import { dayOf, remembered } from "./memory.js";
import { DEFAULT_RULES, rulesForm } from "./rules-form.js";
import { call } from "./server.js";
import { findingView, sheetEditor } from "./sheet.js";

export function showHome(main, signal) {
  fill(main, quickScan(signal), newNight(), yourNights(), printables());
}

function quickScan(signal) {
  const winner = h("div", { "aria-live": "polite" });
  const cards = h("div");
  const scoring = rulesForm({ ...DEFAULT_RULES, game: "qwinto" }, true);
  let scans = [];
  let [count, unread, latest] = [0, 0, 0];

  const showWinner = guarded(async () => {
    const [asked, ranked] = [++latest, [...scans]];
    const table = await call("POST", "/api/table", { sheets: ranked.map((scan) => scan.sheet) });
    if (asked !== latest) return;
    const names = table?.winners.map((index) => ranked[index].name);
    fill(winner, table && card(null,
      h("p", { class: "winner" }, `${listed(names)} ${names.length > 1 ? "share the win" : "wins"}`,
        ` with ${signed(table.totals[table.winners[0]])}`),
      (table.provisional || unread > 0) && h("p", { class: "hint" }, "Provisional: not every sheet is settled."),
      table.findings.map((finding) => findingView(finding))));
  });

  function onSheet(sheet, picture) {
    const scan = { sheet, name: `Sheet ${++count}` };
    scan.editor = sheetEditor(sheet, picture, (changed) => ((scan.sheet = changed), showWinner()));
    const remove = () => {
      scans = scans.filter((other) => other !== scan);
      if (!scans.length) count = unread = 0;
      element.remove();
      showWinner();
    };
    const element = card(null,
      h("div", { class: "heading" },
        h("h2", {}, `${scan.name} · ${titled(sheet.game)}`), button("Remove", remove, { class: "quiet" })),
      scan.editor.element);
    scans.push(scan);
    cards.append(element);
    showWinner();
  }

  function rescore() {
    const { game, ...chosen } = scoring.value();
    const affected = scans.filter((scan) => scan.sheet.game === game);
    return Promise.all(affected.map((scan) => scan.editor.edit((draft) => Object.assign(draft, chosen))));
  }

  return [
    card(null,
      h("h1", {}, "Who won?"),
      h("p", {}, "Photograph a Qwixx or Qwinto sheet, or everyone's at once."),
      camera({ rules: scoring.value, onSheet, onUnread: () => unread++, signal }),
      h("p", { class: "hint desktop" }, "You can also drop or paste a photo here."),
      h("details", { onchange: rescore }, h("summary", {}, "Qwinto scoring"), scoring.element)),
    winner,
    cards,
  ];
}

function newNight() {
  const names = h("textarea", { rows: 3, required: true, autocapitalize: "words" });
  const rules = rulesForm(DEFAULT_RULES);
  async function start() {
    const players = names.value.split(/[\n,]/).map((name) => name.trim()).filter(Boolean);
    const night = await call("POST", "/api/nights", { players, ...rules.value() });
    location.hash = `#/night/${night.id}`;
  }
  return card("Game night",
    h("p", {}, "Keep the score over several games, on everyone's phone."),
    form(start, field("Players, one a line", names), rules.element,
      h("button", { class: "primary wide" }, "Start the night")));
}

function yourNights() {
  const nights = remembered().map((night) =>
    h("a", { class: "row", href: `#/night/${night.id}` },
      h("span", {}, dayOf(night), h("small", {}, listed(night.names)))));
  return nights.length > 0 && card("Your nights", nights);
}

function printables() {
  const paper = /-(US|CA|MX)$/.test(navigator.language) ? "letter" : "a4";
  const link = (game, query, label) => h("a", { href: `/api/printable/${game}.pdf?paper=${paper}${query}` }, label);
  return card("Out of paper?", ["qwixx", "qwinto"].map((game) =>
    h("p", {}, link(game, "", `Print ${titled(game)} sheets`), " or ", link(game, "&ink_saver=true", "save ink"))));
}
