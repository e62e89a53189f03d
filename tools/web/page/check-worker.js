// Runs the check, and posts its report line by line.

import { messageOf } from "./dom.js";
import init, { Checker } from "./motes_web.js";

/** @import { Finding } from "./types" */

/** Large soft sprites, collisions with their children, and many small sprites, with the seconds until each is in full flow. */
const TIMED = { fire: 5, rain: 3, galaxy: 0 };

/** @param {MessageEvent<{ module: WebAssembly.Module, presets: string[] }>} event */
onmessage = async ({ data: { module, presets } }) => {
  const timed = Object.entries(TIMED).filter(([name]) => presets.includes(name));
  let [done, failures] = [0, 0];
  /** @type {(line: string, share?: number) => void} */
  const post = (line, share = done / (presets.length + timed.length + 1)) =>
    postMessage(/** @satisfies {Finding} */ ({ line, share }));
  try {
    await init({ module_or_path: module });
    const info = (await navigator.gpu.requestAdapter({ powerPreference: "high-performance" }))?.info;
    post(`motes ${Checker.version()} in ${navigator.userAgent}`);
    post(
      `adapter: ${[info?.vendor, info?.architecture, info?.device, info?.description].filter(Boolean).join(", ") || "not named"}`,
    );
    const checker = await Checker.open();
    post(`${await checker.probe()}\n`);
    for (const name of presets) {
      const { passed, report } = await checker
        .parity(name)
        .catch((error) => ({ passed: false, report: messageOf(error) }));
      [done, failures] = [done + 1, failures + Number(!passed)];
      post(`${passed ? "ok" : "FAILED"} ${name}: ${report}`);
    }
    post("");
    for (const [name, seconds] of timed) {
      done += 1;
      post(`${name}: ${await checker.bench(name, seconds)}`);
    }
    post(
      failures
        ? `\nFAILED: ${failures} of ${presets.length} presets.`
        : `\nPassed: all ${presets.length} presets agree to the bit.`,
      1,
    );
  } catch (error) {
    post(`FAILED, and stopped: ${messageOf(error)}`, 1);
  }
};
