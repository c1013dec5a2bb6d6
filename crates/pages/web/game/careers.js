// The list of careers on the first screen: going on with one, renaming it, deleting it, and bringing one from a file.
import { element, find } from "../dom.js";
import { askFirst } from "./intent.js";
import { randomHex } from "./store.js";

/** @typedef {import("./engine.js").StoredCareer} StoredCareer */

/**
 * Typing can leave half of a character, which no file can hold.
 * @param {string} text
 * @returns {string}
 */
export const wellFormed = (text) => new TextDecoder().decode(new TextEncoder().encode(text));

/**
 * Whether a career is another copy of an earlier one. The purchases after a last run can still be undone.
 * @param {StoredCareer} career
 * @param {StoredCareer} earlier
 * @returns {boolean}
 */
function beginsWith(career, earlier) {
  const count = earlier.runs?.length ?? 0;
  /** @type {(career: StoredCareer) => string} */
  const beginning = ({ id, seed, runs = [] }) =>
    JSON.stringify([id, seed, runs.slice(0, count).map((run, nth) => [run.inputs, run.end_ms, nth + 1 < count && run.bought])]);
  return beginning(career) === beginning(earlier);
}

export class CareerList {
  /**
   * @param {HTMLElement} root
   * @param {import("./store.js").Store} store
   * @param {(slot: string) => void} takeUp
   */
  constructor(root, store, takeUp) {
    this.root = root;
    this.store = store;
    this.takeUp = takeUp;
  }

  /**
   * @param {string} slot
   * @returns {StoredCareer | null} Null if the browser has damaged it.
   */
  careerIn(slot) {
    try {
      const career = JSON.parse(this.store.read(slot, "career") ?? "");
      return typeof career.player === "string" && Array.isArray(career.runs ?? []) ? career : null;
    } catch {
      return null;
    }
  }

  /** @returns {void} */
  draw() {
    const rows = this.store.slots().map((slot) => this.row(slot));
    find(this.root, "#careers").replaceChildren(...rows);
    find(this.root, "#begin").textContent = rows.length > 0 ? "Begin another" : "Begin";
    find(this.root, "#begin").classList.toggle("primary", rows.length === 0);
    find(this.root, rows.length > 0 ? "#careers button" : "#name").focus({ preventScroll: true });
  }

  /**
   * @param {string} slot
   * @returns {HTMLElement}
   */
  row(slot) {
    const career = this.careerIn(slot);
    /** @type {(className: string, text: string, deed: () => void) => HTMLElement} */
    const button = (className, text, deed) => Object.assign(element("button", className, text), { onclick: deed });
    const where = career && `${career.player}, at run ${(career.runs?.length ?? 0) + 1}`;
    const which = where ? `the career of ${where}` : "the damaged career";
    const remove = () => {
      this.store.remove(slot);
      this.draw();
    };
    return element(
      "div",
      "",
      button("primary go-on", where ? `Go on as ${where}` : "A career that this browser has damaged", () => this.takeUp(slot)),
      ...(career ? [button("rename", "Rename", () => this.rename(slot, career.player))] : []),
      button("delete", "Delete", () => askFirst(`Delete ${which}? Only a file that you have saved could bring it back.`, "Delete it", remove)),
    );
  }

  /**
   * @param {string} slot
   * @param {string} name
   * @returns {void}
   */
  rename(slot, name) {
    const dialog = /** @type {HTMLDialogElement} */ (find(document, "#renaming"));
    const field = /** @type {HTMLInputElement} */ (find(dialog, "input"));
    field.value = name;
    find(dialog, "[type=button]").onclick = () => dialog.close();
    find(dialog, "form").onsubmit = (event) => {
      event.preventDefault();
      dialog.close();
      // A tab that is playing it would write the old name again.
      this.store.claim(slot);
      const career = this.careerIn(slot);
      if (career) this.store.write(slot, "career", JSON.stringify({ ...career, player: wellFormed(field.value.trim()) }));
      this.draw();
    };
    dialog.showModal();
    field.select();
  }

  /**
   * Where a career from a file belongs. It takes the place of a shorter copy, unless that is in the middle of a run.
   * @param {StoredCareer} career
   * @returns {{ slot: string, isThere: boolean }} `isThere` if the browser has all of its runs already.
   */
  placeFor(career) {
    /** @type {(test: (stored: StoredCareer, slot: string) => boolean) => string | undefined} */
    const slotOf = (test) =>
      this.store.slots().find((slot) => {
        const stored = this.careerIn(slot);
        return stored && test(stored, slot);
      });
    const longer = slotOf((stored) => beginsWith(stored, career));
    const shorter = slotOf((stored, slot) => beginsWith(career, stored) && !/"end_ms":[1-9]/.test(this.store.read(slot, "run") ?? ""));
    return { slot: longer ?? shorter ?? randomHex(2), isThere: longer !== undefined };
  }
}
