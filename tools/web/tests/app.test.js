import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import {
  ADDRESS,
  PHONE,
  PRESETS,
  ROOT,
  differing,
  downloaded,
  drop,
  frames,
  inBrowser,
  motes,
  open,
  picture,
  pixels,
  ready,
  requests,
  scratch,
  shared,
  until,
} from "./support.js";

const EDITOR = { viewport: { width: 1100, height: 620 } };
/** Places in the editor at that size. A canvas has no elements to find them by. */
const [FILE_MENU, EXPORT_ITEM, EXPORT_BUTTON] = [
  [20, 12],
  [60, 172],
  [350, 340],
];
const isGreen = (red, green, blue) => green > 200 && red < 60 && blue < 60;
const isRed = (red, green, blue) => red > 200 && green < 60 && blue < 60;

/** Green squares that stand in the middle, seen from the front. */
function squares(emitter = {}, effect = {}) {
  const own = { emission: { rate: 20 }, size: 0.5, color: "#00ff00", material: { mask: "square" }, ...emitter };
  return JSON.stringify({ emitters: [own], preview: { eye: [0, 0, 8], target: [0, 0, 0] }, ...effect });
}

function png(side, bytes) {
  return PNG.sync.write(Object.assign(new PNG({ width: side, height: side }), { data: Buffer.from(bytes) }));
}

const shows = (page, isWanted, holds = () => true) =>
  until(`it shows ${isWanted.name} where ${holds}`, async () => {
    const found = pixels(await picture(page), isWanted);
    return found.count > 50 && holds(found);
  });
const isKept = (page) => page.waitForURL(/work=/);
const settings = async (page) => JSON.parse(readFileSync(await downloaded(page), "utf8"));
const says = (page, words) => page.locator("#message", { hasText: words }).waitFor();

/** A small effect, in a page that has had to compile no preset. */
async function openWith(page, files) {
  await open(page, "#edit");
  await page.click("#back");
  await drop(page, files);
  await isKept(page);
  return page;
}

/** Through the editor's search, as a user would. */
async function addSetting(page, word) {
  await page.locator("canvas").focus();
  for (const act of [
    () => page.keyboard.press("Control+f"),
    () => page.keyboard.insertText(word),
    () => page.keyboard.press("Enter"),
  ]) {
    await frames(page);
    await act();
  }
  await frames(page);
}

inBrowser("it opens on the gallery in under 5 MB, and every preset draws", async (visitor) => {
  const page = await open(await visitor({ viewport: { width: 640, height: 260 } }));
  const bytes = requests.reduce((sum, request) => sum + request.bytes, 0);
  assert.ok(bytes > 1e6 && bytes < 5e6, `${bytes} bytes`);
  // The largest would take SwiftShader many seconds a frame.
  await page.selectOption("#quality", "low");
  for (const name of PRESETS) {
    await page.locator("#presets").getByText(name, { exact: true }).click();
    await page.locator("#name", { hasText: name }).waitFor();
    await ready(page);
    await frames(page);
    // A ground and a sky stand still, so only particles can change the picture.
    const first = await picture(page);
    await until(`${name} moves`, async () => differing(first, await picture(page), 8) > 20);
    assert.deepEqual(await page.locator("#faults li, #message:visible").allTextContents(), [], name);
  }
});

inBrowser("the check finds particles equal to the reference's to the bit, and times frames", async (visitor) => {
  // SwiftShader compiles for long, so unless all are asked for, these stand for collisions, children, fields, turbulence and ribbons that fold.
  const names = process.env.MOTES_CHECK_ALL ? PRESETS : ["sparks", "rain", "vortex", "leaves", "lightning"];
  const page = await visitor({ permissions: ["clipboard-read", "clipboard-write"] });
  await page.route("**/presets.txt", (route) =>
    route.fulfill({ body: names.map((name) => `${name}  A preset.`).join("\n") }),
  );
  await open(page, "#edit");
  await page.click("#back");
  await page.click("#check");
  await page.waitForFunction(() => document.querySelector("#checking progress").value === 1, null, {
    timeout: 1_800_000,
    polling: 500,
  });
  await page.click("text=Copy the report");
  await page.getByText("Copied").waitFor();
  const report = await page.evaluate(() => navigator.clipboard.readText());
  console.log(report);
  names.forEach((name) => assert.match(report, new RegExp(`^ok ${name}: .* to the bit`, "m")));
  assert.match(report, /^ok vortex: [1-9]\d{4} particles/m);
  assert.match(report, /^Passed: all/m);
  assert.match(report, /^adapter: .*swiftshader/im);
  assert.match(report, /^rain: [\d.]+ ms a frame at 1280x720, with [1-9]\d* particles/m);
});

