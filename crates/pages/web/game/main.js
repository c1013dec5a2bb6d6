// The playtest: which screen is shown, and keeping and saving the career.
import { element, find } from "../dom.js";
import { drawCamp, focusSkill, setOwnedAside } from "./camp.js";
import { Engine } from "./engine.js";
import { isShortcut, keyName } from "./inputs.js";
import { RunScreen } from "./run.js";
import { Sound } from "./sound.js";
import { Store, randomHex } from "./store.js";

/** @type {{ key: string, seed: string | null, design: unknown, module: string }} */
const page = JSON.parse(find(document, "script").textContent ?? "{}");
/** @type {(id: string) => HTMLElement} */
const byId = (id) => find(document, `#${id}`);
const nameField = /** @type {HTMLInputElement} */ (byId("name"));
const remarkField = /** @type {HTMLTextAreaElement} */ (byId("remark"));

/**
 * Typing can leave half of a character, which no file can hold.
 * @param {string} text
 * @returns {string}
 */
const wellFormed = (text) => new TextDecoder().decode(new TextEncoder().encode(text));

class Playtest {
  /** @param {Engine} engine */
  constructor(engine) {
    this.engine = engine;
    this.store = new Store(page.key);
    this.sound = new Sound();
    this.run = new RunScreen(byId("run"), engine, this.sound, { store: (all) => this.keep(all), leave: () => this.showCamp() });
    /** The id and the name of the career that is open here. */
    this.career = { id: "", player: "" };
    /** Whether the browser has the career as it now stands, apart from any run that is under way. */
    this.isCareerStored = true;

    byId("newcomer").addEventListener("submit", (event) => {
      event.preventDefault();
      const seed = page.seed ?? String(parseInt(randomHex(1), 16));
      this.open({ id: randomHex(2), player: wellFormed(nameField.value.trim()), seed }, null);
    });
    byId("next").addEventListener("click", () => this.showRun(true));
    byId("save").addEventListener("click", () => this.saveFile());
    byId("to-file").addEventListener("click", () => {
      byId("file").scrollIntoView({ block: "center" });
      byId("save").focus();
    });
    byId("take-back").addEventListener("click", () => this.takeUp(this.career.id));
    byId("shop").addEventListener("click", ({ target }) => {
      const skill = target instanceof Element ? target.closest(".affordable") : null;
      if (skill) this.buy(Number(skill.getAttribute("data-skill")));
    });
    byId("sound").addEventListener("click", () => this.toggleSound());
    remarkField.addEventListener("input", () => {
      engine.ask("remark", { text: wellFormed(remarkField.value) });
      this.keep(true);
    });
    addEventListener("keydown", (event) => this.key(event));
    addEventListener("storage", () => this.yieldIfTaken());
    addEventListener("beforeunload", (event) => this.career.id && !byId("unstored").hidden && event.preventDefault());
    byId("unstored").hidden = this.store.works();
    this.showTitle();
  }

  /**
   * @param {"title" | "run" | "camp" | "elsewhere"} screen
   * @returns {void}
   */
  show(screen) {
    if (screen !== "run") this.run.abandon();
    document.querySelectorAll(".screen").forEach((it) => it.toggleAttribute("hidden", it.id !== screen));
    document.body.dataset.screen = screen;
    scrollTo(0, 0);
  }

  /** @returns {void} */
  showTitle() {
    const buttons = this.store.ids().map((id) => {
      const button = element("button", "primary", this.describe(id));
      button.addEventListener("click", () => this.takeUp(id));
      return button;
    });
    byId("careers").replaceChildren(...buttons);
    byId("begin").textContent = buttons.length > 0 ? "Begin another career" : "Begin";
    byId("begin").classList.toggle("primary", buttons.length === 0);
    this.show("title");
    (buttons[0] ?? nameField).focus({ preventScroll: true });
  }

  /**
   * @param {string} id
   * @returns {string}
   */
  describe(id) {
    try {
      /** @type {import("./engine.js").StoredCareer} */
      const { player, runs = [] } = JSON.parse(this.store.read(id, "career") ?? "");
      return `Go on as ${player}, at run ${runs.length + 1}`;
    } catch {
      return "A career that this browser has damaged";
    }
  }

  /**
   * Opens a stored career, as it stands now.
   * @param {string} id
   * @returns {void}
   */
  takeUp(id) {
    try {
      this.open(JSON.parse(this.store.read(id, "career") ?? ""), JSON.parse(this.store.read(id, "run") ?? "null"));
    } catch (error) {
      complain(`This career cannot be opened, and is left as it is: ${error instanceof Error ? error.message : error}.`);
    }
  }

