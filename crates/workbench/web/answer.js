// Shows what the server makes of a tab's edits. It works out no figure itself.
import { keep, question } from "./edits.js";
import { loadFields, showCaps, showEdits, showMistakes } from "./fields.js";
import { aSecond, messageOf, part, post, tab } from "./server.js";

/**
 * @typedef {object} Answer
 * @property {"overtaken" | "waiting" | "invalid" | "estimate" | "settled"} state
 * @property {string} layout Changes whenever the page needs other fields.
 * @property {number} version
 * @property {[done: string, all: string]} [runs]
 * @property {string} [html] Only if it is new, as are the next three.
 * @property {string} [games] What the address of each of its games begins with.
 * @property {Record<string, string>} [paybacks]
 * @property {Record<string, string>} [capped]
 * @property {import("./fields.js").Mistake[]} [mistakes]
 * @property {string} [error]
 */

/** Grows with each edit, so that the server can tell a request that was overtaken. */
let turn = 0;
let layout = "";

/**
 * Says how the answer stands. Unless it is of the numbers as they are now, it is greyed out.
 * @param {string} state
 * @param {string} text
 * @returns {void}
 */
function setStatus(state, text) {
  const isFresh = state === "estimate" || state === "settled";
  const old = !isFresh && part("answer").hasChildNodes() ? " The grey figures are the last good answer." : "";
  document.body.classList.toggle("stale", !isFresh);
  document.body.dataset.state = state;
  part("answer").inert = !isFresh;
  if (part("status").textContent !== text + old) part("status").textContent = text + old;
  if (state === "settled") part("report").setAttribute("href", `report/${tab}`);
  else part("report").removeAttribute("href");
}

/**
 * @param {Answer} answer
 * @returns {void}
 */
function showAnswer({ state, runs, html, games, paybacks, capped, mistakes = [], error = "" }) {
  showMistakes(mistakes, error);
  if (capped || state === "invalid") showCaps(capped ?? {});
  if (html !== undefined) {
    const folds = () => [...part("answer").querySelectorAll("details")];
    const nameOf = (/** @type {Element} */ fold) => (fold.closest("li")?.querySelector("h4") ?? fold.firstElementChild)?.firstChild?.textContent;
    const open = folds().filter((fold) => fold.open).map(nameOf);
    part("answer").innerHTML = html;
    folds().forEach((fold) => (fold.open = open.includes(nameOf(fold))));
    for (const link of part("answer").querySelectorAll("[data-game]")) link.setAttribute("href", `${games}&${link.getAttribute("data-game")}`);
    for (const cell of document.querySelectorAll("[data-payback]")) cell.textContent = paybacks?.[cell.getAttribute("data-payback") ?? ""] ?? "-";
  }
  if (state === "settled") setStatus(state, `Settled, on ${runs?.[1]} runs.`);
  else if (state === "estimate") setStatus(state, `An estimate, from ${runs?.[0]} of ${runs?.[1]} runs…`);
  else setStatus(state, state === "invalid" ? "These numbers cannot be played." : "Playing…");
}

/**
 * Asks the question as it now stands, and goes on asking until it changes.
 * @returns {Promise<void>}
 */
export async function ask() {
  const own = ++turn;
  setStatus("waiting", "Playing…");
  for (let seen = 0; own === turn; ) {
    try {
      /** @type {Answer} */
      const answer = await post("answer", { turn, question: question(), seen });
      if (own !== turn || answer.state === "overtaken") return;
      if (answer.layout !== layout) {
        await loadFields();
        layout = own === turn ? answer.layout : "";
      }
      if (own !== turn) return;
      showAnswer(answer);
      seen = answer.version;
    } catch (error) {
      if (own === turn) setStatus("lost", `No answer: ${messageOf(error)}.`);
      seen = 0;
      await aSecond();
    }
  }
}

/**
 * Asks what the edits do, and meanwhile keeps and shows them.
 * @returns {void}
 */
export function afterEditing() {
  part("dropped").hidden = true;
  ask();
  keep();
  showEdits();
}
