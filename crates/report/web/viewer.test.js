// The viewer shows the replay's own game, explains it, and stays under the reader's hand.
import assert from "node:assert/strict";
import { test } from "node:test";
import { HOSTILE, project, read, run, visit } from "./desk.js";

run("replay record --seed 1 --boards --out game.json --set", `walls.hardpan.name=${HOSTILE}`);
run("replay view game.json --out game.html");
for (const name of ["combo", "timed-extend-lock", "regen", "standard", "block-out"]) {
  run(`replay view --out ${name}.html`, `${project}/replays/rules/${name}.json`);
}
const clock = (page) => page.locator(".clock").textContent();

test("the viewer shows the replay's own board and score at every lock", () =>
  visit("game.html", async (page) => {
    assert.equal(await page.locator(".hud li").last().textContent(), `NEXT WALL: ${HOSTILE} at depth 5`);
    for (const [, score, , depth, , , held, , , board] of JSON.parse(read("game.json")).checks) {
      await page.keyboard.press("ArrowRight");
      const shown = await page.evaluate(() => ({
        cells: [...document.querySelectorAll(".well div")].map((cell) => cell.dataset.cell).join(""),
        score: Number(document.querySelector(".totals dd").textContent),
        depth: Number(document.querySelector(".gauge .here").textContent),
        held: document.querySelector(".hold .mini")?.dataset.piece ?? ".",
      }));
      // The next piece is in the top two rows.
      assert.deepEqual({ ...shown, cells: shown.cells.slice(20) }, { cells: board.replaceAll("/", "").padStart(210, "."), score, depth, held });
    }
    assert.ok(await page.locator(".shaft").evaluate((it) => it.style.getPropertyValue("--camera") > 16 && !it.matches(".b0")));
  }));

test("the viewer's controls work, and the address keeps the lock", () =>
  visit("game.html", async (page) => {
    await page.keyboard.press("+");
    assert.equal(await page.locator(".speed").inputValue(), "2");
    await page.keyboard.press(" ");
    await page.waitForFunction(() => Number(document.querySelector(".scrub").value) > 500);
    await page.getByRole("button", { name: "Pause" }).click();
    const paused = await clock(page);
    await page.waitForTimeout(200);
    assert.equal(await clock(page), paused);

    await page.locator(".scrub").fill("30000");
    assert.match(await clock(page), / 30\.0 of 60 s$/);
    await page.locator(".log button", { hasText: `broke ${HOSTILE}` }).click();
    assert.match(await page.locator(".hud .cue").last().textContent(), /^WALL BROKEN: <\/script><b>x pays/);
    const lock = Number((await clock(page)).split(" ")[1]);
    await page.getByRole("button", { name: "‹ Lock" }).press(" ");
    await page.reload();
    assert.match(await clock(page), new RegExp(`^lock ${lock - 1} `));

    await page.getByLabel("Go to lock").fill("1");
    await page.keyboard.press("Enter");
    await page.getByRole("button", { name: "Next wall event" }).click();
    assert.match(await page.locator(".hud .cue").textContent(), /^WALL REACHED/);
  }));

test("an attack is explained on its own lock, after its full rows are shown", async () => {
  await visit("combo.html#lock=13", async (page) => {
    assert.match(await page.locator(".hud .cue").first().textContent(), /^\d lines: attack \d+ took the last \d+ HP$/);
    assert.match(await page.locator(".banner").innerText(), /breaks$/);
    const lines = Number((await page.locator(".hud .cue").first().textContent())[0]);
    await page.keyboard.press("Shift+ArrowLeft");
    assert.equal(await page.locator('.well .full:not([data-cell="."])').count(), 10 * lines);
  });
  await visit("timed-extend-lock.html#lock=5", async (page) => {
    assert.doesNotMatch(await page.locator(".hud").innerText(), /HIT|attack/);
    assert.match(await page.locator(".slab").innerText(), /sealed for \d/);
  });
  await visit("block-out.html#lock=end", async (page) => assert.match(await page.locator(".banner").innerText(), /^Topped out/));
});

test("each archetype of wall has a look of its own", async () => {
  const looks = new Set();
  for (const name of ["combo", "timed-extend-lock", "regen", "standard"]) {
    await visit(`${name}.html`, async (page) => {
      await page.keyboard.press("]");
      assert.match(await page.locator(".slab strong").textContent(), /\d+\/\d+$/);
      looks.add(await page.locator(".slab").evaluate((it) => getComputedStyle(it).backgroundImage));
    });
  }
  assert.equal(looks.size, 4);
});

test("the buttons stay put on a phone, and all fits a short window whose scroll keys work", async () => {
  await visit("game.html", async (page) => {
    const places = new Set();
    for (let step = 0; step < 30; step++) {
      await page.keyboard.press("]");
      places.add(JSON.stringify(await page.getByRole("button", { name: "Lock ›" }).boundingBox()));
    }
    assert.equal(places.size, 1);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    await page.keyboard.press("End");
    await page.waitForFunction(() => scrollY > 0);
  }, { viewport: { width: 390, height: 700 }, colorScheme: "dark" });
  await visit("game.html", async (page) => {
    const { y, height } = await page.locator(".shaft").boundingBox();
    assert.ok(y + height <= 650, `${y + height}`);
  }, { viewport: { width: 1366, height: 650 } });
});

test("a long game can be opened anywhere, and a cut is never silent", async () => {
  run("replay record --player expert --preset endless --set timing.round_ms=0 --set timing.piece_limit=5200 --out long.json");
  assert.match(run("replay view long.json"), /holds only locks 1 to 5000 of 5200/);
  assert.doesNotMatch(run("replay view long.json --locks 5100.. --at 5150"), /warning/);
  await visit("long.html", async (page) => {
    assert.match(await clock(page), /^lock 5150 /);
    assert.match(await page.locator(".about").textContent(), /from lock 5100 on/);
  });
});
