// A night's players: arriving, being renamed and leaving.

import { h } from "../lib/view.js";
import { button, buttons, dialog, form, hint, menuRow } from "../lib/widgets.js";
import { shown, t } from "../lib/words.js";
import { change } from "../night/changes.js";
import { checkedName, nameForm, nameInput } from "./naming.js";

/** @import { Player } from "../lib/types.js" */
/** @import { Night } from "../night/night.js" */

/** @param {Night} night */
export function editPlayers(night) {
  dialog(t("Players"), () => [
    night.players.map((player) =>
      menuRow(shown(player.name), () => editPlayer(night, player), player.left && t("Has left")),
    ),
    nameForm(night, (name) =>
      change(night, "players", { method: "POST", route: "/players", body: { name } }),
    ),
  ]);
}

/** @type {(night: Night, player: Player) => void} */
function editPlayer(night, { id, name: was, left, games }) {
  dialog(shown(was), (close) => {
    /** @type {(method: string, ending?: string, body?: object) => void} */
    const send = (method, ending = "", body = undefined) => {
      change(night, "players", { method, route: `/players/${id}${ending}`, body });
      close();
    };
    return [
      form(
        ({ name }) => send("PUT", "", { name: checkedName(name), was }),
        h("div", { class: "inline" }, nameInput({ value: was }), h("button", {}, t("Rename"))),
      ),
      hint(t("Someone who has left keeps their points, and no game waits for them.")),
      buttons(
        button(left ? t("Is back") : t("Has left"), () => send(left ? "DELETE" : "PUT", "/left")),
        !games && button(t("Remove"), () => send("DELETE"), { class: "danger" }),
      ),
    ];
  });
}
