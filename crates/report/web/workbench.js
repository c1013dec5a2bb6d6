// Keeps a tab's edits, and shows what the server makes of them. It works out no figure itself.

/**
 * @typedef {{ key: string | null, message: string, help: string | null }} Mistake
 * @typedef {object} Answer
 * @property {"overtaken" | "waiting" | "invalid" | "estimate" | "settled"} state
 * @property {string} stamp Changes whenever a file does.
 * @property {number} version
 * @property {string} command
 * @property {[done: string, all: string]} [runs]
 * @property {string} [html] Only if it is new.
 * @property {Record<string, string>} [paybacks]
 * @property {Mistake[]} [mistakes]
 * @property {string} [error]
 * @typedef {{ error?: string, stamp: string, title: string, sources: string, players: string[], canBeTuned: boolean, html: string }} Numbers
 * @typedef {{ error?: string, stamp: string, diff: string }} Preview
 * @typedef {{ error?: string, state: string, version: number, done?: number, most?: number, account?: string, changes?: { key: string, old: string, new: string }[] }} Search
 */

/** @type {(id: string) => HTMLElement} */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {(id: string) => HTMLInputElement} */
const control = (id) => /** @type {HTMLInputElement} */ (part(id));
/** @type {() => HTMLInputElement[]} */
const inputs = () => /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll("input[data-key]")]);
const dialog = /** @type {HTMLDialogElement} */ (part("dialog"));

const tab = crypto.randomUUID();
/** @type {{ edits?: [string, string][], player?: string }} */
const kept = JSON.parse(sessionStorage.getItem(location.pathname) ?? "{}");
/** Each key with its value as typed, the latest last. */
const edits = new Map(kept.edits);
let player = kept.player ?? "";
let turn = 0;
let stamp = "";
let command = "";

/**
 * @template T
 * @param {string} route
 * @param {object} more
 * @returns {Promise<T>}
 */
async function post(route, more = {}) {
  const body = JSON.stringify({ tab, turn, question: { edits: [...edits], player }, ...more });
  const response = await fetch(route, { method: "POST", body }).catch(() => undefined);
  // A server that was started again has another secret.
  part("lost").hidden = response !== undefined && response.status !== 403;
  if (!response?.ok) throw new Error((await response?.text()) ?? "the server is not answering");
  return response.json();
}

/**
 * Says how the answer stands. Unless it is of the numbers as they are now, it is greyed out.
 * @param {string} state
 * @param {string} text
 * @returns {void}
 */
function setStatus(state, text) {
  const isFresh = state === "estimate" || state === "settled";
  document.body.classList.toggle("stale", !isFresh);
  document.body.dataset.state = state;
  part("answer").inert = !isFresh;
  if (part("status").textContent !== text) part("status").textContent = text;
  if (state === "settled") part("report").setAttribute("href", `report/${tab}`);
  else part("report").removeAttribute("href");
}

/** @type {(what: string) => string} */
const withOldFigures = (what) => (part("answer").hasChildNodes() ? `${what} The grey figures are the last good answer.` : what);

/**
 * @param {Answer} answer
 * @returns {void}
 */
function showMistakes({ mistakes = [], error = "" }) {
  let unplaced = mistakes.length;
  for (const input of inputs()) {
    const own = mistakes.filter(({ key }) => key === input.dataset.key);
    const text = own.map(({ message, help }) => (help ? `${message} (${help})` : message)).join("; ");
    const place = input.closest(".field")?.querySelector(".mistake");
    if (place && place.textContent !== text) place.textContent = text;
    input.ariaInvalid = String(own.length > 0);
    unplaced -= own.length;
  }
  Object.assign(part("problem"), { hidden: unplaced === 0, textContent: error });
}

/**
 * @param {Answer} answer
 * @returns {void}
 */
function showAnswer(answer) {
  const { state, runs, html, paybacks } = answer;
  command = answer.command;
  showMistakes(answer);
  if (html !== undefined) {
    const wasOpen = part("answer").querySelector("details[open]") !== null;
    part("answer").innerHTML = html;
    part("answer").querySelector("details")?.toggleAttribute("open", wasOpen);
    for (const link of part("answer").querySelectorAll("[data-game]")) link.setAttribute("href", `game/${tab}/${link.getAttribute("data-game")}`);
    for (const cell of document.querySelectorAll("[data-payback]")) cell.textContent = paybacks?.[cell.getAttribute("data-payback") ?? ""] ?? "-";
  }
  const against = edits.size > 0 ? " Each figure goes from the saved design to the edited one." : "";
  if (state === "settled") setStatus(state, `Settled, on ${runs?.[1]} runs.${against}`);
  else if (state === "estimate") setStatus(state, `An estimate, from ${runs?.[0]} of ${runs?.[1]} runs…${against}`);
  else setStatus(state, withOldFigures(state === "invalid" ? "These numbers cannot be played." : "Playing…"));
}

