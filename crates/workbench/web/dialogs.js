// All that is done in a dialog: saving, searching, playing, adding an entry, and the command.
import { afterEditing } from "./answer.js";
import { edits, files, question, replaceEdits } from "./edits.js";
import { setEdit } from "./fields.js";
import { control, messageOf, part, post } from "./server.js";

/**
 * @typedef {{ account?: string, table?: string }} Told Some words, and a table that the server drew.
 * @typedef {Told & { error?: string, stamp: string }} Preview
 * @typedef {{ key: string, new: string }} Change
 * @typedef {Told & { error?: string, state: string, version: number, done?: number, most?: number, changes?: Change[], offers?: Change[][] }} Search
 * @typedef {[label: string, act: () => unknown]} Action
 */

export const dialog = /** @type {HTMLDialogElement} */ (part("dialog"));

/**
 * @param {string} heading
 * @param {Told} told
 * @param {Action} [action]
 * @returns {void}
 */
function tell(heading, { account = "", table = "" }, action) {
  part("heading").textContent = heading;
  part("account").textContent = account;
  part("table").innerHTML = table;
  part("refusal").textContent = "";
  dialog.querySelectorAll("[data-asks], progress").forEach((it) => it.setAttribute("hidden", ""));
  part("dismiss").textContent = action ? "Cancel" : "Close";
  /** @type {(event: MouseEvent) => void} */
  const onclick = ({ detail }) => {
    const asked = /** @type {HTMLInputElement[]} */ ([...dialog.querySelectorAll("[data-asks]:not([hidden]) input")]);
    // The second click of a double one may land on the next dialog's button.
    if (detail > 1 || !asked.every((input) => input.reportValidity())) return;
    control("confirm").disabled = true;
    attempt(action?.[1]);
  };
  Object.assign(part("confirm"), { hidden: !action, disabled: false, textContent: action?.[0] ?? "", onclick });
  if (!dialog.open) dialog.showModal();
  part(action ? "confirm" : "dismiss").focus();
}

/**
 * Opens the dialog with one of its sets of inputs.
 * @param {string} heading
 * @param {string} id
 * @param {Action} action
 * @returns {void}
 */
function askFor(heading, id, action) {
  tell(heading, {}, action);
  part(id).hidden = false;
  part(id).querySelector("input")?.focus();
  part(id).querySelector("input")?.select();
}

/**
 * @param {(() => unknown) | undefined} act
 * @returns {Promise<void>}
 */
export async function attempt(act) {
  try {
    await act?.();
  } catch (error) {
    tell("That did not work", { account: messageOf(error) });
  }
}

/** @returns {void} */
function dropAllEdits() {
  dialog.close();
  edits.clear();
  afterEditing();
}

/** @returns {void} */
export function discard() {
  tell("Discard all your edits?", { account: "The fields go back to what the files have." }, ["Discard", dropAllEdits]);
}

/** @returns {Promise<void>} */
export async function save() {
  // While the dialog is open no edit can be made, so all that there are will have been saved.
  tell("Save these changes?", {});
  const asked = question();
  /** @type {Preview} */
  const preview = await post("preview", { question: asked });
  if (!dialog.open) return;
  if (preview.error) return tell("This cannot be saved", { account: preview.error });
  /** @type {() => Promise<void>} */
  const write = async () => {
    /** @type {Preview} */
    const { error } = await post("save", { question: asked, stamp: preview.stamp });
    if (error) return tell("Nothing was saved", { account: error }, ["Show the changes again", save]);
    dropAllEdits();
  };
  tell("Save these changes?", preview, ["Save", write]);
}

/**
 * Adds or removes something. The server says what the edits then are.
 * @param {object} how
 * @returns {Promise<void>}
 */
export async function reshape(how) {
  const asked = question();
  /** @type {{ error?: string, edits: [string, string][] }} */
  const reply = await post("reshape", { question: asked, reshape: how, stamp: files.stamp });
  if (reply.error) throw new Error(reply.error);
  // An edit that was made meanwhile would be missing from the reply.
  if (JSON.stringify(asked) !== JSON.stringify(question())) return reshape(how);
  replaceEdits(reply.edits);
  dialog.close();
  afterEditing();
}

/**
 * @param {string} list
 * @param {string} asked What the new entry's number is.
 * @returns {void}
 */
export function addEntry(list, asked) {
  part("new-asked").textContent = asked;
  control("new-name").value = control("new-number").value = "";
  /** What was typed stays, to be mended. @type {(error: unknown) => void} */
  const refuse = (error) => {
    part("refusal").textContent = messageOf(error);
    control("confirm").disabled = false;
  };
  const add = () => reshape({ kind: "add_entry", list, name: control("new-name").value, number: control("new-number").valueAsNumber }).catch(refuse);
  askFor(`Add a ${list.slice(0, -1)}`, "addition", ["Add", add]);
}

/** @returns {Promise<void>} */
export async function play() {
  /** @type {{ error?: string }} */
  const { error } = await post("check", { question: question() });
  if (error) return tell("This cannot be played", { account: error });
  askFor("Play this design", "stage", [
    "Play",
    () => {
      const { edits: sets, player, preset } = question();
      const query = new URLSearchParams({ run: String(control("stage-run").valueAsNumber), player, preset });
      sets.forEach((set) => query.append("set", set.join("=")));
      dialog.close();
      open(`play?${query}`, "_blank", "noopener");
    },
  ]);
}

/** @returns {void} */
export function price() {
  askFor("Price", "pace", ["Start", () => runSearch("Price", { kind: "price", every: control("every").value + control("every-unit").value })]);
}

/**
 * @param {string} name
 * @param {object} search
 * @returns {Promise<void>}
 */
export async function runSearch(name, search) {
  tell(name, {});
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
  let found = await post("search", { search, question: question() });
  while (!isCancelled && !found.error && ["starting", "working"].includes(found.state)) {
    if (found.most) Object.assign(part("progress"), { max: found.most, value: found.done });
    found = await post("search", { seen: found.version });
  }
  dialog.removeEventListener("close", cancel);
  if (isCancelled) return;
  const { error, changes = [], offers = [] } = found;
  /** @type {(taken: Change[]) => void} */
  const take = (taken) => {
    dialog.close();
    taken.forEach((it) => setEdit(it.key, it.new));
    afterEditing();
  };
  tell(name, error ? { account: error } : found, changes.length > 0 ? ["Take as edits", () => take(changes)] : undefined);
  dialog.querySelectorAll("[data-offer]").forEach((button, nth) => button.addEventListener("click", () => take(offers[nth] ?? [])));
}

/**
 * With no server to write the command, it shows the edits themselves. What it shows is what it copies.
 * @returns {Promise<void>}
 */
export async function showCommand() {
  /** @type {{ command?: string }} */
  const { command } = await post("command", { question: question() }).catch(() => ({}));
  const account = command ?? question().edits.map((edit) => edit.join(" = ")).join("\n");
  const copy = () => navigator.clipboard.writeText(account).then(() => dialog.close());
  tell(command ? "The same from the command line" : "Your edits", { account }, ["Copy", copy]);
}
