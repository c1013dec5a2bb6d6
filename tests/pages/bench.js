// What the tests of the workbench share.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { binary, browser, desk, isFirefox, retype, write } from "./desk.js";

/** Runs a test on a workbench that has only these files, whose page must throw nothing and ask no other site for anything. */
export async function serveIn(files, use) {
  ["balance", ".bottomwell"].forEach((folder) => rmSync(join(desk, folder), { recursive: true, force: true }));
  Object.entries(files).forEach(([name, text]) => write(name, text));
  const addresses = [];
  const servers = [];
  const start = async (...flags) => {
    const server = spawn(binary, ["serve", "plan.toml", ...flags], { cwd: desk, stdio: ["ignore", "pipe", "ignore"] });
    servers.push(server);
    addresses.push(String(await once(server.stdout, "data")).trim());
  };
  const stop = () => Promise.all(servers.splice(0).map((server) => server.kill() && once(server, "exit")));
  const permissions = isFirefox ? [] : ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, colorScheme: "dark", permissions });
  await start();
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("request", (request) => addresses.some((address) => request.url().replace("localhost", "127.0.0.1").startsWith(address)) || faults.push(request.url()));
  const open = async (address = addresses.at(-1)) => {
    const page = await context.newPage();
    await page.goto(address);
    await settled(page);
    return page;
  };
  try {
    await use(await open(), { open, start, stop, addresses });
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
    await stop();
  }
}

export const settled = (page) => page.locator("body[data-state=settled]").waitFor();
export const field = (page, key) => page.locator(`[data-key="${key}"]`);

export async function edit(page, key, value) {
  await page.locator("#find").fill(key);
  await retype(field(page, key), value);
}
