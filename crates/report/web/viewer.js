// Plays the frames that the core produced. It knows no rule of the game.

/**
 * @typedef {{ kind: string, hold: number, text?: string, rows?: number[] }} Moment Something to dwell on.
 * @typedef {[time: number, scene: number, piece: string | null, cells: number[], ghost: number[], moment?: Moment]} Frame
 * @typedef {[camera: number, depth: number, biome: number]} Place
 * @typedef {[board: number, hud: number, held: string | null, queue: string, lock: number, totals: string[], Place]} Scene
 * @typedef {[look: string, name: string, health: number | null, counter: string]} Slab
 * @typedef {[Slab, lines: [text: string, tone: string, cue: boolean][]]} Hud
 * @typedef {object} Frames
 * @property {string} note
 * @property {number | null} opensAt
 * @property {number} height
 * @property {number | null} deadline
 * @property {number} deepest The end of the gauge.
 * @property {[depth: number, name: string, archetype: string][]} walls
 * @property {[name: string, depth: number][]} biomes
 * @property {string[]} effects
 * @property {Record<string, string>} colors By cell symbol.
 * @property {Record<string, [number, number][]>} shapes By piece.
 * @property {string[]} boards Cell symbols from the bottom row up.
 * @property {Hud[]} huds
 * @property {Scene[]} scenes
 * @property {Frame[]} frames
 * @property {[frame: number, kind: string, text: string][]} marks
 */

const ROCKS = 6;
const TOTALS = ["Score", "Lines", "Ore", "Coins", "Money"];
/** Loot has a shape as well as a colour. @type {Record<string, string>} */
const GLYPHS = { "*": "◆", $: "●", "@": "▲", "&": "☁", "~": "≈" };

/**
 * @param {string} name
 * @param {string} className
 * @param {...(string | Node)} children
 * @returns {HTMLElement}
 */
