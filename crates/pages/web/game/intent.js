// Telling what a player means from what their hands are still doing.
import { find } from "../dom.js";

/** Hands have left the game once no key or finger has gone down for this long. */
const QUIET_MS = 800;
/** A click, or Enter, that comes again this soon is a part of the first. A click must also come this near. */
const TWICE_MS = 400;
const TWICE_PIXELS = 24;

let lastInputAt = 0;

/**
 * Makes sure that a button is pressed once for each time that it was meant, and never by a key of the game.
 * @param {import("./keys.js").Settings} settings
 * @returns {void}
 */
export function guardButtons(settings) {
  let lastClick = { timeStamp: -Infinity, clientX: 0, clientY: 0 };
  let lastEnterAt = -Infinity;
  /** @type {(event: Event) => void} */
  const swallow = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  /** @type {(event: KeyboardEvent) => void} */
  const spareButtons = (event) => {
    const isSafe = !(event.target instanceof HTMLButtonElement) || event.target.id === "resume";
    if (!isSafe && event.code === "Space" && settings.inputOf(event)) event.preventDefault();
  };
  /** @type {(event: MouseEvent) => void} */
  const click = (event) => {
    // A click that a key makes has no place.
    if (event.detail === 0) return;
    const isNear = Math.hypot(event.clientX - lastClick.clientX, event.clientY - lastClick.clientY) < TWICE_PIXELS;
    const isAgain = isNear && event.timeStamp - lastClick.timeStamp < TWICE_MS;
    if (isAgain && event.target instanceof Element && event.target.closest("button")) swallow(event);
    lastClick = event;
  };
  /** @type {(event: KeyboardEvent) => void} */
  const key = (event) => {
    lastInputAt = performance.now();
    const isEnter = event.key === "Enter" && !(event.target instanceof HTMLTextAreaElement);
    if (isEnter && (event.repeat || event.timeStamp - lastEnterAt < TWICE_MS)) swallow(event);
    lastEnterAt = isEnter ? event.timeStamp : -Infinity;
    spareButtons(event);
  };
  addEventListener("click", click, true);
  addEventListener("keydown", key, true);
  addEventListener("keyup", spareButtons, true);
  addEventListener("pointerdown", () => (lastInputAt = performance.now()), true);
}

/**
 * Does something once the player's hands have left the game, and no sooner than after some time.
 * @param {number} leastMs
 * @param {() => void} then
 * @returns {void}
 */
export function whenQuiet(leastMs, then) {
  setTimeout(() => {
    const left = lastInputAt + QUIET_MS - performance.now();
    if (left > 0) whenQuiet(left, then);
    else then();
  }, leastMs);
}

/**
 * Asks before something that cannot be undone. The answer that is ready to hand is no.
 * @param {string} question
 * @param {string} yes
 * @param {() => void} then
 * @returns {void}
 */
export function askFirst(question, yes, then) {
  const dialog = /** @type {HTMLDialogElement} */ (find(document, "#question"));
  find(dialog, "p").textContent = question;
  find(dialog, "#no").onclick = () => dialog.close();
  find(dialog, "#yes").textContent = yes;
  find(dialog, "#yes").onclick = () => {
    dialog.close();
    then();
  };
  dialog.showModal();
}

/**
 * @param {KeyboardEvent} event
 * @returns {boolean} Whether it is for a field or a dialog, and so not for the screen around that.
 */
export function isSpokenFor({ target }) {
  return target instanceof Element && target.closest("input, textarea, dialog") !== null;
}
