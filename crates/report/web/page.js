// Tooltips, highlighting a series, and saving a chart as SVG.

const SVG = "http://www.w3.org/2000/svg";
const STYLES = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray", "font-size", "font-weight"];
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
 * The point of any line in a chart that is nearest to the pointer.
 * @param {SVGSVGElement} chart
 * @param {PointerEvent} event
 * @returns {{ name: string, text: string } | undefined}
 */
function nearestPoint(chart, event) {
  const pointer = new DOMPoint(event.clientX, event.clientY).matrixTransform(chart.getScreenCTM()?.inverse());
  const [xAxis, yAxis] = [chart.querySelector(".x-axis"), chart.querySelector(".y-axis")];
  let [nearest, found] = [40, /** @type {{ name: string, text: string } | undefined} */ (undefined)];
  for (const line of chart.querySelectorAll(".line")) {
    /** @type {[number, number, number?, number?][]} */
    const points = JSON.parse(line.getAttribute("data-points") ?? "[]");
    const corners = (line.getAttribute("d") ?? "").slice(1).split("L");
    // A line of steps has a corner between each two points.
    const stride = corners.length > points.length ? 2 : 1;
    for (const [i, [x, y, low, high]] of points.entries()) {
      const [left = 0, top = 0] = (corners[i * stride] ?? "").split(" ").map(Number);
      const distance = Math.hypot(left - pointer.x, top - pointer.y);
      if (distance < nearest) {
        const name = line.getAttribute("data-name") ?? "";
        const interval = low === undefined || high === undefined ? "" : ` (${spell(yAxis, low)} to ${spell(yAxis, high)})`;
        const across = `${xAxis?.getAttribute("data-title")}: ${spell(xAxis, x)}`;
        const up = `${yAxis?.getAttribute("data-title")}: ${spell(yAxis, y)}${interval}`;
        [nearest, found] = [distance, { name, text: [name, across, up].join("\n") }];
      }
    }
  }
  return found;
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
  tip.textContent = nearest?.text ?? event.target.closest("[data-tip]")?.getAttribute("data-tip") ?? "";
  tip.hidden = tip.textContent === "";
  tip.style.left = "0";
  tip.style.left = `${Math.max(4, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 4)}px`;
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
  copy.querySelectorAll(".hit").forEach((hit) => hit.remove());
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
for (const figure of document.querySelectorAll("figure")) {
  figure.addEventListener("pointerleave", () => highlight(figure, undefined));
  figure.querySelector(".save")?.addEventListener("click", () => save(figure));
}
