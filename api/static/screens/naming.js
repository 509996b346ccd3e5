// Whose each sheet is: the last seating for one tap, or a name at a time. Names are optional.

import { overview } from "../cards/picture.js";
import { Refusal } from "../lib/server.js";
import { find, h } from "../lib/view.js";
import { button, closing, dialog, form } from "../lib/widgets.js";
import { shown, t } from "../lib/words.js";
import { figureOf, giveNames, ownerOf, pictureOf } from "../night/entries.js";
import { memoryOf, nameKey, ownNights } from "../night/memory.js";
import { proposedNames } from "../night/seating.js";
import { photoOf, photoWith } from "./photo.js";

/** @import { Entry, Game } from "../lib/types.js" */
/** @import { Props, Tag, View } from "../lib/view.js" */
/** @import { Night } from "../night/night.js" */

const LONGEST_NAME = 40;
const MOST_OFFERED = 8;

/** Returns everyone that this browser knows, the likeliest first: those whom the game waits for,
 * then the night's players, then those of earlier nights.
 * @type {(night?: Night) => string[]} */
function knownNames(night) {
  const names = [
    ...(night?.game?.missing ?? []).map((id) => night?.nameOf(id) ?? ""),
    ...(night?.players ?? []).map(({ name }) => name),
    ...ownNights().flatMap(({ players = [] }) => players.map(({ name }) => name)),
  ];
  const keys = names.map(nameKey);
  return names.filter((_, i) => keys.indexOf(keys[i]) === i);
}

/** @type {(props: Props) => Tag} */
export const nameInput = (props) =>
  h("input", {
    name: "name",
    maxlength: LONGEST_NAME,
    autocapitalize: "words",
    autocomplete: "off",
    dir: "auto",
    list: "names",
    "aria-label": t("Name"),
    ...props,
  });

/** Gives every `nameInput` its suggestions.
 * @type {(night?: Night) => Tag} */
export function nameList(night) {
  const options = knownNames(night).map((value) => h("option", { value }));
  return h("datalist", { id: "names" }, options);
}

/** @type {(typed: string) => string} */
export function checkedName(typed) {
  if (!/[\p{L}\p{N}\p{P}\p{S}]/u.test(typed)) throw new Refusal(t("Type a name."));
  return typed.replace(/\s+/g, " ").trim();
}

/** Returns names for the game's unnamed sheets, by the seats of the game before it at its table,
 * or else by the latest seats of each night.
 * @type {(night: Night, game: Game) => Map<Entry, string> | null} */
function proposal(night, game) {
  const owner = (/** @type {Entry} */ entry) => ownerOf(night, entry);
  const awaited = game.missing.map((id) => nameKey(night.nameOf(id) ?? ""));
  const tonight = memoryOf(night.id);
  const latest = [tonight, ...ownNights()].flatMap(({ seating = {} }) =>
    Object.values(seating).slice(-1),
  );
  for (const seats of [tonight.seating?.[game.follows ?? 0] ?? [], ...latest]) {
    const names = proposedNames(game.entries, owner, seats);
    const fits = (/** @type {string} */ name) => !awaited.length || awaited.includes(nameKey(name));
    if (names && [...names.values()].every(fits)) return names;
  }
  return null;
}

/** Draws nothing if every sheet has a name.
 * @type {(night: Night, game: Game) => View} */
export function namingCard(night, game) {
  const unnamed = game.entries.filter(
    (each) => !ownerOf(night, each) && each.total !== null && !each.pending,
  );
  const [entry, other] = unnamed;
  if (!entry || !night.hasSheets) return null;
  const proposed = proposal(night, game);
  const taken = game.entries.map((each) => nameKey(ownerOf(night, each) ?? ""));
  const pairs = [...(proposed ?? [])].sort(([a], [b]) => (b.total ?? 0) - (a.total ?? 0));
  const likeliest = pairs.map(([, name]) => name).sort(); // so that no name moves between taps
  const offered = new Set([...likeliest, ...knownNames(night)]);
  const free = [...offered].filter((name) => !taken.includes(nameKey(name)));
  const confirm = () => giveNames(night, Object.fromEntries(pairs.map(([{ id }, to]) => [id, to])));
  /** With two sheets and two of the proposed players left, one tap says whose both are.
   * @param {string} name */
  const choice = (name) => {
    const partners = likeliest.filter((each) => each !== name);
    const partner = unnamed.length === 2 && partners.length === 1 && partners[0];
    const names = { [entry.id]: name, ...(partner && { [other.id]: partner }) };
    const rest = partner && h("small", {}, `${figureOf(other)}: ${shown(partner)}`);
    return button([shown(name), rest], () => giveNames(night, names), { key: name });
  };
  const hasPhoto = entry.corners && photoOf(night, entry);
  const seating = pairs.map(([each, name]) => `${shown(name)}\u00a0${figureOf(each)}`);
  return h(
    "section",
    { class: "card whose", tabindex: -1, "data-resume": true },
    hasPhoto
      ? photoWith(night, game, entry, { current: entry, proposed })
      : overview(pictureOf(entry)),
    proposed &&
      button([t("Same seats as last time"), h("small", {}, seating.join(" · "))], confirm, {
        key: "seats",
        class: "primary wide stacked",
      }),
    h("h2", {}, t("Who has {total}?", { total: figureOf(entry) })),
    h("div", { class: "buttons names" }, free.slice(0, MOST_OFFERED).map(choice)),
    nameForm(night, (name) => giveNames(night, { [entry.id]: name })),
  );
}

/** The field stays as it is from one sheet to the next, so that a phone's keyboard stays open.
 * @type {(night: Night, use: (name: string) => unknown) => View} */
export function nameForm(night, use) {
  const submit = (/** @type {Record<string, string>} */ { name }) => {
    use(checkedName(name));
    /** @type {HTMLFormElement | null} */ (find("form:has(.new-name)"))?.reset();
  };
  const input = nameInput({
    class: "new-name",
    placeholder: t("New player"),
    enterkeyhint: "next",
  });
  const line = h("div", { class: "inline" }, input, h("button", {}, t("Save")));
  return form(submit, line, nameList(night));
}

/** Asks whose an opened sheet is. Taking a name that another sheet has swaps the two.
 * @type {(night: Night, entry: Entry) => void} */
export function askOwner(night, entry) {
  const choose = closing((/** @type {string | null} */ name) =>
    giveNames(night, { [entry.id]: name }),
  );
  const choice = (/** @type {string} */ name) =>
    button(shown(name), () => choose(name), {
      "aria-pressed": String(name === ownerOf(night, entry)),
    });
  dialog(t("Whose is it?"), () => [
    h("div", { class: "buttons names" }, knownNames(night).map(choice)),
    nameForm(night, choose),
    ownerOf(night, entry) && button(t("No name"), () => choose(null), { class: "wide quiet" }),
  ]);
}
