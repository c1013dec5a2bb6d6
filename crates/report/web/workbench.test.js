// The workbench's main journeys.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { HOSTILE, binary, browser, desk, read, run, table, write } from "./desk.js";

const PLAN = `title = "${HOSTILE}"
sweep = [{ games = 200, player = "average" }]
campaign = [{ campaigns = 30, runs = 20 }]
check = [{ name = "roots is hard", experiment = "sweep", metric = "walls.roots.break_rate", max = 0.9 }]
tune = { "walls.roots.hp" = "14..50:4" }`;

/** Runs a test on a fresh workbench, whose page must throw nothing and ask no other site for anything. */
async function serve(use) {
  rmSync(join(desk, "balance"), { recursive: true, force: true });
  write("plan.toml", PLAN);
  const server = spawn(binary, ["serve", "plan.toml"], { cwd: desk, stdio: ["ignore", "pipe", "ignore"] });
  const address = String(await once(server.stdout, "data")).trim();
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, colorScheme: "dark" });
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
  const open = async () => {
    const page = await context.newPage();
    await page.goto(address);
    await settled(page);
    return page;
  };
  try {
    await use(await open(), { open, server });
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
    server.kill();
  }
}

const settled = (page) => page.locator("body[data-state=settled]").waitFor();
const price = (page) => page.locator("#price").click().then(() => page.getByRole("button", { name: "Start" }).click());
const field = (page, key) => page.locator(`[data-key="${key}"]`);

async function edit(page, key, value) {
  await page.locator("#find").fill(key);
  await field(page, key).fill(value);
}

test("an edit is answered as the command line answers it, and is never shown old figures as new", () =>
  serve(async (page) => {
    assert.equal(await page.locator("h1").textContent(), HOSTILE);
    assert.equal(await page.locator(".lights .tag").textContent(), "fail");
    assert.deepEqual(await page.evaluate(() => [document.documentElement.scrollWidth, document.documentElement.scrollHeight]), [1280, 720]);
    const isGreyAtOnce = await field(page, "walls.roots.hp").evaluate((input) => {
      input.value = "40";
      input.dispatchEvent(new Event("input", { bubbles: true }));
      return document.body.matches(".stale");
    });
    assert.ok(isGreyAtOnce);
    await settled(page);
    assert.equal(await page.locator(".lights .tag").textContent(), "pass");
    assert.match(await page.locator("[data-payback=refinery1]").textContent(), /\d/);

    await page.locator("#command").press("Enter");
    run((await page.locator("#details").textContent()).replace("bottomwell ", ""));
    await page.keyboard.press("Escape");
    const drawn = page.locator("figure", { hasText: "Runs that break each wall" }).locator(".row");
    const rates = await drawn.evaluateAll((all) => all.map((it) => Number(it.dataset.value)));
    assert.deepEqual(rates, table("out/sweep/wall_summary.csv").map((row) => Number(row.break_rate)));

    const [download] = await Promise.all([page.waitForEvent("download"), page.locator("#report").click()]);
    assert.match(readFileSync(await download.path(), "utf8"), /Living Roots HP from 14 to 40/);
    const [game] = await Promise.all([page.context().waitForEvent("page"), page.getByRole("link", { name: "stuck at Living Roots" }).first().click()]);
    await game.goto(`${game.url()}#lock=end`);
    await game.locator(".slab", { hasText: /^Living Roots\d+ \/ 40 HP/ }).waitFor();
  }));

test("a bad value gets the loader's message, and edits outlast a reload but stay in their tab", () =>
  serve(async (page, { open }) => {
    await edit(page, "walls.roots.hp", "0");
    await page.locator(".mistake", { hasText: "must be" }).waitFor();
    assert.match(await page.locator("#status").textContent(), /last good answer/);
    assert.ok((await page.locator(".stale #answer figure").count()) > 0);
    await field(page, "walls.roots.hp").fill("20");
    await edit(page, "money.per_line", "2");
    await page.reload();
    await settled(page);
    const other = await open();
    assert.deepEqual([await page.locator("#count").textContent(), await other.locator("#count").textContent()], ["(2)", "(0)"]);
    await page.locator("#only-changed").check();
    await page.getByRole("button", { name: /^Undo money.per_line/ }).press("Enter");
    assert.deepEqual([await field(page, "money.per_line").inputValue(), await field(page, "walls.roots.hp").inputValue()], ["1", "20"]);
  }));

test("saving shows the diff, and an edit in a text editor shows up by itself", () =>
  serve(async (page) => {
    await edit(page, "walls.roots.hp", "21");
    await page.locator("#save").click();
    await page.locator("#details", { hasText: "+hp = 21" }).waitFor();
    await page.keyboard.press("Enter");
    await page.locator("#count", { hasText: "(0)" }).waitFor();
    write("balance/rules.toml", read("balance/rules.toml").replace("hp = 21", "hp = 33").replace("Living Roots", HOSTILE));
    await page.locator('[data-key="walls.roots.hp"][value="33"]').waitFor({ state: "attached" });
    await settled(page);
    assert.equal(await page.locator("b").count(), 0);
  }));

test("a search that is cancelled stops on the server, and edits nothing", () =>
  serve(async (page) => {
    for (const start of [() => price(page), () => page.locator("#tune").click()]) {
      const asked = page.waitForResponse((reply) => reply.url().endsWith("/search"));
      await start();
      const { tab } = (await asked).request().postDataJSON();
      const cancelled = page.waitForResponse((reply) => reply.url().endsWith("/cancel"));
      await page.keyboard.press("Escape");
      assert.deepEqual(await (await cancelled).json(), { stopped: true });
      const later = await page.request.post(`${page.url()}search`, { data: { tab } });
      assert.match((await later.json()).error, /was stopped/);
      assert.equal(await page.locator(".changed").count(), 0);
    }
  }));

test("seven tabs all settle", () =>
  serve(async (first, { open }) => {
    const pages = [first, ...(await Promise.all(Array.from({ length: 6 }, open)))];
    await Promise.all(pages.map((page, nth) => edit(page, "walls.roots.hp", String(20 + nth))));
    await Promise.all(pages.map(settled));
  }));

test("what price and tune find can be taken as edits", () =>
  serve(async (page) => {
    await page.locator("#tune").click();
    await page.getByRole("button", { name: "Take as edits" }).click();
    await settled(page);
    assert.equal(await page.locator(".lights .tag").textContent(), "pass");
    await price(page);
    await page.getByRole("button", { name: "Take as edits" }).click();
    assert.ok((await page.locator(".costs .changed").count()) > 10);
  }));

test("a tab that has lost its server says so", () =>
  serve(async (page, { server }) => {
    server.kill();
    await page.locator("#lost").waitFor();
    await page.locator("body.stale").waitFor();
  }));

test("Play opens the design as it is edited, at a stage, and its address keeps that meaning", () =>
  serve(async (page) => {
    await page.locator("#find").fill("round_ms");
    await edit(page, "timing.round_ms", "45000");
    await page.locator("#play").click();
    await page.keyboard.type("12");
    const [game] = await Promise.all([page.context().waitForEvent("page"), page.keyboard.press("Enter")]);
    await edit(page, "timing.round_ms", "30000");
    await game.reload();
    assert.match(await game.locator("#title").innerText(), /You begin with \d+ skills, .*Hardpan broken/);
    await game.locator("#name").fill("me");
    await game.keyboard.press("Enter");
    assert.equal(await game.locator(".hourglass").innerText(), "45 s left");
  }));
