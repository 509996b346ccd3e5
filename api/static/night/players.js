// A night's players: arriving, being renamed, sitting out and leaving.

import { h } from "../lib/view.js";
import { button, buttons, dialog, field, form, icon, submitButton, toast } from "../lib/widgets.js";
import { shown, t } from "../lib/words.js";
import { checkedNames, nameInput } from "./start.js";

/** @import { Player } from "../lib/types.js" */
/** @import { Live } from "./live.js" */

/** @type {(live: Live, method: string, route: string, body?: unknown) => Promise<void>} */
const change = (live, method, route, body) => live.inTurn(() => live.send(method, route, body));

/** @type {(live: Live, player: number, out: boolean, game?: number) => Promise<void>} */
export const setOut = (live, player, out, game = live.number) =>
  change(live, out ? "PUT" : "DELETE", `/games/${game}/out/${player}`);

/** @type {(live: Live, then?: (player: number) => void) => void} */
export function askNewPlayer(live, then) {
  dialog(t("New player"), (close) => {
    const add = async (/** @type {Record<string, string>} */ { name }) => {
      await change(live, "POST", "/players", { name: checkedNames([name])[0] });
      close();
      then?.(live.players[live.players.length - 1].id);
    };
    return form(
      add,
      field(t("Name"), nameInput({ name: "name", autofocus: true })),
      buttons(submitButton(t("Add"))),
    );
  });
}

/** @param {Live} live */
export function editPlayers(live) {
  dialog(t("Players"), () => [
    live.players.map((player) =>
      button(
        [
          h(
            "span",
            { class: "who" },
            h("span", {}, shown(player.name)),
            player.left && h("small", {}, t("Has left")),
          ),
          icon("next"),
        ],
        () => editPlayer(live, player),
        { class: "row", key: player.id },
      ),
    ),
    buttons(button(t("New player"), () => askNewPlayer(live), { class: "primary" })),
  ]);
}

/** @type {(live: Live, player: Player) => void} */
function editPlayer(live, { id, name: was, left, games }) {
  const route = `/players/${id}`;
  dialog(shown(was), (close) => {
    /** @type {(method: string, route: string, body?: unknown) => Promise<void>} */
    const send = (method, route, body) => change(live, method, route, body).then(close);
    const rename = (/** @type {Record<string, string>} */ { name }) =>
      send("PUT", route, { name: checkedNames([name])[0], was });
    const remove = async () => {
      await send("DELETE", route);
      toast(t("Removed: {name}", { name: shown(was) }), () =>
        change(live, "POST", "/players", { name: was }),
      );
    };
    return [
      form(
        rename,
        field(t("Name"), nameInput({ name: "name", value: was })),
        buttons(submitButton(t("Rename"))),
      ),
      h(
        "p",
        { class: "hint" },
        t("Someone who has left keeps their points, and no game waits for them."),
      ),
      buttons(
        button(left ? t("Is back") : t("Has left"), () =>
          send(left ? "DELETE" : "PUT", `${route}/left`),
        ),
        !games && button(t("Remove"), remove, { class: "danger" }),
      ),
    ];
  });
}
