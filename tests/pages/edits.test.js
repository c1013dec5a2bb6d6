// The workbench's edits: whatever happens meanwhile, a save changes what the designer changed and nothing else.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { edit, field, serveIn, settled } from "./bench.js";
import { binary, desk, read, write } from "./desk.js";

const ADDED = "add_ore_money_value";
const effect = (type, points) => ({ type, points });
const DESIGN = {
  timing: { piece_limit: 5 },
  money: { per_depth: 0 },
  walls: [{ id: "crust", name: "Crust", depth: 2, hp: 4, archetype: { type: "regen", regen_per_tick: 1, tick_interval: 2, clock: "locks" } }],
  skills: [
    { id: "a", name: "Axe", cost: 1, effects: [effect("add_ore_score_value", 1), effect("add_coin_score_value", 2)] },
    { id: "b", name: "Bolt", cost: 1, requires: ["a"], effects: [effect("add_coin_money_value", 1)] },
    { id: "c", name: "Cog", cost: 1, requires: ["b"] },
  ],
};
const FILES = {
  "plan.toml": "sweep = [{ games = 2, player = 'average' }]\ncheck = [{ metric = 'walls.crust.break_rate', min = 0 }]",
  "balance/design.json": JSON.stringify(DESIGN, null, 1),
  "balance/presets/hard.toml": "money.per_line = 7",
};

const shown = (preset) => JSON.parse(execFileSync(binary, ["balance", "show", "--format", "json", "--preset", preset], { cwd: desk, stdio: "pipe" }));
const answered = (page) => page.locator("body:not(.stale)[data-state]").waitFor();
const unfolded = (page) => page.evaluate(() => document.querySelectorAll("#numbers details").forEach((it) => (it.open = true)));
/** Does something that changes which fields there are. */
const reshaping = (page, act) => Promise.all([page.waitForResponse(/numbers$/), act()]).then(() => answered(page));

async function save(page) {
  await page.locator("#save").click();
  await page.locator("#confirm:visible").click();
  await page.locator("#count", { hasText: "(0)" }).waitFor();
  await answered(page);
}

/** A designer at the page and at a text editor. Each change of theirs is also kept as a function that makes it in some data. */
class Session {
  preset = "none";
  changes = { none: [], hard: [] };
  unusedTypes = ["add_coin_money_value"];
  latest = 10;

  constructor(page, bench, seed) {
    Object.assign(this, { page, bench, seed });
  }

  pick(all) {
    this.seed = (this.seed * 48271) % 2147483647;
    return all[this.seed % all.length];
  }

  /** The files as they are now, with the designer's changes. */
  expected() {
    const data = shown(this.preset);
    this.changes[this.preset].forEach(({ make }) => make(data, data.skills.find(({ id }) => id === "a")));
    return data;
  }

  did(name, make) {
    this.changes[this.preset].push({ name, make });
  }

  /** One of the first skill's effects as the page shows it, with its key. */
  someEffect() {
    const effects = this.expected().skills.find(({ id }) => id === "a").effects;
    const index = this.pick([...effects.keys()]);
    return index === undefined ? {} : { ...effects[index], key: `skills.a.effects.${index}` };
  }

  async editAnEffect() {
    const [{ type, key }, points] = [this.someEffect(), ++this.latest];
    if (!key) return;
    await field(this.page, `${key}.points`).fill(String(points));
    this.did("edit", (_, axe) => axe.effects.filter((it) => it.type === type).forEach((it) => (it.points = points)));
  }

  async addAnEffect() {
    if (this.hasAdded) return;
    this.hasAdded = true;
    await reshaping(this.page, () => this.page.locator('[data-add-item="skills.a.effects"]').click());
    this.did("add", (_, axe) => axe.effects.push(effect(ADDED, 1)));
  }

  async removeAnEffect() {
    const { type, key } = this.someEffect();
    if (!key) return;
    await reshaping(this.page, () => this.page.locator(`[data-remove="${key}"]`).click());
    this.did("remove", (_, axe) => (axe.effects = axe.effects.filter((it) => it.type !== type)));
  }

