// What is done to a whole game or night: its rules, inviting, exporting, playing again, deleting.

import { call } from "../lib/server.js";
import { h } from "../lib/view.js";
import { button, buttons, dialog, field, select, toast } from "../lib/widgets.js";
import { t } from "../lib/words.js";
import { go } from "../table/routes.js";
import { scoringFields } from "../table/rules-form.js";
import { forget, timeOf } from "./memory.js";
import { editPlayers } from "./players.js";
import { rescuePicture, restore } from "./seats.js";

/** @import { Night } from "../lib/types.js" */
/** @import { View } from "../lib/view.js" */
/** @import { Live } from "./live.js" */

/** @param {Live} live */
export function editGame(live) {
  /** @type {[string, string][]} */
  const games = [
    ["qwixx", "Qwixx"],
    ["qwinto", "Qwinto"],
  ];
  dialog(live.title(live.number), (close) =>
    h(
      "form",
      { onsubmit: (/** @type {Event} */ event) => event.preventDefault() },
      field(
        t("Game"),
        select(games, live.rules.game, (game) => live.setRules({ ...live.rules, game })),
      ),
      live.rules.game === "qwinto" && scoringFields(live),
      buttons(
        button(t("Delete this game"), () => deleteGame(live).then(close), { class: "danger" }),
        button(t("Done"), close, { class: "primary" }),
      ),
    ),
  );
}

/** @param {Live} live */
async function deleteGame(live) {
  const { number, rules, game, showing } = live;
  const name = live.title(number);
  const saved = showing.filter((score) => !score.unsaved);
  await Promise.all(saved.map(rescuePicture));
  await live.inTurn(() => live.send("DELETE", `/games/${number}?version=${game?.version}`));
  toast(t("Removed: {name}", { name }), async () => {
    await live.inTurn(() =>
      live.send("PUT", `/games/${number}`, { ...rules, restore: { out: game?.out } }),
    );
    for (const score of saved) restore(live, score);
    live.show(number);
  });
}

/** @type {(live: Live, night: Night) => void} */
export function invite(live, { link }) {
  const local = /^(localhost|127\.|\[::1)/.test(new URL(link).hostname);
  // There is no clipboard API over plain HTTP, so the link is offered ready to copy.
  const onfocus = (/** @type {any} */ event) => event.target.select();
  dialog(t("Join this night"), () => [
    h("img", { class: "qr", src: `${live.path}/qr.svg`, alt: t("QR code of the link") }),
    field(
      t("Anyone with the link can see and change the scores"),
      h("input", { value: link, readonly: true, onfocus }),
    ),
    local &&
      h(
        "p",
        { class: "hint" },
        t(
          "This link works only on this computer. Whoever started rollscan can open it to other phones.",
        ),
      ),
  ]);
}

/** @type {(live: Live, night: Night) => View} */
export function nightTools(live, night) {
  const playAgain = async () => go(`#/night/${(await call("POST", `${live.path}/next`)).id}`);
  const remove = async () => {
    await call("DELETE", live.path);
    forget(night.id);
    live.gone = true;
    go("#/");
  };
  const confirm = () =>
    dialog(t("Delete this night for everyone?"), (close) => [
      h("p", {}, t("This cannot be undone.")),
      buttons(button(t("Cancel"), close), button(t("Delete it"), remove, { class: "danger" })),
    ]);
  const started = new Date(night.started);
  const query = new URLSearchParams({
    // Where the decimal sign is a comma, Excel expects semicolons.
    delimiter: (1.5).toLocaleString().includes(",") ? ";" : ",",
    date: new Date(started.getTime() - started.getTimezoneOffset() * 60_000)
      .toISOString()
      .slice(0, 10),
  });
  return h(
    "section",
    { class: "tools" },
    h("h2", {}, timeOf(night.started)),
    h(
      "div",
      { class: "buttons pairs" },
      button(t("Players"), () => editPlayers(live)),
      h(
        "a",
        { class: "button", href: `${live.path}/scores.csv?${query}`, download: true },
        t("Export CSV"),
      ),
      button(t("New night, same players"), playAgain),
      button(t("Delete night"), confirm, { class: "danger" }),
    ),
  );
}
