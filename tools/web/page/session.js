// Which effect is open, kept in step with the address and with the browser's store.
//
// The fragment is `preset=NAME`, `work=ID` or `effect=LINK`, and `edit` opens the editor. Each effect that
// is edited is kept under an id of its own, so opening another never replaces anything.

import { forgetSliders } from "./controls.js";
import { messageOf, say } from "./dom.js";
import { listKept, markCurrent } from "./gallery.js";
import { Work } from "./store.js";

/** @import { Studio } from "./motes_web.js" */
/** @import { Edited } from "./types" */

const SOURCES = ["effect", "work", "preset"];

export class Session {
  #work = new Work();
  /** The fragment's part for what is open. It is empty for an effect that has no address. */
  #source = "";
  #isOpen = false;
  #writes = 0;
  #isUnkept = false;

  /**
   * @param {Studio} studio
   * @param {string} firstPreset
   */
  constructor(studio, firstPreset) {
    this.studio = studio;
    this.firstPreset = firstPreset;
  }

  get isEditing() {
    return document.body.classList.contains("editing");
  }

  /** Whether closing the page now could lose an edit. */
  get isAtRisk() {
    return this.#isUnkept || this.#writes > 0;
  }

  /** Asks first, if the open effect couldn't be kept. */
  mayLeave() {
    return !this.#isUnkept || confirm("Your changes couldn't be kept in this browser. Discard them?");
  }

  /** Opens what the address names. After an error, all stays as it was. */
  async followAddress() {
    const fragment = new URLSearchParams(location.hash.slice(1));
    const isEditing = fragment.has("edit");
    const key = SOURCES.find((it) => fragment.has(it)) ?? (isEditing ? "" : "preset");
    const value = fragment.get(key) ?? this.firstPreset;
    try {
      const source = key && `${key}=${value}`;
      if (!(this.#isOpen && source === this.#source) && this.mayLeave()) {
        await this.#open(key, value);
        this.#source = source;
        say("");
      }
      this.setEditing(isEditing, "replaceState");
    } catch (error) {
      say(error);
      if (!this.#isOpen) {
        this.studio.openPreset(this.firstPreset);
        this.#source = `preset=${this.firstPreset}`;
      }
      this.setEditing(this.isEditing, "replaceState");
    }
  }

  /**
   * @param {string} key
   * @param {string} value
   */
  async #open(key, value) {
    if (key === "work") {
      const { work, main, files } = await Work.read(value);
      this.studio.openKept(main, files);
      this.#work = work;
    } else if (key === "effect") this.studio.openLink(value);
    else if (key === "preset") this.studio.openPreset(value);
    else this.studio.openStartPage();
  }

  /**
   * @param {boolean} isEditing
   * @param {"pushState" | "replaceState"} how
   */
  setEditing(isEditing, how = "pushState") {
    document.body.classList.toggle("editing", isEditing);
    this.studio.setEditing(isEditing);
    forgetSliders();
    this.#writeAddress(how);
  }

  /** @param {"pushState" | "replaceState"} how */
  #writeAddress(how) {
    const hash = `#${[this.#source, this.isEditing && "edit"].filter(Boolean).join("&")}`;
    // Safari allows only so many changes in a while.
    if (hash !== location.hash) history[how](null, "", hash);
    markCurrent();
  }

  noteOpened() {
    [this.#work, this.#source, this.#isOpen] = [new Work(), "", true];
    this.#setUnkept(false);
    forgetSliders();
    // Whoever opened it may yet give it an address.
    setTimeout(() => this.#writeAddress("replaceState"));
  }

  /** @param {Edited} edit */
  async keep({ main, text, files }) {
    const work = this.#work;
    this.#writes += 1;
    try {
      await work.write(main, text, files);
      if (work === this.#work) {
        this.#source = `work=${work.id}`;
        this.#writeAddress("replaceState");
        this.#setUnkept(false);
      }
    } catch (error) {
      say(`This browser can't keep your work, so download it before you leave. ${messageOf(error)}`);
      this.#setUnkept(work === this.#work);
    } finally {
      this.#writes -= 1;
    }
    await listKept();
  }

  /** @param {boolean} isUnkept */
  #setUnkept(isUnkept) {
    this.#isUnkept = isUnkept;
    this.studio.setKeepsWork(!isUnkept);
  }
}
