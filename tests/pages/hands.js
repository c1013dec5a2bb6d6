// A player for the browser tests. It sees only what the page draws, and acts only through keys or touches.

const KEYS = { left: "ArrowLeft", right: "ArrowRight", cw: "ArrowUp", hard_drop: "Space" };

export const byKeys = (page) => (input) => page.keyboard.press(KEYS[input]);
export const byTouch = (page) => (input) => page.locator(`.pad [data-input=${input}]`).tap();

/** The screen's state and, once a frame has been drawn, the rows of the stack from the bottom and the piece in play. */
export const look = (page) =>
  page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    const cells = [...document.querySelectorAll(".shaft > .cells > div")];
    const rows = Array.from({ length: cells.length / 10 }, (_, y) => cells.slice(cells.length - 10 * y - 10, cells.length - 10 * y));
    const piece = rows.flatMap((row, y) => row.flatMap((cell, x) => (cell.matches(".falling") ? [[x, y]] : [])));
    const stack = rows.map((row) => row.map((cell) => (cell.matches(".falling") ? "." : cell.dataset.cell)).join(""));
    return { state: document.querySelector("#run").dataset.state, piece, stack };
  });

const least = (cells, axis) => Math.min(...cells.map((cell) => cell[axis]));
const cornered = (cells) => cells.map(([x, y]) => [x - least(cells, 0), y - least(cells, 1)]);

/** Low, level and without gaps is good. */
function cost(stack, cells) {
  const rows = stack.map((row) => [...row].map((cell) => cell !== "."));
  cells.forEach(([x, y]) => rows[y] && (rows[y][x] = true));
  const left = rows.filter((row) => row.includes(false));
  const heights = rows[0].map((_, x) => left.findLastIndex((row) => row[x]) + 1);
  const gaps = heights.reduce((sum, height, x) => sum + left.slice(0, height).filter((row) => !row[x]).length, 0);
  const steps = heights.slice(1).reduce((sum, height, x) => sum + Math.abs(height - heights[x]), 0);
  return 7 * gaps + steps + 1.5 * least(cells, 1) - 6 * (rows.length - left.length);
}

function choose({ stack, piece }) {
  const moves = [];
  for (let turns = 0, shape = cornered(piece); turns < 4; turns++, shape = cornered(shape.map(([x, y]) => [y, -x]))) {
    for (let column = 0; shape.every(([x]) => x + column < 10); column++) {
      const row = Math.max(...shape.map(([x, y]) => stack.findLastIndex((cells) => cells[x + column] !== ".") + 1 - y));
      moves.push({ turns, column, cost: cost(stack, shape.map(([x, y]) => [x + column, y + row])) });
    }
  }
  return moves.reduce((best, move) => (move.cost < best.cost ? move : best));
}

/** Waits until the clock runs, and the piece in play has been there for long enough to be dropped. */
export async function ready(page) {
  let seen = await look(page);
  if (seen.state === "playing" && seen.piece.length === 4) return seen;
  while (seen.state === "counting" || (seen.state === "playing" && seen.piece.length < 4)) seen = await look(page);
  await page.waitForTimeout(110);
  return look(page);
}

/** Places pieces until the run ends, or until `isEnough` says so after one of them. It reads any lesson, or else stops at it. */
export async function play(page, press = byKeys(page), isEnough = () => false, readsLessons = true) {
  for (let placed = 0; ; ) {
    const seen = await ready(page);
    if (seen.state === "paused" && readsLessons) {
      await page.locator("#paused:not([inert]) #resume").press("Space");
      continue;
    }
    if (seen.state !== "playing") return;
    const { turns, column } = choose(seen);
    for (let turn = 0; turn < turns; turn++) await press("cw");
    const turned = await look(page);
    if (turned.state !== "playing") continue;
    const shift = column - least(turned.piece, 0);
    for (let step = 0; step < Math.min(Math.abs(shift), 9); step++) await press(shift < 0 ? "left" : "right");
    await press("hard_drop");
    if (await isEnough(++placed)) return;
  }
}
