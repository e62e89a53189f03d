// "Check this GPU". A worker does the work, so the page stays alive and closing the dialog ends it.

import { find, showCopyable } from "./dom.js";

/** @import { Finding } from "./types" */

/**
 * Resolves when the dialog is closed.
 * @param {WebAssembly.Module} module
 * @param {string[]} presets
 */
export function check(module, presets) {
  const [report, progress] = [showCopyable("#checking"), find("#checking progress", HTMLProgressElement)];
  const worker = new Worker("check-worker.js", { type: "module" });
  /** @param {Finding} finding */
  const note = ({ line, share }) => {
    report.value += `${line}\n`;
    report.scrollTop = report.scrollHeight;
    progress.value = share;
  };
  [report.value, progress.value] = ["", 0];
  worker.onmessage = ({ data }) => note(data);
  worker.onerror = ({ message }) => note({ line: `FAILED, and stopped: ${message}`, share: 1 });
  worker.postMessage({ module, presets });
  return new Promise((resolve) => (find("#checking").onclose = () => resolve(worker.terminate())));
}
