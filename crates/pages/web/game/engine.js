// The WebAssembly module, which holds the career and plays every rule. The crate `wasm` has its source.

/**
 * @typedef {{ number: number, inputs: unknown, end_ms: number, bought: string[] }} StoredRun Only the module reads the rest.
 * @typedef {{ id: string, player: string, seed: string, remark?: string, runs?: StoredRun[] }} StoredCareer
 * @typedef {{ ending: string, items: [source: string, money: string][], total: string, notes: string[], skillsAtWork: string[] }} Payslip
 * @typedef {{ state: string, rank: number, price: string, remark: string | null }} Offer
 * @typedef {{ depth: number, lines: number, money: string, bought: string[] }} PastRun
 * @typedef {{ topic: string, symbol: string | null, text: string }} Lesson
 * @typedef {{ scene: import("../well.js").Scene, stories: import("../well.js").Story[], lessons: Lesson[] }} LiveFrame
 * @typedef {{}} Nothing
 *
 * @typedef {object} Camp
 * @property {PastRun[]} runs
 * @property {boolean} isInARun
 * @property {string} money
 * @property {Payslip | null} payslip
 * @property {Offer[]} offers
 * @property {string[]} ahead
 * @property {number | null} bestDepth
 * @property {string | null} toUndo
 *
 * @typedef {object} Requests What each request takes, and what it gives.
 * @property {[{ design: unknown, career: StoredCareer, run: StoredRun | null }, null]} open
 * @property {[{ design: unknown, seed: string | null, text: string }, StoredCareer]} read
 * @property {[Nothing, Camp]} camp
 * @property {[{ skill: number }, null]} buy
 * @property {[Nothing, null]} undo
 * @property {[Nothing, [backdrop: import("../well.js").Backdrop, skills: string[]]]} prepare
 * @property {[{ now: number, date: number, repeat: import("./keys.js").Repeat }, null]} resume
 * @property {[{ now: number }, null]} pause
 * @property {[{ now: number, input: string }, null]} press
 * @property {[{ now: number, input: string }, null]} release
 * @property {[{ now: number, date: number }, LiveFrame]} frame
 * @property {[Nothing, null]} stop
 * @property {[{ text: string }, null]} remark
 * @property {[Nothing, StoredCareer]} storedCareer
 * @property {[Nothing, StoredRun | null]} storedRun
 * @property {[Nothing, string]} file
 *
 * @typedef {{ memory: WebAssembly.Memory, buffer: (length: number) => number, answer: () => number }} Exports
 */

export class Engine {
  /** @param {Exports} exports */
  constructor(exports) {
    this.exports = exports;
  }

  /**
   * @param {string} base64 The module.
   * @returns {Promise<Engine>}
   */
  static async start(base64) {
    const { instance } = await WebAssembly.instantiate(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
    return new Engine(/** @type {Exports} */ (instance.exports));
  }

  /**
   * Throws if the module refuses.
   * @template {keyof Requests} Name
   * @param {Name} name
   * @param {Requests[Name][0]} details
   * @returns {Requests[Name][1]}
   */
  ask(name, details) {
    const request = new TextEncoder().encode(JSON.stringify({ [name]: details }));
    this.buffer(request.length).set(request);
    const reply = JSON.parse(new TextDecoder().decode(this.buffer(this.exports.answer())));
    if ("error" in reply) throw new Error(reply.error);
    return reply.ok;
  }

  /**
   * @param {number} length
   * @returns {Uint8Array}
   */
  buffer(length) {
    // Making room can move the memory, so that comes first.
    const start = this.exports.buffer(length);
    return new Uint8Array(this.exports.memory.buffer, start, length);
  }
}