inBrowser("an edit survives a reload and a shared link, and a link replaces nothing", async (visitor) => {
  const page = await open(await visitor(EDITOR), "#preset=sparks");
  const forcesOf = async (page) => (await settings(page)).emitters[0].forces.map((force) => force.type);
  const before = await forcesOf(page);
  await page.click("#edit");
  await addSetting(page, "vortex");
  await isKept(page);
  await page.reload();
  await ready(page);
  assert.deepEqual(await forcesOf(page), [...before, "vortex"]);

  const [link, own] = [await shared(page), page.url()];
  await addSetting(page, "turbulence");
  const latest = await forcesOf(page);
  assert.equal(latest.length, before.length + 2);
  await open(page, link);
  await until("the link is open", async () => (await forcesOf(page)).length === before.length + 1);
  await open(page, own);
  await until("the work is open", async () => (await forcesOf(page)).length === latest.length);
  await page.close();

  assert.deepEqual(await forcesOf(await open(await visitor(), link)), [...before, "vortex"]);
});

inBrowser("a dropped FGA steers particles, also after a reload and in the command line", async (visitor) => {
  const page = await openWith(await visitor(), { "drift.json": squares() });
  await shows(page, isGreen, ({ x }) => Math.abs(x - 0.5) < 0.01);
  await drop(page, { "east.fga": `2,2,2,\n-9,-9,-9,\n9,9,9,\n${"6,0,0,\n".repeat(8)}` });
  await page.click("#back");
  await shows(page, isGreen, ({ x, y }) => x > 0.6 && Math.abs(y - 0.5) < 0.02);
  await page.reload();
  await ready(page);
  await shows(page, isGreen, ({ x }) => x > 0.6);

  const { particles } = JSON.parse(motes("dump", await downloaded(page), "--time", "0.9", "--backend", "cpu"));
  assert.ok(particles.length > 10);
  particles.forEach(({ age, velocity }) => assert.ok(Math.abs(velocity[0] - 6 * age) < 1e-3));
});

inBrowser("a missing texture is named, can be picked later, and goes into the link", async (visitor) => {
  const effect = squares({ color: "#ffffff", material: { texture: "art/red.png" } });
  const page = await openWith(await visitor(), { "a.json": effect });
  await page.locator("#faults", { hasText: "art/red.png" }).waitFor();
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.click("#open")]);
  await chooser.setFiles({ name: "red.png", mimeType: "image/png", buffer: png(1, [255, 0, 0, 255]) });
  await shows(page, isRed);
  await shows(await open(await visitor(), await shared(page)), isRed);

  await drop(page, { "red.png": png(160, randomBytes(160 * 160 * 4)) });
  await page.click("#share");
  await says(page, /too large for a link.*red\.png/);
});

inBrowser("a broken link gives a message, and the page goes on", async (visitor) => {
  const link = readFileSync(join(ROOT, "fixtures/format-1/link.txt"), "utf8").trim();
  const page = await open(await visitor(), `#effect=${link.slice(0, -30)}`);
  await says(page, "damaged or cut short");
  assert.equal(await page.textContent("#name"), "fire");
  const cases = {
    "effect=%00<b>": "not base64",
    [`effect=${"A".repeat(70_000)}`]: "limit of 60000",
    "preset=<b>": "no preset `<b>`",
    "work=1": "isn't kept",
  };
  for (const [fragment, words] of Object.entries(cases)) {
    await page.goto(`${ADDRESS}#${fragment}`);
    await says(page, words);
  }
});

