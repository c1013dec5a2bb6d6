// Reading charts by pointer and by keyboard, saving them, sorting tables, and unfolding.

const SVG = "http://www.w3.org/2000/svg";
const STYLES = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray", "paint-order", "font-size", "font-weight"];
const tip = /** @type {HTMLElement} */ (document.getElementById("tip"));

/**
 * A table's value as its axis shows it.
 * @param {Element | null} axis
 * @param {number} value
 * @returns {string}
 */
function spell(axis, value) {
  const shown = value * Number(axis?.getAttribute("data-factor") ?? 1);
  const digits = Math.abs(shown) < 1000 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 0 };
  return shown.toLocaleString("en", digits) + (axis?.getAttribute("data-suffix") ?? "");
}

/**
 * Each point of each line in a chart, in the chart's own coordinates.
 * @param {SVGSVGElement} chart
 * @returns {{ name: string, text: string, left: number, top: number }[]}
 */
function linePoints(chart) {
  const [xAxis, yAxis] = [chart.querySelector(".x-axis"), chart.querySelector(".y-axis")];
  return [...chart.querySelectorAll(".line")].flatMap((line) => {
    /** @type {[number, number, number?, number?][]} */
    const points = JSON.parse(line.getAttribute("data-points") ?? "[]");
    const corners = (line.getAttribute("d") ?? "").slice(1).split("L");
    // A line of steps has a corner between each two points.
    const stride = corners.length > points.length ? 2 : 1;
    return points.map(([x, y, low, high], i) => {
      const [left = 0, top = 0] = (corners[i * stride] ?? "").split(" ").map(Number);
      const interval = low === undefined || high === undefined ? "" : ` (${spell(yAxis, low)} to ${spell(yAxis, high)})`;
      const across = `${xAxis?.getAttribute("data-title")}: ${spell(xAxis, x)}`;
      const up = `${yAxis?.getAttribute("data-title")}: ${spell(yAxis, y)}${interval}`;
      const text = [line.getAttribute("data-title"), across, up].join("\n");
      return { name: line.getAttribute("data-name") ?? "", text, left, top };
    });
  });
}

/** @type {WeakMap<SVGSVGElement, ReturnType<typeof linePoints>>} */
const knownPoints = new WeakMap();

/**
 * The point of any line in a chart that is nearest to the pointer.
 * @param {SVGSVGElement} chart
 * @param {PointerEvent} event
 * @returns {{ name: string, text: string } | undefined}
 */
function nearestPoint(chart, event) {
  const pointer = new DOMPoint(event.clientX, event.clientY).matrixTransform(chart.getScreenCTM()?.inverse());
  if (!knownPoints.has(chart)) knownPoints.set(chart, linePoints(chart));
  /** @type {(point: { left: number, top: number }) => number} */
  const distance = ({ left, top }) => Math.hypot(left - pointer.x, top - pointer.y);
  const near = knownPoints.get(chart)?.filter((it) => distance(it) < 40);
  return near?.sort((a, b) => distance(a) - distance(b))[0];
}

/**
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @returns {void}
 */
function showTip(text, x, y) {
  tip.textContent = text;
  tip.hidden = text === "";
  tip.style.left = "0";
  tip.style.left = `${Math.max(4, Math.min(x + 14, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${Math.min(y + 16, innerHeight - tip.offsetHeight - 4)}px`;
}

/**
 * Steps through the values of the chart that has the focus.
 * @param {KeyboardEvent} event
 * @returns {void}
 */
function readOn(event) {
  const chart = event.target;
  const by = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (!(chart instanceof SVGSVGElement) || by === undefined) return;
  event.preventDefault();
  const marks = [...chart.querySelectorAll("[data-tip]")].map((mark) => {
    const { x, y, width, height } = mark.getBoundingClientRect();
    return { text: mark.getAttribute("data-tip") ?? "", at: new DOMPoint(x + width / 2, y + height / 2) };
  });
  const toScreen = chart.getScreenCTM() ?? undefined;
  const points = linePoints(chart).map(({ text, left, top }) => ({ text, at: new DOMPoint(left, top).matrixTransform(toScreen) }));
  const all = [...points, ...marks];
  const index = (Number(chart.dataset.reading ?? Math.min(-by, 0)) + by + all.length) % all.length;
  const value = all[index];
  if (!value) return;
  chart.dataset.reading = String(index);
  const { x, y } = value.at.matrixTransform(toScreen?.inverse());
  chart.querySelector(".reading")?.remove();
  chart.append(svgElement("circle", { class: "reading", cx: x, cy: y, r: 6 }));
  showTip(value.text, value.at.x, value.at.y);
}

/**
 * Sorts a table by the column of a heading, and the other way round the next time. A crowd's rows stay together.
 * @param {HTMLTableCellElement} heading
 * @returns {void}
 */
function sortBy(heading) {
  const table = /** @type {HTMLTableElement} */ (heading.closest("table"));
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  table.querySelectorAll("[aria-sort]").forEach((other) => other.removeAttribute("aria-sort"));
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const items = table.querySelector(".member") ? [...table.tBodies] : [...table.querySelectorAll("tbody tr")];
  /** @type {(item: Element) => { text: string, number: number }} */
  const key = (item) => {
    const cell = /** @type {HTMLElement | undefined} */ (item.querySelectorAll("th, td")[heading.cellIndex]);
    const text = cell?.textContent ?? "";
    return { text, number: parseFloat(cell?.dataset.value ?? text.replaceAll(",", "")) };
  };
  items.sort((a, b) => sign * (key(a).number - key(b).number || key(a).text.localeCompare(key(b).text, "en", { numeric: true })));
  items[0]?.parentElement?.append(...items);
}

