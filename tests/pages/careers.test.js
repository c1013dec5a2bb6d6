// A career belongs to its player, who can carry it, rename it and delete it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { HOSTILE, desk, isFirefox, project, read, retype, run, write } from "./desk.js";
import { play } from "./hands.js";
import { atCamp, begin, clickAnew, inBrowser, save } from "./playtest.js";

const SHORT = "--seed 5 --set timing.round_ms=0 --set timing.piece_limit=4 --set money.per_run=40";
run(`playtest ${SHORT}`);
write("game (1).html", read("game.html"));

const stored = (page) => page.evaluate(() => Object.entries(localStorage).sort());
const careers = (page) => page.locator(".go-on").allInnerTexts();
const choose = (page, path) => page.locator("#carried").setInputFiles(path);

test("a career goes on from its file in another browser, where a bad file changes nothing", async () => {
  await inBrowser(async (open) => {
    const page = await begin(await open(), "Ann");
    await play(page);
    await atCamp(page);
    await page.locator(".affordable").first().click();
    await save(page, "one.json");
    // Firefox keeps what a file stores under that file's path.
    assert.deepEqual(await careers(await open("game (1).html")), isFirefox ? [] : ["Go on as Ann, at run 2"]);
  });
  write("cut.json", read("one.json").slice(0, -40));
  write("edited.json", read("one.json").replace(/("result": ?\{[^}]*"money": ?)/, "$19"));
  write("resaved.json", `\uFEFF${read("one.json").replaceAll("\n", "\r\n")}`);
  run("replay record --runs 1 --seed 5 --out foreign.json");

  await inBrowser(async (open) => {
    const page = await open();
    const refuses = async (name, why) => {
      const before = await stored(page);
      await choose(page, join(desk, name));
      await page.locator("#problem", { hasText: name }).waitFor();
      assert.match(await page.locator("#problem").innerText(), why);
      assert.deepEqual(await stored(page), before);
    };
    await refuses("cut.json", /only a part of one\. Nothing was changed/);
    await refuses("edited.json", /run 1 does not play as it says/);
    await refuses("foreign.json", /other rules/);

    await choose(page, join(desk, "resaved.json"));
    await atCamp(page);
    assert.equal(await page.locator(".skill.owned").count(), 1);
    await page.locator("#next").click();
    await page.locator("#resume").click();
    await play(page);
    await atCamp(page);
    const [first, longer] = [JSON.parse(read("one.json")), await save(page, "two.json")];
    assert.deepEqual([longer.id, longer.runs.length, longer.runs[0].inputs], [first.id, 2, first.runs[0].inputs]);
    await clickAnew(page.locator("#camp .to-title"));
    await refuses("one.json", /already has every run/);
  });
});

test("a career is renamed, and is deleted only after a question", () =>
  inBrowser(async (open) => {
    const page = await begin(await open(), "Ann");
    await page.reload();
    await page.locator(".rename").click();
    await retype(page.locator("#new-name"), HOSTILE);
    await page.keyboard.press("Enter");
    await page.reload();
    assert.deepEqual(await careers(page), [`Go on as ${HOSTILE}, at run 1`]);

    const playing = await open();
    await playing.locator(".go-on").click();
    await page.bringToFront();
    await page.locator(".delete").click();
    await page.keyboard.press("Enter");
    assert.equal((await careers(page)).length, 1);
    await clickAnew(page.locator(".delete"));
    await clickAnew(page.locator("#yes"));
    await playing.locator("#take-back").click();
    await playing.getByText("That career has been deleted.").waitFor();
    assert.deepEqual([await careers(page), await careers(playing)], [[], []]);
    assert.ok(!JSON.stringify(await stored(page)).includes("script"));
  }));

test("what the page of 0.3.0 stored and saved still opens", () =>
  inBrowser(async (open) => {
    const kept = (name) => join(project, "tests/compat/0.3.0/playtest", name);
    run("playtest --seed 5 --set timing.piece_limit=24 --set money.per_run=40 --out old.html");
    const page = await open("old.html");
    const [items, file] = ["storage.json", "career.json"].map((name) => JSON.parse(readFileSync(kept(name), "utf8")));
    await choose(page, kept("career.json"));
    await atCamp(page);
    assert.deepEqual(await save(page, "carried.json"), file);

    await page.evaluate((items) => {
      localStorage.clear();
      Object.assign(localStorage, items);
    }, items);
    await page.reload();
    await page.getByRole("button", { name: "Go on as Ann, at run 3" }).click();
    assert.match(await page.locator(".hourglass").innerText(), /pieces left: 19$/);
    assert.deepEqual((await save(page, "kept.json")).runs.map(({ result }) => result), file.runs.map(({ result }) => result));
  }));