function element(name, className, ...children) {
  const made = document.createElement(name);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @template T
 * @param {T[]} list
 * @param {number} index
 * @returns {T}
 */
function at(list, index) {
  return /** @type {T} */ (list[Math.max(0, Math.min(index, list.length - 1))]);
}

class Viewer {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    /** @type {Frames[]} */
    this.films = JSON.parse(this.part("script").textContent ?? "[]");
    this.film = at(this.films, 0);
    this.scrub = /** @type {HTMLInputElement} */ (this.part(".scrub"));
    this.speed = /** @type {HTMLSelectElement} */ (this.part(".speed"));
    this.frame = 0;
    this.time = 0;
    /** The pending animation frame while playing, or 0. */
    this.playing = 0;
    this.filmIndex = 0;
    this.isAlone = root.closest(".alone") !== null;

    const lock = /** @type {HTMLInputElement} */ (this.part(".lock"));
    lock.addEventListener("change", () => this.goToLock(Number(lock.value)));
    this.scrub.addEventListener("input", () => this.seek(Number(this.scrub.value)));
    this.scrub.addEventListener("change", () => this.remember());
    root.addEventListener("click", (event) => this.click(event));
    (this.isAlone ? document.body : root).addEventListener("keydown", (event) => this.key(event));
    addEventListener("hashchange", () => this.recall());
    this.load(0);
    this.recall();
  }

  /**
   * Writes the moment into the page's address.
   * @returns {void}
   */
  remember() {
    const lock = this.frame === this.film.frames.length - 1 ? "end" : this.lockOf(this.frame);
    const which = this.isAlone ? "" : `viewer=${this.root.id}&game=${this.filmIndex}&`;
    history.replaceState(null, "", `#${which}lock=${lock}`);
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
    this.goToLock(lock === "end" ? Infinity : Number(lock) || 0);
    this.root.closest("details")?.setAttribute("open", "");
    if (!this.isAlone) this.root.scrollIntoView();
  }

  /**
   * @param {number} frame
   * @returns {number}
   */
  lockOf(frame) {
    return at(this.film.scenes, at(this.film.frames, frame)[1])[4];
  }

  /**
   * How far along the timeline a time lies, in percent.
   * @param {number} time
   * @returns {number}
   */
  along(time) {
    const start = at(this.film.frames, 0)[0];
    return (100 * (time - start)) / Math.max(1, this.duration - start);
  }

  /** @returns {void} */
  layGauge() {
    const { deepest, biomes, walls } = this.film;
    /** @type {(className: string, depth: number, text: string, tip?: string) => HTMLElement} */
    const placed = (className, depth, text, tip) => {
      const made = element("div", className, text);
      made.style.top = `${2 + (96 * depth) / deepest}%`;
      if (tip) made.dataset.tip = tip;
      return made;
    };
    const step = 5 * Math.ceil(deepest / 50);
    this.part(".gauge").replaceChildren(
      ...biomes.map(([name, depth], i) => placed(`stratum b${i % ROCKS}`, depth, "", name)),
      ...Array.from({ length: 1 + Math.floor(deepest / step) }, (_, i) => placed("depth", i * step, String(i * step))),
      ...walls.map(([depth, name, archetype]) => placed("barrier", depth, "", `${name} (${archetype}) at depth ${depth}`)),
      placed("here", 0, ""),
    );
  }

  /** @returns {void} */
  layMarks() {
    this.part(".marks").replaceChildren();
    this.part(".log").replaceChildren();
    for (const [frame, kind, text] of this.film.marks) {
      const mark = element("span", `mark ${kind}`);
      Object.assign(mark.dataset, { frame, tip: text });
      mark.style.left = `${this.along(at(this.film.frames, frame)[0])}%`;
      this.part(".marks").append(mark);
      const entry = element("button", "", element("span", "number", String(this.lockOf(frame))), element("span", `mark ${kind}`), text);
      Object.assign(entry.dataset, { frame, lock: this.lockOf(frame) });
      this.part(".log").append(element("li", "", entry));
    }
  }

  /**
   * Shows where the well is, what is under it, and what the frame dwells on.
   * @param {Place} place
   * @param {Slab} slab
   * @param {Moment | undefined} moment
   * @returns {void}
   */
  drawShaft([camera, depth, biome], [look, name, health, counter], moment) {
    this.part(".shaft").className = `shaft b${biome % ROCKS}`;
    this.part(".shaft").style.setProperty("--camera", String(camera));
    this.part(".here").style.top = `${2 + (96 * depth) / this.film.deepest}%`;
    this.part(".here").textContent = String(depth);
    this.part(".slab").className = `slab ${look}`;
    this.part(".slab strong").textContent = name;
    this.part(".slab span").textContent = counter;
    this.part(".health").hidden = health === null;
    this.part(".health div").style.width = `${100 * (health ?? 0)}%`;
    Object.assign(this.part(".banner"), { hidden: !moment?.text, className: `banner ${moment?.kind}`, textContent: moment?.text ?? "" });
  }

  /**
   * Lights a lock's events in the log, and keeps them in view.
   * @param {number} lock
   * @returns {void}
   */
  drawLog(lock) {
    const log = this.part(".log");
    if (log.dataset.at === `${this.filmIndex} ${lock}`) return;
    log.dataset.at = `${this.filmIndex} ${lock}`;
    log.querySelectorAll("[aria-current]").forEach((entry) => entry.removeAttribute("aria-current"));
    for (const entry of /** @type {NodeListOf<HTMLElement>} */ (log.querySelectorAll(`[data-lock="${lock}"]`))) {
      entry.setAttribute("aria-current", "true");
      const below = entry.offsetTop - log.scrollTop;
      if (below < 0 || below > log.clientHeight - entry.offsetHeight) log.scrollTop = entry.offsetTop - log.clientHeight / 3;
    }
  }

  /**
   * @param {string} selector
   * @returns {HTMLElement}
   */
  part(selector) {
    return /** @type {HTMLElement} */ (this.root.querySelector(selector));
  }

  /** @returns {number} */
  get duration() {
    return at(this.film.frames, Infinity)[0];
  }

  /**
   * @param {number} index
   * @returns {void}
   */
  load(index) {
    const film = (this.film = at(this.films, index));
    this.filmIndex = index;
    this.root.style.setProperty("--rows", String(film.height));
    this.root.querySelectorAll("[data-film]").forEach((button, i) => button.setAttribute("aria-pressed", String(i === index)));
    this.part(".well").replaceChildren(...Array.from({ length: 10 * film.height }, () => element("div", "")));
    this.part(".about").textContent = film.note;
    this.part(".effects").replaceChildren(...film.effects.map((text) => element("li", "", text)));
    this.layMarks();
    this.layGauge();
    this.scrub.min = String(at(film.frames, 0)[0]);
    this.scrub.max = String(this.duration);
    this.show(this.frameOfLock(film.opensAt ?? 0));
  }

  /**
   * @param {string} piece
   * @returns {HTMLElement}
   */
  mini(piece) {
    const shape = this.film.shapes[piece] ?? [];
    const top = Math.max(...shape.map(([, y]) => y));
    const cells = shape.map(([x, y]) => {
      const cell = element("div", "");
      cell.style.translate = `${100 * x}% ${100 * (top - y)}%`;
      cell.style.background = this.film.colors[piece] ?? "";
      return cell;
    });
    const mini = element("div", "mini", ...cells);
    mini.dataset.piece = piece;
    return mini;
  }

  /** @returns {void} */
  draw() {
    const { film } = this;
    const [, scene, piece, cells, ghost, moment] = at(film.frames, this.frame);
    const [board, hud, held, queue, lock, totals, place] = at(film.scenes, scene);
    const [slab, lines] = at(film.huds, hud);
    const well = this.part(".well");
    well.style.setProperty("--ghost", film.colors[piece ?? "."] ?? "");
    for (const [i, cell] of /** @type {HTMLElement[]} */ ([...well.children]).entries()) {
      const index = (film.height - 1 - Math.floor(i / 10)) * 10 + (i % 10);
      const symbol = (cells.includes(index) ? piece : at(film.boards, board)[index]) ?? ".";
      cell.className = symbol === "." && ghost.includes(index) ? "ghost" : "";
      cell.classList.toggle("full", moment?.rows?.includes(Math.floor(index / 10)) ?? false);
      cell.style.background = symbol === "." ? "" : (film.colors[symbol] ?? "");
      cell.textContent = GLYPHS[symbol] ?? "";
      cell.dataset.cell = symbol;
    }
    this.part(".hold").replaceChildren(...[...(held ?? "")].map((it) => this.mini(it)));
    this.part(".queue").replaceChildren(...[...queue].map((it) => this.mini(it)));
    const pairs = TOTALS.map((name, i) => element("div", "", element("dt", "", name), element("dd", "", at(totals, i))));
    this.part(".totals").replaceChildren(...pairs);
    this.part(".hud").replaceChildren(...lines.map(([text, tone, cue]) => element("li", cue ? `${tone} cue` : tone, text)));
    this.drawShaft(place, slab, moment);
    this.drawLog(lock);
    const round = film.deadline === null ? "" : ` of ${film.deadline / 1000}`;
    this.part(".clock").textContent = `lock ${lock} · ${(this.time / 1000).toFixed(1)}${round} s`;
    this.scrub.value = String(this.time);
  }

  /**
   * Shows the last frame at or before a time.
   * @param {number} time
   * @returns {void}
   */
  seek(time) {
    this.time = Math.max(at(this.film.frames, 0)[0], Math.min(time, this.duration));
    this.frame = this.film.frames.findLastIndex((frame) => frame[0] <= this.time);
    this.draw();
  }

  /**
   * Pauses at a frame.
   * @param {number} frame
   * @returns {void}
   */
  show(frame) {
    this.setPlaying(false);
    this.frame = Math.max(0, Math.min(frame, this.film.frames.length - 1));
    this.time = at(this.film.frames, this.frame)[0];
    this.draw();
  }

  /**
   * The same at the reader's wish, which the address keeps.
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
    const found = this.film.frames.findIndex((_, frame) => this.lockOf(frame) >= lock);
    return found < 0 ? Infinity : found;
  }

  /**
   * @param {number} lock
   * @returns {void}
   */
  goToLock(lock) {
    this.step(this.frameOfLock(lock));
  }

  /**
   * Pauses at the next lock, or the one before.
   * @param {number} direction
   * @returns {void}
   */
  stepLock(direction) {
    this.goToLock(direction > 0 ? this.lockOf(this.frame) + 1 : this.lockOf(this.frame - 1));
  }

  /**
   * Pauses at the next wall event, or the one before, if there is one.
   * @param {number} direction
   * @returns {void}
   */
  stepWall(direction) {
    const frames = this.film.marks.filter(([, kind]) => kind === "wall" || kind === "broken").map(([frame]) => frame);
    const found = direction > 0 ? frames.find((it) => it > this.frame) : frames.findLast((it) => it < this.frame);
    if (found !== undefined) this.step(found);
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
    const { frames } = this.film;
    if (this.frame >= frames.length - 1) this.seek(0);
    let last = performance.now();
    let held = 0;
    /** @type {() => void} */
    const tick = () => {
      const now = performance.now();
      const passed = (now - last) * Number(this.speed.value);
      last = now;
      held -= passed;
      if (held <= 0) this.time = Math.min(this.time + passed, this.duration);
      while (held <= 0 && this.frame < frames.length - 1 && at(frames, this.frame + 1)[0] <= this.time) {
        const [time, , , , , moment] = at(frames, ++this.frame);
        if (moment?.hold) [held, this.time] = [moment.hold, time];
      }
      this.draw();
      if (this.frame < frames.length - 1) this.playing = requestAnimationFrame(tick);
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
   * @param {MouseEvent} event
   * @returns {void}
   */
  click(event) {
    const { film, frame, act } = event.target instanceof HTMLElement ? event.target.dataset : {};
    if (film !== undefined) this.load(Number(film));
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
    if (target.matches("input, select") || (event.key === " " && target.matches("button"))) return;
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
