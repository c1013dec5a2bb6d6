// Careers in the browser's storage. Each is in a slot of its own among those of its design, and only the tab that took a
// career up last may write it.

/** @typedef {"career" | "run" | "taught" | "played" | "tab"} Part */

/**
 * @param {number} words
 * @returns {string} So many random words of 32 bits, in hex.
 */
export function randomHex(words) {
  return [...crypto.getRandomValues(new Uint32Array(words))].map((word) => word.toString(16).padStart(8, "0")).join("");
}

export class Store {
  /** @param {string} design What tells this design from any other. */
  constructor(design) {
    this.prefix = `bottomwell/${design}/`;
    this.tab = randomHex(2);
  }

  /**
   * Null if there is none, or if the browser has no storage.
   * @param {string} slot
   * @param {Part} part
   * @returns {string | null}
   */
  read(slot, part) {
    try {
      return localStorage.getItem(`${this.prefix}${slot}/${part}`);
    } catch {
      return null;
    }
  }

  /**
   * Says whether it was stored.
   * @param {string} slot
   * @param {Part} part
   * @param {string} text
   * @returns {boolean}
   */
  write(slot, part, text) {
    try {
      localStorage.setItem(`${this.prefix}${slot}/${part}`, text);
      return true;
    } catch {
      return false;
    }
  }

  /** @returns {boolean} */
  works() {
    const isStored = this.write("probe", "tab", this.tab);
    if (isStored) localStorage.removeItem(`${this.prefix}probe/tab`);
    return isStored;
  }

  /**
   * The slots of this design's careers, with the one that was played last first.
   * @returns {string[]}
   */
  slots() {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix) && key.endsWith("/career"));
      const slots = keys.map((key) => key.slice(this.prefix.length, -"/career".length));
      return slots.sort((a, b) => Number(this.read(b, "played")) - Number(this.read(a, "played")));
    } catch {
      return [];
    }
  }

  /**
   * Takes a career from any other tab.
   * @param {string} slot
   * @returns {void}
   */
  claim(slot) {
    this.write(slot, "tab", this.tab);
    this.write(slot, "played", String(Date.now()));
  }

  /**
   * Deletes a career. Its slot stays claimed, so that no other tab writes it again.
   * @param {string} slot
   * @returns {void}
   */
  remove(slot) {
    for (const part of ["career", "run", "taught", "played"]) localStorage.removeItem(`${this.prefix}${slot}/${part}`);
    this.write(slot, "tab", this.tab);
  }

  /**
   * @param {string} slot
   * @returns {boolean}
   */
  isTakenByAnotherTab(slot) {
    return ![null, this.tab].includes(this.read(slot, "tab"));
  }
}
