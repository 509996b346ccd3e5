// One game, on the first screen and in a night alike: the winner, the photo, what is asked, the scores.

import { badge, findingView } from "../cards/findings.js";
import { questionsOf } from "../cards/marks.js";
import { kindOf } from "../cards/pads.js";
import { sheetPart, viewport } from "../cards/picture.js";
import { questionCard } from "../cards/question-card.js";
import { classes, h } from "../lib/view.js";
import { button, buttons, icon, toast } from "../lib/widgets.js";
import { t } from "../lib/words.js";
import { enterByHand } from "./by-hand.js";
import { retakeButton, uploadsView } from "./camera.js";
import { figure, tablePhotos } from "./photo.js";
import { openSheet } from "./routes.js";
import { isBlank, isUnread, needsCheck, pictureNow } from "./score.js";
import { inGame, verdict } from "./verdict.js";

/** @import { Finding } from "../lib/types.js" */
/** @import { View } from "../lib/view.js" */
/** @import { Score } from "./score.js" */
/** @import { Table } from "./table.js" */
/** @typedef {{score: Score, view: View}} Prompt */

/**
 * @param {Table} table
 * @param {{prompt?: Prompt, empty?: View, findings?: Finding[]}} night A night asks whose a sheet is before
 *   anything else, lists the players that have no score, and checks the table knowing of them.
 */
export function gameView(table, { prompt = nextQuestion(table), empty, findings } = {}) {
  const ranked = table.outcome.of(inGame(table));
  const rows = inGame(table).map((score) =>
    scoreRow(table, score, ranked?.winners.includes(score)),
  );
  return h(
    "section",
    { class: "game" },
    verdict(table),
    uploadsView(table),
    tablePhotos(table, prompt?.score),
    prompt && h("div", { class: "prompt", key: prompt.score.id }, prompt.view),
    h("div", { class: "card scores" }, rows, empty),
    (findings ?? ranked?.findings)?.map((finding) => findingView(finding)),
  );
}

/** @param {Table} table
 * @returns {Prompt | undefined} */
function nextQuestion(table) {
  const score =
    table.showing.find(isUnread) ??
    table.showing.find(({ draft }) => draft && questionsOf(draft.sheet).length);
  if (!score?.draft) return score && { score, view: unreadCard(table, score) };
  const { draft } = score;
  const onanswer = () =>
    toast(t("Answered for {name}.", { name: table.nameOf(score) }), () => draft.undo());
  const options = {
    title: table.nameOf(score),
    retake: retakeButton(table, score),
    onanswer,
    onopen: () => openSheet(table, score),
  };
  return { score, view: questionCard(draft, pictureNow(score) ?? null, options) };
}

/** @type {(table: Table, score: Score) => View} */
export const unreadCard = (table, score) =>
  h(
    "section",
    { class: "question unread" },
    h("p", { class: "eyebrow" }, table.nameOf(score), " · ", t("Not read")),
    h("p", {}, score.problem?.message),
    buttons(
      score.problem?.code !== "unsupported-sheet" && retakeButton(table, score),
      button(t("Enter it by hand"), () => enterByHand(table, { score })),
      button(t("Remove"), () => table.remove(score)),
    ),
  );

/** @type {(score: Score) => View} */
export function thumbnail(score) {
  const picture = score.picture?.startsWith("api/") ? null : pictureNow(score);
  return h(
    "span",
    { class: "thumbnail" },
    picture
      ? viewport(picture, sheetPart(picture))
      : icon(score.picture || isUnread(score) ? "photos" : "pencil"),
  );
}

/** @type {(table: Table, score: Score, won?: boolean) => View} */
function scoreRow(table, score, won) {
  const sheet = score.draft?.sheet;
  let detail = sheet ? kindOf(sheet) : t("Typed total");
  if (isUnread(score)) detail = t("Not read");
  if (isBlank(score)) detail = t("Nothing marked");
  const remarkable = sheet && (needsCheck(score) || sheet.accepted || sheet.ruling);
  return button(
    [
      thumbnail(score),
      h(
        "span",
        { class: "who" },
        h("span", {}, table.nameOf(score)),
        remarkable ? badge(sheet) : h("small", {}, detail),
        score.player &&
          score.unsaved &&
          h("small", { class: "unsaved" }, score.refused ?? t("Saving…")),
      ),
      h("b", {}, figure(score)),
    ],
    () => openSheet(table, score),
    { class: classes("row", won && "best"), key: score.id },
  );
}
