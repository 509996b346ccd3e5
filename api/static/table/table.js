// The scores that this phone has in hand, kept in its storage after every change.
// This is the first screen's table. A night's extends it.

import { Draft } from "../cards/draft.js";
import { newId, recall, store } from "../lib/storage.js";
import { redraw } from "../lib/view.js";
import { toast } from "../lib/widgets.js";
import { language, shown, t } from "../lib/words.js";
import { Outcome } from "./outcome.js";
import { Uploads } from "./uploads.js";

/** @import { Saved } from "../cards/draft.js" */
/** @import { Rules } from "../lib/types.js" */
/** @import { Score } from "./score.js" */

/** @type {Rules} */
export const DEFAULT_RULES = { game: "qwixx", scoring: "official", skip_penalty: 0 };
/** @type {(rules: Rules) => Rules} */
export const rulesOf = ({ game, scoring, skip_penalty }) => ({ game, scoring, skip_penalty });

/** The game number of what "New game" has put aside on the first screen. */
export const ASIDE = -1;

export class Table {
  /** @type {Score[]} */
  scores = [];
  outcome = new Outcome();
  /** @type {Rules} */
  #rules = recall("rules") ?? DEFAULT_RULES;
  #warned = false;

  /** @param {string} address The screen's, which is also its key in the storage. */
  constructor(address) {
    this.address = address;
    this.load();
    this.uploads = new Uploads(this);
    addEventListener("storage", ({ key }) => {
      if (key === `table ${address}`) this.load(); // another tab has changed it
      redraw();
    });
  }

  /** The number of the game that is showing. */
  get number() {
    return 0;
  }

  /** @returns {Rules} */
  get rules() {
    return this.#rules;
  }

  get showing() {
    return this.scores.filter((score) => score.game === this.number);
  }

  load() {
    const stored = recall(`table ${this.address}`);
    this.scores = (stored?.scores ?? []).map((/** @type {any} */ score) => {
      // Scoring again puts its findings into the page's language.
      const scored = score.draft?.scored && stored.language === language;
      return { ...score, draft: score.draft && this.draftOf({ ...score.draft, scored }) };
    });
  }

  save() {
    const kept = store(
      `table ${this.address}`,
      this.scores.length ? { scores: this.scores, language } : null,
    );
    if (!kept && !this.#warned)
      toast(t("This browser will not keep unsaved sheets. Leave the page open."));
    this.#warned = !kept;
    redraw();
  }

  /** Has the findings worded again, in the language that was just chosen. */
  reword() {
    for (const { draft } of this.scores) draft?.rescore();
  }

  /** @param {Saved} saved */
  draftOf(saved) {
    return new Draft(saved, (draft) => {
      const score = this.scores.find((each) => each.draft === draft);
      if (score && !draft.scored) score.unsaved = true;
      this.save();
    });
  }

  /** @param {Partial<Score>} content */
  add(content) {
    /** @type {Score} */
    const score = { id: newId(), game: this.number, unsaved: true, ...content };
    this.scores.push(score);
    this.save();
    return score;
  }

  /** @param {Score} score
   * @param {Partial<Score>} changes */
  change(score, changes) {
    Object.assign(score, { unsaved: true, refused: undefined }, changes);
    this.save();
  }

  /** @param {Score} score */
  drop(score) {
    this.scores = this.scores.filter((other) => other !== score);
    this.save();
  }

  /** @param {Score} score
   * @returns {unknown} */
  remove(score) {
    const [name, place] = [this.nameOf(score), this.scores.indexOf(score)];
    this.drop(score);
    return toast(t("Removed: {name}", { name }), () => {
      this.scores.splice(place, 0, score);
      this.save();
    });
  }

  /** @param {Score} score */
  nameOf(score) {
    const number = this.scores.filter((other) => other.game === score.game).indexOf(score) + 1;
    return score.name?.trim() ? shown(score.name) : t("Sheet {number}", { number });
  }

  /** What the game is still waiting for, beyond its own sheets, in sentences.
   * @returns {string[]} */
  lacking() {
    return [];
  }

  /** Shows the game that a photo was taken for.
   * @param {number} _number */
  show(_number) {}

  /** @param {Rules} rules
   * @returns {unknown} */
  setRules(rules) {
    this.#rules = rules;
    store("rules", rules);
    return this.applyRules();
  }

  /** Scores the Qwinto sheets that are showing by the rules that now hold. */
  applyRules() {
    const { scoring, skip_penalty } = this.rules;
    for (const { draft } of this.showing) {
      if (draft?.sheet.game !== "qwinto") continue;
      for (const past of draft.history) Object.assign(past, { scoring, skip_penalty });
      if (draft.sheet.scoring === scoring && draft.sheet.skip_penalty === skip_penalty) continue;
      draft.sheet = { ...draft.sheet, scoring, skip_penalty };
      draft.rescore();
    }
  }

  /** Clears the screen. The game that was on it can be brought back until the next is cleared. */
  putAside() {
    this.scores = this.showing.map((score) => Object.assign(score, { game: ASIDE }));
    this.save();
  }

  bringBack() {
    for (const score of this.scores) score.game = this.number;
    this.applyRules();
    this.save();
  }
}
