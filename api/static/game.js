// One game of a night: its scores, and the ways to enter and fix them.

import { button, card, confirmed, dialog, field, fill, form, h, signed } from "./dom.js";
import { DEFAULT_RULES, rulesForm, rulesName, rulesOf } from "./rules-form.js";
import { call } from "./server.js";
import { badge, findingView, sheetEditor } from "./sheet.js";

const entryOf = (game, player) => game.entries.find((entry) => entry.player === player.id);
const entryRoute = (game, player) => `/games/${game.number}/entries/${player.id}`;

/** `game` is as this phone saw it, so a save over someone else's newer entry is refused. */
const save = (live, game, player, content) =>
  live.change("PUT", entryRoute(game, player), { version: entryOf(game, player)?.version ?? 0, ...content });

export function gameScores(live) {
  const game = live.game();
  if (!game) return h("h2", {}, "No game yet");
  const row = (player) => {
    const entry = entryOf(game, player);
    const status = entry?.sheet?.status ?? "ok";
    return h("button", { type: "button", class: "row", "data-key": `player ${player.id}`, onclick: () => editEntry(live, game, player) },
      h("span", {}, player.name),
      status !== "ok" && badge(status),
      entry ? h("b", {}, signed(entry.total)) : h("i", {}, "Type a total"));
  };
  return [
    h("div", { class: "heading" },
      h("h2", {}, `${live.title(game)} · ${rulesName(game)}`),
      button("Edit", () => editGame(live, game), { class: "quiet", "aria-label": "Change or delete this game" })),
    live.night.players.map(row),
    game.findings.map((finding) => findingView(finding)),
  ];
}

export function gameTools(live) {
  const [game, last] = [live.game(), live.night.games.at(-1)];
  if (game !== last) return button(`Back to ${live.title(last).toLowerCase()}`, () => live.open(null), { class: "wide" });
  const number = live.night.next_game;
  const next = () => dialog("Next game", (close) => {
    const rules = rulesForm(last ?? DEFAULT_RULES);
    const start = async () => (await live.change("PUT", `/games/${number}`, rules.value()), live.open(null), close());
    return form(start, rules.element, h("button", { class: "primary wide" }, "Start it"));
  });
  return (!game || game.entries.length > 0) && button("Next game", next, { class: "wide" });
}

function editGame(live, game) {
  const route = `/games/${game.number}`;
  dialog(live.title(game), (close) => {
    const rules = rulesForm(game);
    const change = async () => (await live.change("PUT", route, { ...rules.value(), version: game.version }), close());
    const remove = () => {
      close();
      confirmed(`Delete ${live.title(game).toLowerCase()} and its scores?`, "Delete it", () =>
        live.change("DELETE", `${route}?version=${game.version}`));
    };
    return form(change, rules.element,
      h("div", { class: "buttons" },
        button("Delete game", remove, { class: "danger" }), h("button", { class: "primary" }, "Save")));
  });
}

async function editEntry(live, game, player) {
  const entry = entryOf(game, player);
  const picture = entry?.picture && (await call("GET", entry.picture));
  dialog(`${player.name}, ${live.title(game).toLowerCase()}`, (close) => {
    async function store(content) {
      try {
        await save(live, game, player, content);
        close();
      } catch (error) {
        const now = live.night.games.find((each) => each.number === game.number);
        if (error.status !== 409 || !now) throw error;
        game = now;
        const theirs = entryOf(now, player);
        const change = theirs ? `entered ${signed(theirs.total)} here` : "deleted this score";
        throw new Error(`Someone else has just ${change}. Save again to replace that.`);
      }
    }
    const remove = async () => (await live.change("DELETE", `${entryRoute(game, player)}?version=${entry.version}`), close());
    const editor = entry?.sheet && sheetEditor(entry.sheet, picture);
    const typed = totalForm(entry?.total, (total) => store({ total }));
    return [
      editor ? [
        editor.element,
        button("Save", async () => store({ sheet: await editor.settled() }), { class: "primary wide" }),
        h("details", {}, h("summary", {}, "Type a total instead"), typed),
      ] : typed,
      entry && button("Delete this score", remove, { class: "danger wide" }),
    ];
  });
}

function totalForm(total, submit) {
  const input = h("input", {
    inputmode: "numeric", pattern: "\\s*[\\-−–]?\\s*[0-9]{1,3}\\s*", title: "A whole number, such as 73 or -5",
    required: true, autofocus: true, autocomplete: "off", value: total,
  });
  const plain = () => input.value.replace(/\s/g, "").replace(/[−–]/, "-");
  // A phone's number pad may have no minus key.
  const flip = () => {
    input.value = plain().startsWith("-") ? plain().slice(1) : `-${plain()}`;
    input.focus();
  };
  return form(() => submit(Number(plain())),
    h("div", { class: "buttons typed" },
      field("Total", input), button("±", flip, { "aria-label": "Change the sign" }),
      h("button", { class: "primary" }, "Save")));
}

/** A scanned sheet, waiting to be checked and claimed in the game that it was scanned for. */
export function unassignedSheet(live, sheet, picture) {
  const editor = sheetEditor(sheet, picture);
  const choices = h("div");
  const scannedFor = live.game();
  const done = () => (live.views.delete(showChoices), element.remove());

  function showChoices() {
    const fitting = live.night.games.find((each) => each.number === scannedFor?.number && each.game === sheet.game);
    const game = fitting ?? live.game();
    if (!game) return fill(choices, h("p", {}, "Start a game to give this sheet to a player."));
    if (game.game !== sheet.game && !game.entries.length) {
      const change = { ...rulesOf(game), game: sheet.game, version: game.version };
      const label = `Make ${live.title(game).toLowerCase()} ${rulesName(change)}`;
      return fill(choices, button(label, () => live.change("PUT", `/games/${game.number}`, change), { class: "primary wide" }));
    }
    const choice = (player) => {
      const old = entryOf(game, player);
      const give = async () => {
        await save(live, game, player, { sheet: await editor.settled(), picture });
        done();
        if (!document.querySelector("main .sheet")) scrollTo({ top: 0, behavior: "smooth" });
      };
      const replace = () => confirmed(`Replace ${player.name}'s ${signed(old.total)} points?`, "Replace", give);
      return button(player.name, old ? replace : give, { class: old ? "" : "primary" });
    };
    fill(choices,
      h("h3", {}, `Whose is it, in ${live.title(game).toLowerCase()}?`),
      h("div", { class: "buttons owners" }, live.night.players.map(choice)));
  }

  const element = card(null, editor.element, choices, button("Discard", done, { class: "quiet wide" }));
  live.views.add(showChoices);
  showChoices();
  return element;
}
