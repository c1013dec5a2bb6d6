// A tab's edits, and how they outlast it. The server keeps a draft of them on disk. Until it has the latest, the
// browser's storage does. A tab that opens takes up a draft of its own design that no open tab has.
import { aSecond, messageOf, part, post, tab } from "./server.js";

/**
 * @typedef {{ value: string, was?: string }} Edit `was` is what the files had when it was made.
 * @typedef {object} Draft
 * @property {[string, Edit][]} edits
 * @property {Record<string, unknown>} base
 * @property {string} player
 * @property {string} design The files and presets that it was made on.
 * @property {string} home The browser and the server of its tab.
 * @property {number} at
 */

/** Each key with its value as typed, the latest last. @type {Map<string, Edit>} */
export const edits = new Map();
export const chosen = { player: "", preset: new URLSearchParams(location.search).get("preset") ?? "" };
/** The files that the edits are made on: their stamp, and each wall, skill and biome by its key. */
export const files = { stamp: "", entries: /** @type {Record<string, unknown>} */ ({}) };

/** @type {(key: string, outer: string) => boolean} */
export const isWithin = (key, outer) => key.startsWith(`${outer}.`);
/** @type {(entry: string) => boolean} */
const isEdited = (entry) => [...edits.keys()].some((key) => key === entry || isWithin(key, entry));
/** The entries that have edits. From these the server tells what the tab changed, and what the files did. */
const base = () => Object.fromEntries(Object.entries(files.entries).filter(([entry]) => isEdited(entry)));
/** @type {() => { edits: string[][], base: object, player: string, preset: string }} */
export const question = () => ({ edits: [...edits].map(([key, { value }]) => [key, value]), base: base(), ...chosen });

/**
 * Puts the edits that the server gives in place of the tab's.
 * @param {[string, string][]} all
 * @returns {void}
 */
export function replaceEdits(all) {
  const before = new Map(edits);
  edits.clear();
  all.forEach(([key, value]) => edits.set(key, before.get(key)?.value === value ? { ...before.get(key), value } : { value }));
}

/** What the keys of this folder's drafts begin with, in the browser's storage. */
let prefix = "";
let design = "";
let home = "";
/** The draft that the server does not have yet. @type {Draft | undefined} */
let unsent;
/** The tab whose draft this one took up, until the server has dropped it. @type {string | undefined} */
let replaces;
let isSending = false;
let hasFailed = false;

/** An open tab holds the lock of this name. Those of an earlier server have another address, and do not count. */
const lockOf = (/** @type {string} */ id) => location.pathname + id;

/**
 * @template T
 * @param {() => T} use
 * @returns {T | undefined} Nothing, if the browser stores nothing.
 */
