// The workbench's main journeys.
import assert from "node:assert/strict";
import { test } from "node:test";
import { edit, field, serveIn, settled } from "./bench.js";
import { HOSTILE, chromiumOnly, download, read, retype, run, table, write } from "./desk.js";

const PLAN = `title = "${HOSTILE}"
sweep = [{ games = 200, player = "average" }]
campaign = [{ campaigns = 30, runs = 20 }]
check = [{ name = "roots is hard", experiment = "sweep", metric = "walls.roots.break_rate", max = 0.9 }]
tune = { "walls.roots.hp" = "14..50:4" }`;

const serve = (use) => serveIn({ "plan.toml": PLAN }, use);
const price = (page) => page.locator("#price").click().then(() => page.keyboard.press("Enter"));

test("an edit is answered as the command line answers it, and is never shown old figures as new", () =>
  serve(async (page) => {
    assert.equal(await page.locator("h1").textContent(), HOSTILE);
    assert.equal(await page.locator(".checks .tag").textContent(), "fail");
    assert.deepEqual(await page.evaluate(() => [document.documentElement.scrollWidth, document.documentElement.scrollHeight]), [1280, 720]);
    const isGreyAtOnce = await field(page, "walls.roots.hp").evaluate((input) => {
      input.value = "40";
      input.dispatchEvent(new Event("input", { bubbles: true }));
      return document.body.matches(".stale");
    });
    assert.ok(isGreyAtOnce);
    await settled(page);
    assert.equal(await page.locator(".checks .tag").textContent(), "pass");
    assert.match(await page.locator("[data-payback=refinery1]").textContent(), /\d/);

    assert.match(await page.locator(".moves tbody tr", { hasText: "Runs that break Living Roots" }).innerText(), /\s+worse/);
    assert.ok(await page.locator(".moves .scroll").evaluate((it) => it.scrollWidth <= it.clientWidth));
    assert.match(await page.locator(".checks .case").innerText(), /break Living Roots is [\d.]+% .*must be at most 90%\. Before, fail: /);

    await page.locator("#command").press("Enter");
    run((await page.locator("#account", { hasText: "bottomwell" }).textContent()).replace("bottomwell ", ""));
    await page.keyboard.press("Escape");
    const drawn = page.locator("figure", { hasText: "Runs that break each wall" }).first().locator(".row");
    const rates = await drawn.evaluateAll((all) => all.map((it) => Number(it.dataset.value)));
    assert.deepEqual(rates, table("out/sweep/wall_summary.csv").map((row) => Number(row.break_rate)));

    await download(page.locator("#report"), "report.html");
    assert.match(read("report.html"), /Living Roots HP from 14 to 40/);
    const [game] = await Promise.all([page.context().waitForEvent("page"), page.locator(".checks .case a", { hasText: "Living Roots" }).click()]);
    await edit(page, "walls.roots.hp", "30");
    await settled(page);
    await game.reload();
    const mostHp = (await game.locator(".viewer script").textContent()).matchAll(/"title":"Living Roots[^"]*","hp":\[\d+,(\d+)\]/g);
    assert.deepEqual([...new Set([...mostHp].map((it) => it[1]))], ["40"]);
    write("balance/more.toml", "money.per_run = 1");
    assert.match(await (await game.reload()).text(), /the files have changed/);
  }));

test("a bad value gets the loader's message, and edits outlast a reload but stay in their tab", () =>
  serve(async (page, { open }) => {
    await edit(page, "walls.roots.hp", "0");
    await page.locator(".mistake", { hasText: "must be" }).waitFor();
    assert.match(await page.locator("#status").textContent(), /last good answer/);
    assert.ok((await page.locator(".stale #answer figure").count()) > 0);
    await page.reload();
    await page.locator("#problem", { hasText: "Living Roots HP: " }).waitFor();
    await retype(field(page, "walls.roots.hp"), "20");
    await edit(page, "money.per_line", "2");
    await page.reload();
    await settled(page);
    const other = await open();
    assert.deepEqual([await page.locator("#count").textContent(), await other.locator("#count").textContent()], ["(2)", "(0)"]);
    await page.bringToFront();
    await page.locator("#only-changed").check();
    await page.getByRole("button", { name: /^Undo pay for a line/ }).press("Enter");
    assert.deepEqual([await field(page, "money.per_line").inputValue(), await field(page, "walls.roots.hp").inputValue()], ["1", "20"]);
  }));

test("saving shows a table and writes once, and an edit in a text editor shows up by itself", () =>
  serve(async (page) => {
    await edit(page, "walls.roots.hp", "21");
    await page.locator("#save").click();
    assert.equal(await page.locator(".edits tbody").innerText(), "Living Roots HP\t14\t21\t./balance/rules.toml");
    await page.locator("#confirm").dblclick();
    await page.locator("#count", { hasText: "(0)" }).waitFor();
    await page.locator('[data-key="walls.roots.hp"][data-saved="21"]').waitFor();
    assert.ok((await page.locator("#dialog").isHidden()) && (await page.locator(".field:visible").count()) === 1);

    await retype(field(page, "walls.roots.hp"), "25");
    const rules = read("balance/rules.toml");
    write("balance/rules.toml", rules.replace("hp = 21", "hp = 33").replace("Living Roots", HOSTILE));
    await page.locator(".conflict", { hasText: "from 21 to 33" }).waitFor();
    await settled(page);
    assert.equal(await page.locator("b").count(), 0);

    write("balance/rules.toml", "[");
    await page.reload();
    await page.locator("#problem", { hasText: "rules.toml" }).waitFor();
    assert.equal(await page.locator("#unplaced").innerText(), "↶ walls.roots.hp = 25");
  }));

