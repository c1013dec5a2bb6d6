// The viewer shows the replay's own game, explains it, and stays under the reader's hand.
import assert from "node:assert/strict";
import { test } from "node:test";
import { HOSTILE, project, read, retype, run, scrollsSideways, visit, write } from "./desk.js";

run("replay record --seed 1 --boards --out game.json --set", `walls.hardpan.name=${HOSTILE}`);
run("replay view game.json --out game.html");
for (const name of ["combo", "timed-extend-lock", "regen", "standard", "block-out", "hazards", "tools"]) {
  run(`replay view --out ${name}.html`, `${project}/replays/rules/${name}.json`);
}
const clock = (page) => page.locator(".now h5").first().textContent();
const goTo = (page, text) => page.locator(".log button", { hasText: text }).first().click();

test("the viewer shows the replay's own board and score at every lock", () =>
  visit("game.html", async (page) => {
    assert.equal(await page.locator(".slab strong").textContent(), `${HOSTILE} is 5 rows down`);
    for (const [, score, , depth, , , held, , , board] of JSON.parse(read("game.json")).checks) {
      await page.keyboard.press("ArrowRight");
      const shown = await page.evaluate(() => ({
        cells: [...document.querySelectorAll(".shaft > .cells > div")].map((cell) => (cell.matches(".falling") ? "." : cell.dataset.cell)).join(""),
        score: Number(document.querySelector("dd.score").textContent.replaceAll(",", "")),
        depth: Number(document.querySelector(".depth strong").textContent),
        held: document.querySelector(".hold .mini")?.dataset.piece ?? ".",
      }));
      // A piece that tops out is drawn in the top rows.
      assert.deepEqual({ ...shown, cells: shown.cells.slice(30) }, { cells: board.replaceAll("/", "").padStart(240, ".").slice(30), score, depth, held });
    }
    assert.ok(await page.locator(".rock").evaluate((it) => it.style.getPropertyValue("--camera") > 16 && !it.matches(".b0")));
  }));

test("the viewer's controls work, leave the keys alive, and the address keeps the lock", () =>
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
    assert.match(await clock(page), / 30\.0 s$/);
    await page.locator(".scrub").click();
    const clicked = Number((await clock(page)).split(" ")[1]);
    await page.keyboard.press("ArrowRight");
    assert.match(await clock(page), new RegExp(`^Lock ${clicked + 1} `));

    await goTo(page, `Broke ${HOSTILE}`);
    assert.equal(await page.locator(".callouts .broken").textContent(), `${HOSTILE} breaks`);
    const lock = Number((await clock(page)).split(" ")[1]);
    await page.getByRole("button", { name: "‹ Lock" }).press(" ");
    await page.reload();
    assert.match(await clock(page), new RegExp(`^Lock ${lock - 1} `));

    await retype(page.getByLabel("Go to lock"), "1");
    await page.keyboard.press("Enter");
    await page.keyboard.press("]");
    assert.match(await page.locator(".sentences .of-wall").textContent(), /^Reached .* does not hit it\.$/);
  }));

test("an attack is explained on its own lock, after its full rows are shown", async () => {
  await visit("combo.html#lock=13", async (page) => {
    const hit = await page.locator(".sentences .of-wall").textContent();
    assert.match(hit, /^\d lines hit wall for \d+ HP\.$/);
    await page.keyboard.press("Shift+ArrowLeft");
    assert.equal(await page.locator('.shaft .full:not([data-cell="."])').count(), 10 * Number(hit[0]));
  });
  await visit("timed-extend-lock.html#lock=5", async (page) => {
    assert.doesNotMatch(await page.locator(".sentences").innerText(), /hit/);
    assert.match(await page.locator(".slab").innerText(), /sealed: nothing hurts it for \d/);
  });
  await visit("block-out.html#lock=end", async (page) => {
    assert.match(await page.locator(".ending").innerText(), /^Topped out/);
    assert.equal(await page.locator(".stuck").count(), 4);
  });
});

