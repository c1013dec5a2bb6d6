// Opens the report and the viewer in Chromium. BOTTOMWELL names the binary, and CHROMIUM the
// browser if it is not `chromium` on the PATH.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { parse } from "csv-parse/sync";
import { chromium } from "playwright-core";

const HOSTILE = "</script><b>x";
const binary = resolve(process.env.BOTTOMWELL ?? "../../../target/release/bottomwell");
const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath });
const desk = mkdtempSync(join(tmpdir(), "bottomwell-"));
after(() => browser.close().then(() => rmSync(desk, { recursive: true })));

const run = (line, ...more) => execFileSync(binary, ["--quiet", ...line.split(" "), ...more], { cwd: desk }).toString();
const read = (name) => readFileSync(join(desk, name), "utf8");

/** Runs a test on a page, which must log nothing and request nothing. */
async function visit(name, use, options = {}) {
  const [page, url, faults] = [await browser.newPage(options), pathToFileURL(join(desk, name)).href, []];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  await page.goto(url);
  await use(page);
  assert.deepEqual(faults, []);
  await page.close();
}

writeFileSync(
  join(desk, "plan.toml"),
  `sweep = [
    { name = "line", games = 80, skills = ["none", "all"], vary = { "walls.roots.hp" = [8, 14, 20] }, set = { "walls.hardpan.name" = "${HOSTILE}" } },
    { name = "map", games = 20, vary = { "score.ore" = "0..90:10", "earth.floor_rows" = "1..5" } },
  ]
  campaign = [{ campaigns = 20, runs = 12, policy = ["cheapest", "excavation"] }]
  skills = [{ games = 30 }]
  check = [{ experiment = "line", metric = "lines", min = 1 }]`,
);
run("run plan.toml");
run("replay record --seed 1 --boards --out game.json --set", `walls.hardpan.name=${HOSTILE}`);
run("replay view game.json --out game.html");

/** In the page: each mark's value, as its attribute says and as its place on the axes says. */
function marks(figure) {
  const reader = (axis, attribute) => {
    const ticks = [...figure.querySelectorAll(`.${axis}-axis .tick`)].map((tick) => [
      Number(tick.getAttribute(axis)),
      parseFloat(tick.textContent) * (tick.textContent.endsWith("k") ? 1000 : 1),
    ]);
    const [[p0, v0], [p1, v1]] = [ticks[0], ticks.at(-1)];
    const factor = Number(figure.querySelector(`.${axis}-axis`).dataset.factor);
    return { value: (v0 + ((attribute - p0) / (p1 - p0)) * (v1 - v0)) / factor, pixel: Math.abs((v1 - v0) / (p1 - p0)) / factor };
  };
  const dots = [...figure.querySelectorAll(".row")].map((row) => {
    return { name: row.dataset.name, said: Number(row.dataset.value), drawn: reader("x", row.querySelector(".dot").cx.baseVal.value) };
  });
  const points = [...figure.querySelectorAll(".line")].flatMap((line) => {
    const [values, corners] = [JSON.parse(line.dataset.points), line.getAttribute("d").slice(1).split("L")];
    const stride = corners.length > values.length ? 2 : 1;
    return values.map(([at, said], i) => ({ name: line.dataset.name, at, said, drawn: reader("y", Number(corners[i * stride].split(" ")[1])) }));
  });
  const cells = [...figure.querySelectorAll("rect[data-name]")].map((cell) => ({ name: cell.dataset.name, said: Number(cell.dataset.value) }));
  return { source: figure.dataset.source, marks: [...dots, ...points, ...cells] };
}

test("every dot, point and cell is drawn where its table says", () =>
  visit("out/report.html", async (page) => {
    const tables = new Set();
    for (const figure of await page.locator("figure").all()) {
      const { source, marks: drawn } = await figure.evaluate(marks);
      const [file, column, only] = source.split(":");
      const wanted = [...new URLSearchParams(only)];
      const rows = parse(read(`out/${file}`), { columns: true }).filter((row) => wanted.every(([key, text]) => row[key] === text));
      for (const { name, at, said, drawn: place } of drawn) {
        const own = (row) => row.variant === name || row.variant === `${name} walls.roots.hp=${at}`;
        const here = (row) => at === undefined || ["run", "row", "ms"].every((key) => !(key in row) || Number(row[key]) === at);
        assert.ok(rows.some((row) => own(row) && here(row) && Number(row[column]) === said), `${source}: ${name} at ${at} is ${said}`);
        assert.ok(!place || Math.abs(place.value - said) < place.pixel / 2, `${source}: ${said} is drawn at ${place?.value}`);
        tables.add(file.split("/")[1]);
      }
    }
    const all = ["depth", "distributions", "economy", "milestones", "skills", "summary", "wall_curves", "wall_summary"];
    assert.deepEqual([...tables].sort(), all.map((name) => `${name}.csv`));
  }));

