import { start } from "./processes.js";
import { eventually } from "./waiting.js";

export const RATE = 48000;

/** What the sound server plays. */
export class Recording {
  #chunks = [];
  #bytes = 0;

  constructor(t) {
    const format = ["--format=float32le", `--rate=${RATE}`, "--channels=1", "--latency-msec=50"];
    start(t, "parec", ["--device=null.monitor", ...format]).stdout.on("data", (chunk) => {
      this.#chunks.push(chunk);
      this.#bytes += chunk.length;
    });
  }

  /** All from now until some seconds after `action` has ended. */
  async take(seconds, action = async () => {}) {
    const first = this.#bytes >> 2;
    await action();
    const last = (this.#bytes >> 2) + seconds * RATE;
    await eventually(() => {
      if (this.#bytes < 4 * last) {
        throw new Error("the recording has stopped");
      }
    });
    return new Float32Array(new Uint8Array(Buffer.concat(this.#chunks).subarray(4 * first, 4 * last)).buffer);
  }
}

/** The frequency of a MIDI note. */
export const hz = (note) => 440 * 2 ** ((note - 69) / 12);

export const peak = (samples) => samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);

/** At one frequency, through a Hann window. */
export function amplitude(samples, frequency) {
  let [sine, cosine] = [0, 0];
  samples.forEach((sample, index) => {
    const weighted = sample * (1 - Math.cos((2 * Math.PI * index) / samples.length));
    sine += weighted * Math.sin((2 * Math.PI * frequency * index) / RATE);
    cosine += weighted * Math.cos((2 * Math.PI * frequency * index) / RATE);
  });
  return (2 * Math.hypot(sine, cosine)) / samples.length;
}

/** Whether a note is the loudest from C3 to C7, and is in tune to a tenth of a semitone. */
export function isLoudest(samples, note) {
  const notes = Array.from({ length: 49 }, (_, step) => 48 + step).filter((other) => other !== note);
  const own = amplitude(samples, hz(note));
  return own > 0.005 && [...notes, note - 0.2, note + 0.2].every((other) => amplitude(samples, hz(other)) < own);
}

/** The most samples in a row that are silent. */
export function longestSilence(samples) {
  let [run, longest] = [0, 0];
  for (const sample of samples) {
    run = Math.abs(sample) < 1e-4 ? run + 1 : 0;
    longest = Math.max(longest, run);
  }
  return longest;
}

/** The largest second difference, which for low pure tones is tiny unless a sample is missing or wrong. */
export const sharpestBend = (samples) =>
  peak(samples.slice(2).map((next, at) => next - 2 * samples[at + 1] + samples[at]));
