// A score without a photo: a typed total, or marks tapped in on a blank grid.

import { signedField, wholeNumber } from "../cards/entry.js";
import { padOf, pads } from "../cards/pads.js";
import { h } from "../lib/view.js";
import {
  button,
  buttons,
  dialog,
  field,
  form,
  select,
  submitButton,
  toast,
} from "../lib/widgets.js";
import { t } from "../lib/words.js";
import { openSheet } from "./routes.js";

/** @import { View } from "../lib/view.js" */
/** @import { Score } from "./score.js" */
/** @import { Table } from "./table.js" */

/**
 * @param {Table} table
 * @param {{score?: Score, title?: string, seat?: Partial<Score>, more?: (close: () => void) => View}} options
 *   `score` is one to fill in. Without it a new one is made, of `seat`.
 */
export function enterByHand(table, { score, title = t("Enter a score"), seat, more } = {}) {
  const { game, scoring, skip_penalty } = table.rules;
  const neighbour = table.showing.find((each) => each.draft)?.draft;
  let pad = neighbour
    ? padOf(neighbour.sheet)
    : (pads.find((each) => each.game === game) ?? pads[0]);
  const place = { game: table.number, ...seat };
  const version = score?.version;

  /** @param {Partial<Score>} content */
  function fill(content) {
    if (!score) return table.add({ ...place, ...content });
    // Another phone may have changed or deleted it while this dialog was open.
    if (!table.scores.includes(score))
      return table.add({ ...score, version, unsaved: true, ...content });
    const before = { total: score.total, draft: score.draft };
    table.change(score, { ...content, version });
    if (before.total !== undefined)
      toast(t("The total was {total}.", { total: before.total }), () =>
        table.change(score, before),
      );
    return score;
  }

  dialog(title, (close) => {
    const saveTotal = (/** @type {Record<string, string>} */ { number }) => {
      fill({ total: wholeNumber(number) });
      close();
    };
    const startGrid = () => {
      const sheet = { ...pad.blank, ...(pad.blank.scoring && { scoring, skip_penalty }) };
      close();
      openSheet(table, fill({ total: undefined, draft: table.draftOf({ sheet }) }));
    };
    const choose = (/** @type {string} */ index) => {
      pad = pads[Number(index)];
    };
    return [
      form(saveTotal, signedField(t("Total"), score?.total), buttons(submitButton(t("Save")))),
      h("h3", {}, t("Or let rollscan add it up")),
      field(
        t("Sheet"),
        select(
          pads.map((each, i) => [i, each.title]),
          pads.indexOf(pad),
          choose,
        ),
      ),
      buttons(button(t("Tap in the marks"), startGrid)),
      more?.(close),
    ];
  });
}
