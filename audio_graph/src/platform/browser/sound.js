// The page's side of the sound: the audio context, and the traffic between the leader and the worker.

import { Feeder, now } from "./feeder.js";

/** @typedef {import("./feeder.js").Progress} Progress */
/**
 * @typedef {object} Leader
 * @property {string | undefined} obstacle
 * @property {() => Uint8Array | undefined} takeBatch
 * @property {(takenAt: Float64Array, frame: number) => void} follow
 * @property {(wait: number, span: number, underruns: number, load: number) => void} note
 * @property {(frames: number) => Float32Array} render
 * @property {() => void} free
 */

/** The lead of an engine in the worker, in callbacks of the device's settings. */
const WORKER_LEAD = 3;
/** That of one on the page, in seconds. It has to outlast a slow frame. */
const PAGE_LEAD = 0.1;
/** Asking Firefox on Linux for the device's latency can freeze the tab for good, so there it is taken to be this. */
const UNASKED_LATENCY = /Linux.*Firefox/.test(navigator.userAgent) ? 0.04 : undefined;
const GESTURES = ["pointerdown", "pointerup", "keydown", "touchend"];

export class Sound {
  /** @type {string | undefined} */
  trouble;
  /** @type {Leader | undefined} */
  #leader;
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Feeder | undefined} Only while the engine runs on the page. */
  #feeder;
  /** @type {AudioWorkletNode | undefined} */
  #speaker;
  #context;
  #progress;
  #closing = new AbortController();
  #madeAtLastNote = 0;

  /**
   * @param {number | undefined} rate
   * @param {number | undefined} channels
   * @param {number} callbackFrames
   */
  constructor(rate, channels, callbackFrames) {
    try {
      this.#context = new AudioContext({ sampleRate: rate, latencyHint: "interactive" });
    } catch (error) {
      this.trouble = String(error);
    }
    if (!isSecureContext) {
      this.trouble ??= "a browser plays it only from https or from localhost";
    }
    this.rate = this.#context?.sampleRate ?? rate ?? 48000;
    this.channels = Math.min(channels ?? 2, this.#context?.destination.maxChannelCount || 2);
    this.lead = WORKER_LEAD * callbackFrames + (this.#context?.baseLatency ?? 0) * this.rate;
    /** @type {Progress} */
    this.#progress = {
      rate: this.rate,
      made: 0,
      sent: 0,
      load: 0,
      isUnheard: true,
      demand: { played: 0, lead: 0, underruns: 0 },
    };
  }

  /**
   * @param {Leader} leader
   * @param {string} workerUrl
   * @param {string} workletUrl
   */
  start(leader, workerUrl, workletUrl) {
    this.#leader = leader;
    // The program is in the middle of a call now, and may close this again at once.
    queueMicrotask(() => {
      if (!this.#closing.signal.aborted) {
        this.#listen();
        this.#startEngine(leader, workerUrl, this.#startSpeaker(workletUrl));
      }
    });
  }

  close() {
    if (this.#closing.signal.aborted) {
      return;
    }
    this.#closing.abort();
    this.#worker?.terminate();
    this.#feeder?.stop();
    void this.#context?.close();
    // A program that has crashed must not be called again.
    queueMicrotask(() => globalThis.patchlight?.hasFailed || this.#leader?.free());
  }

  /** Sound starts at the first click or key, and pauses while the tab is hidden and stops when the game ends. */
  #listen() {
    const { signal } = this.#closing;
    const resume = () => void this.#context?.resume();
    GESTURES.forEach((gesture) => addEventListener(gesture, resume, { capture: true, signal }));
    const follow = () => {
      void (document.hidden ? this.#context?.suspend() : this.#context?.resume());
      this.#tellIfUnheard();
    };
    document.addEventListener("visibilitychange", follow, { signal });
    this.#context?.addEventListener("statechange", () => this.#tellIfUnheard(), { signal });
    addEventListener("patchlightend", () => this.close(), { signal });
  }

  #tellIfUnheard() {
    const isUnheard = !document.hidden && (this.#context?.state !== "running" || !this.#speaker);
    this.#progress.isUnheard = isUnheard;
    this.#worker?.postMessage({ isUnheard });
  }

  /**
   * Gives the port to which blocks go.
   * @param {string} url
   */
  #startSpeaker(url) {
    const { port1, port2 } = new MessageChannel();
    const context = this.#context;
    if (context && !this.trouble) {
      context.audioWorklet
        .addModule(url)
        .then(() => {
          context.destination.channelCount = Math.min(this.channels, context.destination.maxChannelCount) || 2;
          const options = { numberOfInputs: 0, outputChannelCount: [this.channels] };
          this.#speaker = new AudioWorkletNode(context, "patchlight-speaker", options);
          this.#speaker.port.postMessage(null, [port2]);
          this.#speaker.connect(context.destination);
          this.#tellIfUnheard();
        })
        .catch((error) => (this.trouble = String(error)));
    }
    port1.postMessage(this.lead);
    return port1;
  }

  /**
   * @param {Leader} leader
   * @param {string} url
   * @param {MessagePort} speaker
   */
  #startEngine(leader, url, speaker) {
    const [batch, host] = [leader.takeBatch(), globalThis.patchlight];
    if (!batch || !host) {
      return this.#playOnPage(leader, speaker, leader.obstacle ?? "a page that `patchlight pack` has not made");
    }
    const worker = new Worker(url, { type: "module", name: "sound" });
    const start = { module: host.module, script: host.script, speaker, progress: this.#progress, batch };
    worker.postMessage(start, [speaker, batch.buffer]);
    worker.onerror = (event) => {
      event.preventDefault();
      host.fail(`The sound has failed: ${event.message ?? "its worker did not start"}`);
    };
    let isReady = false;
    worker.onmessage = (/** @type {MessageEvent<import("./feeder.js").Report>} */ { data, ports }) => {
      this.#progress = data.progress;
      leader.follow(Float64Array.from(data.takenAt), data.progress.made);
      this.#note(leader, now() - data.time);
      if (ports.length > 0) {
        worker.terminate();
        this.#worker = undefined;
        return this.#playOnPage(leader, ports[0], leader.obstacle);
      } else if (!isReady) {
        isReady = true;
        this.#tellIfUnheard();
      }
      this.#answer(leader, worker);
    };
    this.#worker = worker;
  }

  /**
   * @param {Leader} leader
   * @param {Worker} worker
   */
  #answer(leader, worker) {
    const batch = leader.takeBatch();
    if (batch || leader.obstacle === undefined) {
      worker.postMessage({ batch }, batch ? [batch.buffer] : []);
    } else {
      worker.postMessage({ leaveWith: PAGE_LEAD });
    }
  }

  /**
   * @param {Leader} leader
   * @param {MessagePort} speaker
   * @param {string | undefined} reason
   */
  #playOnPage(leader, speaker, reason) {
    console.info(`The sound is made on the page from now on, and later by ${PAGE_LEAD} s, because of ${reason}.`);
    speaker.postMessage(PAGE_LEAD * this.rate);
    this.#feeder = new Feeder(leader, speaker, this.#progress, () => this.#note(leader, 0));
    this.#tellIfUnheard();
  }

  /**
   * @param {Leader} leader
   * @param {number} age of the progress, in milliseconds
   */
  #note(leader, age) {
    const { made, sent, load, isUnheard, demand } = this.#progress;
    const latency = UNASKED_LATENCY ?? (this.#context?.baseLatency ?? 0) + (this.#context?.outputLatency ?? 0);
    const wait = (isUnheard ? 0 : (sent - demand.played) / this.rate + latency) - age / 1000;
    leader.note(wait, (made - this.#madeAtLastNote) / this.rate, demand.underruns, load);
    this.#madeAtLastNote = made;
  }
}
