// Keeps an engine ahead of the speaker. This is also the script of the worker in which that happens as a rule.

/** @typedef {import("./speaker.js").Demand} Demand */
/** @typedef {{ render(frames: number): Float32Array }} Engine */
/**
 * What goes with an engine from one feeder to the next. Frames count from the start.
 * @typedef {{ rate: number, made: number, sent: number, load: number, isUnheard: boolean, demand: Demand }} Progress
 */
/** @typedef {{ progress: Progress, time: number, takenAt: number[] }} Report */

const QUANTUM = 128;
/** Milliseconds between two looks at the clock, while the speaker asks for nothing. */
const TICK = 10;
/** Seconds over which the load is averaged. */
const LOAD_TIME = 0.5;
/** The worker takes in about this many bytes of a batch in a second. */
const BYTES_PER_SECOND = 1e8;

export function workerUrl() {
  return import.meta.url;
}

/** In milliseconds, and the same in a page and its workers. */
export function now() {
  return performance.timeOrigin + performance.now();
}

export class Feeder {
  #lastTick = now();
  #unheardFrames = 0;

  /**
   * @param {Engine} engine
   * @param {MessagePort} speaker
   * @param {Progress} progress
   * @param {() => void} report called whenever the engine has moved on
   */
  constructor(engine, speaker, progress, report) {
    this.engine = engine;
    this.speaker = speaker;
    this.progress = progress;
    this.report = report;
    this.timer = setInterval(() => this.#tick(), TICK);
    speaker.onmessage = (/** @type {MessageEvent<Demand>} */ { data }) => {
      progress.demand = data;
      this.feed(0);
    };
  }

  /** @param {number} extra seconds beyond the lead, for when this thread is about to be busy */
  feed(extra) {
    const { progress } = this;
    const wanted = progress.demand.played + progress.demand.lead + extra * progress.rate - progress.sent;
    if (wanted > 0 && progress.demand.lead > 0 && !progress.isUnheard) {
      const frames = QUANTUM * Math.ceil(wanted / QUANTUM);
      const block = this.#make(frames);
      progress.sent += frames;
      this.speaker.postMessage(block, [block.buffer]);
      this.report();
    }
  }

  stop() {
    clearInterval(this.timer);
    this.speaker.onmessage = null;
  }

  /** Until a browser allows sound, the engine runs in silence and in real time, as it does with no device. */
  #tick() {
    const passed = Math.min(now() - this.#lastTick, 1000);
    this.#lastTick = now();
    this.#unheardFrames = this.progress.isUnheard ? this.#unheardFrames + (passed / 1000) * this.progress.rate : 0;
    const frames = QUANTUM * Math.floor(this.#unheardFrames / QUANTUM);
    if (frames > 0) {
      this.#unheardFrames -= frames;
      this.#make(frames);
      this.report();
    }
  }

  /** @param {number} frames */
  #make(frames) {
    const { progress } = this;
    const began = now();
    const block = this.engine.render(frames);
    progress.load = (progress.load * LOAD_TIME + (now() - began) / 1000) / (LOAD_TIME + frames / progress.rate);
    progress.made += frames;
    return block;
  }
}

/**
 * @typedef {{ module: WebAssembly.Module, script: string, speaker: MessagePort, progress: Progress, batch: Uint8Array }} Start
 * @typedef {{ batch: Uint8Array | undefined } | { isUnheard: boolean } | { leaveWith: number }} Order
 */

/**
 * The worker's first message starts it, and it answers when it is ready for orders.
 * @param {Start} start
 */
async function follow({ module, script, speaker, progress, batch }) {
  const program = await import(script);
  await program.default({ module_or_path: module });
  const follower = new program.SoundFollower(progress.rate);
  /** @type {number[]} */
  const takenAt = [];
  // The page answers each report, and gets no other until then. They would pile up on a page whose frames are slow.
  let isAnswered = true;
  const report = (/** @type {Transferable[]} */ transfer = []) => {
    isAnswered = false;
    postMessage({ progress, time: now(), takenAt: takenAt.splice(0) }, { transfer });
  };
  const receive = (/** @type {Uint8Array} */ batch) => {
    if (!follower.receive(batch)) {
      throw new Error("it could not read what the page has sent");
    }
    takenAt.push(progress.made);
  };
  receive(batch);
  const feeder = new Feeder(follower, speaker, progress, () => isAnswered && report());
  onmessage = (/** @type {MessageEvent<Order>} */ { data }) => {
    if ("batch" in data) {
      if (data.batch) {
        feeder.feed(data.batch.length / BYTES_PER_SECOND);
        receive(data.batch);
      }
      isAnswered = true;
    } else if ("isUnheard" in data) {
      progress.isUnheard = data.isUnheard;
    } else {
      feeder.feed(data.leaveWith);
      feeder.stop();
      report([speaker]);
    }
  };
  report();
}

if ("WorkerGlobalScope" in globalThis) {
  onmessage = ({ data }) => {
    // The page says again whether it is heard, once this has answered.
    onmessage = null;
    follow(data).catch(reportError);
  };
}
