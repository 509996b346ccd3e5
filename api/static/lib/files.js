// Hands a file or a text to the person without leaving the page: a home-screen app has no Back.

import { find, h } from "./view.js";
import { button, buttons, dialog, field, hint } from "./widgets.js";
import { t } from "./words.js";

/** @import { View } from "./view.js" */

/** Draws nothing where the browser cannot share this, as over plain HTTP.
 * @type {(data: ShareData) => View} */
function shareButton(data) {
  const unlessCancelled = (/** @type {Error} */ error) => {
    if (error.name !== "AbortError") throw error;
  };
  const share = () => navigator.share(data).catch(unlessCancelled);
  return navigator.canShare?.(data) && button(t("Share"), share, { class: "primary" });
}

/** Opens a dialog from which the file can be saved or shared.
 * @type {(title: string, file: File) => void} */
export function offerFile(title, file) {
  const href = URL.createObjectURL(file);
  dialog(title, () => [
    file.type.startsWith("image/")
      ? h("img", { class: "preview", src: href, alt: title })
      : hint(file.name),
    buttons(
      h("a", { class: "button", href, download: file.name }, t("Save")),
      shareButton({ files: [file] }),
    ),
  ]);
}

/** @type {string | undefined} */
let copied;

/** Shows a text, with buttons to copy and share it.
 * @type {(label: string, text: string) => View} */
export function textToPassOn(label, text) {
  async function copy() {
    const area = /** @type {HTMLTextAreaElement} */ (find("textarea[readonly]"));
    area.focus();
    area.setSelectionRange(0, text.length);
    // Over plain HTTP there is no clipboard API.
    if (!document.execCommand("copy")) await navigator.clipboard.writeText(text);
    copied = text;
  }
  return [
    field(label, h("textarea", { key: text, readonly: true, rows: 3 }, text)),
    buttons(
      button(copied === text ? t("Copied") : t("Copy"), copy, { key: "copy" }),
      shareButton({ text }),
    ),
  ];
}
