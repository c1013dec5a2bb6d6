// The report draws its tables' values, safely.
import assert from "node:assert/strict";
import { test } from "node:test";
import { HOSTILE, download, retype, run, scrollsSideways, table, unfoldAll, visit, write } from "./desk.js";

write(
  "plan.toml",
  `sweep = [
    { name = "line", games = 80, skills = ["none", "all"], vary = { "walls.roots.hp" = [8, 14, 40] }, set = { "walls.hardpan.name" = "${HOSTILE}" } },
    { name = "map", games = 20, vary = { "score.ore" = "0..90:10", "earth.floor_rows" = "1..5" } },
  ]
  campaign = [{ campaigns = 20, runs = 12, policy = ["cheapest", "excavation"] }]
  skills = [{ games = 30 }]
  audit = [{ campaigns = 4, runs = 6 }]
  check = [{ experiment = "line", metric = "lines", min = 99 }]`,
);
run("run plan.toml");

/** In the page: each mark's value, as its attribute says and as its place on the axes says. */
function marks(figure) {
  const reader = (axis, attribute) => {
    const ticks = [...figure.querySelectorAll(`.${axis}-axis .tick`)].map((tick) => [
      Number(tick.getAttribute(axis)),
      parseFloat(tick.textContent) * (tick.textContent.endsWith("k") ? 1000 : 1),
    ]);
    const [[p0, v0], [p1, v1]] = [ticks[0], ticks.at(-1)];
    const factor = Number(figure.querySelector(`.${axis}-axis`).dataset.factor);
    const isLog = "log" in figure.querySelector(`.${axis}-axis`).dataset;
    const valueAt = (pixel) => {
      const share = (pixel - p0) / (p1 - p0);
      return (isLog ? v0 * (v1 / v0) ** share : v0 + share * (v1 - v0)) / factor;
    };
    return { value: valueAt(attribute), pixel: Math.abs(valueAt(attribute + 1) - valueAt(attribute)) };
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
    for (const figure of await page.locator("figure:has(svg)").all()) {
      const { source, marks: drawn } = await figure.evaluate(marks);
      const [file, column, only] = source.split(":");
      const wanted = [...new URLSearchParams(only)];
      const rows = table(`out/${file}`).filter((row) => wanted.every(([key, text]) => row[key] === text));
      for (const { name, at, said, drawn: place } of drawn) {
        const loadout = { "no skills": "none", "all skills": "all" }[name];
        const own = (row) => row.variant === name || row.variant === `skills=${loadout} walls.roots.hp=${at}`;
        const here = (row) => at === undefined || ["run", "row", "ms", "minute"].every((key) => !(key in row) || Number(row[key]) === at);
        assert.ok(rows.some((row) => own(row) && here(row) && Number(row[column]) === said), `${source}: ${name} at ${at} is ${said}`);
        assert.ok(!place || Math.abs(place.value - said) < place.pixel / 2, `${source}: ${said} is drawn at ${place?.value}`);
        tables.add(file.split("/").at(-1));
      }
    }
    const all = ["checks", "clock", "depth", "distributions", "economy", "milestones", "orders", "skills", "summary", "wall_curves", "wall_summary"];
    assert.deepEqual([...tables].sort(), all.map((name) => `${name}.csv`));
  }));

test("a crowd's members and the biomes have the figures of their tables", () => {
  run("sweep --games 60 --player crowd --preset frontier --skills all --out frontier");
  return visit("frontier/report.html", async (page) => {
    const shown = (rows, column) => rows.evaluateAll((all, nth) => all.map((row) => parseFloat(row.cells[nth].firstChild.textContent.replaceAll(",", ""))), column);
    const assertNear = (drawn, said) => assert.ok(said.length > 2 && said.every((value, i) => Math.abs(drawn[i] - value) <= value / 100), `${drawn} for ${said}`);
    const money = table("frontier/members.csv").filter((row) => row.metric === "money");
    assertNear(await shown(page.locator("#e1-summary table").first().locator("tr.member"), 1), money.map((row) => Number(row.mean)));
    const biomes = page.locator("#e1-biomes tbody tr");
    assertNear(await shown(biomes, 2), table("frontier/biomes.csv").map((row) => Number(row.rows_revealed)));
  });
});

test("findings link to charts, and names stay text", () =>
  visit("out/report.html", async (page) => {
    const targets = await page.locator(".findings a, nav a").evaluateAll((links) => links.map((link) => document.querySelector(link.hash) !== null));
    assert.ok(targets.length > 8 && targets.every(Boolean));
    assert.equal(await page.locator("#e1-walls .fold summary").first().textContent(), `${HOSTILE} (standard)`);
    assert.equal(await page.locator("b").count(), 0);
  }));

test("values show on hover, and a chart saves as an SVG that stands alone", () =>
  visit("out/report.html", async (page) => {
    await unfoldAll(page);
    const figure = page.locator("#e3-careers figure", { hasText: "When skills are bought" }).first();
    await figure.scrollIntoViewIfNeeded();
    await page.evaluate(() => new Promise(requestAnimationFrame));
    await figure.locator(".row").first().hover();
    assert.match(await page.locator("#tip").textContent(), /^[\w ]+: [\d.]+ \([\d.]+ to [\d.]+\)$/);
    const color = await figure.locator(".dot").first().evaluate((dot) => getComputedStyle(dot).fill);
    assert.notEqual(color, "rgb(0, 0, 0)");
    await download(figure.locator(".save"), "chart.svg");
    await visit("chart.svg", async (chart) => {
      assert.equal(await chart.locator("circle").first().evaluate((dot) => getComputedStyle(dot).fill), color);
    });
  }));

test("one click plays a game from the numbers", () =>
  visit("out/report.html", async (page) => {
    await page.locator("#e1-summary a", { hasText: "best" }).first().click();
    const viewer = page.locator("#e1-viewer");
    await viewer.locator(".now h5", { hasText: "Lock 1 " }).waitFor();
    await retype(viewer.locator(".lock"), "999");
    await page.keyboard.press("Enter");
    const games = table("out/line/games.csv");
    const best = Math.max(...games.filter((row) => row.variant === games[0].variant).map((row) => Number(row.money)));
    assert.equal(await viewer.locator("dd.money").textContent(), best.toLocaleString("en"));
  }));

test("a narrow, dark window does not scroll sideways", () =>
  visit("out/report.html", async (page) => {
    await unfoldAll(page);
    assert.ok(!(await scrollsSideways(page)));
  }, { viewport: { width: 360, height: 700 }, colorScheme: "dark" }));
