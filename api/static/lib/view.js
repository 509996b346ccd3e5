// Views are functions of the state, and all are drawn again after any event. Only what differs is
// touched, so focus, typing and a finger on its way down are left alone. Nothing is parsed as HTML.

/**
 * @typedef {Record<string, any>} Props Attributes, `on…` handlers, a `style` object and a `key`.
 * @typedef {{tag: string, props: Props, children: (Tag | string)[]}} Tag
 * @typedef {Tag | string | number | boolean | null | undefined | Views} View
 * @typedef {View[]} Views
 */

const SVG = "http://www.w3.org/2000/svg";
/** @type {Map<Element, () => View>} */
const mounted = new Map();
/** @type {WeakMap<Node, Props>} */
const drawn = new WeakMap();
let due = false;

/** @type {(view: View) => (Tag | string)[]} */
function flat(view) {
  if (Array.isArray(view)) return view.flatMap(flat);
  if (typeof view === "number") return [String(view)];
  return view && view !== true ? [view] : [];
}

/** @type {(tag: string, props?: Props, ...children: Views) => Tag} */
export const h = (tag, props = {}, ...children) => ({ tag, props, children: flat(children) });

/** Keeps `view` drawn in `element`, for as long as that is on the page.
 * @type {(element: Element, view: () => View) => void} */
export function mount(element, view) {
  mounted.set(element, view);
  patch(element, flat(view()));
}

/** For changes that no handler made, such as a reply from the server. */
export function redraw() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    const focused = document.activeElement;
    for (const [element, view] of mounted) {
      if (element.isConnected) patch(element, flat(view()));
      else mounted.delete(element);
    }
    // When one question replaces another, the keyboard goes on from the new one.
    if (!focused?.isConnected) find("[data-resume]")?.focus({ preventScroll: true });
  });
}

/** Looks only in the topmost dialog, if one is open.
 * @type {(selector: string) => HTMLElement | null} */
export const find = (selector) => topLayer().querySelector(selector);

export const topLayer = () =>
  [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;

/** Runs a handler and draws its effects. A failure becomes the window's "failure" event.
 * @type {(action: () => unknown) => Promise<void>} */
export async function act(action) {
  try {
    const outcome = action();
    redraw();
    await outcome;
  } catch (error) {
    dispatchEvent(new CustomEvent("failure", { detail: error }));
  }
  redraw();
}

/** @type {(parent: Element, wanted: (Tag | string)[]) => void} */
function patch(parent, wanted) {
  const spare = [...parent.childNodes];
  const nodes = wanted.map((each) => {
    const index = spare.findIndex((node) => fits(node, each));
    return index < 0 ? create(parent, each) : spare.splice(index, 1)[0];
  });
  for (const node of spare) node.remove();
  nodes.forEach((node, i) => {
    const each = wanted[i];
    if (typeof each !== "string") update(/** @type {HTMLElement} */ (node), each);
    else if (node.nodeValue !== each) node.nodeValue = each;
    if (parent.childNodes[i] !== node) parent.insertBefore(node, parent.childNodes[i] ?? null);
  });
}

/** @type {(props?: Props) => unknown} */
const identity = (props) => props?.key ?? props?.class?.split(" ")[0];

/** @type {(node: Node, wanted: Tag | string) => boolean} */
function fits(node, wanted) {
  if (typeof wanted === "string") return node instanceof Text;
  const sameTag = node instanceof Element && node.localName === wanted.tag;
  return sameTag && identity(drawn.get(node)) === identity(wanted.props);
}

/** @type {(parent: Element, wanted: Tag | string) => ChildNode} */
function create(parent, wanted) {
  if (typeof wanted === "string") return new Text(wanted);
  return document.createElementNS(wanted.tag === "svg" ? SVG : parent.namespaceURI, wanted.tag);
}

/** @type {(element: HTMLElement, wanted: Tag) => void} */
function update(element, { props, children }) {
  const before = drawn.get(element) ?? {};
  drawn.set(element, props);
  for (const name of Object.keys({ ...before, ...props })) {
    const value = props[name];
    if (value === before[name] || name === "key") continue;
    if (name === "style") restyle(element, before.style ?? {}, value ?? {});
    else if (name.startsWith("on")) {
      const handler = (/** @type {Event} */ event) => void act(() => value(event));
      Reflect.set(element, name, value ? handler : null);
    } else if (value === false || value === null || value === undefined) {
      element.removeAttribute(name);
    } else element.setAttribute(name, value === true ? "" : value);
  }
  patch(element, children);
  if (element instanceof HTMLSelectElement && props.value !== undefined) {
    element.value = props.value;
  }
}

/** @type {(element: HTMLElement, before: Props, now: Props) => void} */
function restyle(element, before, now) {
  for (const name of Object.keys({ ...before, ...now })) {
    if (before[name] !== now[name]) element.style.setProperty(name, now[name] ?? "");
  }
}

/** @type {(...names: unknown[]) => string} */
export const classes = (...names) => names.filter(Boolean).join(" ");

/** @type {Map<string, any>} */
const loaded = new Map();
const MOST_LOADED = 100;
const RELOAD_MILLISECONDS = 2000;

/** Lets a view use what must first be loaded: returns undefined, and draws again when it is there.
 * @type {(key: string, load: () => Promise<any>) => any} */
export function whenLoaded(key, load) {
  if (!loaded.has(key)) {
    if (loaded.size >= MOST_LOADED) loaded.delete([...loaded.keys()][0]);
    loaded.set(key, undefined);
    const forget = () => setTimeout(() => loaded.delete(key) && redraw(), RELOAD_MILLISECONDS);
    load().then((value) => loaded.set(key, value) && redraw(), forget);
  }
  return loaded.get(key);
}
