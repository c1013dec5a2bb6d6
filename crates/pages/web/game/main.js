// The playtest: which screen is shown, and keeping and saving the career.
import { find } from "../dom.js";
import { drawCamp, fitShop, focusSkill, setOwnedAside } from "./camp.js";
import { CareerList, wellFormed } from "./careers.js";
import { Engine } from "./engine.js";
import { askFirst, guardButtons, isSpokenFor } from "./intent.js";
import { KeyboardDialog } from "./keyboard.js";
import { Settings, isShortcut } from "./keys.js";
import { RunScreen } from "./run.js";
import { Sound } from "./sound.js";
import { Store, randomHex } from "./store.js";

/** @type {{ key: string, seed: string | null, design: unknown, repeat: import("./keys.js").Repeat, maxBytes: number, module: string }} */
const page = JSON.parse(find(document, "script").textContent ?? "{}");
/** @type {(id: string) => HTMLElement} */
const byId = (id) => find(document, `#${id}`);
const nameField = /** @type {HTMLInputElement} */ (byId("name"));
const remarkField = /** @type {HTMLTextAreaElement} */ (byId("remark"));
const fileField = /** @type {HTMLInputElement} */ (byId("carried"));
/** @type {(selector: string, deed: () => void) => void} */
const onClick = (selector, deed) => document.querySelectorAll(selector).forEach((it) => it.addEventListener("click", deed));
/** @type {(error: unknown) => unknown} */
const reason = (error) => (error instanceof Error ? error.message : error);

class Playtest {
  /** @param {Engine} engine */
  constructor(engine) {
    this.engine = engine;
    this.store = new Store(page.key);
    this.settings = new Settings(page.repeat);
    guardButtons(this.settings);
    this.sound = new Sound(this.settings);
    this.run = new RunScreen(byId("run"), engine, this.settings, this.sound, { store: (all) => this.keep(all), leave: () => this.showCamp() });
    this.list = new CareerList(byId("title"), this.store, (slot) => this.takeUp(slot));
    /** Where the career that is open here is stored, and whose it is. */
    this.career = { slot: "", player: "" };
    /** Whether the browser has the career as it now stands, apart from any run that is under way. */
    this.isCareerStored = true;

    byId("newcomer").addEventListener("submit", (event) => {
      event.preventDefault();
      const seed = page.seed ?? String(parseInt(randomHex(1), 16));
      const id = randomHex(2);
      this.open(id, { id, player: wellFormed(nameField.value.trim()), seed }, null);
      nameField.value = "";
    });
    const keyboard = new KeyboardDialog(/** @type {HTMLDialogElement} */ (byId("keyboard")), this.settings);
    onClick(".set-keys", () => keyboard.open());
    onClick(".sound-switch", () => this.toggleSound());
    onClick(".to-title", () => this.showTitle());
    onClick("#next", () => this.showRun(true));
    onClick("#undo", () => this.shop(() => engine.ask("undo", {})));
    onClick("#save", () => this.saveFile());
    onClick("#to-file", () => {
      byId("file").scrollIntoView({ block: "center" });
      byId("save").focus();
    });
    onClick("#take-back", () => this.takeUp(this.career.slot));
    onClick("#carry", () => fileField.click());
    fileField.addEventListener("change", () => this.readFile());
    byId("shop").addEventListener("click", ({ target }) => {
      const skill = target instanceof Element ? target.closest(".affordable") : null;
      if (skill) this.shop(() => engine.ask("buy", { skill: Number(skill.getAttribute("data-skill")) }));
    });
    remarkField.addEventListener("input", () => {
      engine.ask("remark", { text: wellFormed(remarkField.value) });
      this.keep(true);
    });
    addEventListener("keydown", (event) => this.key(event));
    addEventListener("storage", () => this.yieldIfTaken());
    addEventListener("resize", () => fitShop(byId("camp")));
    addEventListener("beforeunload", (event) => this.career.slot && !byId("unstored").hidden && event.preventDefault());
    byId("unstored").hidden = this.store.works();
    this.settings.show();
    this.showTitle();
  }

  /**
   * @param {"title" | "run" | "camp" | "elsewhere"} screen
   * @returns {void}
   */
  show(screen) {
    if (screen !== "run") this.run.abandon();
    byId("problem").hidden = true;
    document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
    document.querySelectorAll(".screen").forEach((it) => it.toggleAttribute("hidden", it.id !== screen));
    document.body.dataset.screen = screen;
    scrollTo(0, 0);
  }

  /** @returns {void} */
  showTitle() {
    const leave = () => {
      this.career = { slot: "", player: "" };
      this.show("title");
      this.list.draw();
    };
    if (this.career.slot && !byId("unstored").hidden) askFirst("This browser has not stored your career. Leave it all the same?", "Leave it", leave);
    else leave();
  }

