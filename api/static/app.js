// Shows the screen that the address names.

import { loadPads } from "./cards/pads.js";
import { homeScreen, ownerField } from "./home.js";
import { pause } from "./lib/server.js";
import { store, tidyImages } from "./lib/storage.js";
import { h, mount, redraw } from "./lib/view.js";
import { select, toastView } from "./lib/widgets.js";
import { LANGUAGES, language, loadWords, t } from "./lib/words.js";
import { nightAt, nights } from "./night/live.js";
import { nightScreen } from "./night/screen.js";
import { ownerButton, replaceCard } from "./night/whose.js";
import { acceptDropsAndPastes } from "./table/camera.js";
import { closeSheet, route } from "./table/routes.js";
import { sheetScreen } from "./table/sheet-screen.js";
import { Table } from "./table/table.js";

const element = (/** @type {string} */ selector) =>
  /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {Table} home */
function screen(home) {
  const { night, sheet } = route();
  const live = night ? nightAt(night) : null;
  const table = live ?? home;
  const score = !live?.gone && table.showing.find((each) => each.id === sheet);
  if (score && !live) return sheetScreen(home, score, ownerField(home, score));
  if (score && live)
    return sheetScreen(live, score, ownerButton(live, score), replaceCard(live, score));
  if (sheet && (live?.ready ?? true)) closeSheet(table); // it has been deleted
  return live ? nightScreen(live) : homeScreen(home);
}

/** @param {Table} home */
function languageSwitch(home) {
  async function choose(/** @type {string} */ code) {
    await loadWords(code);
    store("language", code);
    for (const table of [home, ...nights.values()]) table.reword();
    await loadPads();
  }
  return select(Object.entries(LANGUAGES), language, choose, { "aria-label": t("Language") });
}

function navigated() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.remove();
  element("main").focus({ preventScroll: true });
  scrollTo(0, 0);
  redraw();
}

/** What was read comes into view, and so does anything that it asks. */
function arrived() {
  scrollTo(0, 0);
  setTimeout(
    () =>
      document.querySelector(".prompt")?.scrollIntoView({ block: "nearest", behavior: "smooth" }),
    300,
  );
}

/** @returns {Promise<void>} */
async function start() {
  try {
    await Promise.all([loadWords(), loadPads()]);
  } catch {
    mount(element("main"), () =>
      h(
        "p",
        { class: "finding review", role: "alert" },
        t("The server cannot be reached. Check the connection."),
      ),
    );
    return pause(2000).then(start);
  }
  const home = new Table("#/");
  mount(element("main"), () => screen(home));
  mount(element("#language"), () => languageSwitch(home));
  mount(element("#toast"), toastView);
  addEventListener("hashchange", navigated);
  addEventListener("arrival", arrived);
  acceptDropsAndPastes(() => {
    const { night } = route();
    return night ? (nightAt(night).game && nightAt(night)) || null : home;
  });
  tidyImages();
}

start();