  /**
   * @param {import("./engine.js").StoredCareer} career
   * @param {import("./engine.js").StoredRun | null} run
   * @returns {void}
   */
  open(career, run) {
    this.engine.ask("open", { design: page.design, career, run });
    this.career = career;
    this.store.claim(career.id);
    remarkField.value = career.remark ?? "";
    byId("problem").hidden = true;
    this.keep(true);
    const { runs, isInARun } = this.engine.ask("camp", {});
    if (isInARun || runs === 0) this.showRun(false);
    else this.showCamp();
  }

  /**
   * @param {boolean} mayStartAtOnce
   * @returns {void}
   */
  showRun(mayStartAtOnce) {
    const { runs } = this.engine.ask("camp", {});
    this.offerFile(byId("paused-file"), runs);
    this.show("run");
    this.run.enter(runs + 1, mayStartAtOnce);
  }

  /** @returns {void} */
  showCamp() {
    const camp = this.engine.ask("camp", {});
    drawCamp(byId("camp"), camp);
    setOwnedAside(byId("camp"));
    this.offerFile(byId("camp-file"), camp.runs);
    this.show("camp");
    // No button has the focus, so a key that was meant for the last piece buys nothing and starts nothing.
    byId("ending").focus({ preventScroll: true });
  }

  /**
   * @param {HTMLElement} place
   * @param {number} runs
   * @returns {void}
   */
  offerFile(place, runs) {
    place.append(byId("file"));
    byId("file").hidden = runs === 0;
    byId("file-runs").textContent = runs === 1 ? "1 finished run" : `${runs} finished runs`;
    byId("saved").textContent = "";
  }

  /**
   * @param {number} skill
   * @returns {void}
   */
  buy(skill) {
    if (this.yieldIfTaken()) return;
    this.engine.ask("buy", { skill });
    this.keep(true);
    this.sound.play("buy");
    drawCamp(byId("camp"), this.engine.ask("camp", {}));
  }

  /**
   * Stops playing here if another tab has taken the career up. Says whether one has.
   * @returns {boolean}
   */
  yieldIfTaken() {
    const isTaken = this.career.id !== "" && this.store.isTakenByAnotherTab(this.career.id);
    if (isTaken) this.show("elsewhere");
    return isTaken;
  }

  /**
   * Stores the run that is under way, and the rest of the career if the browser does not have that yet.
   * @param {boolean} hasCareerChanged
   * @returns {void}
   */
  keep(hasCareerChanged) {
    if (this.yieldIfTaken()) return;
    const { id } = this.career;
    if (hasCareerChanged || !this.isCareerStored) {
      this.isCareerStored = this.store.write(id, "career", JSON.stringify(this.engine.ask("storedCareer", {})));
    }
    // A run is of use only after the career that it follows.
    const isAllStored = this.isCareerStored && this.store.write(id, "run", JSON.stringify(this.engine.ask("storedRun", {})));
    if (byId("unstored").hidden !== isAllStored) byId("unstored").hidden = isAllStored;
  }

  /** @returns {void} */
  saveFile() {
    const name = this.career.player.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "career";
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([this.engine.ask("file", {})], { type: "application/json" }));
    link.download = `bottomwell-${name}-run-${this.engine.ask("camp", {}).runs}.json`;
    link.click();
    byId("saved").textContent = `Look for ${link.download} in your downloads, and send it to whoever gave you this game. You can play on, and send a longer one later.`;
  }

  /** @returns {void} */
  toggleSound() {
    this.sound.isOn = !this.sound.isOn;
    byId("sound").textContent = this.sound.isOn ? "Turn the sound off" : "Turn the sound on";
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {void}
   */
  key(event) {
    if (isShortcut(event) || event.target === nameField || event.target === remarkField) return;
    const name = keyName(event);
    if (name === "m" && !event.repeat) this.toggleSound();
    if (document.body.dataset.screen !== "camp" || event.repeat) return;
    const direction = { arrowleft: -1, arrowup: -1, arrowright: 1, arrowdown: 1 }[name];
    if (direction) focusSkill(byId("camp"), direction);
    else if (name === "n" || (name === "enter" && !(event.target instanceof HTMLButtonElement))) this.showRun(true);
    else return;
    event.preventDefault();
  }
}

/**
 * @param {string} text
 * @returns {void}
 */
function complain(text) {
  Object.assign(byId("problem"), { hidden: false, textContent: text });
}

addEventListener("error", ({ message }) => complain(`Something went wrong: ${message}`));
Engine.start(page.module).then(
  (engine) => new Playtest(engine),
  (error) => complain(`This browser cannot run the game, which needs WebAssembly: ${error}`),
);
