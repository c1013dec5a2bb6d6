// The one drawing of the well, for the playtest, the viewer and the report. It knows no rule of the game: the crate
// `scene` makes all that it draws and says. A cell's number is ten times its row, plus its column.
import { at, element, find, setText } from "./dom.js";

/**
 * @typedef {{ name: string, depth: number }} Landmark
 * @typedef {object} Backdrop
 * @property {number} height
 * @property {number} extraRows
 * @property {number | null} deadline
 * @property {number | null} pieceLimit
 * @property {boolean} hasHold
 * @property {boolean} hasEarth
 * @property {Record<string, [number, number][]>} shapes
 * @property {Landmark[]} walls
 * @property {Landmark[]} biomes
 * @property {[symbol: string, meaning: string][]} legend
 * @property {[tool: string, meaning: string][]} tools
 * @property {string[]} effects
 *
 * @typedef {{ look: string, title: string, hp: [number, number] | null, advice: string, blows: { text: string, hurts: boolean }[] }} Slab
 * @typedef {object} Scene
 * @property {number} time
 * @property {number} lock
 * @property {string} board
 * @property {string | null} piece
 * @property {number[]} cells
 * @property {number[]} landing
 * @property {string | null} armed
 * @property {string | null} forecast
 * @property {string | null} held
 * @property {string} queue
 * @property {string} score
 * @property {string} lines
 * @property {string} ore
 * @property {string} coins
 * @property {string} money
 * @property {number} depth
 * @property {number} camera
 * @property {number} biome
 * @property {Slab} slab
 * @property {{ tool: string, text: string, available: boolean }[]} tools
 * @property {string | null} purse
 * @property {{ text: string, isTopOut: boolean } | null} ending
 *
 * @typedef {{ board: string, cells: number[], blast: number[], rows: [row: number, fate: string][] }} Instant
 * @typedef {{ topic: string, tone: string, text: string, callout?: string }} Told
 * @typedef {{ lock: number, instant: Instant | null, told: Told[], marks?: number[] }} Story
 */

const COLUMNS = 10;
/** Biomes take this many looks in turn. */
const ROCKS = 6;
/** The rock reaches this many rows above the well, as well.css has it. */
const MAX_ROWS_SLID = 6;
const TOTALS = /** @type {const} */ (["score", "money", "lines", "ore", "coins"]);
/** Sizes in pixels. In a box that is lower than `low`, or slimmer than `slim`, the wall stands beside the well. */
const SIZES = { slim: 480, slimSide: 90, slimHeight: 580, leastSide: 58, mostSide: 112, sideHeight: 380, slab: 92, slabBeside: 170, clock: 22, low: 460, largestCell: 34 };

/** Some rows of cells. It touches only those that change. */
export class Grid {
  /**
   * @param {HTMLElement} root
   * @param {number} rows
   */
  constructor(root, rows) {
    this.cells = Array.from({ length: COLUMNS * rows }, () => element("div", ""));
    const fromTheTop = Array.from({ length: rows }, (_, i) => this.cells.slice(COLUMNS * (rows - 1 - i), COLUMNS * (rows - i)));
    root.replaceChildren(...fromTheTop.flat());
  }

  /**
   * @param {(cell: number) => [symbol: string | undefined, className: string]} lookOf
   * @returns {void}
   */
  paint(lookOf) {
    for (const [number, cell] of this.cells.entries()) {
      const [symbol = ".", className] = lookOf(number);
      if (cell.dataset.cell !== symbol) cell.dataset.cell = symbol;
      if (cell.className !== className) cell.className = className;
    }
  }

  /**
   * @param {Scene} scene
   * @param {number[]} marks
   * @returns {void}
   */
  drawScene({ board, piece, cells, landing, armed, ending }, marks) {
    const inPlay = ending ? "stuck" : `falling ${armed ?? ""}`;
    const below = armed === "bomb" ? "blast" : "ghost";
    /** @type {(cell: number) => string} */
    const overlay = (cell) => (landing.includes(cell) ? below : marks.includes(cell) ? "credited" : "");
    this.paint((cell) => (piece && cells.includes(cell) ? [piece, inPlay] : [board[cell], overlay(cell)]));
  }

