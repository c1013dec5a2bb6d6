// Keys and touches, as the game's inputs. They are passed on as they go down and up: the core does the repeating.
import { isSpokenFor } from "./intent.js";

/** The inputs that go on for as long as they are held. */
const HELD_INPUTS = ["left", "right", "soft_drop"];

/**
 * @param {Element | EventTarget | null} target
 * @returns {string | undefined} The input of the button that it is a part of.
 */
function inputAt(target) {
  return (target instanceof Element && target.closest("[data-input]")?.getAttribute("data-input")) || undefined;
}

export class Hands {
  /**
   * Passes on the keys, and the touches of anything under `root` that has a `data-input`.
   * @param {HTMLElement} root
   * @param {import("./keys.js").Settings} settings
   * @param {() => boolean} isListening
   * @param {(change: "press" | "release", input: string, time: number) => void} pass
   */
  constructor(root, settings, isListening, pass) {
    this.isListening = isListening;
    this.pass = pass;
    /** What each key or finger holds down, whether or not the game listens. @type {Map<string | number, string>} */
    this.held = new Map();

    addEventListener("keydown", (event) => {
      const input = isSpokenFor(event) ? undefined : settings.inputOf(event);
      if (input === undefined) return;
      if (isListening()) event.preventDefault();
      // A key that went down in another window is first heard of by its repeats.
      const isNews = !event.repeat || (HELD_INPUTS.includes(input) && !this.held.has(event.code));
      if (isNews) this.down(event.code, input, event.timeStamp);
    });
    addEventListener("keyup", (event) => {
      // On a Mac, no key is said to come up while Command is down.
      if (event.key === "Meta") this.releaseAll(event.timeStamp);
      else this.up(event.code, event.timeStamp);
    });
    addEventListener("keydown", (event) => event.key === "Meta" && this.releaseAll(event.timeStamp));
    addEventListener("blur", () => this.held.clear());
    root.addEventListener("pointerdown", (event) => {
      const input = inputAt(event.target);
      if (input === undefined) return;
      event.preventDefault();
      this.down(event.pointerId, input, event.timeStamp);
    });
    root.addEventListener("pointermove", (event) => this.slide(event));
    addEventListener("pointerup", (event) => this.up(event.pointerId, event.timeStamp));
    addEventListener("pointercancel", (event) => this.up(event.pointerId, event.timeStamp));
    root.addEventListener("contextmenu", (event) => isListening() && event.preventDefault());
  }

  /**
   * Tells a game that has just begun to listen which inputs are held down.
   * @param {number} time
   * @returns {void}
   */
  catchUp(time) {
    for (const input of this.held.values()) if (HELD_INPUTS.includes(input)) this.pass("press", input, time);
  }

  /**
   * @param {string | number} holder
   * @param {string} input
   * @param {number} time
   * @returns {void}
   */
  down(holder, input, time) {
    this.held.set(holder, input);
    if (!this.isListening()) return;
    // Another key may be holding the same input down.
    this.pass("release", input, time);
    this.pass("press", input, time);
  }

  /**
   * @param {string | number} holder
   * @param {number} time
   * @returns {void}
   */
  up(holder, time) {
    const input = this.held.get(holder);
    this.held.delete(holder);
    if (input && ![...this.held.values()].includes(input) && this.isListening()) this.pass("release", input, time);
  }

  /**
   * @param {number} time
   * @returns {void}
   */
  releaseAll(time) {
    for (const holder of [...this.held.keys()]) this.up(holder, time);
  }

  /**
   * A finger that slides from one arrow to another takes up that one. Nothing else is pressed by sliding onto it.
   * @param {PointerEvent} event
   * @returns {void}
   */
  slide({ pointerId, clientX, clientY, timeStamp }) {
    const from = this.held.get(pointerId) ?? "";
    if (!HELD_INPUTS.includes(from)) return;
    const to = inputAt(document.elementFromPoint(clientX, clientY)) ?? "";
    if (to === from || !HELD_INPUTS.includes(to)) return;
    this.up(pointerId, timeStamp);
    this.down(pointerId, to, timeStamp);
  }
}
