// A game night: the standings, the game in hand, the race and the earlier games, kept up to date.

import { camera } from "./camera.js";
import { raceChart } from "./chart.js";
import { card, fill, h, listed, signed } from "./dom.js";
import { gameScores, gameTools, unassignedSheet } from "./game.js";
import { dayOf, forget, remember } from "./memory.js";
import { inviteButton, nightTools } from "./night-tools.js";
import { DEFAULT_RULES, rulesName } from "./rules-form.js";
import { call } from "./server.js";

const POLL_MILLISECONDS = 1500;

export async function showNight(main, id, signal) {
  const path = `/api/nights/${id}`;
  const [top, scores, unassigned, tools, rest] = Array.from({ length: 5 }, () => h("div"));
  const views = new Set();
  let opened = null; // the number of an earlier game, while one is being fixed

  // What the parts of this screen share.
  const live = {
    path,
    night: null,
    views,
    game: () => live.night.games.find((game) => game.number === opened) ?? live.night.games.at(-1),
    title: (game) => `Game ${live.night.games.findIndex((each) => each.number === game.number) + 1}`,
    names: (ids) => listed(live.night.players.filter((p) => ids.includes(p.id)).map((p) => p.name)),
    open(number) {
      opened = number;
      render();
    },
    async change(method, route, body) {
      try {
        accept(await call(method, path + route, body));
      } catch (error) {
        await refresh(); // show what got in the way
        throw error;
      }
    },
  };

  function accept(night) {
    if (!night || signal.aborted || night.version <= (live.night?.version ?? -1)) return;
    if (!live.night) fill(main, top, card(null, scores, photos, tools), unassigned, rest);
    live.night = night;
    remember(night);
    render();
  }

  function render() {
    fill(top, standings(live));
    fill(scores, gameScores(live));
    fill(tools, gameTools(live));
    fill(rest, race(live), allGames(live, scores), nightTools(live));
    photos.hidden = !live.game();
    views.forEach((view) => view());
  }

  async function refresh() {
    const offline = document.getElementById("offline");
    try {
      accept(await call("GET", path, null, live.night ? { "If-None-Match": `"${live.night.version}"` } : {}));
      offline.hidden = true;
    } catch (error) {
      offline.hidden = error.status === 404;
      if (error.status !== 404 || signal.aborted) return true;
      forget(id);
      fill(main, card("This night is gone", h("p", {}, error.message), h("a", { href: "#/" }, "Start again")));
      return false;
    }
    return true;
  }

  const photos = camera({
    signal,
    rules: () => live.game() ?? DEFAULT_RULES,
    onSheet(sheet, picture) {
      unassigned.append(unassignedSheet(live, sheet, picture));
      requestAnimationFrame(() => unassigned.firstChild?.scrollIntoView({ behavior: "smooth" }));
    },
  });

  fill(main);
  while (!signal.aborted && (await refresh())) {
    await new Promise((wake) => setTimeout(wake, POLL_MILLISECONDS));
  }
}

function standings(live) {
  const { night } = live;
  const verb = night.provisional ? "lead" : "win";
  return card(null,
    h("div", { class: "heading" }, h("h1", {}, dayOf(night)), inviteButton(live)),
    night.winners.length === 0 ? h("p", { class: "hint" }, "No scores yet. Invite the others, and play!") : [
      h("p", { class: "winner" },
        `${live.names(night.winners)} ${verb}${night.winners.length > 1 ? "" : "s"} the night`,
        night.provisional && h("small", {}, "Provisional: a score is missing or needs a check.")),
      h("ol", { class: "standings", "aria-label": "Standings" },
        [...night.players].sort((a, b) => a.place - b.place).map((player) =>
          h("li", { class: "row" },
            h("span", { class: `place place-${player.place}` }, player.place),
            h("span", {}, player.name),
            h("b", {}, signed(player.total))))),
    ]);
}

function race({ night }) {
  const begun = night.games.flatMap((game, index) => (game.entries.length ? [index + 1] : []));
  return begun.length > 0 && card("The race", raceChart(night.players, begun));
}

function allGames(live, scores) {
  const rows = live.night.games.map((game) =>
    h("button", {
      type: "button",
      class: "row",
      "data-key": `game ${game.number}`,
      "aria-current": game === live.game() && "true",
      onclick() {
        live.open(game === live.night.games.at(-1) ? null : game.number);
        scores.querySelector("button").focus();
        scores.parentNode.scrollIntoView({ behavior: "smooth" });
      },
    },
    h("span", {}, `${live.title(game)} · ${rulesName(game)}`,
      h("small", {}, game.entries.length ? `${game.provisional ? "Ahead" : "Won by"}: ${live.names(game.winners)}` : "No scores yet"))));
  return rows.length > 1 && card("All games", h("p", { class: "hint" }, "Tap one to fix or delete it."), rows);
}
