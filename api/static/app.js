// Shows the screen that the address names.

import { guarded } from "./dom.js";
import { showHome } from "./home.js";
import { showNight } from "./night.js";

const main = document.querySelector("main");
let leaving = new AbortController();

function route() {
  leaving.abort();
  leaving = new AbortController();
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  const night = location.hash.match(/^#\/night\/([\w-]+)/)?.[1];
  scrollTo(0, 0);
  return night ? showNight(main, night, leaving.signal) : showHome(main, leaving.signal);
}

addEventListener("hashchange", guarded(() => (main.focus(), route())));
guarded(route)();
