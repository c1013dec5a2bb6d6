// A report answers what was asked, on its first screen, and hides nothing in silence.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { dirname } from "node:path";
import { test } from "node:test";
import { binary, chromiumOnly, desk, read, run, table, unfoldAll, visit, write } from "./desk.js";

const LAPTOP = { viewport: { width: 1366, height: 768 } };
const findings = (page) => page.locator("#findings .findings a").allTextContents();

function report(line, use, options = LAPTOP) {
  run(line);
  return visit("out/report.html", use, options);
}

run("sweep --vary walls.sinkhole.hp=10..40:5 --player novice,average --games 300 --out hp");

test("a wall's HP leads with its break rate, and with where half break it", () =>
  visit("hp/report.html", async (page) => {
    assert.match(await page.locator("h1").textContent(), /Sinkhole HP \(10 to 40\).* the novice player and the average player/);
    const lead = page.locator(".lead figure");
    assert.equal(await lead.locator("h4").textContent(), "Runs that break Sinkhole by Sinkhole HP");
    assert.equal(await lead.locator(".band").count(), 2);
    const box = await lead.boundingBox();
    assert.ok(box.y + box.height < 768);

    const [, low, high] = (await findings(page))[0].match(/between (\d+) and (\d+) for “average”/).map(Number);
    const rates = table("hp/wall_summary.csv").filter((row) => row.player === "average" && row.wall === "sinkhole");
    const rateAt = (hp) => rates.find((row) => Number(row["walls.sinkhole.hp"]) === hp);
    assert.ok(Number(rateAt(low).break_rate_ci_low) > 0.5 && Number(rateAt(high).break_rate_ci_high) < 0.5);
    assert.ok(low < high && high - low <= 10);
    const [ring, ...ends] = await Promise.all([lead.locator(".crossing"), ...[low, high].map((hp) => lead.locator(".x-axis .tick", { hasText: new RegExp(`^${hp}$`) }))].map((it) => it.boundingBox()));
    assert.ok(Math.abs(ring.x + ring.width / 2 - (ends[0].x + ends[1].x + ends[1].width) / 2) < 3);
    assert.equal(await page.locator(".crossing").count(), 1);
    assert.equal(await page.locator(".findings > li:visible").count(), 5);
    assert.ok((await page.locator("figure:visible").count()) < 10);
    assert.doesNotMatch(await page.locator("main").innerText().then((text) => text.split("How this was made")[0]), /walls\.sinkhole/);
    assert.match(await page.locator("figure:visible", { hasText: "time to break" }).innerText(), /if the round never ran out/);
    assert.equal(new Set(await page.locator(".chip").evaluateAll((all) => all.map((it) => getComputedStyle(it).backgroundColor))).size, 7);
  }, LAPTOP));

test("the last variant, and a finding, each have a command that makes their game", () =>
  visit("hp/report.html", async (page) => {
    await page.locator("#e1-summary a", { hasText: "commands" }).last().click();
    const last = page.locator("#e1-games .fold", { hasText: "Games of average, Sinkhole HP 40" });
    await last.locator("summary").first().click();
    await last.locator(".game summary").first().click();
    const commands = [last.locator(".command").first(), page.locator(".findings .command").first()];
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
    const means = page.locator("#e1-summary table").first();
    await means.locator("thead button", { hasText: "Money" }).dblclick();
    const money = await means.locator("tbody td:nth-child(2)").evaluateAll((all) => all.map((it) => Number(it.dataset.value)));
    assert.deepEqual(money, table("hp/summary.csv").filter((row) => row.metric === "money").map((row) => Number(row.mean)).sort((a, b) => b - a));
    assert.equal((await page.locator("nav").boundingBox()).y, 0);
  }, LAPTOP));

