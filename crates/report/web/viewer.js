// Plays the frames that the core produced. It knows no rule of the game.

/**
 * @typedef {[time: number, scene: number, piece: string | null, cells: number[], ghost: number[]]} Frame
 * @typedef {[board: number, hud: number, held: string | null, queue: string, lock: number, totals: string[]]} Scene
 * @typedef {[health: number | null, lines: [text: string, tone: string, cue: boolean][]]} Hud
 * @typedef {object} Film
 * @property {string} note
 * @property {number} height
 * @property {number | null} deadline
 * @property {string[]} effects
 * @property {Record<string, string>} colors By cell symbol.
 * @property {Record<string, [number, number][]>} shapes By piece.
 * @property {string[]} boards Cell symbols from the bottom row up.
 * @property {Hud[]} huds
 * @property {Scene[]} scenes
 * @property {Frame[]} frames
 * @property {[frame: number, kind: string, text: string][]} marks
 */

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
    /** @type {Film[]} */
    this.films = JSON.parse(this.part("script").textContent ?? "[]");
    this.film = at(this.films, 0);
    this.scrub = /** @type {HTMLInputElement} */ (this.part(".scrub"));
    this.speed = /** @type {HTMLSelectElement} */ (this.part(".speed"));
    this.frame = 0;
    this.time = 0;
    /** The pending animation frame while playing, or 0. */
    this.playing = 0;
    this.scrub.addEventListener("input", () => this.seek(Number(this.scrub.value)));
    root.addEventListener("click", (event) => this.click(event));
    (root.closest(".alone") ? document.body : root).addEventListener("keydown", (event) => this.key(event));
    this.load(0);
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
    this.root.querySelectorAll("[data-film]").forEach((button, i) => button.setAttribute("aria-pressed", String(i === index)));
    this.part(".well").replaceChildren(...Array.from({ length: 10 * film.height }, () => element("div", "")));
    this.part(".well").style.background = film.colors["."] ?? "";
    this.part(".about").textContent = film.note;
    this.part(".effects").replaceChildren(...film.effects.map((text) => element("li", "", text)));
    this.part(".marks").replaceChildren();
    for (const [frame, kind, text] of film.marks) {
      const mark = element("span", `mark ${kind}`);
      Object.assign(mark.dataset, { frame, tip: text });
      mark.style.left = `${(100 * at(film.frames, frame)[0]) / Math.max(1, this.duration)}%`;
      this.part(".marks").append(mark);
    }
    this.scrub.max = String(this.duration);
    this.step(0);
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
    const [, scene, piece, cells, ghost] = at(film.frames, this.frame);
    const [board, hud, held, queue, lock, totals] = at(film.scenes, scene);
    const [health, lines] = at(film.huds, hud);
    const well = this.part(".well");
    well.style.setProperty("--ghost", film.colors[piece ?? "."] ?? "");
    for (const [i, cell] of /** @type {HTMLElement[]} */ ([...well.children]).entries()) {
      const index = (film.height - 1 - Math.floor(i / 10)) * 10 + (i % 10);
      const symbol = (cells.includes(index) ? piece : at(film.boards, board)[index]) ?? ".";
      cell.className = symbol === "." && ghost.includes(index) ? "ghost" : "";
      cell.style.background = film.colors[symbol] ?? "";
      cell.textContent = GLYPHS[symbol] ?? "";
      cell.dataset.cell = symbol;
    }
    this.part(".hold").replaceChildren(...[...(held ?? "")].map((it) => this.mini(it)));
    this.part(".queue").replaceChildren(...[...queue].map((it) => this.mini(it)));
    const pairs = TOTALS.map((name, i) => element("div", "", element("dt", "", name), element("dd", "", at(totals, i))));
    this.part(".totals").replaceChildren(...pairs);
    this.part(".hud").replaceChildren(...lines.map(([text, tone, cue]) => element("li", cue ? `${tone} cue` : tone, text)));
    this.part(".health").hidden = health === null;
    this.part(".health div").style.width = `${100 * (health ?? 0)}%`;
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
    this.time = Math.max(0, Math.min(time, this.duration));
    this.frame = this.film.frames.findLastIndex((frame) => frame[0] <= this.time);
    this.draw();
  }

  /**
   * Pauses at a frame.
   * @param {number} frame
   * @returns {void}
   */
  step(frame) {
    this.setPlaying(false);
    this.frame = Math.max(0, Math.min(frame, this.film.frames.length - 1));
    this.time = at(this.film.frames, this.frame)[0];
    this.draw();
  }

  /**
   * Pauses at the next lock, or the one before.
   * @param {number} direction
   * @returns {void}
   */
  stepLock(direction) {
    /** @type {(frame: Frame) => number} */
    const lockOf = (frame) => at(this.film.scenes, frame[1])[4];
    const wanted = lockOf(at(this.film.frames, direction > 0 ? this.frame : this.frame - 1)) + Math.max(direction, 0);
    const found = this.film.frames.findIndex((frame) => lockOf(frame) >= wanted);
    this.step(found < 0 ? Infinity : found);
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
    if (this.time >= this.duration) this.seek(0);
    let last = performance.now();
    /** @type {() => void} */
    const tick = () => {
      const now = performance.now();
      this.seek(this.time + (now - last) * Number(this.speed.value));
      last = now;
      if (this.time < this.duration) this.playing = requestAnimationFrame(tick);
      else this.setPlaying(false);
    };
    this.playing = requestAnimationFrame(tick);
  }

  /**
   * @param {MouseEvent} event
   * @returns {void}
   */
  click(event) {
    const { film, frame, act } = event.target instanceof HTMLElement ? event.target.dataset : {};
    if (film !== undefined) this.load(Number(film));
    else if (frame !== undefined) this.step(Number(frame));
    else if (act === "play") this.setPlaying(!this.playing);
    else if (act !== undefined) this.stepLock(act === "on" ? 1 : -1);
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {void}
   */
  key(event) {
    /** @type {(direction: number) => void} */
    const sideways = (direction) => (event.shiftKey ? this.step(this.frame + direction) : this.stepLock(direction));
    /** @type {(by: number) => void} */
    const faster = (by) => void (this.speed.value = at([...this.speed.options], this.speed.selectedIndex + by).value);
    /** @type {Record<string, () => void>} */
    const actions = {
      " ": () => this.setPlaying(!this.playing),
      ArrowLeft: () => sideways(-1),
      ArrowRight: () => sideways(1),
      ArrowUp: () => faster(1),
      ArrowDown: () => faster(-1),
      PageUp: () => this.seek(this.time - 5000),
      PageDown: () => this.seek(this.time + 5000),
      Home: () => this.step(0),
      End: () => this.step(Infinity),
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
