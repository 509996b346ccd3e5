// Gets photos from the camera, the file picker, a drop or a paste, and has them scanned.

import { button, fill, guarded, h } from "./dom.js";
import { scan } from "./server.js";

const MOST_BYTES = 30e6;

/** `onSheet(sheet, picture)` is called for each sheet read, and `onUnread()` for each that is not. */
export function camera({ rules, onSheet, onUnread = () => {}, signal }) {
  const status = h("div", { "aria-live": "polite" });
  let uploads = 0;

  function complain(file, message) {
    status.append(h("div", { class: "finding review" },
      h("p", {}, h("b", {}, "Not scored. "), message), h("small", {}, file.name)));
  }

  async function sendOne(file) {
    if (file.size > MOST_BYTES) return complain(file, "The file is over 30 MB. Send a smaller one.");
    const bar = h("progress", { max: 1, value: 0 });
    const words = h("span", {}, "Sending…");
    const line = status.appendChild(h("label", { class: "sending" }, words, bar));
    try {
      const { results, pictures = [] } = await scan(file, rules(), (share) => {
        bar.value = share;
        if (share === 1) words.textContent = "Reading…";
      });
      for (const result of results) {
        result.sheets.forEach((sheet) => onSheet(sheet, pictures.shift()));
        for (const problem of result.error ? [result.error] : result.unread) {
          complain(file, problem.message);
          if (!result.error) onUnread();
        }
      }
    } catch (error) {
      complain(file, error.message);
      status.lastChild.append(button("Try again", () => send([file])));
    } finally {
      line.remove();
    }
  }

  async function send(files) {
    if (!files.length) return;
    if (!uploads++) fill(status);
    for (const file of files) await sendOne(file);
    uploads--;
  }

  // Over plain HTTP a phone's camera can only be reached through a file input.
  function picker(label, style, attributes) {
    const onchange = () => {
      const files = [...input.files];
      input.value = "";
      return send(files);
    };
    const input = h("input", { type: "file", class: "unseen", onchange, ...attributes });
    return h("label", { class: `button ${style}` }, input, label);
  }

  const listen = (type, handler) => addEventListener(type, guarded(handler), { signal });
  listen("dragover", (event) => event.preventDefault());
  listen("drop", (event) => (event.preventDefault(), send([...event.dataTransfer.files])));
  listen("paste", (event) => send([...event.clipboardData.files]));

  return h("div", {},
    h("div", { class: "buttons" },
      picker("Take a photo", "primary", { accept: "image/*", capture: "environment" }),
      picker("Choose files", "", { accept: "image/*,.heic,.pdf", multiple: true })),
    status);
}
