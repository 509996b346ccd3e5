// What is done to a night as a whole: inviting, its players, exporting, playing again, deleting.

import { button, card, confirmed, dialog, field, form, h } from "./dom.js";
import { forget } from "./memory.js";
import { DEFAULT_RULES, rulesOf } from "./rules-form.js";
import { call } from "./server.js";

const nameInput = (value) => h("input", { value, required: true, maxlength: 40, autofocus: true, autocapitalize: "words" });

export function inviteButton({ night, path }) {
  const local = /^(localhost|127\.|\[::1)/.test(new URL(night.link).hostname);
  // There is no clipboard API over plain HTTP, so the link is offered ready to copy.
  const link = () => h("input", { value: night.link, readonly: true, onfocus: (event) => event.target.select() });
  return button("Invite", () => dialog("Join this night", () => [
    h("img", { class: "qr", src: `${path}/qr.svg`, alt: "QR code of the link" }),
    field("Anyone with the link can see and change the scores", link()),
    local && h("p", { class: "hint" }, "For phones to join, start the server with: rollscan serve --lan"),
  ]));
}

export function nightTools(live) {
  const { night, path } = live;
  async function playAgain() {
    const players = night.players.map((player) => player.name);
    const next = await call("POST", "/api/nights", { players, ...rulesOf(night.games.at(-1) ?? DEFAULT_RULES) });
    location.hash = `#/night/${next.id}`;
  }
  const remove = () => confirmed("Delete this night for everyone?", "Delete it", async () => {
    await call("DELETE", path);
    forget(night.id);
    location.hash = "#/";
  });
  // Where the decimal sign is a comma, Excel expects semicolons.
  const delimiter = (1.5).toLocaleString().includes(",") ? "%3B" : ",";
  return card("This night",
    h("div", { class: "buttons pairs" },
      button("Players", () => editPlayers(live)),
      h("a", { class: "button", href: `${path}/scores.csv?delimiter=${delimiter}`, download: true }, "Export CSV"),
      button("New night, same players", playAgain),
      button("Delete night", remove, { class: "danger" })));
}

function editPlayers(live) {
  dialog("Players", (close) => {
    const name = nameInput();
    const add = async () => (await live.change("POST", "/players", { name: name.value }), close());
    return [
      live.night.players.map((player) =>
        h("button", { type: "button", class: "row", onclick: () => (close(), editPlayer(live, player)) },
          h("span", {}, player.name), h("i", {}, "Edit"))),
      form(add, h("div", { class: "buttons typed" }, field("New player", name), h("button", { class: "primary" }, "Add"))),
    ];
  });
}

function editPlayer(live, player) {
  dialog(player.name, (close) => {
    const name = nameInput(player.name);
    const change = async (method, body) => (await live.change(method, `/players/${player.id}`, body), close());
    return form(() => change("PUT", { name: name.value, was: player.name }),
      field("Name", name),
      h("div", { class: "buttons" },
        button("Remove", () => change("DELETE"), { class: "danger" }), h("button", { class: "primary" }, "Rename")));
  });
}
