// A game night: the game in hand, then the standings.

import { h } from "../lib/view.js";
import { button, buttons, icon, iconButton, toast } from "../lib/widgets.js";
import { capitalised, shown, t } from "../lib/words.js";
import { enterByHand } from "../table/by-hand.js";
import { dock } from "../table/camera.js";
import { gameView } from "../table/game-view.js";
import { setOut } from "./players.js";
import { chooseGame, standings } from "./standings.js";
import { editGame, invite, nightTools } from "./tools.js";
import { whosePrompt } from "./whose.js";

/** @import { Night, Player } from "../lib/types.js" */
/** @import { View } from "../lib/view.js" */
/** @import { Live } from "./live.js" */

/** @param {Live} live */
export function nightScreen(live) {
  const { night, game } = live;
  if (live.gone) {
    return h(
      "section",
      { class: "welcome" },
      h("h1", {}, t("This night is gone")),
      h("p", {}, t("Someone has deleted it, or the link is not complete.")),
      buttons(h("a", { class: "button primary", href: "#/" }, t("Start again"))),
    );
  }
  const offline =
    live.offline &&
    h(
      "p",
      { class: "finding review offline", role: "status" },
      t("Out of touch with the server. Trying again…"),
    );
  if (!night) return offline || h("progress");
  const findings = live.showing.some((score) => score.unsaved) ? undefined : game?.findings;
  return [
    offline,
    night.next_night &&
      h(
        "a",
        { class: "button primary wide", href: `#/night/${night.next_night}` },
        t("Join the next night"),
      ),
    gameBar(live, night),
    game &&
      (live.ready
        ? gameView(live, { prompt: whosePrompt(live), empty: emptySeats(live), findings })
        : h("progress")),
    onward(live, night),
    standings(live, night),
    nightTools(live, night),
    game && dock(live),
  ];
}

/** @type {(live: Live, night: Night) => View} */
function gameBar(live, night) {
  const { game } = live;
  const title = game && `${live.title(game.number)} · ${capitalised(game.game)}`;
  const several = night.games.length > 1;
  return h(
    "div",
    { class: "game-bar" },
    h(
      "h1",
      {},
      several
        ? button([title, icon("next")], () => chooseGame(live), { title: t("All games") })
        : (title ?? t("No game yet")),
    ),
    game && iconButton("more", t("Change or delete this game"), () => editGame(live)),
    button(t("Invite"), () => invite(live, night)),
  );
}

/** @param {Live} live */
function emptySeats(live) {
  const isOut = (/** @type {Player} */ player) => live.game?.out.includes(player.id);
  const empty = live.players.filter(
    (player) => !live.scoreOf(player.id) && !(player.left && isOut(player)),
  );
  return empty.map((player) =>
    button(
      [
        h("span", { class: "thumbnail vacant" }),
        h(
          "span",
          { class: "who" },
          h("span", {}, shown(player.name)),
          h("small", {}, isOut(player) ? t("Not in this game") : t("No score yet")),
        ),
        icon("pencil"),
      ],
      () => fillSeat(live, player),
      { class: "row", key: `seat ${player.id}` },
    ),
  );
}

/** @type {(live: Live, player: Player) => void} */
function fillSeat(live, { id, name }) {
  const { number } = live;
  const out = Boolean(live.game?.out.includes(id));
  const toggle = async (/** @type {() => void} */ close) => {
    await setOut(live, id, !out, number);
    close();
    if (!out)
      toast(t("{name} sits this game out.", { name: shown(name) }), () =>
        setOut(live, id, false, number),
      );
  };
  enterByHand(live, {
    title: `${shown(name)} · ${live.title(number)}`,
    seat: { player: id, version: 0 },
    more: (close) =>
      button(out ? t("Plays in this game") : t("Sits this game out"), () => toggle(close), {
        class: "wide quiet",
      }),
  });
}

/** @type {(live: Live, night: Night) => View} */
function onward(live, night) {
  const last = night.games.at(-1);
  if (last && live.game !== last) {
    const label = t("On to game {number}", { number: night.games.length });
    return buttons(button(label, () => live.show(last.number), { class: "primary" }));
  }
  const begun = !last || last.entries.length > 0;
  return (
    begun &&
    buttons(
      button(t("Next game"), () => live.nextGame(), { class: last?.provisional ? "" : "primary" }),
    )
  );
}