/**
 * Asks the question as it now stands, and goes on asking until it changes.
 * @returns {Promise<void>}
 */
async function ask() {
  const own = ++turn;
  setStatus("waiting", withOldFigures("Playing…"));
  for (let seen = 0; own === turn; ) {
    try {
      /** @type {Answer} */
      const answer = await post("answer", { seen });
      if (own !== turn || answer.state === "overtaken") return;
      if (answer.stamp !== stamp) await loadNumbers(answer.stamp);
      if (own !== turn) return;
      showAnswer(answer);
      seen = answer.version;
    } catch (error) {
      if (own === turn) setStatus("lost", withOldFigures(`No answer: ${error instanceof Error ? error.message : error}.`));
      seen = 0;
      await new Promise((resume) => setTimeout(resume, 1000));
    }
  }
}

/**
 * Shows the numbers that the files now have, with this tab's edits over them.
 * @param {string} newStamp
 * @returns {Promise<void>}
 */
async function loadNumbers(newStamp) {
  /** @type {Numbers} */
  const numbers = await post("numbers");
  stamp = numbers.stamp ?? newStamp;
  if (numbers.error) return;
  const open = [...document.querySelectorAll("[data-group][open]")].map((it) => it.getAttribute("data-group"));
  const focused = document.activeElement?.getAttribute("data-key");
  const isFirst = !part("numbers").hasChildNodes();
  part("numbers").innerHTML = numbers.html;
  for (const group of isFirst ? [] : document.querySelectorAll("[data-group]")) {
    group.toggleAttribute("open", open.includes(group.getAttribute("data-group")));
  }
  part("title").textContent = numbers.title;
  part("sources").textContent = `Data: ${numbers.sources}`;
  part("tune").hidden = !numbers.canBeTuned;
  const chooser = /** @type {HTMLSelectElement} */ (part("player"));
  chooser.length = 1;
  chooser.append(...numbers.players.map((name) => new Option(name)));
  chooser.value = player;
  showEdits();
  inputs().find((input) => input.dataset.key === focused)?.focus();
}

/** @returns {void} */
function showEdits() {
  const orphans = new Map(edits);
  for (const input of inputs()) {
    const key = input.dataset.key ?? "";
    const value = edits.get(key) ?? input.defaultValue;
    if (input.value !== value) input.value = value;
    input.closest(".field")?.classList.toggle("changed", edits.has(key));
    input.nextElementSibling?.toggleAttribute("hidden", !edits.has(key));
    orphans.delete(key);
  }
  // A search may set a key that was absent, and a file may lose one that was edited.
  const undoers = [...orphans].map(([key, value]) => {
    const button = Object.assign(document.createElement("button"), { textContent: `↶ ${key} = ${value}`, title: "Undo" });
    button.addEventListener("click", () => change([[key, undefined]]));
    return button;
  });
  part("orphans").replaceChildren(...undoers);
  part("count").textContent = `(${edits.size})`;
  control("save").disabled = edits.size === 0;
}

/**
 * @param {[key: string, value: string | undefined][]} changes A value that is absent, or the saved one, undoes an edit.
 * @returns {void}
 */
function change(changes) {
  const saved = new Map(inputs().map((input) => [input.dataset.key, input.defaultValue]));
  for (const [key, value] of changes) {
    edits.delete(key);
    if (value !== undefined && value !== saved.get(key)) edits.set(key, value);
  }
  sessionStorage.setItem(location.pathname, JSON.stringify({ edits: [...edits], player }));
  showEdits();
  ask();
}

/** @returns {void} */
function filter() {
  const words = control("find").value.toLowerCase().split(/\s+/).filter(Boolean);
  const onlyChanged = control("only-changed").checked;
  for (const group of document.querySelectorAll("[data-group]")) {
    const title = group.querySelector("summary")?.textContent;
    for (const field of group.querySelectorAll(".field")) {
      const text = `${title} ${field.querySelector("input")?.dataset.key} ${field.textContent}`.toLowerCase();
      const isWanted = words.every((word) => text.includes(word)) && (!onlyChanged || field.matches(".changed"));
      field.toggleAttribute("hidden", !isWanted);
    }
    group.toggleAttribute("hidden", !group.querySelector(".field:not([hidden])"));
    group.toggleAttribute("open", words.length > 0 || onlyChanged || group.matches("[data-group=costs]"));
  }
}

