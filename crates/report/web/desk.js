// What the browser tests share. BOTTOMWELL names the binary, and CHROMIUM the browser if it is not
// `chromium` on the PATH.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { parse } from "csv-parse/sync";
import { chromium } from "playwright-core";

export const HOSTILE = "</script><b>x";
export const binary = resolve(process.env.BOTTOMWELL ?? "../../../target/release/bottomwell");
export const project = resolve("../../..");
const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
export const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath });
export const desk = mkdtempSync(join(tmpdir(), "bottomwell-"));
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
