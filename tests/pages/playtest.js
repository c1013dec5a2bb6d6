// What the tests of the playtest share.
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { browser, desk, download, read, run } from "./desk.js";
import { ready } from "./hands.js";

/** Runs a test in a browser of its own, whose pages must log nothing and request nothing. */
export async function inBrowser(use, options = {}) {
  const context = await browser.newContext(options);
  const faults = [];
  context.on("console", (message) => faults.push(message.text()));
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
  const open = async (name = "game.html") => {
    const page = await context.newPage();
    await page.goto(pathToFileURL(join(desk, name)).href);
    await page.locator("#title").waitFor();
    return page;
  };
  try {
    await use(open, context);
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
  }
}

/** Names a career and starts its first run. */
export async function begin(page, name) {
  await page.keyboard.type(`${name}\n`);
  await page.keyboard.press("Space");
  await ready(page);
  return page;
}

/** Saves the career, which the native command must verify. */
export async function save(page, name) {
  await download(page.locator("#save"), name);
  assert.equal(run(`replay verify ${name} --sync-test`, "--strict"), "");
  return JSON.parse(read(name));
}

export const atCamp = (page) => page.locator("#camp").waitFor();

/** Waits first, since the page takes a second click on the same spot for a part of the first. */
export async function clickAnew(button) {
  await button.page().waitForTimeout(450);
  await button.click();
}

/** Pauses the run and ends it there. */
export async function endRun(page) {
  await page.keyboard.press("Escape");
  await clickAnew(page.locator("#stop"));
  await clickAnew(page.locator("#yes"));
  await atCamp(page);
}