  /**
   * @param {Instant} instant
   * @returns {void}
   */
  drawInstant({ board, cells, blast, rows }) {
    this.paint((cell) => {
      const fates = rows.filter(([row]) => row === Math.floor(cell / COLUMNS)).map(([, fate]) => fate);
      const marks = [fates.length > 0 && "full", ...fates, blast.includes(cell) && "blast", cells.includes(cell) && "landed"];
      return [board[cell], marks.filter(Boolean).join(" ")];
    });
  }
}

/**
 * A list item for a sentence.
 * @param {Told} told
 * @returns {HTMLElement}
 */
export function sentence({ topic, tone, text }) {
  return element("li", `told of-${topic} ${tone}`, text);
}

/**
 * A list item that shows a cell, and says what it does.
 * @param {string} symbol
 * @param {string} className
 * @param {string} text
 * @returns {HTMLElement}
 */
export function meaning(symbol, className, text) {
  const sample = element("div", className);
  sample.dataset.cell = symbol;
  return element("li", "", sample, text);
}

/**
 * A list item for each special cell and each tool of a run, which says what it does.
 * @param {Backdrop} backdrop
 * @returns {HTMLElement[]}
 */
export function legend(backdrop) {
  return [
    ...backdrop.legend.map(([symbol, text]) => meaning(symbol, "", text)),
    ...backdrop.tools.map(([tool, text]) => meaning("T", tool, text)),
  ];
}

/** The well with all that stands around it. It fills the box that it is given. */
export class Well {
  /**
   * @param {HTMLElement} box
   * @param {Backdrop} backdrop
   */
  constructor(box, backdrop) {
    this.box = box;
    this.backdrop = backdrop;
    /** One more than the board has, since a piece can turn above the top. */
    this.rows = backdrop.height + 1;
    this.grid = new Grid(this.part(".cells"), this.rows);
    /** What each part was last drawn from. @type {Map<string, string>} */
    this.drawn = new Map();
    /** @type {number | undefined} */
    this.camera = undefined;
    /** The cells that skills changed at the latest lock. @type {number[]} */
    this.marks = [];
    box.style.setProperty("--extra-rows", String(backdrop.extraRows));
    this.part(".hold").hidden = !backdrop.hasHold;
    box.querySelectorAll("[data-earth]").forEach((it) => it.toggleAttribute("hidden", !backdrop.hasEarth));
    this.callOut([]);
    this.fit();
  }

  /**
   * @param {string} selector
   * @returns {HTMLElement}
   */
  part(selector) {
    return find(this.box, selector);
  }

  /**
   * Gives the cells the largest whole size at which everything fits the box.
   * @returns {void}
   */
  fit() {
    const { clientWidth: width, clientHeight: height } = this.box;
    const isLow = height < SIZES.low && width > height;
    const isSlim = !isLow && width < SIZES.slim;
    const room = width - (isLow ? SIZES.slabBeside : 0);
    const across = (room - 2 * (isSlim ? SIZES.slimSide : SIZES.leastSide)) / COLUMNS;
    const down = (height - SIZES.clock - (isLow || isSlim ? 6 : SIZES.slab)) / this.rows;
    const cell = Math.max(6, Math.floor(Math.min(across, down, SIZES.largestCell)));
    const side = Math.floor(Math.min((room - COLUMNS * cell) / 2, isLow ? SIZES.leastSide : SIZES.mostSide));
    this.part(".pit").classList.toggle("low", isLow);
    this.part(".pit").classList.toggle("slim", isSlim);
    this.box.style.setProperty("--cell", `${cell}px`);
    this.box.style.setProperty("--side", `${side}px`);
    this.box.style.setProperty("--tall", `${Math.floor(Math.max(cell * this.rows, Math.min(down * this.rows, isSlim ? SIZES.slimHeight : SIZES.sideHeight)))}px`);
  }