inBrowser("a link's text stays text, it fetches nothing, and the limits hold", async (visitor) => {
  const markup = "<img src=comment><b>bold</b>";
  const emitter = { material: { texture: `${ADDRESS}texture.png` }, emission: { rate: 1e9 } };
  const effect = squares(emitter, { comment: markup, parameters: { heat: { comment: `"${markup}` } } });
  const link = await shared(await openWith(await visitor(), { "a.json": effect }));
  requests.length = 0;
  const page = await open(await visitor(), link);
  await page.locator("#faults", { hasText: "emission.rate" }).waitFor();
  await page.click("#edit");
  await page.locator("#comment", { hasText: markup }).waitFor({ state: "attached" });
  await page.locator("#faults", { hasText: "texture.png" }).waitFor({ state: "attached" });
  assert.equal(await page.locator("aside img, aside b").count(), 0);
  assert.deepEqual(
    requests.filter(({ url }) => /comment|texture/.test(url)),
    [],
  );
});

inBrowser("two tabs on one effect each keep their own edits", async (visitor) => {
  const first = await openWith(await visitor(), { "a.json": squares() });
  const second = await open(await first.context().newPage(), first.url());
  for (const [page, name] of [
    [second, "second"],
    [first, "first"],
  ]) {
    await page.bringToFront();
    await page.click("#edit");
    await page.fill("#rename", name);
    await page.press("#rename", "Enter");
    await page.locator("#kept", { hasText: name }).waitFor({ state: "attached" });
  }
  assert.deepEqual(await first.locator("#kept a").allTextContents(), ["first", "second"]);
});

inBrowser("a store that is full is told of, and leaving is asked about", async (visitor) => {
  const page = await openWith(await visitor(), { "a.json": squares() });
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("It is full.", "QuotaExceededError");
    };
  });
  await drop(page, { "red.png": png(1, [255, 0, 0, 255]) });
  await says(page, /can't keep your work.*It is full/);
  const asked = new Promise((resolve) => page.once("dialog", (dialog) => dialog.dismiss().then(resolve)));
  await page.evaluate(() => (location.hash = "preset=fire"));
  await asked;
  assert.match(await downloaded(page), /a\.zip$/);
});

inBrowser("an exported picture is that of the command line", async (visitor) => {
  const effect = squares({
    emission: { count: 30 },
    lifetime: 1e6,
    shape: { type: "sphere", radius: 2 },
    material: {},
  });
  const page = await openWith(await visitor(EDITOR), { "a.json": effect });
  await page.click("#edit");
  const click = (x, y) => frames(page).then(() => page.locator("canvas").click({ position: { x, y } }));
  await click(...FILE_MENU);
  await click(...EXPORT_ITEM);
  const exported = PNG.sync.read(readFileSync(await downloaded(page, () => click(...EXPORT_BUTTON))));
  const [file, expected] = ["a.json", "a.png"].map((name) => join(scratch, name));
  writeFileSync(file, effect);
  motes("render", file, "-o", expected, "--size", `${exported.width}x${exported.height}`, "--backend", "cpu");
  assert.ok(pixels(exported, (red, green) => green > 128).count > 500);
  assert.ok(differing(exported, PNG.sync.read(readFileSync(expected)), 8) === 0);
});

inBrowser("on a phone a finger sets a parameter and turns the camera, and nothing overflows", async (visitor) => {
  const effect = squares(
    { position: [1.5, 0, 0], size: "= width" },
    { parameters: { width: { default: 0.4, min: 0, max: 2 } } },
  );
  const page = await openWith(await visitor(PHONE), { "a.json": effect });
  await shows(page, isGreen, ({ count, x }) => count < 600 && x > 0.6);
  await page.getByLabel("width").tap();
  await shows(page, isGreen, ({ count }) => count > 1500);
  assert.ok((await settings(page)).parameters.width.default > 0.9);

  const session = await page.context().newCDPSession(page);
  for (const [type, x] of [
    ["touchStart", 30],
    ["touchMove", 60],
    ["touchMove", 200],
    ["touchMove", 370],
    ["touchEnd"],
  ]) {
    await session.send("Input.dispatchTouchEvent", { type, touchPoints: x ? [{ x, y: 200 }] : [] });
    await frames(page, 2);
  }
  await shows(page, isGreen, ({ x }) => x < 0.45);
  for (const button of ["#edit", "#back"]) {
    await page.tap(button);
    await shows(page, isGreen);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  }
});