function withStorage(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/**
 * Keeps the edits as they now are.
 * @returns {Promise<void>}
 */
export async function keep() {
  unsent = { edits: [...edits], base: base(), player: chosen.player, design, home, at: Date.now() };
  withStorage(() => {
    localStorage.setItem(prefix + tab, JSON.stringify(unsent));
    sessionStorage.setItem(prefix + design, JSON.stringify({ tab, player: chosen.player }));
    if (replaces) localStorage.removeItem(prefix + replaces);
  });
  if (isSending) return;
  isSending = true;
  for (let sent = unsent; unsent; sent = unsent ?? sent) {
    /** @type {{ error?: string }} */
    const { error } = await post("keep", { draft: sent.edits.length > 0 ? sent : null, replaces }).catch((cause) => ({ error: messageOf(cause) }));
    hasFailed = error !== undefined;
    const text = `Your edits are kept only in this browser: ${error}`;
    Object.assign(part("unkept"), { hidden: !hasFailed || !part("lost").hidden, textContent: text });
    if (hasFailed) await aSecond();
    else if (unsent === sent) unsent = replaces = undefined;
  }
  withStorage(() => localStorage.removeItem(prefix + tab));
  isSending = false;
}

/**
 * @typedef {{ id: string, file: string, isOpen: boolean, draft: Draft }} Kept `isOpen` is whether a server still hears from its tab.
 */

/**
 * The server's drafts and the browser's, from the latest, and the files of those that are damaged.
 * @returns {Promise<{ sound: Kept[], damaged: string[] }>}
 */
async function allDrafts() {
  /** @type {{ drafts: Kept[], folder: string, design: string }} */
  const reply = await post("drafts", { question: question() });
  [prefix, design] = [`bottomwell/workbench/${reply.folder}/`, reply.design];
  withStorage(() => localStorage.setItem("bottomwell/browser", localStorage.getItem("bottomwell/browser") ?? tab));
  home = lockOf(withStorage(() => localStorage.getItem("bottomwell/browser")) ?? tab);
  const all = new Map(reply.drafts.map((it) => [it.id, it]));
  for (const key of withStorage(() => Object.keys(localStorage).filter((it) => it.startsWith(prefix))) ?? []) {
    const [id, draft] = [key.slice(prefix.length), withStorage(() => JSON.parse(localStorage.getItem(key) ?? ""))];
    if (draft?.at >= (all.get(id)?.draft?.at ?? 0)) all.set(id, { id, file: "this browser", isOpen: false, ...all.get(id), draft });
  }
  const isSound = (/** @type {Kept} */ { draft }) => Array.isArray(draft?.edits) && draft.edits.every((it) => typeof it?.[1]?.value === "string");
  const sound = [...all.values()].filter((it) => isSound(it) && it.draft.edits.length > 0).sort((a, b) => b.draft.at - a.draft.at);
  return { sound, damaged: [...all.values()].filter((it) => !isSound(it)).map((it) => it.file) };
}

/**
 * Takes up the edits that this tab had before it was reloaded, or else the latest that a closed tab left.
 * @returns {Promise<void>}
 */
export async function restore() {
  navigator.locks.request(lockOf(tab), () => new Promise(() => {}));
  const { sound, damaged } = await allDrafts();
  /** @type {{ tab: string, player: string } | null | undefined} */
  const earlier = withStorage(() => JSON.parse(sessionStorage.getItem(prefix + design) ?? "null"));
  // After a reload the earlier page lets go at once. A tab that was duplicated never does, and its edits are copied.
  if (earlier) await navigator.locks.request(lockOf(earlier.tab), { signal: AbortSignal.timeout(500) }, () => {}).catch(() => {});
  const { held = [] } = await navigator.locks.query();
  // The browser knows at once that one of its own tabs has closed. Of any other, only a server can tell.
  const isLeft = (/** @type {Kept} */ { id, isOpen, draft }) => (draft.home === home ? held.every(({ name }) => name !== lockOf(id)) : !isOpen);
  const left = sound.filter((it) => isLeft(it) && it.id !== earlier?.tab);
  const fitting = left.filter((it) => it.draft.design === design);
  const own = sound.find((it) => it.id === earlier?.tab && it.draft.design === design);
  const taken = own ?? fitting.shift();
  chosen.player = taken?.draft.player ?? earlier?.player ?? "";
  files.entries = taken?.draft.base ?? {};
  taken?.draft.edits.forEach(([key, edit]) => edits.set(key, edit));
  replaces = taken && isLeft(taken) ? taken.id : undefined;
  const others = new Set(left.filter((it) => it.draft.design !== design).map((it) => it.draft.design ?? `an unknown design, in ${it.file}`));
  const news = [
    taken && !own ? `These edits were made on ${new Date(taken.draft.at).toLocaleString()}, and are not saved yet.` : "",
    fitting.length > 0 ? "A closed tab has left other edits too. Open this address in a new tab to see them." : "",
    ...[...others].map((name) => `Unsaved edits are kept for ${name}.`),
    ...damaged.map((file) => `The edits in ${file} are damaged, and cannot be taken up.`),
  ];
  Object.assign(part("restored"), { hidden: news.every((it) => it === ""), textContent: news.join(" ") });
  keep();
}

addEventListener("beforeunload", (event) => hasFailed && edits.size > 0 && event.preventDefault());
