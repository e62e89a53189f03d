// The visitor's effects, kept in IndexedDB. An effect's text and its other files are apart, since only the text changes often.

/** @import { Files, Kept } from "./types" */

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/**
 * Resolves once all that `work` did is committed.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(effects: IDBObjectStore, files: IDBObjectStore) => Promise<T>} work
 */
async function transact(mode, work) {
  if (!database) {
    const request = indexedDB.open("motes", 1);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("effects", { keyPath: "id" });
      request.result.createObjectStore("files");
    };
    database = resultOf(request);
  }
  const transaction = (await database).transaction(["effects", "files"], mode);
  const end = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const [result] = await Promise.all([work(transaction.objectStore("effects"), transaction.objectStore("files")), end]);
  return result;
}

/** @returns {Promise<Kept[]>} The latest first. */
export async function list() {
  const all = await transact("readonly", (effects) => resultOf(effects.getAll()));
  return all.sort((a, b) => b.time - a.time);
}

/** @param {string} id */
export function remove(id) {
  return transact("readwrite", async (...stores) => stores.forEach((store) => store.delete(id)));
}

/** One effect that is open. It has an id from its first edit on. */
export class Work {
  id = "";
  /** @type {Files} */
  #files = new Map();
  /** @type {Files | undefined} */
  #storedFiles;
  #revision = 0;

  /** @param {string} id */
  static async read(id) {
    /** @type {[Kept | undefined, Files]} */
    const [kept, files] = await transact("readonly", (effects, files) =>
      Promise.all([resultOf(effects.get(id)), resultOf(files.get(id))]),
    );
    if (!kept)
      throw new Error(
        "This address is of an effect that isn't kept in this browser. Share makes a link that works anywhere.",
      );
    const work = new Work();
    [work.id, work.#revision] = [id, kept.revision];
    return { work, main: kept.main, files: files.set(kept.main, kept.text) };
  }

  /**
   * @param {string} main
   * @param {Uint8Array} text
   * @param {Files} [others] Only if they have changed.
   */
  async write(main, text, others = this.#files) {
    this.#files = others;
    this.id ||= newId();
    try {
      await transact("readwrite", async (effects, files) => {
        /** @type {Kept | undefined} */
        const old = await resultOf(effects.get(this.id));
        // Another tab has edited it too, so each keeps its own.
        if (old && old.revision > this.#revision) this.id = newId();
        if (old?.id !== this.id || others !== this.#storedFiles) files.put(others, this.id);
        this.#storedFiles = others;
        effects.put(
          /** @satisfies {Kept} */ ({ id: this.id, main, text, time: Date.now(), revision: ++this.#revision }),
        );
      });
    } catch (error) {
      this.#storedFiles = undefined;
      throw error;
    }
  }
}

function newId() {
  return crypto.randomUUID().slice(-12);
}