test("tools and hazards are seen where they act, and are named", async () => {
  await visit("hazards.html", async (page) => {
    await goTo(page, "Rock held");
    assert.equal(await page.locator('.instant .cracked:not([data-cell="."])').count(), 10);
    assert.match(await page.locator(".meanings").innerText(), /Ore[^]*coin[^]*Rock[^]*Gas[^]*Lava/);
  });
  await visit("tools.html", async (page) => {
    await goTo(page, "The blast");
    const blast = await page.locator(".instant .blast").count();
    await page.keyboard.press("Shift+ArrowLeft");
    await page.keyboard.press("Shift+ArrowLeft");
    assert.equal(await page.locator(".shaft .bomb").count(), 4);
    assert.ok(blast > 4 && (await page.locator(".shaft .blast").count()) === blast);
    assert.match(await page.locator(".sentences .of-tool").last().textContent(), /^Armed: a bomb here would/);
  });
});

test("each archetype of wall has a look of its own", async () => {
  const looks = new Set();
  for (const name of ["combo", "timed-extend-lock", "regen", "standard"]) {
    await visit(`${name}.html`, async (page) => {
      await page.keyboard.press("]");
      assert.match(await page.locator(".health").textContent(), /^\d+ \/ \d+ HP$/);
      looks.add(await page.locator(".slab").evaluate((it) => getComputedStyle(it).backgroundImage));
    });
  }
  assert.equal(looks.size, 4);
});

test("the buttons stay put on a phone, and the wall and the explanation are on every first screen", async () => {
  await visit("game.html", async (page) => {
    const places = new Set();
    for (let step = 0; step < 30; step++) {
      await page.keyboard.press("]");
      places.add(JSON.stringify(await page.getByRole("button", { name: "Lock ›" }).boundingBox()));
    }
    assert.equal(places.size, 1);
    assert.ok(!(await scrollsSideways(page)));
    await page.keyboard.press("End");
    await page.waitForFunction(() => scrollY > 0);
  }, { viewport: { width: 390, height: 700 }, colorScheme: "dark" });
  for (const [width, height] of [[390, 700], [844, 390], [1366, 650]]) {
    await visit("combo.html#lock=13", async (page) => {
      for (const part of [".slab", ".sentences .of-wall"]) {
        const box = await page.locator(part).boundingBox();
        assert.ok(box.y + box.height <= height, `${part} ends at ${box.y + box.height} of ${height}`);
      }
    }, { viewport: { width, height } });
  }
});

test("a long game can be opened anywhere, and a cut is never silent", async () => {
  run("replay record --player expert --preset endless --set timing.round_ms=0 --set timing.piece_limit=5200 --out long.json");
  assert.match(run("replay view long.json"), /holds only locks 1 to 5000 of 5200/);
  await visit("long.html#lock=7000", async (page) => {
    assert.equal(await page.locator(".absent").innerText(), "Lock 7000 is not on this page, which has locks 1 to 5000.");
    assert.match(page.url(), /lock=7000$/);
  });
  assert.doesNotMatch(run("replay view long.json --locks 5100.. --at 5150"), /warning/);
  await visit("long.html", async (page) => {
    assert.match(await clock(page), /^Lock 5150 /);
    assert.match(await page.locator(".about").textContent(), /from lock 5100 on/);
  });
});

test("a part of a game has the biomes of the whole, and the log follows any jump", async () => {
  run("replay view game.json --locks 50.. --out part.html");
  const seen = new Set();
  for (const name of ["game.html#lock=55", "part.html#lock=55"]) {
    await visit(name, async (page) => void seen.add((await page.locator(".rock").getAttribute("class")) + (await page.locator(".gauge").innerHTML())));
  }
  assert.equal(seen.size, 1);
  await visit("game.html", async (page) => {
    const locks = await page.locator(".log li:not(.routine) button").evaluateAll((all) => all.map((it) => Number(it.dataset.lock)));
    const quiet = locks.findLast((lock) => lock < locks.at(-1) && !locks.includes(lock + 1)) + 1;
    await retype(page.getByLabel("Go to lock"), String(quiet));
    await page.keyboard.press("Enter");
    assert.ok(await page.locator(".log").evaluate((log) => log.scrollTop > 0));
  }, { viewport: { width: 1280, height: 600 } });
});

test("a replay that diverges has a warning that looks like one", async () => {
  write("edited.json", JSON.stringify({ ...JSON.parse(read("game.json")), seed: 2 }));
  run("replay view edited.json");
  await visit("edited.html", async (page) => {
    const warning = page.locator("main > .warning");
    assert.match(await warning.innerText(), /does not verify/);
    assert.equal(await warning.evaluate((it) => getComputedStyle(it, "::before").content), '"Warning: "');
  });
});
