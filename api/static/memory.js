// The nights that this browser has joined. The server will not list them.

export function remembered() {
  try {
    return JSON.parse(localStorage.nights);
  } catch {
    return [];
  }
}

function keep(nights) {
  try {
    localStorage.nights = JSON.stringify(nights.slice(0, 20));
  } catch {
    // Private windows may have no storage; the link still works.
  }
}

const apartFrom = (id) => remembered().filter((night) => night.id !== id);

export const remember = ({ id, started, players }) =>
  keep([{ id, started, names: players.map((player) => player.name) }, ...apartFrom(id)]);

export const forget = (id) => keep(apartFrom(id));

export const dayOf = (night) =>
  new Date(night.started).toLocaleDateString("en", { weekday: "long", day: "numeric", month: "short" });
