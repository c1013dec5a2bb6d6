// The card over a run that has not begun, or is paused. It teaches each thing when that first comes up.
import { element, find } from "../dom.js";
import { meaning } from "../well.js";
import { whenQuiet } from "./intent.js";

const TOOLS = ["drill", "bomb"];
/** A card that nobody asked for cannot be sent away for this long. */
const LEAST_READING_MS = 600;

/**
 * @param {import("./engine.js").Lesson} lesson
 * @returns {HTMLElement}
 */
function lessonItem({ topic, symbol, text }) {
  if (TOOLS.includes(topic)) return meaning("T", topic, text);
  return symbol ? meaning(symbol, "", text) : element("li", "plain", text);
}

export class Card {
  /** @param {HTMLElement} run The run's screen. */
  constructor(run) {
    this.run = run;
    this.root = find(run, "#paused");
    /** The topics that the player of this career has been taught. @type {Set<string>} */
    this.taught = new Set();
    /** What has come up in this run, by topic. @type {Map<string, import("./engine.js").Lesson>} */
    this.met = new Map();
  }

  /**
   * @param {import("../well.js").Backdrop} backdrop
   * @param {string[]} skills
   * @returns {void}
   */
  beginRun(backdrop, skills) {
    this.met.clear();
    this.run.classList.toggle("lacks-hold", !backdrop.hasHold);
    TOOLS.forEach((tool) => this.run.classList.add(`lacks-${tool}`));
    for (const list of this.run.querySelectorAll(".skills")) {
      list.toggleAttribute("hidden", skills.length === 0);
      find(list, "ul").replaceChildren(...skills.map((text) => element("li", "", text)));
    }
  }

  /**
   * Takes note of what has come up.
   * @param {import("./engine.js").Lesson[]} lessons
   * @returns {void}
   */
  meet(lessons) {
    const before = this.met.size;
    lessons.forEach((lesson) => this.met.set(lesson.topic, lesson));
    if (this.met.size > before) {
      TOOLS.forEach((tool) => this.run.classList.toggle(`lacks-${tool}`, !this.met.has(tool)));
      const ofThings = [...this.met.values()].filter(({ topic, symbol }) => symbol || TOOLS.includes(topic));
      find(this.run, ".help .meanings").replaceChildren(...ofThings.map(lessonItem));
    }
  }

  /** @returns {import("./engine.js").Lesson[]} */
  untaught() {
    return [...this.met.values()].filter(({ topic }) => !this.taught.has(topic));
  }

  /**
   * Shows what is new, or else all that has come up.
   * @param {{ hasBegun: boolean, hasShop: boolean, isUnasked: boolean }} how
   * @returns {void}
   */
  show({ hasBegun, hasShop, isUnasked }) {
    const news = this.untaught();
    const isLesson = news.length > 0 && this.taught.size > 0;
    this.root.classList.toggle("lesson", isLesson);
    this.root.dataset.news = news.map(({ topic }) => topic).join(" ");
    find(this.root, ".meanings").replaceChildren(...(isLesson ? news : [...this.met.values()]).map(lessonItem));
    find(this.root, "#why-paused").textContent = isLesson ? ": something new" : hasBegun ? " is paused" : "";
    find(this.root, "#resume").textContent = hasBegun ? "Go on" : "Start";
    find(this.root, "#stop").hidden = !hasBegun;
    find(this.root, "#to-shop").hidden = hasBegun || !hasShop;
    this.root.scrollTo(0, 0);
    this.root.inert = isUnasked;
    const offer = () => {
      this.root.inert = false;
      find(this.root, "#resume").focus({ preventScroll: true });
    };
    if (isUnasked) whenQuiet(LEAST_READING_MS, offer);
    else offer();
  }

  /**
   * Counts what it has shown as taught.
   * @returns {void}
   */
  dismiss() {
    for (const topic of this.met.keys()) this.taught.add(topic);
  }
}
