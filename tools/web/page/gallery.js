// The lists to pick from: the presets, and the visitor's own effects.

import { find, make, say } from "./dom.js";
import * as store from "./store.js";

/** `tools/pictures` lays the presets' pictures out so many to a row. */
const COLUMNS = 7;

/** Reads what `motes presets` prints, since the gallery must show without the engine too. */
export async function listPresets() {
  const lines = (await (await fetch("presets.txt")).text()).trim().split("\n");
  const presets = lines.map((line) => line.split(/ {2,}/)).map(([name, comment]) => ({ name, comment }));
  const rows = Math.ceil(presets.length / COLUMNS);
  find("#presets").replaceChildren(
    ...presets.map(({ name, comment }, index) => {
      const picture = make("span", {});
      picture.style.backgroundSize = `${100 * COLUMNS}% ${100 * rows}%`;
      picture.style.backgroundPosition = `${(100 * (index % COLUMNS)) / (COLUMNS - 1)}% ${(100 * Math.floor(index / COLUMNS)) / (rows - 1)}%`;
      return make("li", {}, make("a", { href: `#preset=${name}`, title: comment }, picture, name));
    }),
  );
  return presets;
}

export async function listKept() {
  // Where nothing can be kept, the first edit says so.
  const effects = await store.list().catch(() => []);
  find("#own").hidden = effects.length === 0;
  find("#kept").replaceChildren(
    ...effects.map(({ id, main, time }) => {
      const name = main.replace(/^.*\/|\.json$/g, "");
      const onclick = () =>
        confirm(`Delete ${name}? It can't be brought back.`) && store.remove(id).then(listKept, say);
      const when = new Date(time).toLocaleString(undefined, { dateStyle: "short", timeStyle: "short" });
      return make(
        "li",
        {},
        make("a", { href: `#work=${id}` }, name),
        make("time", {}, when),
        make("button", { ariaLabel: `Delete ${name}`, onclick }, "✕"),
      );
    }),
  );
  markCurrent();
}

export function markCurrent() {
  document
    .querySelectorAll("aside a")
    .forEach((link) => (link.ariaCurrent = link.getAttribute("href") === location.hash ? "page" : null));
}
