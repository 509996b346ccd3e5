// One player's score in a game: a sheet, a typed total, or a sheet that could not be read.

import { isPlayed, isSettled } from "../cards/marks.js";
import { call } from "../lib/server.js";
import { imageNow, loadImage } from "../lib/storage.js";

/** @import { Draft } from "../cards/draft.js" */
/** @import { Corners, Picture, Problem } from "../lib/types.js" */

/**
 * @typedef {object} Score
 * @property {string} id
 * @property {number} game The game's number in its night, and 0 on the first screen.
 * @property {Draft} [draft]
 * @property {number} [total] Typed, where there is no sheet.
 * @property {Problem} [problem] Why it was not read, until there is a draft or a total.
 * @property {string} [picture] An image's key, or the address of a stored entry's picture.
 * @property {string} [photo] The key of the photo that it lies in, at `corners`.
 * @property {Corners | null} [corners]
 * @property {string} [shot] The same for all the files that were chosen together.
 * @property {string} [name] On the first screen.
 * @property {number} [player] In a night.
 * @property {number} [wants] The player that it was given to, who turned out to have a score.
 * @property {number} [version] Of the night's entry that it stands for or replaces.
 * @property {boolean} [unsaved] Whether it differs from that entry.
 * @property {string} [sent] The picture that the entry has already.
 * @property {string} [refused] Why the server will not take it.
 *
 * @typedef {{image: string, width: number, height: number}} Photo Small, and the size it was sent at.
 */

/** @type {(score: Score) => boolean} */
export const isUnread = (score) => !score.draft && score.total === undefined;

/** Null while there is none to go by.
 * @type {(score: Score) => number | null} */
export const totalOf = ({ draft, total }) =>
  draft ? (draft.failing ? null : draft.sheet.total) : (total ?? null);

/** @type {(score: Score) => boolean} */
export const needsCheck = ({ draft }) => Boolean(draft && !isSettled(draft.sheet));

/** @type {(score: Score) => boolean} */
export const isBlank = ({ draft }) => Boolean(draft && !isPlayed(draft.sheet));

/** @type {(key: string) => (() => Promise<Picture>) | undefined} */
const fetcher = (key) => (key.startsWith("api/") ? () => call("GET", key) : undefined);

/** Undefined while it is on its way, and null if there is none.
 * @type {(score: Score) => Picture | null | undefined} */
export const pictureNow = ({ picture }) => (picture ? imageNow(picture, fetcher(picture)) : null);

/** @type {(score: Score) => Promise<Picture | null>} */
export const pictureOf = async ({ picture }) =>
  picture ? loadImage(picture, fetcher(picture)) : null;

/** @type {(score: Score) => Photo | null | undefined} */
export const photoNow = ({ photo }) => (photo ? imageNow(photo) : null);
