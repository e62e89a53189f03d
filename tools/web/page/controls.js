// The open effect's name, faults and sliders, beside its picture.

import { find, make } from "./dom.js";

/** @import { Parameter, Summary } from "./types" */

const FRAMES_IN_FLIGHT = 5;

let wasLoading = true;
/** The parameters that the sliders were made for. */
let made = "";

export function forgetSliders() {
  made = "";
}

/**
 * @param {Summary} summary
 * @param {(name: string, numbers: number[]) => void} set
 */
export function showSummary(summary, set) {
  describe(summary);
  const rename = find("#rename", HTMLInputElement);
  if (document.activeElement !== rename) rename.value = summary.name;
  const faults = [...summary.faults, ...summary.warnings];
  find("#faults").replaceChildren(...faults.map((fault) => make("li", {}, fault)));
  find("#pause").textContent = summary.paused ? "Play" : "Pause";
  find("#alive").textContent = `${summary.alive.toLocaleString("en")} alive`;
  find("#quality", HTMLSelectElement).value = summary.quality;
  find("#speed", HTMLInputElement).valueAsNumber = summary.speed;
  find("#speed-value").textContent = brief(summary.speed);
  showLoading(summary.loading);

  // Making them anew would end a drag.
  const wanted = JSON.stringify(summary.parameters.map((it) => ({ ...it, value: null })));
  if (wanted !== made) {
    made = wanted;
    find("#parameters").replaceChildren(
      ...summary.parameters.flatMap((it) => rowsOf(it, (numbers) => set(it.name, numbers))),
    );
  }
}

/**
 * The browser compiles shaders after the engine has loaded them, and holds back the frames that follow until it is done.
 * @param {boolean} isLoading
 */
function showLoading(isLoading) {
  if (isLoading === wasLoading) return;
  wasLoading = isLoading;
  let framesLeft = FRAMES_IN_FLIGHT;
  const count = () => {
    find("#stage").ariaBusy = String(wasLoading || framesLeft > 0);
    if (!wasLoading && framesLeft-- > 0) requestAnimationFrame(count);
  };
  count();
}

/** @param {{ name: string, comment: string }} effect */
export function describe({ name, comment }) {
  document.title = `${name} - motes`;
  find("#name").textContent = name;
  find("#comment").textContent = comment;
}

/**
 * @param {Parameter} parameter
 * @param {(numbers: number[]) => void} set
 */
function rowsOf({ name, comment, value, min, max, default: usual }, set) {
  /** @type {(title: string, input: HTMLInputElement, output: HTMLOutputElement) => HTMLElement[]} */
  const row = (title, input, output) => {
    input.id = `parameter-${title}`;
    return [make("label", { htmlFor: input.id, title: comment }, title), input, output];
  };
  if (value.length === 4) return row(name, colorInput(value, set), make("output", {}));
  return value.flatMap((number, axis) => {
    // A parameter may have no limits, and a slider needs some.
    const reach = Math.max(2 * Math.abs(usual[axis]), value.length === 1 ? 1 : 5);
    const least = min ?? Math.min(usual[axis] - reach, number);
    const input = make("input", {
      type: "range",
      step: "any",
      min: `${least}`,
      max: `${max ?? Math.max(usual[axis] + reach, number)}`,
      value: `${number}`,
    });
    const output = make("output", {}, brief(number));
    input.oninput = () => {
      output.textContent = brief((value[axis] = Number(input.valueAsNumber.toPrecision(4))));
      set(value);
    };
    return row(value.length === 1 ? name : `${name}.${"xyz"[axis]}`, input, output);
  });
}

/**
 * The browser's picker is for sRGB up to white, so a brighter colour keeps its brightness.
 * @param {number[]} linear
 * @param {(numbers: number[]) => void} set
 */
function colorInput([red, green, blue, alpha], set) {
  const peak = Math.max(1, red, green, blue);
  const encoded = [red, green, blue]
    .map((it) => it / peak)
    .map((it) => (it <= 0.0031308 ? 12.92 * it : 1.055 * it ** (1 / 2.4) - 0.055));
  const digits = encoded.map((it) =>
    Math.round(255 * it)
      .toString(16)
      .padStart(2, "0"),
  );
  const input = make("input", { type: "color", value: `#${digits.join("")}` });
  input.oninput = () => {
    const picked = [1, 3, 5].map((at) => parseInt(input.value.slice(at, at + 2), 16) / 255);
    set([...picked.map((it) => peak * (it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4)), alpha]);
  };
  return input;
}

/** @param {number} number */
function brief(number) {
  return `${Number(number.toPrecision(3))}`;
}