test("names stay in view on a phone, and print cuts no table", chromiumOnly("emulate print"), () =>
  visit("hp/report.html", async (page) => {
    const scroller = page.locator("#e1-summary .scroll").first();
    await scroller.evaluate((it) => (it.scrollLeft = 300));
    assert.ok((await scroller.locator("tbody th").first().boundingBox()).x >= 0);
    await page.setViewportSize({ width: 720, height: 900 });
    await page.emulateMedia({ media: "print" });
    await unfoldAll(page);
    const cut = (all) => all.filter((it) => it.scrollWidth > it.clientWidth + 1 || it.scrollHeight > it.clientHeight + 1).length;
    assert.equal(await page.locator(".scroll").evaluateAll(cut), 0);
  }, { viewport: { width: 390, height: 800 } }));

test("a tuned report says what was tuned and what its check was before, and one that failed says so", async () => {
  const plan = (bounds) => `sweep = [{ games = 200 }]\ncheck = [{ name = 'pay', metric = 'money_per_run', ${bounds} }]\ntune = { 'money.per_run' = '0..10:5' }`;
  write("tune.toml", plan("min = 4, max = 9"));
  await report("tune tune.toml", async (page) => {
    assert.match(await page.locator(".conclusion.pass").innerText(), /changing pay for a run from 0 to 5\.\s+For “pay”, it changes.*\s+That was confirmed.*\s+.*“pay” now passes: .* is 5 .*, and must be 4 to 9\. Before, fail: 0\./);
  });
  write("tune.toml", plan("min = 12"));
  await report("tune tune.toml --out out", async (page) => {
    assert.match(await page.locator(".conclusion.fail").innerText(), /^Tuning failed.* the nearest miss, which changes pay for a run from 0 to 10/);
    assert.equal(await page.locator(".lead .allowed").count(), 1);
  });
});

test("price shows when each purchase is wanted and made, and is drawn the same from its tables", () =>
  report("price --every 2 --player regular --campaigns 20 --out out", async (page) => {
    assert.match(await page.locator(".conclusion").innerText(), /the median career keeps the rhythm/);
    const drawn = await page.locator(".lead .row").evaluateAll((all) => all.map((it) => [Number(it.dataset.value), it.dataset.tip.split("ring is at ")[1]]));
    assert.deepEqual(drawn, table("out/prices.csv").map((row) => [Number(row.run_p50), row.run]));
    const before = read("out/report.html");
    run("report out");
    assert.equal(read("out/report.html"), before);
  }));

test("a share is a percentage on an axis within 0 and 100, and labels of three keys stay apart", () => {
  const vary = "{ 'walls.roots.archetype.tick_interval' = [2, 4], 'walls.roots.archetype.damage_grace_events' = [2, 4], 'walls.roots.hp' = [8, 40] }";
  write("three.toml", `sweep = [{ games = 40, vary = ${vary} }]\ncheck = [{ metric = 'walls.roots.break_rate', min = 0.999 }]`);
  return report("run three.toml", async (page) => {
    assert.deepEqual((await page.locator(".lead .tick").allTextContents()).filter((it) => !/^(100|\d\d?)%$/.test(it)), []);
    const labels = await page.locator(".lead .row").evaluateAll((all) => all.map((row) => [...row.querySelectorAll(".label")].map((it) => it.textContent).join(" ")));
    assert.equal(new Set(labels).size, 8);
    assert.match(await page.locator(".case").first().innerText(), /is [\d.]+% \(.*\), and must be at least 99\.9%/);
  });
});

test("the overview has a finding on a phone's first screen, and prints in light colours on ten pages at most", chromiumOnly("emulate print"), () =>
  report("run", async (page) => {
    const first = await page.locator(".findings > li").first().boundingBox();
    assert.ok(first.y + first.height < 700);
    assert.match((await findings(page)).slice(0, 5).join("\n"), /careers of 30 runs, \d+% of runs top out/);
    const pages = (await page.pdf({ format: "A4" })).toString("latin1").match(/\/Type \/Page\b/g).length;
    assert.ok(pages > 2 && pages <= 10, `${pages} pages`);
    await page.emulateMedia({ media: "print" });
    assert.equal(await page.locator("body").evaluate((it) => getComputedStyle(it).color), "rgb(29, 33, 39)");
  }, { viewport: { width: 390, height: 700 }, colorScheme: "dark" }));

