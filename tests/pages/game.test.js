// The playtest, played through real keys and touches, and then checked by the native command.
import assert from "node:assert/strict";
import { test } from "node:test";
import { HOSTILE, chromiumOnly, read, run, scrollsSideways, table, visit } from "./desk.js";
import { byKeys, byTouch, look, play, ready } from "./hands.js";
import { atCamp, begin, clickAnew, inBrowser, save } from "./playtest.js";

const SHORT = "--seed 5 --set timing.round_ms=0 --set timing.piece_limit=24 --set money.per_run=40";
run(`playtest ${SHORT} --set`, `skills.deepShaft1.name=${HOSTILE}`);
run(`playtest ${SHORT} --set money.per_line=2 --out other.html`);

const well = (page) =>
  page.locator(".hourglass, .side, .slab, .shaft > .cells > div").evaluateAll((parts) => parts.map((it) => it.dataset.cell ?? it.innerText).join(""));

test("a career is played by keys, saved, verified natively and drawn in the report", () =>
  inBrowser(async (open) => {
    const page = await begin(await open(), HOSTILE);
    await play(page);
    await atCamp(page);
    const paid = await page.locator("#payslip td + td").allInnerTexts();
    assert.equal(paid.slice(0, -1).reduce((sum, it) => sum + Number(it), 0), Number(paid.at(-1)));
    await save(page, "inbox/first.json");

    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("Enter");
    assert.match(await page.locator(".skill.owned").innerText(), /^<\/script><b>x/);
    await page.locator("#remark").pressSequentially(`n m ${HOSTILE}`);
    await page.locator("#next").click();
    await play(page);
    await atCamp(page);
    const wallet = Number(await page.locator("#wallet").innerText());
    const career = await save(page, "inbox/second.json");
    assert.deepEqual([career.player, career.remark, career.runs[0].bought], [HOSTILE, `n m ${HOSTILE}`, ["deepShaft1"]]);
    assert.deepEqual(career.runs.map(({ result }) => result.pieces), [24, 24]);
    assert.ok(career.runs[0].result.lines > 4 && career.runs[0].pause_ms > 1000);

    assert.match(run("replay stats inbox"), /first.json is a shorter copy/);
    assert.equal(Number(table("stats/careers.csv").at(-1).wallet), wallet);
    await visit("stats/report.html", async (report) => {
      assert.equal(await report.locator("article h4").innerText(), HOSTILE);
      assert.equal(await report.locator("article blockquote").innerText(), `n m ${HOSTILE}`);
      assert.equal(await report.locator("article .purchase").getAttribute("data-tip"), `Bought after run 1: ${HOSTILE}`);
      const points = JSON.parse(await report.locator("article .line").last().getAttribute("data-points"));
      assert.deepEqual(points.slice(1).map(([, earned]) => earned), table("stats/careers.csv").map((row) => Number(row.earned)));
      assert.equal(await report.locator("article .band").count(), 1);
      assert.ok(!(await scrollsSideways(report)));
    }, { viewport: { width: 390, height: 700 } });
  }));

test("the module plays a native career, with its tools and hazards, to the same file", () =>
  inBrowser(async (open) => {
    run("playtest --preset frontier --out frontier.html");
    run("replay record --preset frontier --player keen --runs 90 --seed 18446744073709551600 --out native.json");
    const { id, player, seed, runs } = JSON.parse(read("native.json"));
    assert.ok(runs.some(({ inputs }) => inputs.some(([, input]) => input === "bomb")));
    const page = await open("frontier.html");
    const stored = { id, player, seed, runs: runs.map((it, i) => ({ ...it, number: i + 1 })) };
    await page.evaluate((career) => {
      const { key } = JSON.parse(document.querySelector("script").textContent);
      localStorage.setItem(`bottomwell/${key}/${career.id}/career`, JSON.stringify(career));
    }, stored);
    await page.reload();
    await page.getByRole("button", { name: "Go on as keen, at run 91" }).click();
    await save(page, "again.json");
    // Only a model's career has a note of that model.
    assert.equal(read("again.json"), read("native.json").replace(/^ {2}"meta": .*\n/m, ""));
  }));

test("a held key repeats at the core's pace, and the game pauses when it loses the focus", () =>
  inBrowser(async (open) => {
    const page = await begin(await open(), "Ann");
    await page.keyboard.down("ArrowLeft");
    await page.waitForTimeout(450);
    await page.evaluate(() => dispatchEvent(new Event("blur")));
    const paused = await well(page);
    await page.keyboard.up("ArrowLeft");
    await page.keyboard.press("x");
    await page.waitForTimeout(1200);
    assert.equal(await well(page), paused);
    await page.locator("#stop").click();
    await clickAnew(page.locator("#yes"));
    await atCamp(page);
    const [{ inputs, end_ms }] = (await save(page, "held.json")).runs;
    assert.deepEqual(inputs.slice(0, 3).map(([at, input]) => [at - inputs[0][0], input]), [[0, "left"], [170, "left"], [220, "left"]]);
    assert.ok(inputs.every(([, input]) => input === "left") && end_ms < inputs[0][0] + 1200);
  }));