  /**
   * Draws a part, unless it was last drawn from the same values.
   * @param {string} name
   * @param {unknown} values
   * @param {() => void} draw
   * @returns {void}
   */
  update(name, values, draw) {
    const key = JSON.stringify(values);
    if (this.drawn.get(name) !== key) draw();
    this.drawn.set(name, key);
  }

  /**
   * @param {Scene} scene
   * @param {Instant | null} instant A lock's instant, to show in place of the scene's own board.
   * @returns {void}
   */
  draw(scene, instant = null) {
    const { board, piece, cells, landing, armed, ending, held, queue, depth, camera, biome, slab, tools, purse } = scene;
    this.update("cells", instant ?? [board, piece, cells, landing, armed, ending, this.marks], () => {
      this.part(".cells").dataset.piece = piece ?? "";
      if (instant) this.grid.drawInstant(instant);
      else this.grid.drawScene(scene, this.marks);
    });
    this.update("trays", [held, queue], () => {
      this.part(".hold div").replaceChildren(...[...(held ?? "")].map((it) => this.mini(it)));
      this.part(".queue div").replaceChildren(...[...queue].map((it) => this.mini(it)));
      this.part(".queue").style.setProperty("--pieces", String(queue.length));
      this.part(".queue").hidden = queue === "";
    });
    this.update("totals", TOTALS.map((name) => scene[name]), () => TOTALS.forEach((name) => setText(this.part(`dd.${name}`), scene[name])));
    this.update("place", [depth, camera, biome], () => this.drawPlace(scene));
    this.update("slab", slab, () => this.drawSlab(slab));
    this.update("tools", [tools, purse, armed], () => this.drawTools(scene));
    this.update("ending", ending, () => {
      Object.assign(this.part(".ending"), { hidden: !ending, textContent: ending?.text ?? "" });
      this.part(".ending").classList.toggle("bad", ending?.isTopOut ?? false);
    });
    this.drawClock(scene);
  }

  /**
   * @param {string} piece
   * @returns {HTMLElement}
   */
  mini(piece) {
    const shape = this.backdrop.shapes[piece] ?? [];
    const top = Math.max(...shape.map(([, y]) => y));
    const cells = shape.map(([x, y]) => {
      const cell = element("div", "");
      cell.style.gridArea = `${1 + top - y} / ${1 + x}`;
      cell.dataset.cell = piece;
      return cell;
    });
    const mini = element("div", "mini", ...cells);
    mini.dataset.piece = piece;
    return mini;
  }

  /**
   * Shows the time and the pieces that are left. The bar is of whichever is nearer its end.
   * @param {Scene} scene
   * @returns {void}
   */
  drawClock({ time, lock }) {
    const { deadline, pieceLimit } = this.backdrop;
    const left = Math.min(deadline ? 1 - time / deadline : 1, pieceLimit ? 1 - lock / pieceLimit : 1);
    const seconds = deadline ? `${Math.ceil((deadline - time) / 1000)} s left` : `${Math.floor(time / 1000)} s`;
    const pieces = pieceLimit ? ` · pieces left: ${pieceLimit - lock}` : "";
    this.update("clock", [left.toFixed(3), seconds, pieces], () => {
      setText(this.part(".hourglass span"), seconds + pieces);
      this.part(".hourglass div").style.scale = `${left} 1`;
      this.part(".hourglass").classList.toggle("late", left < 0.15);
    });
  }