  async retypeTheWall() {
    if (this.expected().walls[0].archetype.type !== "regen" || this.hasRetyped) return;
    this.hasRetyped = true;
    await reshaping(this.page, () => this.page.getByLabel("Crust type").selectOption({ label: "timed" }));
    this.did("retype", ({ walls: [wall] }) => (wall.archetype = { type: "timed", timer_events: 16, clock: wall.archetype.clock, fail_mode: { type: "reset_hp" } }));
  }

  async removeASkillOrUndoThat() {
    const changes = this.changes[this.preset];
    if (changes.some(({ name }) => name === "remove Bolt")) {
      await reshaping(this.page, () => this.page.getByRole("button", { name: "↶ Bolt removed" }).click());
      this.changes[this.preset] = changes.filter(({ name }) => name !== "remove Bolt");
    } else if (this.expected().skills.some(({ id }) => id === "b")) {
      await reshaping(this.page, () => this.page.getByRole("button", { name: "Remove Bolt", exact: true }).click());
      this.did("remove Bolt", (data) => {
        data.skills = data.skills.filter(({ id }) => id !== "b");
        data.skills.find(({ id }) => id === "c").requires = ["a"];
      });
    }
  }

  async useATextEditor() {
    const data = JSON.parse(read("balance/design.json"));
    const { effects = [] } = data.skills.find(({ id }) => id === "a");
    this.pick([
      () => effects.length > 0 && (this.pick(effects).points = ++this.latest),
      () => this.unusedTypes.length > 0 && effects.unshift(effect(this.unusedTypes.pop(), 3)),
      () => effects.splice(this.pick([0, 1]), 1),
      () => (data.walls[0].archetype.clock = this.pick(["locks", "clears"])),
    ])();
    data.money.per_depth = ++this.latest;
    write("balance/design.json", JSON.stringify(data, null, 1));
    await this.page.locator(`[data-key="money.per_depth"][data-saved="${this.latest}"]`).waitFor({ state: "attached" });
  }

  async restart() {
    await Promise.all([this.page.waitForResponse(/keep$/), this.page.locator("#player").selectOption("")]);
    await this.page.close();
    await this.bench.stop();
    await this.bench.start("--port", "0", "--preset", this.preset);
    this.page = await this.bench.open();
  }

  async changeThePreset() {
    this.preset = this.preset === "none" ? "hard" : "none";
    await Promise.all([this.page.waitForEvent("load"), this.page.locator("#preset").selectOption(this.preset)]);
  }

  async discard() {
    if (await this.page.locator("#discard").isDisabled()) return;
    await this.page.locator("#discard").click();
    await this.page.locator("#confirm").click();
    this.changes[this.preset] = [];
  }

  async saveAndCheck() {
    const [expected, base] = [this.expected(), shown("none")];
    if (await this.page.locator("#save").isEnabled()) await save(this.page);
    assert.deepEqual(shown(this.preset), expected);
    if (this.preset !== "none") assert.deepEqual(shown("none"), base);
    this.changes[this.preset] = [];
  }
}

// EDIT_SEQUENCES plays more of them.
for (let seed = 1; seed <= Number(process.env.EDIT_SEQUENCES ?? 6); seed++) {
  test(`a save changes only what was edited, in random sequence ${seed}`, (t) =>
    serveIn(FILES, async (page, bench) => {
      const session = new Session(page, bench, seed * 7919);
      const steps = ["editAnEffect", "addAnEffect", "removeAnEffect", "retypeTheWall", "removeASkillOrUndoThat", "restart", "changeThePreset"];
      const often = ["useATextEditor", "useATextEditor", "useATextEditor", "editAnEffect", "removeASkillOrUndoThat"];
      const sequence = Array.from({ length: 12 }, () => session.pick([...steps, ...often, "discard"]));
      t.diagnostic(sequence.join(" "));
      for (const step of [...sequence, "saveAndCheck", "changeThePreset", "saveAndCheck"]) {
        await answered(session.page);
        await unfolded(session.page);
        await session[step]();
      }
    }));
}