/**
 * Unfolds what a link within the page leads to.
 * @param {string} hash
 * @returns {void}
 */
function unfold(hash) {
  for (let at = document.getElementById(hash.slice(1)); at; at = at.parentElement) {
    if (at instanceof HTMLDetailsElement) at.open = true;
  }
}

/**
 * @param {MouseEvent} event
 * @returns {void}
 */
function click({ target }) {
  if (!(target instanceof Element)) return;
  const figure = target.closest("figure");
  const heading = target.closest("thead button")?.closest("th");
  if (figure && target.matches(".save")) save(figure);
  if (heading) sortBy(heading);
  if (target.matches(".copy") && target.previousElementSibling) {
    getSelection()?.selectAllChildren(target.previousElementSibling);
    // Where the clipboard is refused, the command is at least selected.
    navigator.clipboard?.writeText(target.previousElementSibling.textContent ?? "").catch(() => {});
  }
  unfold(target.closest("a")?.hash ?? "");
}

/**
 * Dims every series of a figure but one.
 * @param {Element} figure
 * @param {string | undefined} name
 * @returns {void}
 */
function highlight(figure, name) {
  for (const mark of figure.querySelectorAll(".line, .band, circle[data-name]")) {
    mark.classList.toggle("dim", name !== undefined && mark.getAttribute("data-name") !== name);
  }
}

/**
 * @param {PointerEvent} event
 * @returns {void}
 */
function point(event) {
  if (!(event.target instanceof Element)) return;
  const [figure, chart] = [event.target.closest("figure"), event.target.closest("svg.chart")];
  const nearest = chart instanceof SVGSVGElement ? nearestPoint(chart, event) : undefined;
  const keyed = event.target.closest(".legend li")?.getAttribute("data-name") ?? undefined;
  if (figure) highlight(figure, nearest?.name ?? keyed);
  showTip(nearest?.text ?? event.target.closest("[data-tip]")?.getAttribute("data-tip") ?? "", event.clientX, event.clientY);
}

/**
 * A copy of an SVG element that needs no style sheet.
 * @param {Element} original
 * @returns {Element}
 */
function styledCopy(original) {
  const copy = /** @type {Element} */ (original.cloneNode(true));
  const copies = [copy, ...copy.querySelectorAll("*")];
  for (const [i, element] of [original, ...original.querySelectorAll("*")].entries()) {
    const style = getComputedStyle(element);
    for (const name of STYLES) copies[i]?.setAttribute(name, style.getPropertyValue(name));
  }
  copy.querySelectorAll(".hit, .reading").forEach((hit) => hit.remove());
  return copy;
}

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @param {string} text
 * @returns {Element}
 */
function svgElement(name, attributes, text = "") {
  const element = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.textContent = text;
  return element;
}

/**
 * Downloads a figure, with its title and key, as a file that stands alone.
 * @param {Element} figure
 * @returns {void}
 */
function save(figure) {
  const chart = /** @type {SVGSVGElement} */ (figure.querySelector("svg.chart"));
  const { width, height } = chart.viewBox.baseVal;
  const [title, keys] = [figure.querySelector("h4")?.textContent ?? "chart", [...figure.querySelectorAll(".legend li")]];
  const { color, backgroundColor, fontFamily } = getComputedStyle(figure);
  const size = { width: width + 24, height: height + 48 + 16 * keys.length };
  const file = svgElement("svg", { ...size, viewBox: `0 0 ${size.width} ${size.height}`, "font-family": fontFamily });
  const drawing = svgElement("g", { transform: "translate(12 36)" });
  drawing.append(...styledCopy(chart).children);
  file.append(svgElement("rect", { ...size, fill: backgroundColor }), drawing);
  file.append(svgElement("text", { x: 12, y: 22, fill: color, "font-size": 14, "font-weight": 600 }, title));
  for (const [i, key] of keys.entries()) {
    const row = svgElement("g", { transform: `translate(12 ${height + 42 + 16 * i})` });
    row.append(...[...key.querySelectorAll("path")].map(styledCopy));
    row.append(svgElement("text", { x: 28, y: 8, fill: color, "font-size": 11 }, key.textContent ?? ""));
    file.append(row);
  }
  const link = document.createElement("a");
  link.href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(new XMLSerializer().serializeToString(file))}`;
  link.download = `${title.toLowerCase().replace(/[^a-z0-9]+/g, "-")}.svg`;
  link.click();
}

document.addEventListener("pointermove", point);
document.addEventListener("pointerdown", point);
document.addEventListener("scroll", () => (tip.hidden = true));
document.addEventListener("click", click);
document.addEventListener("keydown", readOn);
document.addEventListener("focusin", ({ target }) => {
  if (!(target instanceof HTMLElement && target.dataset.tip)) return;
  const { left, bottom } = target.getBoundingClientRect();
  showTip(target.dataset.tip, left, bottom - 12);
});
document.addEventListener("focusout", () => {
  document.querySelector(".reading")?.remove();
  tip.hidden = true;
});
document.addEventListener("pointerleave", ({ target }) => target instanceof Element && target.matches("figure") && highlight(target, undefined), true);

for (const heading of document.querySelectorAll("thead th:not(:empty)")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
}
unfold(location.hash);

// Paper cannot be unfolded, so each part is printed, and the lesser findings. Other folds say that they are not.
addEventListener("beforeprint", () => {
  const folded = [...document.querySelectorAll("details.part:not([open], [id$=games]), #findings .fold:not([open])")];
  folded.forEach((it) => it.setAttribute("open", ""));
  addEventListener("afterprint", () => folded.forEach((it) => it.removeAttribute("open")), { once: true });
});
