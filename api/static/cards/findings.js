// What the rules have to say about a sheet or a table, and what a person can do about it.

import { classes, h } from "../lib/view.js";
import { button, buttons } from "../lib/widgets.js";
import { t } from "../lib/words.js";
import { cellsNamed, isSettled, keyOf, questionsOf, setValue } from "./marks.js";

/** @import { Editable, Finding, Sheet } from "../lib/types.js" */
/** @import { Tag, View, Views } from "../lib/view.js" */

/** @param {Sheet} sheet */
export function badge(sheet) {
  const words = {
    ok: t("Checks out"),
    review: t("Please check"),
    impossible: t("Against the rules"),
  };
  let word = words[sheet.status];
  if (sheet.accepted) word = t("Accepted");
  if (sheet.ruling) word = t("Typed total");
  return h("span", { class: classes("badge", isSettled(sheet) ? "ok" : sheet.status) }, word);
}

/** @type {(finding: Finding, ...remedies: Views) => Tag} */
export const findingView = (finding, ...remedies) =>
  h(
    "div",
    { class: `finding ${finding.severity}`, key: keyOf(finding) },
    h("p", {}, finding.message),
    buttons(remedies),
  );

/** The findings that are not questions, and the way to let them stand.
 * @type {(draft: Editable, remedy: (finding: Finding) => View) => View} */
export function findingList(draft, remedy) {
  const { sheet } = draft;
  const questions = questionsOf(sheet);
  const isIdle = (/** @type {Finding} */ each) => each.read && each.severity === "note"; // it cannot change the total
  const others = sheet.findings.filter((each) => !questions.includes(each) && !isIdle(each));
  const accept = () => draft.edit((copy) => Object.assign(copy, { accepted: !sheet.accepted }));
  const label = sheet.accepted ? t("Check it again") : t("Use {total}", { total: sheet.total });
  const view = (/** @type {Finding} */ finding) =>
    isSettled(sheet)
      ? findingView({ ...finding, severity: "note" })
      : findingView(finding, markLock(draft, finding), remedy(finding));
  return [
    others.map(view),
    (sheet.accepted || (!isSettled(sheet) && !questions.length)) &&
      button(label, accept, {
        class: "wide",
        key: "accept",
        disabled: !draft.scored,
        "aria-keyshortcuts": "a",
      }),
  ];
}

/** @type {(draft: Editable, finding: Finding) => View} */
function markLock(draft, { code, cells }) {
  const [lock] = cellsNamed(draft.sheet, cells);
  return (
    code === "lock-not-crossed" &&
    button(t("Mark the lock"), () => draft.edit((sheet) => setValue(sheet, lock, 1)))
  );
}
