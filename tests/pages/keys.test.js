// The playtest's keys: nothing happens that was not meant, and a player can set their own.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chromiumOnly, retype, run } from "./desk.js";
import { look, ready } from "./hands.js";
import { atCamp, begin, clickAnew, endRun, inBrowser, save } from "./playtest.js";

run("playtest --seed 5 --set timing.round_ms=0 --set timing.piece_limit=3 --set money.per_run=900 --set skills.deepShaft1.ranks=3");

const inputsOf = async (page) => (await save(page, "keys.json")).runs.at(-1).inputs;
const names = (inputs) => inputs.map(([, input]) => input);
const wallet = (page) => page.locator("#wallet").innerText();

async function setKey(page, action, key) {
  await clickAnew(page.locator(`.slot[data-action=${action}]`).first());
  await page.keyboard.press(key);
}

test("real keys that go on after a run buy nothing, and a purchase is made once and can be undone", () =>
  inBrowser(async (open) => {
    const page = await begin(await open(), "Ann");
    while ((await look(page)).state === "playing") await page.keyboard.press("Space", { delay: 60 });
    for (let round = 0; round < 6; round++) {
      for (const key of ["ArrowRight", "Space", "Enter", "n"]) await page.keyboard.press(key, { delay: 100 });
    }
    assert.ok(await page.locator("#camp").isHidden());
    await atCamp(page);
    for (const key of ["ArrowRight", "Space"]) await page.keyboard.press(key);
    assert.equal(await wallet(page), "900");

    const skill = page.locator(".skill").first();
    await skill.dblclick();
    assert.equal(await skill.locator(".rank").innerText(), "1");
    await page.keyboard.press("Enter");
    await page.keyboard.press("Enter");
    assert.equal(await skill.locator(".rank").innerText(), "2");
    await page.locator("#undo").click();
    assert.deepEqual((await save(page, "undone.json")).runs[0].bought, ["deepShaft1"]);

    // The next run has not begun while it counts down, so the way back is open.
    await page.locator("#next").click();
    await page.keyboard.press("Escape");
    await clickAnew(page.locator("#to-shop"));
    await clickAnew(page.locator("#undo"));
    assert.equal(await wallet(page), "900");
    assert.deepEqual((await save(page, "undone.json")).runs.map(({ bought = [] }) => bought), [[]]);
  }));

test("real keys do not end a run without a question, and one that is held across the start is not dead", () =>
  inBrowser(async (open) => {
    const page = await begin(await open(), "Ann");
    await page.keyboard.press("p");
    await clickAnew(page.locator("#stop"));
    await page.keyboard.press("Space");
    await page.keyboard.press("Enter");
    assert.deepEqual([(await look(page)).state, await page.locator("#question").isVisible()], ["paused", false]);

    await page.keyboard.down("ArrowLeft");
    await page.keyboard.press("p");
    await page.keyboard.press("Space");
    assert.equal((await look(page)).state, "counting");
    await ready(page);
    await page.waitForTimeout(400);
    assert.equal(Math.min(...(await look(page)).piece.map(([x]) => x)), 0);
    // A Mac tells of no key that comes up while Command is down.
    await page.keyboard.press("Meta");
    await page.keyboard.press("x");
    await page.waitForTimeout(300);
    await page.evaluate(() => dispatchEvent(new Event("keydown")));
    await endRun(page);
    const inputs = names(await inputsOf(page));
    assert.deepEqual([...new Set(inputs)], ["left", "cw"]);
    assert.equal(inputs.at(-1), "cw");
  }));

test("real keys can be set, with their repeat and the sound, and are remembered", () =>
  inBrowser(async (open) => {
    const page = await open();
    await page.locator("#title .set-keys").click();
    await setKey(page, "left", "j");
    await setKey(page, "hard_drop", "x");
    await page.getByText("X is no longer for “Turn”.").waitFor();
    await setKey(page, "right", "Tab");
    await page.getByText("The page or the browser needs that key.").waitFor();
    for (const [nth, ms] of ["80", "20", "0"].entries()) {
      await retype(page.locator(".repeats input").nth(nth), ms);
      await page.keyboard.press("Tab");
    }
    await page.getByText("A time must be a whole number from 1 to 1000.").waitFor();
    await page.locator("#keys-done").click();
    await clickAnew(page.locator("#title .sound-switch"));

    await page.reload();
    await page.getByRole("button", { name: "Turn the sound on" }).waitFor();
    await begin(page, "Ann");
    assert.equal(await page.locator(".help .left dt").innerText(), "J");
    await page.keyboard.press("j", { delay: 300 });
    for (const key of ["ArrowLeft", "Space", "Shift", "x"]) await page.keyboard.press(key);
    await endRun(page);
    const inputs = await inputsOf(page);
    assert.deepEqual(inputs.slice(0, 3).map(([at]) => at - inputs[0][0]), [0, 80, 100]);
    assert.deepEqual([...new Set(names(inputs))], ["left", "hold", "hard_drop"]);
    assert.equal(names(inputs).filter((it) => it === "hard_drop").length, 1);
  }));

test("the keys work on German, French and Russian keyboards", chromiumOnly("change the layout"), () =>
  inBrowser(async (open, context) => {
    const page = await begin(await open(), "Ann");
    const driver = await context.newCDPSession(page);
    // The key beside X, the German Z, the French A, and the key that is X elsewhere.
    for (const [code, key] of [["KeyZ", "y"], ["KeyY", "z"], ["KeyQ", "a"], ["KeyX", "ч"]]) {
      for (const type of ["keyDown", "keyUp"]) await driver.send("Input.dispatchKeyEvent", { type, code, key });
    }
    await endRun(page);
    assert.deepEqual(names(await inputsOf(page)), ["ccw", "ccw", "flip", "cw"]);
  }));

test("a thumb that slides from one arrow to the other turns about, and presses nothing else", chromiumOnly("touch"), () =>
  inBrowser(async (open, context) => {
    const page = await begin(await open(), "Ann");
    const driver = await context.newCDPSession(page);
    for (const [type, input] of [["touchStart", "left"], ["touchMove", "right"], ["touchMove", "hard_drop"]]) {
      const { x, y, width, height } = await page.locator(`.pad [data-input=${input}]`).boundingBox();
      await driver.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x: x + width / 2, y: y + height / 2 }] });
      await page.waitForTimeout(100);
    }
    await driver.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await endRun(page);
    const inputs = names(await inputsOf(page));
    assert.deepEqual([[...new Set(inputs)], inputs.at(-1)], [["left", "right"], "right"]);
  }, { viewport: { width: 375, height: 553 }, hasTouch: true, isMobile: true }));
