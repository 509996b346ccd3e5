// The choice of Qwinto's scoring.

import { wholeNumber } from "../cards/entry.js";
import { h } from "../lib/view.js";
import { field, select } from "../lib/widgets.js";
import { t } from "../lib/words.js";

/** @import { Table } from "./table.js" */

/** @param {Table} table */
export function scoringFields(table) {
  const { rules } = table;
  /** @type {[string, string][]} */
  const scorings = [
    ["official", t("Official")],
    ["highest", t("Simplified: highest number")],
  ];
  const onchange = (/** @type {any} */ { target }) =>
    table.setRules({ ...rules, skip_penalty: wholeNumber(target.value || "0", 0, 99) });
  return [
    field(
      t("Qwinto scoring"),
      select(scorings, rules.scoring, (scoring) => table.setRules({ ...rules, scoring })),
    ),
    rules.scoring === "highest" &&
      field(
        t("Points off for a skipped cell"),
        h("input", { inputmode: "numeric", value: rules.skip_penalty, onchange }),
      ),
  ];
}
