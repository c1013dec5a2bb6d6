// Keys and touches, as the game's inputs. They are passed on as they go down and up: the core does the repeating.

/** The input of each key, by its name in lower case. @type {Record<string, string>} */
const INPUTS = {
  arrowleft: "left",
  arrowright: "right",
  arrowdown: "soft_drop",
  " ": "hard_drop",
  arrowup: "cw",
  x: "cw",
  z: "ccw",
  a: "flip",
  c: "hold",
  d: "drill",
  b: "bomb",
};

/**
 * A key's name in lower case. On a keyboard with another script, a letter is named by its place.
 * @param {KeyboardEvent} event
 * @returns {string}
 */
export function keyName({ key, code }) {
  return (code.startsWith("Key") && !/^[a-z]$/i.test(key) ? code.slice(3) : key).toLowerCase();
}

/**
 * @param {KeyboardEvent} event
 * @returns {boolean} Whether it is a shortcut of the browser's.
 */
export function isShortcut({ ctrlKey, altKey, metaKey }) {
  return ctrlKey || altKey || metaKey;
}

/**
 * Passes on the keys, and the touches of anything under `root` that has a `data-input`.
 * @param {HTMLElement} root
 * @param {() => boolean} isListening
 * @param {(change: "press" | "release", input: string, time: number) => void} pass
 * @returns {void}
 */
export function listenForInputs(root, isListening, pass) {
  /** The input that each key or finger holds down. @type {Map<string | number, string>} */
  const held = new Map();
  /** @type {(event: Event, holder: string | number, input: string | undefined) => void} */
  const down = (event, holder, input) => {
    if (input === undefined || !isListening()) return;
    event.preventDefault();
    if (event instanceof KeyboardEvent && event.repeat) return;
    held.set(holder, input);
    pass("press", input, event.timeStamp);
  };
  /** @type {(event: Event, holder: string | number) => void} */
  const up = (event, holder) => {
    const input = held.get(holder);
    held.delete(holder);
    if (input !== undefined && isListening()) pass("release", input, event.timeStamp);
  };

  addEventListener("keydown", (event) => down(event, event.code, isShortcut(event) ? undefined : INPUTS[keyName(event)]));
  addEventListener("keyup", (event) => up(event, event.code));
  root.addEventListener("pointerdown", (event) => {
    const pad = event.target instanceof Element ? event.target.closest("[data-input]") : null;
    down(event, event.pointerId, pad?.getAttribute("data-input") ?? undefined);
  });
  addEventListener("pointerup", (event) => up(event, event.pointerId));
  addEventListener("pointercancel", (event) => up(event, event.pointerId));
  root.addEventListener("contextmenu", (event) => isListening() && event.preventDefault());
}