test("an editor's change that comes just before a save is kept, and one that takes away what was edited is told", () =>
  serveIn(FILES, async (page) => {
    await unfolded(page);
    await reshaping(page, () => page.locator('[data-add-item="skills.a.effects"]').click());
    write("balance/design.json", read("balance/design.json").replace('"points": 2', '"points": 45'));
    await save(page);
    assert.deepEqual(shown("none").skills.find(({ id }) => id === "a").effects.map(({ points }) => points), [1, 45, 1]);

    await edit(page, "skills.c.ranks", "2");
    write("balance/design.json", JSON.stringify({ ...DESIGN, skills: DESIGN.skills.slice(0, 2) }));
    await page.locator("#dropped", { hasText: "no longer have Cog" }).waitFor();
    await page.locator("#count", { hasText: "(0)" }).waitFor();
  }));

test("a draft stays with its design and with its open tab, and a damaged one is named", () =>
  serveIn(FILES, async (page, { open, start, addresses }) => {
    await Promise.all([page.waitForResponse(/keep$/), edit(page, "walls.crust.hp", "9")]);
    write(".bottomwell/edits/torn.json", '{"edits": [["walls');
    await start("--port", "0");
    for (const address of [addresses[0].replace("127.0.0.1", "localhost"), addresses[1]]) {
      const other = await open(address);
      assert.equal(await other.locator("#count").textContent(), "(0)");
      assert.match(await other.locator("#restored").innerText(), /^The edits in .*torn\.json are damaged/);
    }
    await page.bringToFront();
    await Promise.all([page.waitForEvent("load"), page.locator("#preset").selectOption("hard")]);
    await settled(page);
    assert.equal(await page.locator("#count").textContent(), "(0)");
    assert.match(await page.locator("#restored").innerText(), /Unsaved edits are kept for balance \+ plan\.toml\./);
    assert.equal(await field(await open(addresses[0]), "walls.crust.hp").inputValue(), "9");
  }));

test("what cannot be played is neither saved nor opened, and each refusal is said where it is met", () =>
  serveIn(FILES, async (page) => {
    const refusal = async (button) => {
      await page.locator(button).click();
      const words = await page.locator("#dialog:has(#account:not(:empty))").innerText();
      await page.keyboard.press("Escape");
      return words;
    };
    const add = (name, number) => page.locator("#new-name").fill(name).then(() => page.locator("#new-number").fill(number)).then(() => page.keyboard.press("Enter"));
    await unfolded(page);
    await page.getByRole("button", { name: "Remove Crust" }).click();
    await page.locator("body[data-state=invalid]").waitFor();
    assert.match(await refusal("#save"), /cannot be saved.*crust/s);
    await reshaping(page, () => page.getByRole("button", { name: "↶ Crust removed" }).click());

    await page.getByRole("button", { name: "Add a wall…" }).click();
    await add("Twin", "2");
    await page.locator("#refusal", { hasText: "depth" }).waitFor();
    assert.equal(await page.locator("#new-name").inputValue(), "Twin");
    await page.keyboard.press("Escape");

    await page.getByRole("button", { name: "Add a skill…" }).click();
    await reshaping(page, () => add("Zeal", "5"));
    const points = field(page, "skills.zeal.effects.0.points");
    assert.ok(await points.evaluate((it) => it.getBoundingClientRect().bottom < innerHeight && it.getBoundingClientRect().top > 0));
    await points.fill("7");
    await page.locator(".field:has(.capped)", { has: points, hasText: "add up to 7 of this, but the cap on extra pay for ore is 2" }).waitFor();
    await points.hover();
    await page.mouse.wheel(0, 100);
    await page.waitForTimeout(200);
    assert.equal(await points.inputValue(), "7");

    await edit(page, "walls.crust.hp", "0");
    assert.match(await refusal("#play"), /cannot be played.*walls\.crust\.hp/s);
    await page.locator("#find").fill("no such thing");
    await page.locator("#unmatched").waitFor();
  }));
