// The fields on the left: what the files have, with this tab's edits over it.
import { chosen, edits, files, isWithin, keep, question, replaceEdits } from "./edits.js";
import { control, part, post } from "./server.js";

/**
 * @typedef {HTMLInputElement | HTMLSelectElement} Field
 * @typedef {{ key: string | null, message: string, help: string | null }} Mistake
 * @typedef {object} Numbers
 * @property {string} [error]
 * @property {[string, string][]} edits The tab's, carried over to the files as they are now.
 * @property {string[]} dropped What is to be said of those that could not be.
 * @property {Record<string, unknown>} entries
 * @property {string} stamp
 * @property {string[]} presets
 * @property {string} title
 * @property {string} sources
 * @property {string[]} players
 * @property {boolean} canBeTuned
 * @property {Record<string, string>} reshaped What each edit that has no field does.
 * @property {string} html
 */

/** @type {() => Field[]} */
const fields = () => /** @type {Field[]} */ ([...document.querySelectorAll("[data-key]")]);
/** @type {(field: Field) => string} */
export const valueIn = (field) => ("checked" in field && field.type === "checkbox" ? String(field.checked) : field.value);
/** @type {(key: string) => Field | undefined} */
export const fieldOf = (key) => fields().find((field) => field.dataset.key === key);

/** @type {Numbers["reshaped"]} */
let reshaped = {};
/** The fields that are known to show their saved values. @type {WeakSet<Field>} */
const settledFields = new WeakSet();

/**
 * Sets a key, or with no value or the saved one undoes its edit. Either way, any edits within it go.
 * @param {string} key
 * @param {string} [value]
 * @returns {void}
 */
export function setEdit(key, value) {
  const was = fieldOf(key)?.dataset.saved;
  for (const known of edits.keys()) if (known === key || isWithin(known, key)) edits.delete(known);
  if (value !== undefined && value !== was) edits.set(key, { value, was });
}

/**
 * @param {"player" | "preset"} id
 * @param {string[]} names
 * @returns {void}
 */
function offer(id, names) {
  const chooser = /** @type {HTMLSelectElement} */ (part(id));
  chooser.length = 1;
  chooser.append(...[...new Set([...names, chosen[id]])].filter(Boolean).map((name) => new Option(name)));
  chooser.value = chosen[id];
}

/**
 * Shows the numbers that the files now have. If they cannot be read, the fields stay as they are.
 * @returns {Promise<void>}
 */
export async function loadFields() {
  const asked = question();
  /** @type {Numbers} */
  const numbers = await post("numbers", { question: asked });
  if (numbers.error) return showEdits();
  // An edit that was made meanwhile would be missing from the reply.
  if (JSON.stringify(asked) !== JSON.stringify(question())) return loadFields();
  replaceEdits(numbers.edits);
  Object.assign(files, { stamp: numbers.stamp, entries: numbers.entries });
  if (JSON.stringify(asked) !== JSON.stringify(question())) keep();
  if (numbers.dropped.length > 0) Object.assign(part("dropped"), { hidden: false, textContent: numbers.dropped.join("\n") });
  const names = (/** @type {string} */ selector) => [...document.querySelectorAll(selector)].map((it) => it.getAttribute("data-group"));
  const [known, open] = [names("[data-group]"), names("[data-group][open]")];
  const focused = document.activeElement?.closest("#numbers *")?.ariaLabel;
  reshaped = numbers.reshaped;
  part("numbers").innerHTML = numbers.html;
  part("title").textContent = numbers.title;
  part("sources").textContent = `Data: ${numbers.sources}`;
  part("tune").hidden = !numbers.canBeTuned;
  offer("player", numbers.players);
  offer("preset", numbers.presets);
  showEdits();
  for (const group of document.querySelectorAll("[data-group]")) {
    const name = group.getAttribute("data-group");
    const isNews = !known.includes(name) && (group.matches("[open], .changed") || group.querySelector(".changed") !== null);
    group.toggleAttribute("open", isNews || open.includes(name));
  }
  const added = known.length > 0 ? [...document.querySelectorAll("[data-group].changed")].find((it) => !known.includes(it.getAttribute("data-group"))) : undefined;
  if (added) control("find").value = "";
  if (control("find").value || control("only-changed").checked) filter();
  else if (added) part("numbers").classList.remove("filtered");
  added?.scrollIntoView({ block: "start" });
  /** @type {HTMLElement[]} */ ([...document.querySelectorAll("#numbers [aria-label]")]).find((it) => focused && it.ariaLabel === focused)?.focus();
}

