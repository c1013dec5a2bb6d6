// A report answers what was asked, on its first screen, and hides nothing in silence.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { dirname } from "node:path";
import { test } from "node:test";
import { binary, desk, read, run, table, unfoldAll, visit, write } from "./desk.js";

const LAPTOP = { viewport: { width: 1366, height: 768 } };
const findings = (page) => page.locator(".findings a").allTextContents();

function report(line, use, options = LAPTOP) {
  run(line);
  return visit("out/report.html", use, options);
}

run("sweep --vary walls.sinkhole.hp=10..40:5 --player novice,average --games 300 --out hp");

test("a wall's HP leads with its break rate, and with where half break it", () =>
  visit("hp/report.html", async (page) => {
    assert.match(await page.locator("h1").textContent(), /Sinkhole HP \(10 to 40\).* novice and average/);
    const lead = page.locator(".lead figure");
    assert.equal(await lead.locator("h4").textContent(), "Runs that break Sinkhole by Sinkhole HP");
    assert.equal(await lead.locator(".band").count(), 2);
    const box = await lead.boundingBox();
    assert.ok(box.y + box.height < 768);

    const [, low, high] = (await findings(page))[0].match(/between (\d+) and (\d+) for average/).map(Number);
    const rates = table("hp/wall_summary.csv").filter((row) => row.player === "average" && row.wall === "sinkhole");
    const rateAt = (hp) => rates.find((row) => Number(row["walls.sinkhole.hp"]) === hp);
    assert.ok(Number(rateAt(low).break_rate_ci_low) > 0.5 && Number(rateAt(high).break_rate_ci_high) < 0.5);
    assert.ok(low < high && high - low <= 10);
    assert.ok((await page.locator("figure:visible").count()) < 10);
    assert.doesNotMatch(await page.locator("main").innerText().then((text) => text.split("How this was made")[0]), /walls\.sinkhole/);
    assert.match(await page.locator("figure:visible", { hasText: "time to break" }).innerText(), /if the round never ran out/);
    assert.equal(new Set(await page.locator(".chip").evaluateAll((all) => all.map((it) => getComputedStyle(it).backgroundColor))).size, 7);
  }, LAPTOP));

test("the last variant, and a finding, each have a command that makes their game", () =>
  visit("hp/report.html", async (page) => {
    await page.locator("#e1-summary a", { hasText: "commands" }).last().click();
    const commands = [page.locator("#e1-games-13 .command").first(), page.locator(".findings .command").first()];
    assert.ok(await commands[0].isVisible());
    for (const command of commands) {
      const line = (await command.textContent()).replace(" --open", "");
      execSync(line, { cwd: desk, env: { PATH: dirname(binary) }, stdio: "pipe" });
      assert.ok(line.includes(JSON.parse(read("game.json")).meta.variant));
    }
  }));

