// Starts the page, and joins its buttons to the engine.

import { check } from "./check.js";
import { describe, showSummary } from "./controls.js";
import { find, messageOf, say, showCopyable } from "./dom.js";
import { dropped, offer, pick } from "./files.js";
import { listKept, listPresets, markCurrent } from "./gallery.js";
import { download, obstacle } from "./load.js";
import init, { Studio } from "./motes_web.js";
import { Session } from "./session.js";

/** @import { StudioEvent } from "./types" */

const canvas = find("canvas", HTMLCanvasElement);
const presets = await listPresets();
let isPaused = false;

find("#message button").onclick = () => say("");
try {
  const cause = await obstacle();
  if (cause) showPictures(cause);
  else await start();
} catch (error) {
  showPictures(`motes couldn't start. ${messageOf(error)}`);
}
find("#loading").hidden = true;

/** @param {string} cause */
function showPictures(cause) {
  const [poster, notice] = [find("#poster", HTMLImageElement), find("#unsupported")];
  const show = () => {
    const fragment = new URLSearchParams(location.hash.slice(1));
    const preset = presets.find(({ name }) => name === fragment.get("preset")) ?? presets[0];
    notice.textContent = `${cause} ${fragment.has("effect") ? "So this link's effect can't be shown. " : ""}These are recordings of the presets.`;
    [poster.src, poster.alt] = [`pictures/${preset.name}.webp`, preset.comment];
    describe(preset);
    markCurrent();
  };
  [canvas.hidden, poster.hidden, notice.hidden] = [true, false, false];
  addEventListener("hashchange", show);
  show();
}

async function start() {
  const module = await download(find("#loading progress", HTMLProgressElement));
  await init({ module_or_path: module });
  canvas.hidden = false;
  const studio = await Studio.start(
    canvas,
    guarded((/** @type {StudioEvent} */ event) => obey(event, session)),
  );
  const session = new Session(studio, presets[0].name);
  joinButtons(session, module);
  joinWindow(session);
  await Promise.all([session.followAddress(), listKept()]);
  find("#playing").hidden = false;
  document.querySelectorAll("button").forEach((button) => (button.disabled = false));
}

/**
 * What goes wrong in `action` is shown to the user.
 * @template T
 * @param {(argument: T) => unknown} action
 */
function guarded(action) {
  return async (/** @type {T} */ argument) => {
    try {
      await action(argument);
    } catch (error) {
      say(error);
    }
  };
}

/**
 * @param {StudioEvent} event
 * @param {Session} session
 */
async function obey(event, session) {
  const { studio } = session;
  switch (event.kind) {
    case "opened":
      return session.noteOpened();
    case "edited":
      return session.keep(event);
    case "summary":
      isPaused = event.summary.paused;
      return showSummary(event.summary, (name, numbers) => studio.setParameter(name, Float64Array.from(numbers)));
    case "pick":
      return pick(event.extensions).then((files) => files && studio.takePicked(files));
    case "download":
      return offer(studio.download());
    case "picture":
      return offer(event);
    case "lost":
      return say(`The browser has taken the GPU away. Reload the page to go on. ${event.cause}`);
  }
}

/**
 * @param {Session} session
 * @param {import("./types").Files | undefined} files
 */
function take(session, files) {
  const hasEffect = [...(files?.keys() ?? [])].some((name) => /\.(json|zip)$/i.test(name));
  if (!files?.size || (hasEffect && !session.mayLeave())) return;
  say("");
  if (session.studio.takeDropped(files)) session.setEditing(true);
}

/**
 * @param {Session} session
 * @param {WebAssembly.Module} module
 */
function joinButtons(session, module) {
  const { studio } = session;
  const actions = {
    edit() {
      session.setEditing(true);
      canvas.focus();
    },
    back: () => session.setEditing(false),
    new: () => (location.hash = "edit"),
    open: async () => take(session, await pick([])),
    download: () => offer(studio.download()),
    pause: () => studio.setPaused(!isPaused),
    share() {
      const link = new URL(`#effect=${studio.link()}`, location.href);
      showCopyable("#sharing").value = link.href;
    },
    async check() {
      // The effect would take its share of the GPU that is being timed.
      const wasPaused = isPaused;
      studio.setPaused(true);
      await check(
        module,
        presets.map(({ name }) => name),
      );
      studio.setPaused(wasPaused);
    },
  };
  Object.entries(actions).forEach(([id, action]) => (find(`#${id}`).onclick = guarded(action)));
  const [speed, rename] = [find("#speed", HTMLInputElement), find("#rename", HTMLInputElement)];
  speed.oninput = guarded(() => studio.setSpeed(speed.valueAsNumber));
  const quality = find("#quality", HTMLSelectElement);
  quality.onchange = guarded(() => studio.setQuality(quality.value));
  rename.onchange = guarded(() => studio.rename(rename.value));
}

/** @param {Session} session */
function joinWindow(session) {
  addEventListener(
    "hashchange",
    guarded(() => session.followAddress()),
  );
  addEventListener("beforeunload", (event) => session.isAtRisk && event.preventDefault());
  addEventListener("error", ({ error }) => {
    if (error instanceof WebAssembly.RuntimeError)
      say("motes has crashed, perhaps for want of memory. Reload the page to go on.");
  });
  // These are the editor's keys for finding a setting and for duplicating an emitter.
  canvas.addEventListener(
    "keydown",
    (event) =>
      session.isEditing && (event.ctrlKey || event.metaKey) && /^[fd]$/.test(event.key) && event.preventDefault(),
  );

  /** @param {DragEvent} event */
  const follow = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    // eframe would take the files for paths.
    event.stopPropagation();
    document.body.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop")
      dropped(event.dataTransfer)
        .then((files) => take(session, files))
        .catch(say);
  };
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"]))
    addEventListener(type, follow, { capture: true });
}
