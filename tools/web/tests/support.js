// The built site on a port of its own, in headless Chromium with WebGPU on SwiftShader.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export const ROOT = join(import.meta.dirname, "../../..");
export const SITE = join(ROOT, "target/web/site");
export const PRESETS = readFileSync(join(SITE, "presets.txt"), "utf8").match(/^\w+/gm);
export const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };
export const scratch = mkdtempSync(join(tmpdir(), "motes-web-"));

const PATIENCE = 180_000;
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};
const FLAGS =
  "--enable-unsafe-webgpu --use-webgpu-adapter=swiftshader --enable-features=Vulkan --use-vulkan=swiftshader --use-angle=swiftshader --disable-gpu-watchdog";

/** Each request so far, with the size of its answer. */
export const requests = [];
const server = createServer(({ url }, response) => {
  const path = url.replace(/\/(\?.*)?$/, "/index.html");
  const file = join(path.startsWith("/examples/web/") ? ROOT : SITE, path);
  const body = existsSync(file) ? readFileSync(file) : undefined;
  requests.push({ url, bytes: body?.length ?? 0 });
  response.writeHead(body ? 200 : 404, {
    "Content-Type": TYPES[extname(file)] ?? "application/octet-stream",
    "Content-Length": body?.length ?? 0,
  });
  response.end(body);
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
export const ADDRESS = `http://127.0.0.1:${server.address().port}/`;

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: FLAGS.split(" ") });
after(async () => {
  await browser.close();
  server.close();
  rmSync(scratch, { recursive: true });
});

/** A test that gets visitors, each with a store of their own. It fails on any error or warning in a console, but the `expected`. */
export function inBrowser(name, body, expected) {
  test(name, async () => {
    const [contexts, complaints] = [[], []];
    const visitor = async (options = {}) => {
      const context = await browser.newContext({ viewport: { width: 800, height: 500 }, ...options });
      context.setDefaultTimeout(PATIENCE);
      context.on("console", (it) => ["error", "warning"].includes(it.type()) && complaints.push(it.text()));
      context.on("weberror", (it) => complaints.push(it.error().stack));
      contexts.push(context);
      return context.newPage();
    };
    try {
      await body(visitor);
    } catch (error) {
      complaints.forEach((it) => console.log(it));
      throw error;
    } finally {
      for (const context of contexts) await context.close();
    }
    assert.deepEqual(
      complaints.filter((it) => !expected?.test(it)),
      [],
    );
  });
}

export async function open(page, fragment = "") {
  await page.goto(fragment.startsWith("http") ? fragment : ADDRESS + fragment);
  await ready(page);
  return page;
}

export async function ready(page) {
  await page.locator("#share:enabled").waitFor();
  await page.locator("#stage[aria-busy=false]").waitFor();
}

/** egui takes one event a frame, and its widgets settle a frame later. */
export function frames(page, count = 4) {
  return page.evaluate(async (count) => {
    while (count--) await new Promise(requestAnimationFrame);
  }, count);
}

export async function until(what, condition) {
  for (const start = Date.now(); !(await condition()); await sleep(50)) {
    assert.ok(Date.now() - start < PATIENCE, `Waited in vain until ${what}.`);
  }
}

/** `files` has text or bytes under each name. */
export async function drop(page, files) {
  const named = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]);
  const dataTransfer = await page.evaluateHandle((named) => {
    const transfer = new DataTransfer();
    named.forEach(([name, bytes]) => transfer.items.add(new File([new Uint8Array(bytes)], name)));
    return transfer;
  }, named);
  await page.dispatchEvent("canvas", "drop", { dataTransfer });
  await frames(page);
}

/** The path of what `action` makes the page hand over. */
export async function downloaded(page, action = () => page.click("#download")) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  const path = join(mkdtempSync(join(scratch, "download-")), download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

export async function shared(page) {
  await page.click("#share");
  const link = await page.getByLabel("The link", { exact: true }).inputValue();
  await page.click("#sharing >> text=Close");
  return link;
}

export function motes(...words) {
  return execFileSync(process.env.MOTES ?? join(ROOT, "target/debug/motes"), words, {
    encoding: "utf8",
    stdio: "pipe",
  });
}

export async function picture(page) {
  return PNG.sync.read(await page.locator("canvas").screenshot());
}

/** How many pixels are of that kind, and their middle as shares of the width and the height. */
export function pixels({ data, width, height }, isWanted) {
  let [count, x, y] = [0, 0, 0];
  for (let index = 0; index < width * height; index++) {
    if (isWanted(...data.subarray(4 * index, 4 * index + 3))) {
      [count, x, y] = [count + 1, x + (index % width), y + Math.floor(index / width)];
    }
  }
  return { count, x: x / count / width, y: y / count / height };
}

/** How many pixels differ by more than so many levels. */
export function differing(a, b, levels) {
  assert.deepEqual([a.width, a.height], [b.width, b.height]);
  let count = 0;
  for (let at = 0; at < a.data.length; at += 4) {
    count += [0, 1, 2].some((channel) => Math.abs(a.data[at + channel] - b.data[at + channel]) > levels);
  }
  return count;
}
