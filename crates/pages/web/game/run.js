// The screen of a run: its clock, its pauses, and what is told beside the well.
import { find } from "../dom.js";
import { Well, legend, sentence } from "../well.js";
import { isShortcut, keyName, listenForInputs } from "./inputs.js";

/** The run is stored at each lock, and at least this often in between. */
const STORE_EVERY_MS = 500;
/** A longer gap between frames means that the computer stood still, and the game then pauses where it was. */
const LONGEST_FRAME_MS = 1000;
const ENDING_MS = 1400;
const SENTENCES_KEPT = 7;

export class RunScreen {
  /**
   * @param {HTMLElement} root
   * @param {import("./engine.js").Engine} engine
   * @param {import("./sound.js").Sound} sound
   * @param {{ store: (hasCareerChanged: boolean) => void, leave: () => void }} owner
   */
  constructor(root, engine, sound, owner) {
    this.root = root;
    this.engine = engine;
    this.sound = sound;
    this.owner = owner;
    /** @type {"away" | "paused" | "playing" | "ended"} */
    this.state = "away";
    /** @type {Well | undefined} */
    this.well = undefined;
    /** The latest lock's, which is shown during the pause of a clear. @type {import("../well.js").Instant | null} */
    this.instant = null;
    /** What the player has been shown how to use. */
    this.taught = "";
    this.lastFrameAt = 0;
    this.lastStoredAt = 0;
    this.pendingFrame = 0;

    listenForInputs(root, () => this.isRunning(), (change, input, time) => engine.ask(change, { now: Math.floor(time), input }));
    addEventListener("keydown", (event) => this.key(event));
    addEventListener("blur", () => this.pause());
    addEventListener("pagehide", () => this.pause());
    document.addEventListener("visibilitychange", () => this.pause());
    find(root, "#pause").addEventListener("click", () => this.pause());
    find(root, "#resume").addEventListener("click", () => this.resume());
    find(root, "#stop").addEventListener("click", () => this.stop());
    new ResizeObserver(() => this.well?.fit()).observe(find(root, ".well-box"));
  }

  /**
   * Shows the next run, or the one that is under way. It starts at once, unless it has something new to teach.
   * @param {number} number
   * @param {boolean} mayStartAtOnce
   * @returns {void}
   */
  enter(number, mayStartAtOnce) {
    const backdrop = this.engine.ask("prepare", {});
    const tools = backdrop.tools.map(([tool]) => tool);
    const usable = new Set([...tools, backdrop.hasHold && "hold"]);
    this.well = new Well(find(this.root, ".well-box"), backdrop);
    this.instant = null;
    this.root.querySelectorAll("[data-needs]").forEach((it) => it.toggleAttribute("hidden", !usable.has(it.getAttribute("data-needs") ?? "")));
    this.root.querySelectorAll(".meanings").forEach((list) => list.replaceChildren(...legend(backdrop)));
    this.root.querySelectorAll(".run-number").forEach((it) => (it.textContent = `Run ${number}`));
    find(this.root, "#news").replaceChildren();
    this.setState("paused");
    const hasBegun = this.draw(0).time > 0;
    this.offerToResume(hasBegun);
    const lesson = JSON.stringify(tools);
    if (mayStartAtOnce && lesson === this.taught) this.resume();
    this.taught = lesson;
  }

  /**
   * Stops without storing anything.
   * @returns {void}
   */
  abandon() {
    this.setState("away");
  }

  /**
   * @param {RunScreen["state"]} state
   * @returns {void}
   */
  setState(state) {
    cancelAnimationFrame(this.pendingFrame);
    this.state = this.root.dataset.state = state;
  }

  /**
   * @param {boolean} hasBegun
   * @returns {void}
   */
  offerToResume(hasBegun) {
    find(this.root, "#resume").textContent = hasBegun ? "Go on" : "Start";
    find(this.root, "#stop").hidden = find(this.root, "#is-paused").hidden = !hasBegun;
    find(this.root, "#resume").focus();
  }

  /**
   * Whether the clock runs. If the computer has stood still, the game is paused first.
   * @returns {boolean}
   */
  isRunning() {
    if (performance.now() - this.lastFrameAt > LONGEST_FRAME_MS) this.pause();
    return this.state === "playing";
  }

  /** @returns {void} */
  resume() {
    if (this.state !== "paused") return;
    this.sound.start();
    this.lastFrameAt = performance.now();
    this.engine.ask("resume", { now: Math.floor(this.lastFrameAt), date: Date.now() });
    this.setState("playing");
    this.root.focus();
    this.owner.store(true);
    this.tick();
  }

  /**
   * Stops the clock at the last frame that the player saw, or at their last key.
   * @returns {void}
   */
  pause() {
    if (this.state !== "playing") return;
    this.engine.ask("pause", { now: Math.floor(this.lastFrameAt) });
    this.setState("paused");
    this.offerToResume(true);
    if (!this.draw(this.lastFrameAt).ending) this.owner.store(false);
  }

  /** @returns {void} */
  stop() {
    this.engine.ask("stop", {});
    this.draw(this.lastFrameAt);
  }

  /** @returns {void} */
  tick() {
    if (!this.isRunning()) return;
    this.lastFrameAt = performance.now();
    this.pendingFrame = requestAnimationFrame(() => this.tick());
    this.draw(this.lastFrameAt);
  }

  /**
   * Plays on to a time, and shows how the run then stands.
   * @param {number} now
   * @returns {import("../well.js").Scene}
   */
  draw(now) {
    const { scene, stories } = this.engine.ask("frame", { now: Math.floor(now), date: Date.now() });
    stories.forEach((story) => this.tell(story, scene));
    this.well?.draw(scene, scene.piece || scene.ending ? null : this.instant);
    this.well?.update("forecast", scene.forecast, () => (find(this.root, "#forecast").textContent = scene.forecast));
    if (scene.ending) {
      this.setState("ended");
      this.sound.play("end");
      setTimeout(() => this.state === "ended" && this.owner.leave(), ENDING_MS);
      this.owner.store(true);
    } else if (stories.length > 0 || now - this.lastStoredAt > STORE_EVERY_MS) {
      this.lastStoredAt = now;
      this.owner.store(false);
    }
    return scene;
  }

  /**
   * @param {import("../well.js").Story} story
   * @param {import("../well.js").Scene} scene
   * @returns {void}
   */
  tell(story, scene) {
    this.instant = story.instant;
    // If no pause follows the lock, its instant can only fade over the next piece's board.
    if (story.instant && scene.piece) this.well?.fadeOut(story.instant);
    this.well?.shakeIfHit(story.told);
    if (story.told.some(({ callout }) => callout)) this.well?.callOut(story.told);
    this.sound.play("lock", ...story.told.map(({ topic, tone }) => `${topic} ${tone}`));
    const news = find(this.root, "#news");
    const worthTelling = story.told.filter(({ topic, tone }) => topic !== "routine" && !(topic === "clear" && tone === "plain"));
    news.prepend(...worthTelling.map(sentence).reverse());
    [...news.children].slice(SENTENCES_KEPT).forEach((old) => old.remove());
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {void}
   */
  key(event) {
    if (event.repeat || isShortcut(event) || event.target instanceof HTMLTextAreaElement) return;
    if (!["p", "escape"].includes(keyName(event))) return;
    if (this.state === "paused") this.resume();
    else this.pause();
  }
}
