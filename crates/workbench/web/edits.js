// A tab's edits, and how they outlast it. The server keeps a draft of them on disk. Until it has the latest, the
// browser's storage does. A tab that opens takes up a draft that no open tab has.
import { aSecond, messageOf, part, post, tab } from "./server.js";

/**
 * @typedef {{ value: string, was?: string }} Edit `was` is what the files had when it was made.
 * @typedef {{ edits: [string, Edit][], player: string, at: number }} Draft
 */

/** Each key with its value as typed, the latest last. @type {Map<string, Edit>} */
export const edits = new Map();
export const chosen = { player: "" };

/** @type {() => { edits: string[][], player: string }} */
export const question = () => ({ edits: [...edits].map(([key, { value }]) => [key, value]), player: chosen.player });
/** @type {(key: string, outer: string) => boolean} */
export const isWithin = (key, outer) => key.startsWith(`${outer}.`);

/** What the keys of this folder's drafts begin with, in the browser's storage. */
let prefix = "";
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
  unsent = { edits: [...edits], player: chosen.player, at: Date.now() };
  withStorage(() => {
    localStorage.setItem(prefix + tab, JSON.stringify(unsent));
    sessionStorage.setItem(prefix, JSON.stringify({ tab, player: chosen.player }));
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
 * The server's drafts and the browser's, from the latest.
 * @returns {Promise<[string, Draft][]>}
 */
async function allDrafts() {
  /** @type {{ drafts: Record<string, Draft>, folder: string }} */
  const { drafts, folder } = await post("drafts");
  prefix = `bottomwell/workbench/${folder}/`;
  for (const key of withStorage(() => Object.keys(localStorage).filter((it) => it.startsWith(prefix))) ?? []) {
    const [id, draft] = [key.slice(prefix.length), withStorage(() => JSON.parse(localStorage.getItem(key) ?? ""))];
    if (draft?.at >= (drafts[id]?.at ?? 0)) drafts[id] = draft;
  }
  const isSound = (/** @type {Draft} */ draft) => Array.isArray(draft?.edits) && draft.edits.every((it) => typeof it?.[1]?.value === "string");
  return Object.entries(drafts).filter(([, draft]) => isSound(draft)).sort(([, a], [, b]) => b.at - a.at);
}

/**
 * Takes up the edits that this tab had before it was reloaded, or else the latest that a closed tab left.
 * @returns {Promise<void>}
 */
export async function restore() {
  navigator.locks.request(lockOf(tab), () => new Promise(() => {}));
  const drafts = await allDrafts();
  /** @type {{ tab: string, player: string } | null | undefined} */
  const earlier = withStorage(() => JSON.parse(sessionStorage.getItem(prefix) ?? "null"));
  // After a reload the earlier page lets go at once. A tab that was duplicated never does, and its edits are copied.
  if (earlier) await navigator.locks.request(lockOf(earlier.tab), { signal: AbortSignal.timeout(500) }, () => {}).catch(() => {});
  const { held = [] } = await navigator.locks.query();
  const isLeft = (/** @type {string} */ id) => held.every(({ name }) => name !== lockOf(id));
  const left = drafts.filter(([id, draft]) => isLeft(id) && draft.edits.length > 0 && id !== earlier?.tab);
  const own = drafts.find(([id, draft]) => id === earlier?.tab && draft.edits.length > 0);
  const taken = own ?? left.shift();
  chosen.player = taken?.[1].player ?? earlier?.player ?? "";
  taken?.[1].edits.forEach(([key, edit]) => edits.set(key, edit));
  replaces = taken && isLeft(taken[0]) ? taken[0] : undefined;
  const news = [
    taken && !own ? `These edits were made on ${new Date(taken[1].at).toLocaleString()}, and are not saved yet.` : "",
    left.length > 0 ? "A closed tab has left other edits too. Open this address in a new tab to see them." : "",
  ];
  Object.assign(part("restored"), { hidden: news.every((it) => it === ""), textContent: news.join(" ") });
  keep();
}

addEventListener("beforeunload", (event) => hasFailed && edits.size > 0 && event.preventDefault());