test("navigation stays in view, tables sort, and charts are read by keyboard", () =>
  visit("hp/report.html", async (page) => {
    await page.locator(".lead .chart").focus();
    await page.keyboard.press("ArrowLeft");
    assert.match(await page.locator("#tip").textContent(), /^average\nSinkhole HP: 40\nruns that break Sinkhole: [\d.]+% \(/);
    await page.locator("#e1-summary thead button", { hasText: "Money" }).dblclick();
    const money = await page.locator("#e1-summary tbody td:nth-child(2)").evaluateAll((all) => all.map((it) => Number(it.dataset.value)));
    assert.deepEqual(money, table("hp/summary.csv").filter((row) => row.metric === "money").map((row) => Number(row.mean)).sort((a, b) => b - a));
    assert.equal((await page.locator("nav").boundingBox()).y, 0);
  }, LAPTOP));

test("names stay in view on a phone, and print cuts no table", () =>
  visit("hp/report.html", async (page) => {
    const scroller = page.locator("#e1-summary .scroll");
    await scroller.evaluate((it) => (it.scrollLeft = 300));
    assert.ok((await scroller.locator("tbody th").first().boundingBox()).x >= 0);
    await page.setViewportSize({ width: 720, height: 900 });
    await page.emulateMedia({ media: "print" });
    await unfoldAll(page);
    const cut = (all) => all.filter((it) => it.scrollWidth > it.clientWidth + 1 || it.scrollHeight > it.clientHeight + 1).length;
    assert.equal(await page.locator(".scroll").evaluateAll(cut), 0);
  }, { viewport: { width: 390, height: 800 } }));

test("a tuned report says what was tuned, and draws a check's bounds", () => {
  write("tune.toml", "sweep = [{ games = 200 }]\ncheck = [{ metric = 'money_per_run', min = 4, max = 9 }]\ntune = { 'money.per_run' = '0..10:5' }");
  return report("tune tune.toml", async (page) => {
    assert.match((await findings(page))[0], /new values: money per run from 0 to 5/);
    assert.match(await page.locator(".tile.pass").innerText(), /1 of 1\nchecks pass/);
    assert.match(await page.locator(".checks").innerText(), /1 above the least/);
    assert.equal(await page.locator("#checks .allowed").count(), 1);
  });
});

test("saving up is not owning everything, and a career that does not finish is said to", async () => {
  await report("campaign --player average --set money.per_line=0 --campaigns 40", async (page) => {
    const said = (await findings(page)).join("\n");
    assert.match(said, /cannot afford the next/);
    assert.doesNotMatch(said, /nothing to buy/);
  });
  await report("campaign --player novice --runs 40 --campaigns 60", async (page) => {
    assert.match((await findings(page)).join("\n"), /No career of “novice” gets to the whole tree within 40 runs/);
    const doubtful = table("out/milestones.csv").filter((row) => row.kind !== "goal" && row.run_p50 && !row.run_p90);
    const drawn = page.locator("figure", { hasText: "When skills are bought" }).locator(".row:has(.faint)");
    assert.ok(doubtful.length > 0 && doubtful.length === (await drawn.count()));
    assert.match(await drawn.first().getAttribute("data-label"), /\(\d+%\)$/);
  });
});

test("a plateau is named, and a late wall outranks a small change of money", () =>
  report("campaign --vary walls.bedrock.hp=28,70 --campaigns 60 --runs 40", async (page) => {
    const said = await findings(page);
    assert.match(said[0], /“Bedrock HP 70” changes the last wall from [\d.]+ min to (beyond )?[\d.]+ min/);
    assert.match(said.join("\n"), /Income is flat from run \d+ to run \d+/);
    assert.match(await page.locator("#e1-careers figure").first().textContent(), /log scale/);
  }));

test("nothing vanishes without a note", async () => {
  const checks = Array.from({ length: 13 }, (_, nth) => `{ name = 'c${nth}', metric = 'lines', max = 0 }`);
  write("many.toml", `sweep = [{ games = 5, player = ['novice', 'average'], vary = { 'money.ore' = [0, 9], 'money.coin' = [0, 9] } }]\ncheck = [${checks}]`);
  await report("run many.toml", async (page) => {
    assert.match((await findings(page)).join("\n"), /99 more checks do not pass: 104 in all/);
    assert.equal(await page.locator("h4", { hasText: /^Money: (novice|average)$/ }).count(), 2);
  });
  await report("campaign --campaigns 3 --runs 3 --policy cheapest,random,none,extraction,excavation", async (page) => {
    assert.equal(await page.locator("h4", { hasText: "Income by source" }).count(), 5);
  });
});

test("dead and runaway skills are marked on the tree", () =>
  report("skills --games 100 --set skills.refinery1.cost=1 --set skills.deepShaft3.effects=[]", async (page) => {
    const flag = (name) => page.locator("g", { hasText: new RegExp(`^${name}cost`) }).locator(".flagged").textContent();
    assert.deepEqual([await flag("Refinery I"), await flag("Deep Shaft III")], ["runaway", "dead"]);
  }));