test("a crowd's members and the biomes have the figures of their tables", () => {
  run("sweep --games 60 --player crowd --preset frontier --skills all --out frontier");
  return visit("frontier/report.html", async (page) => {
    const table = (name) => parse(read(`frontier/${name}.csv`), { columns: true });
    const shown = (rows, column) => rows.evaluateAll((all, nth) => all.map((row) => parseFloat(row.cells[nth].firstChild.textContent)), column);
    const assertNear = (drawn, said) => assert.ok(said.length > 2 && said.every((value, i) => Math.abs(drawn[i] - value) <= value / 100), `${drawn} for ${said}`);
    const money = table("members").filter((row) => row.metric === "money");
    assertNear(await shown(page.locator("tr.member"), 1), money.map((row) => Number(row.mean)));
    const biomes = page.locator("table.members").last().locator("tbody tr");
    assertNear(await shown(biomes, 2), table("biomes").map((row) => Number(row.rows_revealed)));
  });
});

test("findings link to charts, and names stay text", () =>
  visit("out/report.html", async (page) => {
    const targets = await page.locator(".findings a, nav a").evaluateAll((links) => links.map((link) => document.querySelector(link.hash) !== null));
    assert.ok(targets.length > 8 && targets.every(Boolean));
    assert.equal(await page.locator("h4.wall").first().textContent(), `${HOSTILE} standard`);
    assert.equal(await page.locator("b").count(), 0);
  }));

test("values show on hover, and a chart saves as an SVG that stands alone", () =>
  visit("out/report.html", async (page) => {
    const figure = page.locator("figure", { hasText: "Ore a minute" }).first();
    await figure.scrollIntoViewIfNeeded();
    await page.evaluate(() => new Promise(requestAnimationFrame));
    await figure.locator(".row").first().hover();
    assert.match(await page.locator("#tip").textContent(), /^skills=none walls.roots.hp=8: [\d.]+ \([\d.]+ to [\d.]+\)$/);
    const [download] = await Promise.all([page.waitForEvent("download"), figure.locator(".save").click()]);
    await download.saveAs(join(desk, "chart.svg"));
    await visit("chart.svg", async (chart) => {
      assert.equal(await chart.locator("circle").first().evaluate((dot) => getComputedStyle(dot).fill), "rgb(0, 114, 178)");
    });
  }));

test("one click plays a game from the numbers", () =>
  visit("out/report.html", async (page) => {
    await page.locator("#e1-summary a", { hasText: "best" }).first().click();
    const viewer = page.locator("#e1-viewer");
    await viewer.locator(".clock", { hasText: "lock 1 " }).waitFor();
    await viewer.press("End");
    const games = parse(read("out/line/games.csv"), { columns: true });
    const best = Math.max(...games.filter((row) => row.variant === games[0].variant).map((row) => Number(row.money)));
    assert.equal(await viewer.locator(".totals dd").last().textContent(), String(best));
  }));

test("a narrow, dark window does not scroll sideways", async () => {
  for (const name of ["out/report.html", "game.html"]) {
    const fits = async (page) => assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    await visit(name, fits, { viewport: { width: 360, height: 700 }, colorScheme: "dark" });
  }
});

test("the viewer shows the replay's own board and score at every lock", () =>
  visit("game.html", async (page) => {
    assert.equal(await page.locator(".hud li").last().textContent(), `NEXT WALL: ${HOSTILE} at depth 5`);
    for (const [, score, , , , , held, , , board] of JSON.parse(read("game.json")).checks) {
      await page.keyboard.press("ArrowRight");
      const shown = await page.evaluate(() => ({
        cells: [...document.querySelectorAll(".well div")].map((cell) => cell.dataset.cell).join(""),
        score: Number(document.querySelector(".totals dd").textContent),
        held: document.querySelector(".hold .mini")?.dataset.piece ?? ".",
      }));
      // The next piece is in the top two rows.
      assert.deepEqual({ ...shown, cells: shown.cells.slice(20) }, { cells: board.replaceAll("/", "").padStart(210, "."), score, held });
    }
  }));

test("the viewer's controls work", () =>
  visit("game.html", async (page) => {
    const clock = () => page.locator(".clock").textContent();
    const afterKey = (key) => page.keyboard.press(key).then(clock);
    assert.match(await afterKey("PageDown"), / 5\.0 of 60 s$/);
    assert.match(await afterKey("End"), / 60\.0 of 60 s$/);
    assert.equal(await afterKey("Home"), "lock 0 · 0.0 of 60 s");

    await page.keyboard.press("ArrowUp");
    assert.equal(await page.locator(".speed").inputValue(), "2");
    await page.keyboard.press(" ");
    await page.waitForFunction(() => Number(document.querySelector(".scrub").value) > 500);
    await page.getByRole("button", { name: "Pause" }).click();
    const paused = await clock();
    await page.waitForTimeout(200);
    assert.equal(await clock(), paused);

    await page.locator(".scrub").fill("30000");
    assert.match(await clock(), / 30\.0 of 60 s$/);
    await page.locator(".marks .broken").first().click();
    assert.match(await page.locator(".hud .cue").textContent(), /^WALL BROKEN: <\/script><b>x pays/);
    const lock = Number((await clock()).split(" ")[1]);
    await page.getByRole("button", { name: "‹ Lock" }).click();
    assert.match(await clock(), new RegExp(`^lock ${lock - 1} `));
  }));
