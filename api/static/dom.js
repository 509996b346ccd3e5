// Builds the page from elements and text nodes. Nothing is ever parsed as HTML, so names stay text.

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), guarded(value));
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

export const h = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", "data-key": label, onclick, ...attributes }, label);

export const card = (title, ...children) =>
  h("section", { class: "card" }, title && h("h2", {}, title), children);

export const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);

export const form = (submit, ...children) =>
  h("form", { onsubmit: (event) => (event.preventDefault(), submit()) }, children);

/** Replaces the children, keeping the keyboard's place among them. */
export function fill(parent, ...children) {
  const hadFocus = parent.contains(document.activeElement);
  const key = document.activeElement?.dataset?.key;
  parent.replaceChildren(...present(children));
  if (!hadFocus) return;
  const keyed = [...parent.querySelectorAll("[data-key]")];
  (keyed.find((each) => each.dataset.key === key) ?? keyed[0])?.focus({ preventScroll: true });
}

let toastTimer;
export function toast(message) {
  const dialog = [...document.querySelectorAll("dialog[open]")].at(-1);
  const line = dialog?.querySelector(":scope > [role=alert]") ?? document.getElementById("toast");
  line.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (document.getElementById("toast").textContent = ""), 6000);
}

/** Shows whatever goes wrong in a handler. */
export const guarded = (handler) => async (...args) => {
  try {
    await handler(...args);
  } catch (error) {
    toast(error.message);
  }
};

/** `content` is given the function that closes the dialog. */
export function dialog(title, content) {
  const element = h("dialog", { "aria-label": title, onclose: () => element.remove() });
  const close = () => element.close();
  fill(
    element,
    h("div", { class: "heading" },
      h("h2", {}, title),
      button("✕", close, { class: "quiet", "aria-label": "Close" })),
    h("p", { role: "alert", class: "problem" }),
    content(close),
  );
  document.body.append(element);
  element.showModal();
}

export function confirmed(question, label, action) {
  dialog(question, (close) =>
    h("div", { class: "buttons" },
      button("Cancel", close),
      button(label, async () => (await action(), close()), { class: "danger" })));
}

export const signed = (number) => String(number).replace("-", "−");
export const titled = (word) => word[0].toUpperCase() + word.slice(1);
export const listed = (words) => new Intl.ListFormat("en").format(words);