inBrowser("without WebGPU the page says so, shows pictures, and fetches no engine", async (visitor) => {
  const page = await visitor();
  await page.addInitScript(() => delete Navigator.prototype.gpu);
  requests.length = 0;
  await page.goto(ADDRESS);
  await page.getByText("This browser has no WebGPU.").waitFor();
  for (const name of PRESETS) {
    await page.locator("#presets").getByText(name, { exact: true }).click();
    await page.waitForFunction((name) => document.querySelector(`#poster[src*="/${name}."]`)?.naturalWidth > 0, name);
  }
  assert.ok(!requests.some(({ url }) => url.includes("wasm")));
});

inBrowser("a device in compatibility mode is refused by name", async (visitor) => {
  const page = await visitor();
  // wgpu never asks for that mode, so the page is given a device that was made elsewhere.
  await page.addInitScript(() => {
    const request = GPUAdapter.prototype.requestDevice;
    GPUAdapter.prototype.requestDevice = async () =>
      request.call(await navigator.gpu.requestAdapter({ featureLevel: "compatibility" }));
  });
  await page.goto(ADDRESS);
  await page.locator("#unsupported", { hasText: "compatibility mode" }).waitFor();
});

inBrowser(
  "a shader that the browser refuses gives an error",
  async (visitor) => {
    const page = await openWith(await visitor(), { "a.json": squares() });
    await shows(page, isGreen);
    await page.evaluate(() => {
      const create = GPUDevice.prototype.createShaderModule;
      GPUDevice.prototype.createShaderModule = function (descriptor) {
        return create.call(this, { ...descriptor, code: `${descriptor.code} spoilt` });
      };
    });
    await drop(page, { "b.json": squares({ forces: [{ type: "turbulence" }] }) });
    await page.locator("#faults", { hasText: /spoilt|invalid/i }).waitFor();
  },
  /Invalid|spoilt|too many warnings/i,
);

inBrowser("GPU memory is destroyed, and not left for the collector", async (visitor) => {
  const page = await visitor();
  await page.addInitScript(() => {
    window.held = new Map();
    for (const [create, type] of [
      ["createBuffer", GPUBuffer],
      ["createTexture", GPUTexture],
    ]) {
      const [make, destroy] = [GPUDevice.prototype[create], type.prototype.destroy];
      GPUDevice.prototype[create] = function (descriptor) {
        const made = make.call(this, descriptor);
        if (descriptor.label?.startsWith("motes")) window.held.set(made, made.size ?? 4 * made.width * made.height);
        return made;
      };
      type.prototype.destroy = function () {
        window.held.delete(this);
        destroy.call(this);
      };
    }
  });
  const held = () => page.evaluate(() => [...window.held.values()].reduce((sum, bytes) => sum + bytes, 0));
  await shows(await openWith(page, { "small.json": squares() }), isGreen);
  const small = await held();
  const large = squares({
    emission: { count: 100_000 },
    lifetime: 1e6,
    size: 0,
    material: { texture: "preset:/blast.png" },
  });
  await drop(page, { "large.json": large });
  await until("memory is taken", async () => (await held()) > small + 5e6);
  await drop(page, { "small.json": squares() });
  await until("it is given back", async () => (await held()) < small + 5e5);
});

inBrowser("the example plays a preset in its canvas, and checks it", async (visitor) => {
  const page = await visitor();
  await page.goto(`${ADDRESS}examples/web/?preset=sparks`);
  await shows(page, function isGlowing(red, green, blue) {
    return red > 100 && red > blue + 30;
  });
  await page.click("button");
  // This build is unoptimised, and plays on beside the check.
  await page.locator("output:not(:empty)").waitFor({ timeout: 600_000 });
  assert.match(await page.textContent("output"), /^[1-9]\d* particles .* equal to the bit/);
});
