// The screen of a run: its clock, its pauses, and what is told beside the well.
import { find, setText } from "../dom.js";
import { Well, sentence } from "../well.js";
import { Card } from "./card.js";
import { Hands } from "./inputs.js";
import { askFirst, isSpokenFor, whenQuiet } from "./intent.js";

/** The run is stored at each lock, and at least this often in between. */
const STORE_EVERY_MS = 500;
/** A longer gap between frames means that the computer stood still, and the game then pauses where it was. */
const LONGEST_FRAME_MS = 1000;
/** The shop opens no sooner than this after a run has ended. */
const ENDING_MS = 1400;
/** Before the clock starts, the board is shown for three of these. */
const BEAT_MS = 400;
const SENTENCES_KEPT = 7;

export class RunScreen {
  /**
   * @param {HTMLElement} root
   * @param {import("./engine.js").Engine} engine
   * @param {import("./keys.js").Settings} settings
   * @param {import("./sound.js").Sound} sound
   * @param {{ store: (hasCareerChanged: boolean) => void, leave: () => void }} owner
   */
  constructor(root, engine, settings, sound, owner) {
    this.root = root;
    this.engine = engine;
    this.settings = settings;
    this.sound = sound;
    this.owner = owner;
    /** @type {"away" | "paused" | "counting" | "playing" | "ended"} */
    this.state = "away";
    /** @type {Well | undefined} */
    this.well = undefined;
    /** The latest lock's, which is shown during the pause of a clear. @type {import("../well.js").Instant | null} */
    this.instant = null;
    this.card = new Card(root);
    this.hasShop = false;
    /** Whether the game's clock had moved when it was last drawn. */
    this.hasBegun = false;
    this.lastFrameAt = 0;
    this.lastStoredAt = 0;
    this.pendingFrame = 0;

    this.hands = new Hands(root, settings, () => this.isRunning(), (change, input, time) => engine.ask(change, { now: Math.floor(time), input }));
    addEventListener("keydown", (event) => this.key(event));
    addEventListener("blur", () => this.pause());
    addEventListener("pagehide", () => this.pause());
    document.addEventListener("visibilitychange", () => this.pause());
    find(root, "#pause").addEventListener("click", () => this.pause());
    find(root, "#resume").addEventListener("click", () => this.countDown());
    find(root, "#stop").addEventListener("click", () => askFirst("End this run now, and take what it has earned?", "End the run", () => this.stop()));
    find(root, "#to-shop").addEventListener("click", () => owner.leave());
    new ResizeObserver(() => this.well?.fit()).observe(find(root, ".well-box"));
  }

  /**
   * Shows the next run, or the one that is under way. It starts at once, unless it has something new to teach.
   * @param {number} number
   * @param {boolean} mayStartAtOnce
   * @returns {void}
   */
  enter(number, mayStartAtOnce) {
    const [backdrop, skills] = this.engine.ask("prepare", {});
    this.well = new Well(find(this.root, ".well-box"), backdrop);
    this.instant = null;
    this.hasShop = number > 1;
    this.card.beginRun(backdrop, skills);
    this.root.querySelectorAll(".run-number").forEach((it) => (it.textContent = `Run ${number}`));
    this.root.querySelectorAll("#news, .latest").forEach((it) => it.replaceChildren());
    this.setState("paused");
    this.draw(0);
    if (mayStartAtOnce && this.card.untaught().length === 0) this.countDown();
    else this.card.show({ hasBegun: this.hasBegun, hasShop: this.hasShop, isUnasked: false });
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
   * Whether the clock runs. If the computer has stood still, the game is paused first.
   * @returns {boolean}
   */
  isRunning() {
    if (this.state === "playing" && performance.now() - this.lastFrameAt > LONGEST_FRAME_MS) this.pause(true);
    return this.state === "playing";
  }

  /**
   * Shows the board for a moment, and then starts the clock.
   * @returns {void}
   */
  countDown() {
    if (this.state !== "paused") return;
    this.sound.start();
    this.card.dismiss();
    this.setState("counting");
    this.root.focus();
    const began = performance.now();
    const beat = () => {
      const left = 3 - Math.floor((performance.now() - began) / BEAT_MS);
      if (left <= 0) return this.resume();
      setText(find(this.root, "#count"), String(left));
      this.pendingFrame = requestAnimationFrame(beat);
    };
    beat();
  }

  /** @returns {void} */
  resume() {
    this.lastFrameAt = performance.now();
    const now = Math.floor(this.lastFrameAt);
    this.engine.ask("resume", { now, date: Date.now(), repeat: this.settings.repeat });
    this.setState("playing");
    this.hands.catchUp(now);
    this.owner.store(true);
    this.tick();
  }

  /**
   * Stops the clock at the last frame that the player saw, or at their last key.
   * @param {boolean} isUnasked Whether their hands may well be going on with the game.
   * @returns {void}
   */
  pause(isUnasked = false) {
    if (this.state !== "playing" && this.state !== "counting") return;
    this.engine.ask("pause", { now: Math.floor(this.lastFrameAt) });
    this.setState("paused");
    if (this.draw(this.lastFrameAt).ending) return;
    this.card.show({ hasBegun: this.hasBegun, hasShop: this.hasShop, isUnasked });
    this.owner.store(false);
  }

  /** @returns {void} */
  stop() {
    if (this.state !== "paused") return;
    this.engine.ask("stop", {});
    this.draw(this.lastFrameAt);
  }

  /** @returns {void} */
  tick() {
    if (!this.isRunning()) return;
    this.lastFrameAt = performance.now();
    this.pendingFrame = requestAnimationFrame(() => this.tick());
    this.draw(this.lastFrameAt);
    if (this.card.untaught().length > 0) this.pause(true);
  }

  /**
   * Plays on to a time, and shows how the run then stands.
   * @param {number} now
   * @returns {import("../well.js").Scene}
   */
  draw(now) {
    const { scene, stories, lessons } = this.engine.ask("frame", { now: Math.floor(now), date: Date.now() });
    this.hasBegun = scene.time > 0;
    this.card.meet(lessons);
    stories.forEach((story) => this.tell(story, scene));
    this.well?.draw(scene, scene.piece || scene.ending ? null : this.instant);
    this.well?.update("forecast", scene.forecast, () => this.root.querySelectorAll(".forecast").forEach((it) => (it.textContent = scene.forecast)));
    if (scene.ending) {
      this.setState("ended");
      this.sound.play("end");
      whenQuiet(ENDING_MS, () => this.state === "ended" && this.owner.leave());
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
    this.well?.mark(story.marks ?? []);
    this.well?.shakeIfHit(story.told);
    if (story.told.some(({ callout }) => callout)) this.well?.callOut(story.told);
    this.sound.play("lock", ...story.told.map(({ topic, tone }) => `${topic} ${tone}`));
    const news = find(this.root, "#news");
    const worthTelling = story.told.filter(({ topic, tone }) => topic !== "routine" && !(topic === "clear" && tone === "plain"));
    news.prepend(...worthTelling.map(sentence).reverse());
    if (worthTelling.length > 0) this.root.querySelectorAll(".latest").forEach((it) => it.replaceChildren(...worthTelling.map(sentence)));
    [...news.children].slice(SENTENCES_KEPT).forEach((old) => old.remove());
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {void}
   */
  key(event) {
    if (event.repeat || isSpokenFor(event)) return;
    if (event.key !== "Escape" && this.settings.actionOf(event) !== "pause") return;
    if (this.state === "paused") this.countDown();
    else this.pause();
  }
}