  /**
   * Shows the rock around the well, and a gauge that reaches to the last wall or past the depth.
   * @param {Scene} scene
   * @returns {void}
   */
  drawPlace({ depth, camera, biome }) {
    const { walls, biomes } = this.backdrop;
    const ahead = walls.filter((wall) => wall.depth <= depth + 40).map((wall) => wall.depth + 2);
    const deepest = Math.max(10 * (Math.floor(depth / 10) + 1), ...ahead);
    /** @type {(className: string, landmark: Landmark) => HTMLElement} */
    const placed = (className, { name, depth: where }) => {
      const made = element("div", className);
      made.style.top = `${(100 * where) / deepest}%`;
      Object.assign(made, { title: name, hidden: where > deepest });
      return made;
    };
    this.part(".gauge").replaceChildren(
      ...biomes.map((it, i) => placed(`stratum b${i % ROCKS}`, it)),
      ...walls.map((it) => placed(it.depth < depth ? "barrier passed" : "barrier", { ...it, name: `${it.name}, at depth ${it.depth}` })),
      placed("here", { name: "", depth }),
    );
    setText(this.part(".depth strong"), String(depth));
    setText(this.part(".depth small"), at(biomes, biome).name);
    this.part(".rock").className = `rock b${biome % ROCKS}`;
    this.part(".rock").style.setProperty("--camera", String(camera));
    // Sliding the rock, unlike moving its pattern, needs no painting at each frame.
    const rows = camera - (this.camera ?? camera);
    this.camera = camera;
    if (rows > 0 && rows <= MAX_ROWS_SLID) this.animate(".rock", { translate: [`0 calc(var(--cell) * ${rows})`, "0 0"] });
  }

  /**
   * @param {Slab} slab
   * @returns {void}
   */
  drawSlab({ look, title, hp, advice, blows }) {
    this.part(".slab").className = `slab ${look}`;
    setText(this.part(".slab strong"), title);
    setText(this.part(".slab p"), advice);
    this.part(".health").hidden = hp === null;
    if (hp) {
      this.part(".health div").style.scale = `${hp[0] / hp[1]} 1`;
      setText(this.part(".health span"), `${hp[0]} / ${hp[1]} HP`);
    }
    const items = blows.map(({ text, hurts }, i) =>
      element("li", hurts ? "hurts" : "", element("small", "", i === 0 ? "1 line" : `${i + 1} lines`), " ", text),
    );
    this.part(".blows").replaceChildren(...items);
  }

  /**
   * @param {Scene} scene
   * @returns {void}
   */
  drawTools({ tools, purse, armed }) {
    for (const card of /** @type {NodeListOf<HTMLElement>} */ (this.box.querySelectorAll(".side .tool"))) {
      const stock = tools.find(({ tool }) => tool === card.dataset.input);
      card.hidden = !stock;
      card.classList.toggle("available", stock?.available ?? false);
      card.classList.toggle("armed", armed === card.dataset.input);
      setText(find(card, "small"), stock?.text ?? "");
    }
    this.part(".purse").hidden = purse === null;
    setText(this.part(".purse dd"), purse ?? "");
  }

  /**
   * Puts a lock's few loudest words over the well, in place of any before.
   * @param {Told[]} told
   * @returns {void}
   */
  callOut(told) {
    const loud = told.filter((it) => it.callout);
    this.part(".callouts").replaceChildren(...loud.map(({ topic, tone, callout = "" }) => element("li", `${topic} ${tone}`, callout)));
  }

  /**
   * Rings the cells that skills have changed, until it is given others.
   * @param {number[]} cells
   * @returns {void}
   */
  mark(cells) {
    this.marks = cells;
  }

  /**
   * Lets the rows that a lock filled, or its blast, fade over the board.
   * @param {Instant} instant
   * @returns {void}
   */
  fadeOut(instant) {
    const fading = element("div", "cells fading");
    new Grid(fading, this.rows).drawInstant(instant);
    this.part(".flashes").replaceChildren(fading);
  }

  /**
   * Shakes the wall if a lock hurt it.
   * @param {Told[]} told
   * @returns {void}
   */
  shakeIfHit(told) {
    const hurts = told.some(({ topic, tone }) => ["wall", "broken"].includes(topic) && tone === "good");
    if (hurts) this.animate(".slab", { translate: ["0", "-5px", "5px", "-2px", "0"] });
  }

  /**
   * Moves a part for a moment, unless the reader has asked for less motion.
   * @param {string} selector
   * @param {PropertyIndexedKeyframes} keyframes
   * @returns {void}
   */
  animate(selector, keyframes) {
    if (!matchMedia("(prefers-reduced-motion)").matches) this.part(selector).animate(keyframes, { duration: 260, easing: "ease-out" });
  }
}