/**
 * @param {string} heading
 * @param {string} text
 * @param {[label: string, act: () => unknown]} [action]
 * @returns {void}
 */
function tell(heading, text, action) {
  part("heading").textContent = heading;
  part("details").textContent = text;
  part("pace").hidden = part("stage").hidden = part("progress").hidden = true;
  part("dismiss").textContent = action ? "Cancel" : "Close";
  Object.assign(part("confirm"), { hidden: !action, textContent: action?.[0] ?? "", onclick: () => attempt(action?.[1]) });
  if (!dialog.open) dialog.showModal();
  part(action ? "confirm" : "dismiss").focus();
}

/**
 * @param {(() => unknown) | undefined} act
 * @returns {Promise<void>}
 */
async function attempt(act) {
  try {
    await act?.();
  } catch (error) {
    tell("That did not work", error instanceof Error ? error.message : String(error));
  }
}

/** @returns {Promise<void>} */
async function save() {
  /** @type {Preview} */
  const preview = await post("preview");
  if (preview.error) return tell("This cannot be saved", preview.error);
  /** @type {() => Promise<void>} */
  const write = async () => {
    /** @type {Preview} */
    const { error } = await post("save", { stamp: preview.stamp });
    if (error) return tell("Nothing was saved", error, ["Show the new diff", save]);
    dialog.close();
    change([...edits.keys()].map((key) => [key, undefined]));
  };
  tell("Save these changes?", preview.diff || "The files have these values already.", ["Save", write]);
}

/** @returns {void} */
function play() {
  if (!control("stage-run").reportValidity()) return;
  const query = new URLSearchParams({ run: String(control("stage-run").valueAsNumber), player });
  edits.forEach((value, key) => query.append("set", `${key}=${value}`));
  dialog.close();
  open(`play?${query}`, "_blank", "noopener");
}

/**
 * @param {string} name
 * @param {object} search
 * @returns {Promise<void>}
 */
async function runSearch(name, search) {
  tell(name, "");
  part("dismiss").textContent = "Cancel";
  part("progress").hidden = false;
  part("progress").removeAttribute("value");
  let isCancelled = false;
  /** @type {() => void} */
  const cancel = () => {
    isCancelled = true;
    post("cancel").catch(() => {});
  };
  dialog.addEventListener("close", cancel, { once: true });
  /** @type {Search} */
  let found = await post("search", { search });
  while (!isCancelled && !found.error && found.state !== "found") {
    if (found.most) Object.assign(part("progress"), { max: found.most, value: found.done });
    found = await post("search", { seen: found.version });
  }
  dialog.removeEventListener("close", cancel);
  if (isCancelled) return;
  const { error, account = "", changes = [] } = found;
  /** @type {() => void} */
  const take = () => {
    dialog.close();
    change(changes.map((it) => [it.key, it.new]));
  };
  const list = account.includes("->") ? [] : changes.map((it) => `  ${it.key}: ${it.old} -> ${it.new}`);
  tell(name, error ?? [account, ...list].join("\n"), changes.length > 0 ? ["Take as edits", take] : undefined);
}

part("numbers").addEventListener("input", ({ target }) => {
  if (target instanceof HTMLInputElement) change([[target.dataset.key ?? "", target.value]]);
});
part("numbers").addEventListener("click", ({ target }) => {
  const input = target instanceof Element && target.matches(".undo") ? target.previousElementSibling : null;
  if (!(input instanceof HTMLInputElement)) return;
  change([[input.dataset.key ?? "", undefined]]);
  input.focus();
});
part("find").addEventListener("input", filter);
part("only-changed").addEventListener("change", filter);
part("player").addEventListener("change", () => {
  player = control("player").value;
  change([]);
});
part("save").addEventListener("click", () => attempt(save));
part("tune").addEventListener("click", () => attempt(() => runSearch("Tune", { kind: "tune" })));
part("price").addEventListener("click", () => {
  tell("Price", "", ["Start", () => runSearch("Price", { kind: "price", every: control("every").value + control("every-unit").value })]);
  part("pace").hidden = false;
});
part("play").addEventListener("click", () => {
  tell("Play this design", "", ["Play", play]);
  part("stage").hidden = false;
  control("stage-run").select();
});
part("stage-run").addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  play();
});
part("command").addEventListener("click", () => {
  const unsent = part("lost").hidden ? [] : ["", "Your edits:", ...[...edits].map(([key, value]) => `${key} = ${value}`)];
  tell("The same from the command line", [command, ...unsent].join("\n"), ["Copy", () => navigator.clipboard.writeText(command).then(() => dialog.close())]);
});
part("dismiss").addEventListener("click", () => dialog.close());

attempt(() => loadNumbers("").finally(ask));