test("edits outlast a closed tab, a stopped server and a restart", () =>
  serve(async (first, { open, start, stop }) => {
    const values = (page) => Promise.all(["walls.roots.hp", "money.per_line", "money.ore"].map((key) => field(page, key).inputValue()));
    await edit(first, "walls.roots.hp", "21");
    await first.close();
    const second = await open();
    assert.match(await second.locator("#restored").innerText(), /not saved yet/);
    await edit(second, "money.per_line", "2");
    await settled(second);

    // At another port the browser has nothing, so these come from the disk.
    await stop();
    await start("--port", "0");
    const third = await open();
    assert.deepEqual(await values(third), ["21", "2", "0"]);
    await Promise.all([second.close(), third.close(), stop()]);

    await start();
    const fourth = await open();
    await stop();
    await fourth.locator("#lost").waitFor();
    await fourth.locator("body.stale").waitFor();
    await edit(fourth, "money.ore", "7");
    await fourth.locator("#command").click();
    await fourth.locator("#confirm").click();
    await fourth.locator("#dialog").waitFor({ state: "hidden" });
    assert.equal(await fourth.evaluate(() => navigator.clipboard.readText()), "walls.roots.hp = 21\nmoney.per_line = 2\nmoney.ore = 7");
    await fourth.close();
    await start();
    assert.deepEqual(await values(await open()), ["21", "2", "7"]);
    assert.equal(await (await open()).locator("#count").textContent(), "(0)");
  }));

test("fields have the right controls, and a wall is added, retyped and removed", () =>
  serve(async (page) => {
    const type = page.getByLabel("Living Roots type");
    await page.locator("summary", { hasText: /^Living Roots$/ }).click();
    await type.selectOption({ label: "timed" });
    await page.getByLabel("Living Roots timer", { exact: true }).fill("9");
    await page.getByLabel("Living Roots what counts as a tick", { exact: true }).selectOption("clears");
    await page.getByLabel("Living Roots returns in every run", { exact: true }).check();
    await settled(page);
    assert.match(await page.locator(".conclusion").innerText(), /Living Roots type from regen to timed/);
    await type.selectOption({ label: "regen" });
    await page.locator("#count", { hasText: "(1)" }).waitFor();

    await page.getByRole("button", { name: "Add a wall…" }).click();
    await page.keyboard.type(HOSTILE);
    await page.keyboard.press("Tab");
    await page.keyboard.type("7\n");
    await page.getByLabel(`${HOSTILE} HP`, { exact: true }).fill("30");
    await page.locator("summary", { hasText: /^Sinkhole$/ }).click();
    await page.getByRole("button", { name: "Remove Sinkhole" }).click();
    await page.getByRole("button", { name: "↶ Sinkhole removed" }).waitFor();
    await settled(page);
    assert.ok((await page.locator(".moves").innerText()).includes(`Runs that break ${HOSTILE}`));
    await page.getByRole("button", { name: `↶ ${HOSTILE} added` }).click();
    await page.locator("#count", { hasText: "(2)" }).waitFor();
    assert.equal(await page.locator("b").count(), 0);
  }));

test("a search that is cancelled stops on the server, and edits nothing", chromiumOnly("read the body of a request"), () =>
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
    assert.equal(await page.locator(".checks .tag").textContent(), "pass");
    await price(page);
    assert.match(await page.locator(".edits").innerText(), /Refinery I cost\t120\t\d+/);
    await page.getByRole("button", { name: "Take as edits" }).click();
    assert.ok((await page.locator(".costs .changed").count()) > 10);
  }));

test("a check that fails offers what would mend it, and a click takes that as an edit", () =>
  serve(async (page) => {
    await page.getByRole("button", { name: "What would mend it?" }).click();
    assert.match(await page.locator(".levers").innerText(), /Living Roots HP from 14 to \d+\t[\d.]+% \(pass\)\tnothing/);
    await page.getByRole("button", { name: "Take" }).click();
    await settled(page);
    assert.equal(await page.locator(".checks .tag").textContent(), "pass");
    assert.equal(await page.locator(".mend").count(), 0);
  }));

test("Play opens the design as it is edited, at a stage, and its address keeps that meaning", () =>
  serve(async (page) => {
    await page.locator("#find").fill("round_ms");
    await edit(page, "timing.round_ms", "45000");
    await page.locator("#play").click();
    await page.locator("#stage-run:focus").waitFor();
    await page.keyboard.type("12");
    const [game] = await Promise.all([page.context().waitForEvent("page"), page.keyboard.press("Enter")]);
    await game.locator("#title").waitFor();
    await edit(page, "timing.round_ms", "30000");
    await game.reload();
    assert.match(await game.locator("#title").innerText(), /You begin with \d+ skills, .*Hardpan broken/);
    await game.locator("#name").fill("me");
    await game.keyboard.press("Enter");
    assert.equal(await game.locator(".hourglass").innerText(), "45 s left");
  }));
