// Careers in the browser's storage. Each design and each career has keys of its own, and only the tab that took a
// career up last may write it.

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
   * @param {string} id
   * @param {"career" | "run" | "tab" | "played"} part
   * @returns {string | null}
   */
  read(id, part) {
    try {
      return localStorage.getItem(`${this.prefix}${id}/${part}`);
    } catch {
      return null;
    }
  }

  /**
   * Says whether it was stored.
   * @param {string} id
   * @param {"career" | "run" | "tab" | "played"} part
   * @param {string} text
   * @returns {boolean}
   */
  write(id, part, text) {
    try {
      localStorage.setItem(`${this.prefix}${id}/${part}`, text);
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
   * The ids of this design's careers, with the one that was played last first.
   * @returns {string[]}
   */
  ids() {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix) && key.endsWith("/career"));
      const ids = keys.map((key) => key.slice(this.prefix.length, -"/career".length));
      return ids.sort((a, b) => Number(this.read(b, "played")) - Number(this.read(a, "played")));
    } catch {
      return [];
    }
  }

  /**
   * Takes a career from any other tab.
   * @param {string} id
   * @returns {void}
   */
  claim(id) {
    this.write(id, "tab", this.tab);
    this.write(id, "played", String(Date.now()));
  }

  /**
   * @param {string} id
   * @returns {boolean}
   */
  isTakenByAnotherTab(id) {
    return ![null, this.tab].includes(this.read(id, "tab"));
  }
}
