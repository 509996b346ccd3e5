// One score, opened. Every change is kept as it is made, so there is nothing to save.

import { questionCard } from "../cards/question-card.js";
import { sheetCard } from "../cards/sheet-card.js";
import { h } from "../lib/view.js";
import { button, iconButton } from "../lib/widgets.js";
import { signed, t } from "../lib/words.js";
import { enterByHand } from "./by-hand.js";
import { retakeButton, uploadsView } from "./camera.js";
import { unreadCard } from "./game-view.js";
import { photoView } from "./photo.js";
import { closeSheet } from "./routes.js";
import { pictureNow } from "./score.js";

/** @import { Finding } from "../lib/types.js" */
/** @import { View } from "../lib/view.js" */
/** @import { Score } from "./score.js" */
/** @import { Table } from "./table.js" */

/** @type {(table: Table, score: Score, owner: View, question?: View) => View} */
export function sheetScreen(table, score, owner, question) {
  const close = () => closeSheet(table);
  return h(
    "section",
    { class: "opened", key: score.id },
    h("div", { class: "inline owner" }, iconButton("back", t("Back"), close), owner),
    question,
    score.refused &&
      h(
        "div",
        { class: "finding review", role: "alert" },
        h("p", {}, score.refused),
        button(t("Try again"), () => table.change(score, {}), { class: "wide" }),
      ),
    uploadsView(table),
    scoreCards(table, score),
    button(t("Delete this score"), () => table.remove(score), { class: "wide quiet danger" }),
    h("div", { class: "dock" }, button(t("Done"), close, { class: "primary" })),
  );
}

/** @type {(table: Table, score: Score) => View} */
export function scoreCards(table, score) {
  const { draft, total } = score;
  if (!draft && total === undefined) return [photoView(table, [score]), unreadCard(table, score)];
  if (!draft) {
    return h(
      "div",
      { class: "card heading" },
      h("p", { class: "total" }, signed(total ?? 0)),
      button(t("Change the total"), () =>
        enterByHand(table, { score, title: table.nameOf(score) }),
      ),
    );
  }
  const picture = pictureNow(score) ?? null;
  const remedy = (/** @type {Finding} */ { code }) => {
    const scoring = draft.sheet.scoring === "official" ? "highest" : "official";
    const label =
      scoring === "official" ? t("Use the official scoring") : t("Use the simplified scoring");
    const fits = code === "other-scoring" || code === "column-repeat";
    return fits && button(label, () => table.setRules({ ...table.rules, scoring }));
  };
  return [
    questionCard(draft, picture, { retake: retakeButton(table, score) }),
    sheetCard(draft, picture, { remedy }),
    !score.picture && score.photo && photoView(table, [score]), // to copy from
  ];
}
