// What each key does, and the player's other settings. The browser keeps them for every design alike.
import { element } from "../dom.js";

/**
 * @typedef {{ place: string, label: string }} Key Where it is on the keyboard, and what is written on it.
 * @typedef {[delay: number, shift: number, softDrop: number]} Repeat In milliseconds.
 * @typedef {{ meaning: string, usual: string[], isInput: boolean }} Action
 */

/** @type {(meaning: string, ...usual: string[]) => Action} */
const gameInput = (meaning, ...usual) => ({ meaning, usual, isInput: true });
/** @type {(meaning: string, ...usual: string[]) => Action} */
const pageCommand = (meaning, ...usual) => ({ meaning, usual, isInput: false });

/** All that a key can be set to do. An input of the game has the core's name for it. @type {Record<string, Action>} */
export const ACTIONS = {
  left: gameInput("Left", "ArrowLeft"),
  right: gameInput("Right", "ArrowRight"),
  cw: gameInput("Turn", "ArrowUp", "KeyX"),
  ccw: gameInput("Turn back", "KeyZ"),
  flip: gameInput("Half turn", "KeyA"),
  soft_drop: gameInput("Fall faster", "ArrowDown"),
  hard_drop: gameInput("Drop", "Space"),
  hold: gameInput("Hold for later", "KeyC", "ShiftLeft"),
  drill: gameInput("Drill on or off", "KeyD"),
  bomb: gameInput("Bomb on or off", "KeyB"),
  pause: pageCommand("Pause", "KeyP"),
  sound: pageCommand("Sound on or off", "KeyM"),
  next: pageCommand("Leave the shop", "KeyN"),
};
export const KEYS_AN_ACTION = 2;
export const LONGEST_REPEAT_MS = 1000;

const SETTINGS_ITEM = "bottomwell/settings";
/** @type {Record<string, string>} */
const LABELS = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", ShiftLeft: "Shift", ShiftRight: "Shift" };

/**
 * @param {string} place
 * @returns {Key} With the label that it has on an English keyboard.
 */
function keyAt(place) {
  return { place, label: LABELS[place] ?? place.replace(/^(Key|Digit)/, "").replace(/^Numpad/, "Pad ") };
}

/**
 * A browser that fills in a form sends events that name no key.
 * @param {Partial<KeyboardEvent>} event
 * @returns {Key}
 */
export function keyOf({ code = "", key = "" }) {
  const writes = /^\S$/u.test(key) && !code.startsWith("Numpad");
  return writes ? { place: code, label: key === "ß" ? key : key.toUpperCase() } : keyAt(code);
}

/**
 * @param {KeyboardEvent} event
 * @returns {boolean} Whether it is a shortcut of the browser's.
 */
export function isShortcut({ ctrlKey, altKey, metaKey }) {
  return ctrlKey || altKey || metaKey;
}

export class Settings {
  /** @param {Repeat} usualRepeat */
  constructor(usualRepeat) {
    this.usualRepeat = usualRepeat;
    /** @type {Record<string, Key[]>} */
    this.keys = {};
    /** @type {Repeat} */
    this.repeat = usualRepeat;
    this.hasSound = true;
    this.load();
    addEventListener("storage", ({ key }) => key === SETTINGS_ITEM && this.load());
  }

  /** @returns {void} */
  resetKeys() {
    this.keys = Object.fromEntries(Object.entries(ACTIONS).map(([name, { usual }]) => [name, usual.map(keyAt)]));
    this.repeat = [...this.usualRepeat];
  }

  /**
   * Takes whatever the browser has kept, as far as that is sound.
   * @returns {void}
   */
  load() {
    this.resetKeys();
    try {
      /** @type {Settings} */
      const { keys, repeat, hasSound } = JSON.parse(localStorage.getItem(SETTINGS_ITEM) ?? "");
      this.hasSound = hasSound !== false;
      repeat.forEach((ms, nth) => this.setRepeat(nth, ms));
      for (const action of Object.keys(ACTIONS)) {
        const own = keys[action]?.map(({ place, label }) => ({ place: String(place), label: String(label) }));
        if (own) this.keys[action] = own;
      }
    } catch {
      // There are none, or no more that can be read.
    }
  }

  /**
   * Stores them, and shows them wherever the page tells of them.
   * @returns {void}
   */
  save() {
    const { keys, repeat, hasSound } = this;
    try {
      localStorage.setItem(SETTINGS_ITEM, JSON.stringify({ keys, repeat, hasSound }));
    } catch {
      // The page already says so if the browser stores nothing.
    }
    this.show();
  }

  /** @returns {void} */
  show() {
    /** @type {(action: string) => HTMLElement[]} */
    const caps = (action) => (this.keys[action] ?? []).map(({ label }) => element("kbd", "", label));
    for (const list of document.querySelectorAll(".keys")) {
      const inARun = Object.entries(ACTIONS).filter(([action]) => action !== "next");
      list.replaceChildren(...inARun.map(([action, { meaning }]) => element("div", action, element("dt", "", ...caps(action)), element("dd", "", meaning))));
    }
    document.querySelector("#next .cap")?.replaceChildren(...caps("next").slice(0, 1));
    document.querySelectorAll(".sound-switch").forEach((it) => (it.textContent = this.hasSound ? "Turn the sound off" : "Turn the sound on"));
  }

  /**
   * A key goes by its label, so that what the page shows is true on any layout. One whose label has no use goes by its place.
   * @param {KeyboardEvent} event
   * @returns {string | undefined}
   */
  actionOf(event) {
    const pressed = keyOf(event);
    /** @type {(part: keyof Key) => string | undefined} */
    const by = (part) => Object.keys(this.keys).find((action) => this.keys[action]?.some((key) => key[part] === pressed[part]));
    return isShortcut(event) || pressed.label === "" ? undefined : (by("label") ?? by("place"));
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {string | undefined} The input of the game that it makes.
   */
  inputOf(event) {
    const action = this.actionOf(event);
    return action && ACTIONS[action]?.isInput ? action : undefined;
  }

  /**
   * Sets one of an action's keys, or takes it away.
   * @param {string} action
   * @param {number} nth
   * @param {Key | null} key
   * @returns {string | undefined} Another action that had the key until now.
   */
  setKey(action, nth, key) {
    const loser = Object.keys(this.keys).find((other) => other !== action && this.keys[other]?.some(({ label }) => label === key?.label));
    this.keys[action]?.splice(nth, 1, ...(key ? [key] : []));
    for (const [name, keys] of Object.entries(this.keys)) {
      this.keys[name] = keys.filter((other) => other === key || other.label !== key?.label);
    }
    return loser;
  }

  /**
   * Leaves it as it is unless the time is a whole number in range.
   * @param {number} nth
   * @param {number} ms
   * @returns {void}
   */
  setRepeat(nth, ms) {
    if (nth in this.repeat && Number.isInteger(ms) && ms >= 1 && ms <= LONGEST_REPEAT_MS) this.repeat[nth] = ms;
  }
}