/** @returns {void} */
export function showEdits() {
  const unplaced = new Map(edits);
  for (const field of fields()) {
    const { key = "", saved = "" } = field.dataset;
    const edit = edits.get(key);
    const value = edit?.value ?? saved;
    // Of a thousand fields, nearly all are as they were.
    if (!edit && settledFields.has(field)) continue;
    if (edit) settledFields.delete(field);
    else settledFields.add(field);
    if ("checked" in field && field.type === "checkbox") field.checked = value === "true";
    else if (field.value !== value) field.value = value;
    const row = field.closest(".field");
    row?.classList.toggle("changed", edit !== undefined);
    row?.querySelector("[data-undo]")?.toggleAttribute("hidden", edit === undefined);
    row?.querySelector(".conflict")?.remove();
    if (edit?.was !== undefined && edit.was !== saved) {
      const textContent = `The files have changed this from ${edit.was} to ${saved} since you edited it.`;
      row?.querySelector(".mistake")?.after(Object.assign(document.createElement("small"), { className: "conflict", textContent }));
      field.closest("details")?.setAttribute("open", "");
    }
    unplaced.delete(key);
  }
  for (const group of document.querySelectorAll("[data-group]")) {
    const name = group.getAttribute("data-group") ?? "";
    group.classList.toggle("changed", [...unplaced.keys()].some((key) => key === name || isWithin(key, name)));
  }
  // Besides the edits that reshape, a search may set a key that was absent, and a file may lose one that was edited.
  const undoers = [...unplaced].map(([key, { value }]) => {
    const button = Object.assign(document.createElement("button"), { textContent: `↶ ${reshaped[key] ?? `${key} = ${value}`}`, title: "Undo" });
    button.dataset.undo = key;
    return button;
  });
  part("unplaced").replaceChildren(...undoers);
  part("count").textContent = `(${edits.size})`;
  if (edits.size === 0 && part("restored").textContent?.startsWith("These")) part("restored").hidden = true;
  control("save").disabled = control("discard").disabled = edits.size === 0;
}

/**
 * Puts each mistake under its field, and all of them above the answer.
 * @param {Mistake[]} mistakes
 * @param {string} whole The error that they make up.
 * @returns {void}
 */
export function showMistakes(mistakes, whole) {
  if (whole === "" && part("problem").hidden) return;
  const placed = [];
  for (const field of fields()) {
    const own = mistakes.filter(({ key }) => key === field.dataset.key);
    const texts = own.map(({ message, help }) => message.replace(`\`${field.dataset.key}\`: `, "") + (help ? ` (${help})` : ""));
    const place = field.closest(".field")?.querySelector(".mistake");
    if (place && place.textContent !== texts.join("; ")) place.textContent = texts.join("; ");
    field.ariaInvalid = String(own.length > 0);
    placed.push(...texts.map((text) => `${field.ariaLabel}: ${text}`));
  }
  const text = placed.length === mistakes.length && placed.length > 0 ? placed.join("\n") : whole;
  if (part("problem").textContent === text) return;
  Object.assign(part("problem"), { hidden: text === "", textContent: text });
  if (document.activeElement === document.body) fields().find((field) => field.ariaInvalid === "true")?.focus();
}

/**
 * Says under each edited effect that a cap swallows some of it.
 * @param {Record<string, string>} capped The words for each, by its key.
 * @returns {void}
 */
export function showCaps(capped) {
  document.querySelectorAll(".capped").forEach((it) => it.remove());
  for (const [effect, textContent] of Object.entries(capped)) {
    const row = fields().find((field) => isWithin(field.dataset.key ?? "", effect))?.closest(".field");
    row?.append(Object.assign(document.createElement("small"), { className: "capped", textContent }));
  }
}

/** @returns {void} */
export function filter() {
  const words = control("find").value.toLowerCase().split(/\s+/).filter(Boolean);
  const onlyChanged = control("only-changed").checked;
  const isFiltered = words.length > 0 || onlyChanged;
  for (const group of document.querySelectorAll("[data-group]")) {
    const title = group.querySelector("summary")?.textContent;
    for (const row of group.querySelectorAll(".field")) {
      const field = row.querySelector("input, select");
      const key = field?.getAttribute("data-key") ?? field?.getAttribute("data-type-of");
      const text = [title, key, ...[...row.querySelectorAll("th, .name, small")].map((it) => it.textContent)].join(" ").toLowerCase();
      const isChanged = row.matches(".changed") || [...edits.keys()].some((outer) => key === outer || isWithin(key ?? "", outer));
      row.toggleAttribute("hidden", !words.every((word) => text.includes(word)) || (onlyChanged && !isChanged));
    }
    group.toggleAttribute("hidden", !group.querySelector(".field:not([hidden])"));
    group.toggleAttribute("open", isFiltered || group.matches("[data-group=costs]"));
  }
  part("numbers").classList.toggle("filtered", isFiltered);
  part("unmatched").hidden = document.querySelector("[data-group]:not([hidden])") !== null;
}
