// The screen between runs: the payout, and the shop.
import { at, element, find, setText } from "../dom.js";

/**
 * @param {HTMLElement} root
 * @returns {HTMLElement[]}
 */
function skillsOf(root) {
  return /** @type {HTMLElement[]} */ ([...root.querySelectorAll("[data-skill]")]);
}

/**
 * @param {HTMLElement} root
 * @param {import("./engine.js").Camp} camp
 * @returns {void}
 */
export function drawCamp(root, { runs, money, payslip, offers, ahead, bestDepth, toUndo }) {
  setText(find(root, "#wallet"), money);
  setText(find(root, "#next-number"), String(runs.length + 1));
  setText(find(root, ".pay h3"), `Run ${runs.length}`);
  setText(find(root, "#ending"), payslip?.ending ?? "");
  setText(find(root, "#paid"), payslip?.total ?? "");
  const items = payslip?.items.map(([source, amount]) => element("tr", "", element("td", "", source), element("td", "", amount)));
  find(root, "#payslip tbody").replaceChildren(...(items ?? []));
  find(root, "#notes").replaceChildren(...(payslip?.notes ?? []).map((note) => element("p", "", note)));
  find(root, "#at-work").replaceChildren(...(payslip?.skillsAtWork ?? []).map((deed) => element("p", "", deed)));
  find(root, "#bought").hidden = toUndo === null;
  setText(find(root, "#bought span"), `You bought ${toUndo}.`);
  drawRuns(find(root, "#runs"), runs, bestDepth);
  find(root, "#ahead").replaceChildren(...ahead.map((line) => element("p", "", line)));

  const states = skillsOf(root).map((skill) => {
    const { state, rank, price, remark } = at(offers, Number(skill.dataset.skill));
    for (const name of ["owned", "affordable", "dear", "locked"]) skill.classList.toggle(name, name === state);
    skill.ariaDisabled = String(state !== "affordable");
    setText(find(skill, ".price"), state === "owned" ? "Owned" : price);
    setText(find(skill, ".remark"), remark ?? "");
    skill.querySelector(".rank")?.replaceChildren(String(rank));
    return state;
  });
  const advice = states.includes("affordable") ? "Choose a skill to buy it for the rest of your career. You can undo that until the next run starts." : "You cannot buy anything yet.";
  setText(find(root, "#shop-advice"), states.every((state) => state === "owned") ? "There is nothing left to buy." : advice);
}

/**
 * @param {HTMLElement} root
 * @param {import("./engine.js").PastRun[]} runs
 * @param {number | null} bestDepth
 * @returns {void}
 */
function drawRuns(root, runs, bestDepth) {
  const best = runs.findIndex(({ depth }) => depth === bestDepth);
  const record = best > 0 && best === runs.length - 1 ? `A new best depth: ${bestDepth}` : `Your best depth is ${bestDepth}`;
  setText(find(root, "summary"), bestDepth === null ? "Your runs" : `${record}. See all your runs`);
  root.classList.toggle("no-earth", bestDepth === null);
  const rows = runs.map(({ depth, lines, money, bought }, nth) =>
    element("tr", nth === best ? "best" : "", ...[nth + 1, depth, lines, money, bought.join(", ")].map((cell) => element("td", "", String(cell)))),
  );
  find(root, "tbody").replaceChildren(...rows.reverse());
}

/**
 * Draws the skills as a tree if that fits, and otherwise as a list.
 * @param {HTMLElement} root
 * @returns {void}
 */
export function fitShop(root) {
  const tree = find(root, ".tree");
  tree.classList.remove("list");
  tree.classList.toggle("list", tree.scrollWidth > tree.clientWidth);
}

/**
 * Lets a list have the owned skills last. That is done between visits, so nothing moves under a finger.
 * @param {HTMLElement} root
 * @returns {void}
 */
export function setOwnedAside(root) {
  skillsOf(root).forEach((skill) => skill.classList.toggle("long-owned", skill.matches(".owned")));
}

/**
 * Moves the focus to the next skill that can be bought, or to the one before.
 * @param {HTMLElement} root
 * @param {number} direction
 * @returns {void}
 */
export function focusSkill(root, direction) {
  const stops = skillsOf(root).filter((skill) => skill.matches(".affordable") || skill === document.activeElement);
  const from = stops.findIndex((skill) => skill === document.activeElement);
  stops.at((Math.max(from, direction < 0 ? 0 : -1) + direction) % stops.length)?.focus();
}