test("a run outlasts a reload and a closed tab, and neither another tab nor another design spoils it", () =>
  inBrowser(async (open) => {
    let page = await begin(await open(), "Ann");
    await play(page, byKeys(page), (placed) => placed === 6);
    // During a clear, the well shows the rows that are about to go.
    while ((await look(page)).piece.length < 4);
    await page.keyboard.press("p");
    const before = await well(page);
    await page.reload();
    await page.getByRole("button", { name: "Go on as Ann, at run 1" }).press("Enter");
    assert.equal(await well(page), before);

    await page.keyboard.press("Space");
    await play(page, byKeys(page), (placed) => placed === 3);
    await look(page);
    await page.close();
    const other = await open("other.html");
    assert.equal(await other.locator("#careers button").count(), 0);
    await begin(other, "Ann");
    await play(other, byKeys(other), (placed) => placed === 1);

    page = await open();
    const second = await open();
    await page.locator(".go-on").click();
    assert.match(await page.locator(".hourglass").innerText(), /pieces left: 15$/);
    await second.locator(".go-on").click();
    await page.getByText("This career is open in another tab").waitFor();
    await clickAnew(second.locator("#resume"));
    await play(second);
    await atCamp(second);
    await page.getByRole("button", { name: "Play it here" }).click();
    await second.getByText("This career is open in another tab").waitFor();
    assert.equal((await save(page, "kept.json")).runs[0].result.pieces, 24);

    const friend = await begin(await open().then((it) => it.locator("#name").focus().then(() => it)), "Bo");
    await friend.reload();
    assert.deepEqual(await friend.locator(".go-on").allInnerTexts(), ["Go on as Bo, at run 1", "Go on as Ann, at run 2"]);
    assert.ok(await page.locator("#camp").isVisible());
  }));

test("the page says so if the browser stores nothing, or stops storing, and still saves a file", async () => {
  await inBrowser(async (open, context) => {
    await context.addInitScript(() => Object.defineProperty(window, "localStorage", { get: () => { throw new Error("denied"); } }));
    const page = await open();
    assert.ok(await page.locator("#unstored").isVisible());
    await play(await begin(page, "Ann"));
    await atCamp(page);
    assert.equal((await save(page, "unstored.json")).runs.length, 1);
  });
  await inBrowser(async (open) => {
    const page = await begin(await open(), "Ann");
    assert.ok(await page.locator("#unstored").isHidden());
    await page.keyboard.press("p");
    await page.evaluate(() => {
      let filler = "";
      for (let size = 1 << 22; size >= 1; size /= 2) {
        try {
          localStorage.setItem("filler", filler + "x".repeat(size));
          filler += "x".repeat(size);
        } catch {
          // That much more does not fit.
        }
      }
    });
    await page.locator("#resume").click();
    await play(page, byKeys(page), (placed) => placed === 2);
    await page.locator("#unstored").waitFor();
    await page.evaluate(() => localStorage.removeItem("filler"));
    await page.locator("#unstored").waitFor({ state: "hidden" });
  });
});

test("a phone plays by touch, with everything on one screen either way up", chromiumOnly("tap"), () =>
  inBrowser(async (open) => {
    run("playtest --preset frontier --skills drills,bombs --seed 5 --set timing.piece_limit=8 --out phone.html");
    const page = await open("phone.html");
    await page.locator("#name").fill("Bo");
    await page.locator("#begin").tap();
    await page.waitForTimeout(450);
    await page.locator("#resume").tap();
    await ready(page);
    for (const [width, height] of [[740, 340], [360, 640]]) {
      await page.setViewportSize({ width, height });
      await look(page);
      await look(page);
      for (const part of await page.locator(".pit, .pad div:not([data-input=hold]), .side .hold, .side .tool, #pause").all()) {
        const box = await part.boundingBox();
        assert.ok(box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height, JSON.stringify(box));
      }
    }
    await page.locator(".tool[data-input=drill]").tap();
    await page.locator(".telling").getByText("Armed: a drill here").waitFor();
    await play(page, byTouch(page), () => true);
    await page.locator(".hourglass", { hasText: "pieces left: 7" }).waitFor();
    await ready(page);
    await page.locator(".tool[data-input=bomb]").tap();
    await play(page, byTouch(page));
    await atCamp(page);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    const [{ inputs, result }] = (await save(page, "phone.json")).runs;
    assert.deepEqual([result.pieces, ...inputs.map(([, it]) => it).filter((it) => ["drill", "bomb"].includes(it))], [8, "drill", "bomb"]);
  }, { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true }));
