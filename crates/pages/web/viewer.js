// Plays the frames that the core produced. It knows no rule of the game.
import { at, element, find, setText } from "./dom.js";
import { Grid, Well, legend, sentence } from "./well.js";

/**
 * @typedef {object} Film
 * @property {string} note
 * @property {number | null} opensAt
 * @property {import("./well.js").Backdrop} backdrop
 * @property {(Partial<import("./well.js").Scene> & { stories?: import("./well.js").Story[] })[]} frames Each has what changed.
 *
 * @typedef {object} Frame
 * @property {import("./well.js").Scene} scene
 * @property {import("./well.js").Story} [story] That of the latest lock.
 * @property {"instant" | "outcome"} [ofLock] Whether it shows that lock's instant, or what came of it.
 */

/** How long play stands still to show each thing, in milliseconds. */
const DWELL = { clear: 200, tool: 600, callout: 550, broken: 1100 };

/**
 * A film's frames made whole. A lock that has an instant gets a frame for it.
 * @param {Film} film
 * @returns {Frame[]}
 */
function unpack(film) {
  /** @type {Frame[]} */
  const frames = [];
  let scene = /** @type {Frame["scene"]} */ ({});
  for (const { stories = [], ...changes } of film.frames) {
    const before = scene;
    scene = { ...before, ...changes };
    for (const story of stories) {
      if (story.instant) frames.push({ scene: { ...before, time: scene.time, forecast: null }, story, ofLock: "instant" });
      frames.push({ scene, story, ofLock: "outcome" });
    }
    if (stories.length === 0) frames.push({ scene, story: scene.lock === before.lock ? frames.at(-1)?.story : undefined });
  }
  return frames;
}

/**
 * @param {Frame} frame
 * @returns {number}
 */
function dwellOn({ story, ofLock }) {
  /** @type {(...topics: string[]) => boolean} */
  const isAbout = (...topics) => story?.told.some(({ topic }) => topics.includes(topic)) ?? false;
  if (ofLock === "instant") return isAbout("tool", "hazard") ? DWELL.tool : DWELL.clear;
  if (ofLock !== "outcome") return 0;
  if (isAbout("broken")) return DWELL.broken;
  return story?.told.some(({ topic, callout }) => callout && topic !== "clear") ? DWELL.callout : 0;
}

class Viewer {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    /** @type {Film[]} */
    this.films = JSON.parse(this.part("script").textContent ?? "[]");
    this.filmIndex = 0;
    /** @type {Frame[]} */
    this.frames = [];
    this.well = new Well(this.part(".well-box"), at(this.films, 0).backdrop);
    this.scrub = /** @type {HTMLInputElement} */ (this.part(".scrub"));
    this.speed = /** @type {HTMLSelectElement} */ (this.part(".speed"));
    this.frame = 0;
    this.time = 0;
    /** The pending animation frame while playing, or 0. */
    this.playing = 0;
    this.isAlone = root.closest(".alone") !== null;

