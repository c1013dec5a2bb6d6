// The playtest teaches as it goes, and shows why things happen, on a phone too.
import assert from "node:assert/strict";
import { test } from "node:test";
import { run, scrollsSideways, write } from "./desk.js";
import { byKeys, look, play } from "./hands.js";
import { atCamp, begin, inBrowser } from "./playtest.js";

write("near.toml", "timing = { round_ms = 0, piece_limit = 30 }\nwalls.roots = { depth = 2, hp = 900 }\nmoney.per_run = 40");
run("playtest --preset frontier --balance near.toml --skills backfill3 --seed 5");

const inside = async (part, { width, height }) => {
  const box = await part.boundingBox();
  assert.ok(box.x >= 0 && box.y >= 0 && box.x + box.width <= width + 1 && box.y + box.height <= height + 1, JSON.stringify(box));
  return box;
};

test("the first card has only what run 1 meets, a wall is taught when it is reached, and each screen fits", () =>
  inBrowser(async (open) => {
    const page = await open();
    await page.keyboard.type("Ann\n");
    const card = await page.locator("#paused").innerText();
    assert.match(card, /Only rows of ground dig[^]*after 30 pieces[^]*Backfill/);
    assert.doesNotMatch(card, /gas|lava|drill|bomb|wall/i);

    await page.keyboard.press("Space");
    await play(page, byKeys(page), () => false, false);
    assert.match(await page.locator("#paused").innerText(), /something new[^]*each clear attacks it/);
    // Hands that are still playing do not send a lesson away.
    for (let press = 0; press < 5; press++) await page.keyboard.press("Space", { delay: 100 });
    assert.equal((await look(page)).state, "paused");
    await page.locator("#paused:not([inert]) #resume").press("Space");
    await play(page, byKeys(page), () => false, false);
    await atCamp(page);
    assert.match(await page.locator("#runs summary").innerText(), /Your best depth is 2/);

    for (const size of [[375, 553], [390, 720], [1024, 700], [1366, 650]].map(([width, height]) => ({ width, height }))) {
      await page.setViewportSize(size);
      await look(page);
      assert.ok(!(await scrollsSideways(page)));
      for (const skill of await page.locator(".skill").all()) await inside(skill, { ...size, height: Infinity });
    }
  }));

for (const [width, height, hasTouch] of [[375, 553, true], [390, 720, true], [1024, 700, false], [1366, 650, false]]) {
  test(`at ${width} by ${height} the well has most of the height, and Pause is in sight`, () =>
    inBrowser(async (open) => {
      const page = await begin(await open(), "Ann");
      await inside(page.locator("#pause"), { width, height });
      assert.ok((await inside(page.locator(".pit"), { width, height })).height > 0.6 * height);
    }, { viewport: { width, height }, hasTouch }));
}
