// The worklet. It plays the blocks that a feeder sends, and tells that how far ahead to be.

/** @typedef {{ played: number, lead: number, underruns: number }} Demand In frames. */

/** Seconds that the lead can grow to. */
const LONGEST_LEAD = 0.3;
/** After this many seconds with no underrun, a lead that has grown shrinks by a step. */
const CALM = 10;
/** Frames between two demands. */
const PERIOD = 256;

export function workletUrl() {
  return import.meta.url;
}

function register() {
  class Speaker extends AudioWorkletProcessor {
    /** @type {MessagePort | undefined} */
    feeder;
    /** @type {Float32Array[]} With the channels interleaved. */
    blocks = [];
    place = 0;
    /** @type {Demand} */
    demand = { played: 0, lead: 0, underruns: 0 };
    leastLead = 0;
    isStarved = true;
    calmSince = 0;
    lastDemand = -Infinity;

    constructor() {
      super();
      this.port.onmessage = ({ ports: [feeder] }) => {
        this.feeder = feeder;
        feeder.onmessage = (/** @type {MessageEvent<Float32Array | number>} */ { data }) => {
          if (typeof data === "number") {
            this.leastLead = data;
          } else {
            this.blocks.push(data);
          }
        };
      };
    }

    /**
     * @param {Float32Array[][]} _
     * @param {Float32Array[][]} outputs
     */
    process(_, [channels]) {
      const frames = channels[0].length;
      const played = this.play(channels);
      const { demand } = this;
      if (played < frames && !this.isStarved) {
        demand.underruns += 1;
        demand.lead = Math.min(1.5 * demand.lead, LONGEST_LEAD * sampleRate);
        this.calmSince = currentTime;
      } else if (currentTime - this.calmSince > CALM) {
        demand.lead *= 0.8;
        this.calmSince = currentTime;
      }
      this.isStarved = played < frames;
      demand.played += played;
      demand.lead = Math.max(demand.lead, this.leastLead);
      if (currentFrame - this.lastDemand >= PERIOD) {
        this.lastDemand = currentFrame;
        this.feeder?.postMessage(demand);
      }
      return true;
    }

    /**
     * Gives the number of frames that it had.
     * @param {Float32Array[]} channels
     */
    play(channels) {
      let frame = 0;
      for (; frame < channels[0].length && this.blocks.length > 0; frame++) {
        const block = this.blocks[0];
        for (let channel = 0; channel < channels.length; channel++) {
          channels[channel][frame] = block[this.place++];
        }
        if (this.place >= block.length) {
          this.blocks.shift();
          this.place = 0;
        }
      }
      return frame;
    }
  }
  registerProcessor("patchlight-speaker", Speaker);
}

if ("AudioWorkletProcessor" in globalThis) {
  register();
}