    const lock = /** @type {HTMLInputElement} */ (this.part(".lock"));
    lock.addEventListener("change", () => this.askForLock(Number(lock.value)));
    lock.addEventListener("keyup", ({ key }) => key === "Enter" && root.focus({ preventScroll: true }));
    this.speed.addEventListener("change", () => root.focus({ preventScroll: true }));
    this.scrub.addEventListener("input", () => this.seek(Number(this.scrub.value)));
    this.scrub.addEventListener("change", () => this.remember());
    this.part("input.routine").addEventListener("change", () => this.followInLog());
    root.addEventListener("click", (event) => this.click(event));
    (this.isAlone ? document.body : root).addEventListener("keydown", (event) => this.key(event));
    addEventListener("hashchange", () => this.recall());
    new ResizeObserver(() => this.well.fit()).observe(this.well.box);
    this.load(0);
    this.recall();
  }

  /**
   * @param {string} selector
   * @returns {HTMLElement}
   */
  part(selector) {
    return find(this.root, selector);
  }

  /**
   * @param {number} frame
   * @returns {Frame["scene"]}
   */
  sceneOf(frame) {
    return at(this.frames, frame).scene;
  }

  /**
   * Writes the moment into the page's address.
   * @returns {void}
   */
  remember() {
    const { lock, ending } = this.sceneOf(this.frame);
    const which = this.isAlone ? "" : `viewer=${this.root.id}&game=${this.filmIndex}&`;
    history.replaceState(null, "", `#${which}lock=${ending ? "end" : lock}`);
  }

  /**
   * Goes to the moment in the page's address.
   * @returns {void}
   */
  recall() {
    const asked = new URLSearchParams(location.hash.slice(1));
    const lock = asked.get("lock");
    if (lock === null || !(this.isAlone || asked.get("viewer") === this.root.id)) return;
    this.load(Number(asked.get("game")) || 0);
    this.askForLock(lock === "end" ? Infinity : Number(lock) || 0);
    this.root.closest("details")?.setAttribute("open", "");
    if (!this.isAlone) this.root.scrollIntoView();
  }

  /**
   * Goes to a lock that the reader has named, or as near as the page can and says so. Infinity is the game's end.
   * @param {number} lock
   * @returns {void}
   */
  askForLock(lock) {
    const [first, last] = [this.sceneOf(0), this.sceneOf(Infinity)];
    const isHere = lock === Infinity ? last.ending !== null : first.lock <= lock && lock <= last.lock;
    this.show(this.frameOfLock(lock));
    if (isHere) return this.remember();
    const wanted = lock === Infinity ? "The end of the game" : `Lock ${lock}`;
    const textContent = `${wanted} is not on this page, which has locks ${Math.min(first.lock + 1, last.lock)} to ${last.lock}.`;
    Object.assign(this.part(".absent"), { hidden: false, textContent });
  }

  /**
   * @param {number} index
   * @returns {void}
   */
  load(index) {
    const film = at(this.films, index);
    this.filmIndex = index;
    this.frames = unpack(film);
    this.well = new Well(this.part(".well-box"), film.backdrop);
    this.root.querySelectorAll("[data-film]").forEach((button, i) => button.setAttribute("aria-pressed", String(i === index)));
    this.part(".about").textContent = film.note;
    this.part(".meanings").replaceChildren(...legend(film.backdrop));
    this.part(".effects ul").replaceChildren(...film.backdrop.effects.map((text) => element("li", "", text)));
    this.part(".effects").hidden = film.backdrop.effects.length === 0;
    this.scrub.min = String(this.sceneOf(0).time);
    this.scrub.max = String(this.sceneOf(Infinity).time);
    this.layLog();
    this.show(this.frameOfLock(film.opensAt ?? 0));
  }

  /**
   * Gives each sentence a line of the log, and each that is not routine a mark on the timeline.
   * @returns {void}
   */
  layLog() {
    const start = this.sceneOf(0).time;
    const duration = Math.max(1, this.sceneOf(Infinity).time - start);
    const [marks, log] = [this.part(".marks"), this.part(".log")];
    marks.replaceChildren();
    log.replaceChildren();
    for (const [frame, { scene, story, ofLock }] of this.frames.entries()) {
      const isLast = frame === this.frames.length - 1;
      const ending = scene.ending && isLast ? [{ topic: "end", tone: scene.ending.isTopOut ? "bad" : "plain", text: `${scene.ending.text}.` }] : [];
      for (const { topic, tone, text } of [...(ofLock === "outcome" ? (story?.told ?? []) : []), ...ending]) {
        const words = element("span", `told ${tone}`, text);
        const entry = element("button", "", element("span", "number", String(scene.lock)), element("span", `mark ${topic}`), words);
        Object.assign(entry.dataset, { frame, lock: scene.lock });
        log.append(element("li", topic, entry));
        if (topic === "routine") continue;
        const mark = element("span", `mark ${topic}`);
        Object.assign(mark.dataset, { frame, tip: text });
        mark.style.left = `${(100 * (scene.time - start)) / duration}%`;
        marks.append(mark);
      }
    }
  }

  /**
   * Lights the current lock's lines of the log, and keeps the last line up to that lock in view.
   * @returns {void}
   */
  followInLog() {
    const { scene, story } = at(this.frames, this.frame);
    const lock = story?.lock ?? scene.lock;
    const log = this.part(".log");
    log.querySelectorAll("[aria-current]").forEach((entry) => entry.removeAttribute("aria-current"));
    log.querySelectorAll(`[data-lock="${lock}"]`).forEach((entry) => entry.setAttribute("aria-current", "true"));
    const entries = /** @type {HTMLElement[]} */ ([...log.querySelectorAll("button")]);
    const latest = entries.findLast((entry) => Number(entry.dataset.lock) <= lock && entry.offsetParent);
    log.scrollTop = latest ? latest.offsetTop - log.clientHeight / 2 : 0;
  }

  /**
   * Tells of the latest lock, beside the board as it was at that instant.
   * @param {Frame} frame
   * @returns {void}
   */
  drawStory({ scene, story }) {
    const forecast = scene.forecast ? [{ topic: "tool", tone: "warning", text: scene.forecast }] : [];
    this.part(".sentences").replaceChildren(...[...(story?.told ?? []), ...forecast].map(sentence));
    const instant = story?.instant;
    this.part(".instant").hidden = !instant;
    if (instant) {
      const top = Math.max(instant.board.length - 1, ...instant.blast);
      const rows = Math.floor(top / 10) + 1;
      this.part(".instant").style.setProperty("--rows", String(rows));
      new Grid(this.part(".instant .cells"), rows).drawInstant(instant);
    }
    this.followInLog();
  }

  /** @returns {void} */
  draw() {
    const frame = at(this.frames, this.frame);
    const { scene, story, ofLock } = frame;
    const lock = story?.lock ?? scene.lock;
    this.well.draw({ ...scene, time: this.time }, ofLock === "instant" ? story?.instant : null);
    this.well.update("story", [lock, scene.forecast], () => this.drawStory(frame));
    this.well.update("callouts", [lock, ofLock], () => this.well.callOut(ofLock === "outcome" ? (story?.told ?? []) : []));
    setText(this.part(".now h5"), `Lock ${lock} · ${(this.time / 1000).toFixed(1)} s`);
    this.scrub.value = String(this.time);
    this.part(".absent").hidden = true;
  }

  /**
   * Shows the last frame at or before a time.
   * @param {number} time
   * @returns {void}
   */
  seek(time) {
    this.time = Math.max(this.sceneOf(0).time, Math.min(time, this.sceneOf(Infinity).time));
    this.frame = this.frames.findLastIndex(({ scene }) => scene.time <= this.time);
    this.draw();
  }

  /**
   * Pauses at a frame.
   * @param {number} frame
   * @returns {void}
   */
  show(frame) {
    this.setPlaying(false);
    this.frame = Math.max(0, Math.min(frame, this.frames.length - 1));
    this.time = this.sceneOf(this.frame).time;
    this.draw();
  }

  /**
   * Pauses at a frame that the reader chose, and keeps it in the address.
   * @param {number} frame
   * @returns {void}
   */
  step(frame) {
    this.show(frame);
    this.remember();
  }

  /**
   * The frame in which a lock has had its effects; past the last lock, the end.
   * @param {number} lock
   * @returns {number}
   */
  frameOfLock(lock) {
    const found = this.frames.findIndex(({ scene }) => scene.lock >= lock);
    return found < 0 ? Infinity : found;
  }

  /**
   * Pauses at the next lock, or the one before.
   * @param {number} direction
   * @returns {void}
   */
  stepLock(direction) {
    this.step(this.frameOfLock(direction > 0 ? this.sceneOf(this.frame).lock + 1 : this.sceneOf(this.frame - 1).lock));
  }

  /**
   * Pauses at the next wall event, or the one before, if there is one.
   * @param {number} direction
   * @returns {void}
   */
  stepWall(direction) {
    /** @type {(frame: Frame, index: number) => boolean} */
    const isWanted = ({ story, ofLock }, index) =>
      Math.sign(index - this.frame) === direction && ofLock === "outcome" && !!story?.told.some(({ topic }) => ["wall", "broken"].includes(topic));
    const found = direction > 0 ? this.frames.findIndex(isWanted) : this.frames.findLastIndex(isWanted);
    if (found >= 0) this.step(found);
  }

  /**
   * @param {boolean} playing
   * @returns {void}
   */
  setPlaying(playing) {
    cancelAnimationFrame(this.playing);
    this.playing = 0;
    this.part("[data-act=play]").textContent = playing ? "Pause" : "Play";
    if (!playing) return;
    const last = this.frames.length - 1;
    if (this.frame >= last) this.seek(0);
    let before = performance.now();
    let dwelling = 0;
    /** @type {() => void} */
    const tick = () => {
      const now = performance.now();
      const passed = (now - before) * Number(this.speed.value);
      before = now;
      dwelling -= passed;
      if (dwelling <= 0) this.time = Math.min(this.time + passed, this.sceneOf(last).time);
      while (dwelling <= 0 && this.frame < last && this.sceneOf(this.frame + 1).time <= this.time) {
        const frame = at(this.frames, ++this.frame);
        if (frame.story && frame.ofLock === "outcome") this.well.shakeIfHit(frame.story.told);
        dwelling = dwellOn(frame);
        if (dwelling > 0) this.time = frame.scene.time;
      }
      this.draw();
      if (this.frame < last) this.playing = requestAnimationFrame(tick);
      else this.step(this.frame);
    };
    this.playing = requestAnimationFrame(tick);
  }

  /** @returns {void} */
  toggle() {
    this.setPlaying(!this.playing);
    this.remember();
  }

  /**
   * Goes to the start of another game, and puts that in the page's address.
   * @param {number} index
   * @returns {void}
   */
  choose(index) {
    this.load(index);
    this.remember();
  }

  /**
   * @param {MouseEvent} event
   * @returns {void}
   */
  click(event) {
    const { film, frame, act } = event.target instanceof HTMLElement ? event.target.dataset : {};
    if (film !== undefined) this.choose(Number(film));
    else if (frame !== undefined) this.step(Number(frame));
    else if (act === "play") this.toggle();
    else if (act === "wall") this.stepWall(1);
    else if (act !== undefined) this.stepLock(act === "on" ? 1 : -1);
  }

  /**
   * The keys that scroll a page, and those that a control has a use for, are left alone.
   * @param {KeyboardEvent} event
   * @returns {void}
   */
  key(event) {
    const target = event.target instanceof Element ? event.target : this.root;
    if (target.matches(".lock, select") || (event.key === " " && target.matches("button, summary, .routine"))) return;
    /** @type {(direction: number) => void} */
    const sideways = (direction) => (event.shiftKey ? this.step(this.frame + direction) : this.stepLock(direction));
    /** @type {(by: number) => void} */
    const faster = (by) => void (this.speed.value = at([...this.speed.options], this.speed.selectedIndex + by).value);
    /** @type {Record<string, () => void>} */
    const actions = {
      " ": () => this.toggle(),
      ArrowLeft: () => sideways(-1),
      ArrowRight: () => sideways(1),
      "[": () => this.stepWall(-1),
      "]": () => this.stepWall(1),
      "+": () => faster(1),
      "-": () => faster(-1),
    };
    const action = event.ctrlKey || event.altKey || event.metaKey ? undefined : actions[event.key];
    if (action) event.preventDefault();
    action?.();
  }
}

for (const root of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".viewer"))) {
  const viewer = new Viewer(root);
  for (const link of document.querySelectorAll(`a[href="#${root.id}"][data-watch]`)) {
    link.addEventListener("click", () => {
      viewer.load(Number(link.getAttribute("data-watch")));
      viewer.setPlaying(true);
    });
  }
}