  /**
   * Opens a stored career, as it stands now.
   * @param {string} slot
   * @returns {void}
   */
  takeUp(slot) {
    const career = this.store.read(slot, "career");
    if (career === null) {
      this.showTitle();
      return complain("That career has been deleted.");
    }
    try {
      this.open(slot, JSON.parse(career), JSON.parse(this.store.read(slot, "run") ?? "null"));
    } catch (error) {
      complain(`This career cannot be opened, and is left as it is: ${reason(error)}.`);
    }
  }

  /**
   * Goes on with the career in the file that the player has chosen.
   * @returns {Promise<void>}
   */
  async readFile() {
    const [file] = fileField.files ?? [];
    if (!file) return;
    try {
      if (file.size > page.maxBytes) throw new Error("it is larger than any career");
      const career = this.engine.ask("read", { design: page.design, seed: page.seed, text: await file.text() });
      const { slot, isThere } = this.list.placeFor(career);
      if (isThere) complain(`This browser already has every run in ${file.name}, so nothing was changed. Choose the career from the list.`);
      else this.open(slot, career, null);
    } catch (error) {
      complain(`${file.name} cannot be opened, since ${reason(error)}. Nothing was changed.`);
    }
    fileField.value = "";
  }

  /**
   * @param {string} slot
   * @param {import("./engine.js").StoredCareer} career
   * @param {import("./engine.js").StoredRun | null} run
   * @returns {void}
   */
  open(slot, career, run) {
    this.engine.ask("open", { design: page.design, career, run });
    this.career = { slot, player: career.player };
    this.store.claim(slot);
    this.run.card.taught = new Set(this.store.read(slot, "taught")?.match(/\S+/g));
    remarkField.value = career.remark ?? "";
    this.keep(true);
    const { runs, isInARun } = this.engine.ask("camp", {});
    if (isInARun || runs.length === 0) this.showRun(false);
    else this.showCamp();
  }

  /**
   * @param {boolean} mayStartAtOnce
   * @returns {void}
   */
  showRun(mayStartAtOnce) {
    const { runs } = this.engine.ask("camp", {});
    this.offerFile(byId("paused-file"), runs.length);
    this.show("run");
    this.run.enter(runs.length + 1, mayStartAtOnce);
  }

  /** @returns {void} */
  showCamp() {
    const camp = this.engine.ask("camp", {});
    drawCamp(byId("camp"), camp);
    setOwnedAside(byId("camp"));
    this.offerFile(byId("camp-file"), camp.runs.length);
    this.show("camp");
    fitShop(byId("camp"));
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
   * @param {() => void} deal A purchase, or the undoing of one.
   * @returns {void}
   */
  shop(deal) {
    if (this.yieldIfTaken()) return;
    deal();
    this.keep(true);
    this.sound.play("buy");
    drawCamp(byId("camp"), this.engine.ask("camp", {}));
  }

  /**
   * Stops playing here if another tab has taken the career up. Says whether one has.
   * @returns {boolean}
   */
  yieldIfTaken() {
    const isTaken = this.career.slot !== "" && this.store.isTakenByAnotherTab(this.career.slot);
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
    const { slot } = this.career;
    if (hasCareerChanged || !this.isCareerStored) {
      this.isCareerStored = this.store.write(slot, "career", JSON.stringify(this.engine.ask("storedCareer", {})));
      this.store.write(slot, "taught", [...this.run.card.taught].join(" "));
    }
    // A run is of use only after the career that it follows.
    const isAllStored = this.isCareerStored && this.store.write(slot, "run", JSON.stringify(this.engine.ask("storedRun", {})));
    if (byId("unstored").hidden !== isAllStored) byId("unstored").hidden = isAllStored;
  }

  /** @returns {void} */
  saveFile() {
    const name = this.career.player.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "career";
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([this.engine.ask("file", {})], { type: "application/json" }));
    link.download = `bottomwell-${name}-run-${this.engine.ask("camp", {}).runs.length}.json`;
    link.click();
    byId("saved").textContent = `Look for ${link.download} in your downloads, and send it to whoever gave you this game. You can play on, here or from that file on another device, and send a longer one later.`;
  }

  /** @returns {void} */
  toggleSound() {
    this.settings.hasSound = !this.settings.hasSound;
    this.settings.save();
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {void}
   */
  key(event) {
    if (isShortcut(event) || isSpokenFor(event) || event.repeat) return;
    const action = this.settings.actionOf(event);
    if (action === "sound") this.toggleSound();
    if (document.body.dataset.screen !== "camp") return;
    const direction = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    const isOnAControl = event.target instanceof Element && event.target.matches("button, summary");
    if (direction) focusSkill(byId("camp"), direction);
    else if (action === "next" || (event.key === "Enter" && !isOnAControl)) this.showRun(true);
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
  scrollTo(0, 0);
}

addEventListener("error", ({ message }) => complain(`Something went wrong: ${message}`));
Engine.start(page.module).then(
  (engine) => new Playtest(engine),
  (error) => complain(`This browser cannot run the game, which needs WebAssembly: ${error}`),
);
