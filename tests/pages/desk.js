// What the browser tests share. BOTTOMWELL names the binary. They run in Chromium, or in Firefox if TEST_BROWSER
// is `firefox`. BROWSER_PATH names the browser's program, if that is not on the PATH.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { parse } from "csv-parse/sync";
import { chromium, firefox } from "playwright-core";

export const HOSTILE = "</script><b>x";
export const binary = resolve(process.env.BOTTOMWELL ?? "../../target/release/bottomwell");
export const project = resolve("../..");
export const desk = mkdtempSync(join(tmpdir(), "bottomwell-"));
const downloadsPath = join(desk, "downloads");
export const isFirefox = process.env.TEST_BROWSER === "firefox";
const programs = isFirefox ? ["firefox-esr", "firefox"] : ["chromium"];
const onPath = process.env.PATH.split(delimiter).flatMap((folder) => programs.map((name) => join(folder, name))).find(existsSync);
const executablePath = process.env.BROWSER_PATH ?? onPath;
// This channel drives a stock Firefox, through WebDriver BiDi. Playwright is held at 1.64, since later ones send a command
// that Firefox 153 does not know.
const channel = "moz-firefox";
const firefoxUserPrefs = {
  // That panel would take the keyboard from the page.
  "browser.download.alwaysOpenPanel": false,
  // Each file has storage of its own, as it has for users. Playwright would turn that off.
  "security.fileuri.strict_origin_policy": true,
};
export const browser = await (isFirefox
  ? firefox.launch({ channel, executablePath, downloadsPath, firefoxUserPrefs })
  : chromium.launch({ executablePath }));
after(() => browser.close().then(() => rmSync(desk, { recursive: true })));

/** Runs a command, which may fail a check but nothing else, and gives its stderr. */
export function run(line, ...more) {
  const { status, stderr } = spawnSync(binary, [...line.split(" "), ...more], { cwd: desk, encoding: "utf8" });
  assert.ok(status < 2, stderr);
  return stderr;
}

export const read = (name) => readFileSync(join(desk, name), "utf8");
export const table = (name) => parse(read(name), { columns: true });

export function write(name, text) {
  mkdirSync(dirname(join(desk, name)), { recursive: true });
  writeFileSync(join(desk, name), text);
}

/** Runs a test on a page, which must log nothing and request nothing. */
export async function visit(name, use, options = {}) {
  const [file, hash] = name.split("#");
  const [page, url, faults] = [await browser.newPage(options), pathToFileURL(join(desk, file)).href, []];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  await page.goto(hash ? `${url}#${hash}` : url);
  await use(page);
  assert.deepEqual(faults, []);
  await page.close();
}

export const unfoldAll = (page) => page.evaluate(() => document.querySelectorAll("details").forEach((it) => (it.open = true)));

/** Clicks a button, and moves the file that it saves to the desk. */
export async function download(button, name) {
  if (!isFirefox) {
    const [file] = await Promise.all([button.page().waitForEvent("download"), button.click()]);
    return file.saveAs(join(desk, name));
  }
  // Firefox does not tell its driver of every download. A file is empty until all of it is there.
  await button.click();
  for (let tries = 0; tries < 200; tries++) {
    await button.page().waitForTimeout(100);
    const files = existsSync(downloadsPath) ? readdirSync(downloadsPath).map((file) => join(downloadsPath, file)) : [];
    if (files.length === 1 && !files[0].endsWith(".part") && statSync(files[0]).size > 0) {
      write(name, "");
      return renameSync(files[0], join(desk, name));
    }
  }
  assert.fail("nothing was downloaded");
}

/** Replaces the text of a field. In Firefox, Playwright's own `fill` adds to a number. */
export async function retype(field, text) {
  if (!isFirefox) return field.fill(text);
  await field.press("ControlOrMeta+a");
  await field.page().keyboard.type(text);
}

/** For a test that needs what Playwright can do only in Chromium. */
export const chromiumOnly = (what) => ({ skip: isFirefox && `Playwright cannot ${what} in Firefox` });

export const scrollsSideways = (page) => page.evaluate(() => document.documentElement.scrollWidth > document.documentElement.clientWidth);
