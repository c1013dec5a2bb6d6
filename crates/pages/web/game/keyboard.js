// The dialog in which a player sets their keys, and how those repeat.
import { element, find } from "../dom.js";
import { ACTIONS, KEYS_AN_ACTION, LONGEST_REPEAT_MS, isShortcut, keyOf } from "./keys.js";

/** Keys that the page or the browser needs. */
const RESERVED_KEYS = /^(Enter|Tab|CapsLock|AltGraph|F\d+)$/;

export class KeyboardDialog {
  /**
   * @param {HTMLDialogElement} root
   * @param {import("./keys.js").Settings} settings
   */
  constructor(root, settings) {
    this.root = root;
    this.settings = settings;
    /** The place that waits for a key. @type {{ action: string, nth: number } | null} */
    this.asked = null;
    this.fields = [...root.querySelectorAll("input")];
    this.fields.forEach((field, nth) => {
      field.max = String(LONGEST_REPEAT_MS);
      field.addEventListener("change", () => {
        settings.setRepeat(nth, field.valueAsNumber);
        this.save(settings.repeat[nth] === field.valueAsNumber ? "" : `A time must be a whole number from 1 to ${LONGEST_REPEAT_MS}.`);
      });
    });
    root.querySelector(".slots")?.replaceChildren(...Object.entries(ACTIONS).map(([action, { meaning }]) => this.row(action, meaning)));
    find(root, "#usual-keys").addEventListener("click", () => {
      settings.resetKeys();
      this.save("");
    });
    find(root, "#keys-done").addEventListener("click", () => root.close());
    root.addEventListener("keydown", (event) => this.take(event));
  }

  /** @returns {void} */
  open() {
    this.asked = null;
    this.draw("");
    this.root.showModal();
  }

  /**
   * @param {string} action
   * @param {string} meaning
   * @returns {HTMLElement}
   */
  row(action, meaning) {
    const slots = Array.from({ length: KEYS_AN_ACTION }, (_, nth) => {
      const slot = element("button", "slot");
      Object.assign(slot.dataset, { action, nth });
      slot.addEventListener("click", () => {
        this.asked = { action, nth };
        // Safari gives a button no focus when it is clicked.
        slot.focus();
        this.draw(`Press a key for “${meaning}”. Delete leaves it without one, and Escape leaves it as it is.`);
      });
      return slot;
    });
    return element("div", "", element("span", "", meaning), ...slots);
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {void}
   */
  take(event) {
    const key = keyOf(event);
    if (!this.asked || event.repeat || key.label === "") return;
    event.preventDefault();
    const { action, nth } = this.asked;
    this.asked = null;
    if (event.key === "Escape") return this.draw("");
    if (isShortcut(event) || RESERVED_KEYS.test(event.key)) return this.draw("The page or the browser needs that key. Choose another.");
    const loser = this.settings.setKey(action, nth, ["Delete", "Backspace"].includes(event.key) ? null : key);
    this.save(loser ? `${key.label} is no longer for “${ACTIONS[loser]?.meaning}”.` : "");
  }

  /**
   * @param {string} news
   * @returns {void}
   */
  save(news) {
    this.asked = null;
    this.settings.save();
    this.draw(news);
  }

  /**
   * @param {string} news
   * @returns {void}
   */
  draw(news) {
    for (const slot of /** @type {NodeListOf<HTMLElement>} */ (this.root.querySelectorAll(".slot"))) {
      const [action, nth] = [slot.dataset.action ?? "", Number(slot.dataset.nth)];
      const isAsked = this.asked?.action === action && this.asked.nth === nth;
      slot.textContent = isAsked ? "…" : (this.settings.keys[action]?.[nth]?.label ?? "–");
      slot.ariaLabel = `${ACTIONS[action]?.meaning}: ${this.settings.keys[action]?.[nth]?.label ?? "no key"}`;
      slot.classList.toggle("primary", isAsked);
    }
    this.fields.forEach((field, nth) => (field.value = String(this.settings.repeat[nth])));
    find(this.root, "[role=status]").textContent = news;
  }
}
