// A few synthesised sounds.

/** The pitches of each sound in hertz, one after another. @type {Record<string, number[]>} */
const TUNES = {
  lock: [110],
  "clear plain": [392, 523],
  "clear good": [523, 784, 1047],
  "wall good": [147, 98],
  "wall warning": [196, 147, 98],
  "wall bad": [233, 220],
  "hazard bad": [92, 73],
  "tool good": [82, 61, 49],
  "broken good": [392, 523, 659, 784, 1047],
  buy: [659, 988],
  end: [330, 262, 196],
};
const NOTE_SECONDS = 0.07;

export class Sound {
  /** @param {import("./keys.js").Settings} settings */
  constructor(settings) {
    this.settings = settings;
    /** A browser lets it be made only once the player has pressed something. @type {AudioContext | undefined} */
    this.context = undefined;
  }

  /**
   * Starting the sound takes several frames, so it is done before a run's clock starts.
   * @returns {AudioContext}
   */
  start() {
    return (this.context ??= new AudioContext());
  }

  /**
   * Plays the last of these sounds that there is.
   * @param {...string} names
   * @returns {void}
   */
  play(...names) {
    const tune = names.map((name) => TUNES[name]).findLast(Boolean);
    if (!this.settings.hasSound || !tune) return;
    const context = this.start();
    for (const [nth, frequency] of tune.entries()) {
      const start = context.currentTime + nth * NOTE_SECONDS;
      const tone = new OscillatorNode(context, { type: "triangle", frequency });
      const loudness = new GainNode(context);
      loudness.gain.setValueAtTime(0.12, start).exponentialRampToValueAtTime(0.001, start + 2.5 * NOTE_SECONDS);
      tone.connect(loudness).connect(context.destination);
      tone.start(start);
      tone.stop(start + 2.5 * NOTE_SECONDS);
    }
  }
}
