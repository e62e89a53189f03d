// Files on their way into and out of the page.

import { make } from "./dom.js";
import { fileLimits } from "./motes_web.js";

/** @import { Files } from "./types" */

/**
 * @param {[string, File][]} named
 * @returns {Promise<Files>}
 */
async function read(named) {
  const limit = fileLimits().bytes;
  if (named.reduce((sum, [, file]) => sum + file.size, 0) > limit) {
    throw new Error(`These files exceed the limit of ${limit >> 20} MiB.`);
  }
  /** @type {Files} */
  const files = new Map();
  for (const [path, file] of named) files.set(path, new Uint8Array(await file.arrayBuffer()));
  return files;
}

/**
 * @param {string[]} extensions Any file will do if there are none.
 * @returns {Promise<Files | undefined>}
 */
export function pick(extensions) {
  const input = make("input", { type: "file", multiple: true, accept: extensions.map((it) => `.${it}`).join() });
  return new Promise((resolve) => {
    input.onchange = () => resolve(read(Array.from(input.files ?? [], (file) => [file.name, file])));
    input.oncancel = () => resolve(undefined);
    input.click();
  });
}

/**
 * A folder is taken with all that is in it.
 * @param {DataTransfer} transfer
 */
export async function dropped(transfer) {
  const folders = Array.from(transfer.items, (item) => item.webkitGetAsEntry()).filter((entry) => entry !== null);
  if (!folders.some((entry) => entry.isDirectory)) return read(Array.from(transfer.files, (file) => [file.name, file]));
  /** @type {[string, File][]} */
  const named = [];
  const limit = fileLimits().files;
  for (const entry of folders) {
    if (folders.length > limit) throw new Error(`This folder exceeds the limit of ${limit} files.`);
    if (entry.name.startsWith(".")) continue;
    if (entry.isFile) {
      named.push([
        entry.fullPath.slice(1),
        await new Promise((...ends) => /** @type {FileSystemFileEntry} */ (entry).file(...ends)),
      ]);
      continue;
    }
    // A reader gives only some entries at a time.
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    for (let count = 0; count !== folders.length;) {
      count = folders.length;
      folders.push(...(await new Promise((...ends) => reader.readEntries(...ends))));
    }
  }
  return read(named);
}

/** @param {{ name: string, bytes: Uint8Array<ArrayBuffer> }} file */
export function offer({ name, bytes }) {
  const href = URL.createObjectURL(new Blob([bytes]));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
