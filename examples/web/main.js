import init, { Player, check } from "./pkg/motes_web_example.js";

const name = new URLSearchParams(location.search).get("preset") ?? "fire";
const [canvas] = document.getElementsByTagName("canvas");
const [button] = document.getElementsByTagName("button");
const [output] = document.getElementsByTagName("output");
const say = (/** @type {unknown} */ text) => (output.textContent = String(text));

button.onclick = () => check(name).then(say, say);
try {
  await init();
  const player = await Player.open(canvas, name);
  for (let last = await new Promise(requestAnimationFrame); ;) {
    const now = await new Promise(requestAnimationFrame);
    player.frame((now - last) / 1000);
    last = now;
  }
} catch (error) {
  say("gpu" in navigator ? error : "This browser has no WebGPU.");
}