test("a career that does not finish is said to", async () => {
  await report("campaign --player novice --runs 40 --campaigns 60", async (page) => {
    assert.match((await findings(page)).join("\n"), /In the novice player’s careers of 40 runs, .* 0% buy the whole tree/);
    const doubtful = table("out/milestones.csv").filter((row) => row.kind !== "goal" && row.run_p50 && !row.run_p90);
    const drawn = page.locator("figure", { hasText: "When skills are bought" }).locator(".row:has(.faint)");
    assert.ok(doubtful.length > 0 && doubtful.length === (await drawn.count()));
    assert.match(await drawn.first().getAttribute("data-label"), /\(\d+%\)$/);
  });
});

test("a late wall outranks a small change of money", () =>
  report("campaign --vary walls.bedrock.hp=28,70 --campaigns 60 --runs 40", async (page) => {
    const said = await findings(page);
    const [, ...shares] = said[0].match(/Bedrock HP from 28 to 70 .*lowers the share of careers that break Bedrock from (\d+)% to (\d+)%/).map(Number);
    assert.deepEqual(shares, table("out/milestones.csv").filter((row) => row.id === "bedrock").map((row) => Math.round(100 * row.reached_rate)));
    assert.match(await page.locator("#e1-careers figure").first().textContent(), /log scale/);
  }));

test("nothing vanishes without a note", async () => {
  const checks = Array.from({ length: 13 }, (_, nth) => `{ name = 'c${nth}', metric = 'lines', max = 0 }`);
  write("many.toml", `sweep = [{ games = 5, player = ['novice', 'average'], vary = { 'money.ore' = [0, 9], 'money.coin' = [0, 9] } }]\ncheck = [${checks}]`);
  await report("run many.toml", async (page) => {
    assert.equal(await page.locator(".conclusion strong").innerText(), "All 104 checks fail.");
    assert.equal(await page.locator(".conclusion .case").last().innerText(), "3 more like these are in the list of checks.");
    assert.deepEqual(await page.locator(".checks h4").allTextContents(), checks.map((_, nth) => `c${nth} (8 fail)`));
    assert.equal(await page.locator("h4", { hasText: /^Money a run: (novice|average)$/ }).count(), 2);
  });
  await report("campaign --campaigns 3 --runs 3 --policy cheapest,random,none,extraction,excavation", async (page) => {
    assert.equal(await page.locator("h4", { hasText: "Income by source" }).count(), 5);
  });
});

test("dead and runaway skills are marked on the tree", () =>
  report("skills --games 100 --set skills.refinery1.cost=1 --set skills.deepShaft3.effects=[]", async (page) => {
    const flag = (name) => page.locator("g", { hasText: new RegExp(`^${name}cost`) }).locator(".flagged").textContent();
    assert.deepEqual([await flag("Refinery I"), await flag("Deep Shaft III")], ["runaway", "dead"]);
    assert.match(await page.locator(".conclusion").innerText(), /best buy is Refinery I, which costs 1 and/);
    assert.match(await page.locator(".lead .row").first().getAttribute("data-label"), /^Refinery I\ncost 1, payback [\d.]+ min/);
  }));

test("of two keys, the one that is not the baseline's axis is charted too", () =>
  report("sweep --vary walls.roots.hp=8,30 --vary money.ore=0,6 --games 200", async (page) => {
    const titles = await page.locator(".lead h4, #e1-compare h4").allTextContents();
    assert.deepEqual(titles.slice(0, 2), ["Money a run", "Runs that break Living Roots"]);
  }));
