// A night: the game that is showing, with what it asks, and below it all the games.

import { findingView } from "../cards/findings.js";
import { h } from "../lib/view.js";
import { button, buttons, icon } from "../lib/widgets.js";
import { capitalised, t } from "../lib/words.js";
import { startGame } from "../night/changes.js";
import { isOver, playOn } from "../night/memory.js";
import { unsent } from "../night/outbox.js";
import { frame, homeLink, welcome } from "./frame.js";
import { nightSoFar } from "./games.js";
import { keepReminder } from "./links.js";
import { namingCard } from "./naming.js";
import { tablePhotos } from "./photo.js";
import { nextQuestion } from "./questions.js";
import { resultCard } from "./result.js";
import { sharePicture } from "./share.js";
import { outboxCards, troubleCard } from "./unsent.js";

/** @import { Game } from "../lib/types.js" */
/** @import { View } from "../lib/view.js" */
/** @import { Night } from "../night/night.js" */

/** @param {Night} night */
export function nightScreen(night) {
  const { game, view } = night;
  const kind = game?.entries.some(({ capture, total }) => capture && total !== null) && game.game;
  const title = [night.titleOf(game), kind && h("small", {}, capitalised(kind))];
  const isIdle = !game?.entries.length && !unsent(night).some(({ file }) => file !== undefined);
  const href = view?.next_night && `#/night/${view.next_night}`;
  return frame(
    { night, bar: [homeLink(), h("h1", { class: "title" }, view ? title : "rollscan")] },
    troubleCard(night),
    href && h("a", { class: "button wide", href }, t("Join the next night")),
    isOver(night.id) &&
      button(t("Go on with this night"), () => playOn(night.id), { class: "wide" }),
    outboxCards(night),
    game?.entries.length ? gameView(night, game) : isIdle && view && emptyGame(night),
    view && nightSoFar(night, view),
    night.players.length > 0 && keepReminder(),
  );
}

/** @type {(night: Night, game: Game) => View} */
function gameView(night, game) {
  const question = nextQuestion(night, game);
  const naming = !question && namingCard(night, game);
  const next = () => {
    startGame(night);
    scrollTo(0, 0);
  };
  return h(
    "section",
    { class: "game", key: game.number },
    question && h("div", { class: "prompt" }, question.view),
    resultCard(night, game),
    !question && game.findings?.map((finding) => findingView(finding)),
    naming || tablePhotos(night, game, { current: question?.entry }),
    buttons(
      game.winning_entries.length > 0 &&
        button([icon("share"), t("Share")], () => sharePicture(night, game), { key: "share" }),
      !isOver(night.id) &&
        !game.questions.length &&
        button([t("Next game"), icon("next")], next, { key: "next" }),
    ),
  );
}

/** @param {Night} night */
function emptyGame(night) {
  if (!night.games.length && typeof night.showing === "number") {
    return button(t("Next game"), () => startGame(night), { class: "wide" });
  }
  return welcome(h("p", {}, t("When the game is over, take a photo of the sheets.")));
}
