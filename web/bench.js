// `scripts/bench web`. Its argument is the native side.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

import { BROWSERS, launch } from "./tests/support/browsers.js";
import { Game } from "./tests/support/game.js";

const ROUNDS = 3;
const FRAMES = 60;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Gives what `measure` does with a part of the probe, and leaves nothing running. */
async function inProbe(part, options, measure) {
  const [kind, endings] = [{ browser: await launch(BROWSERS[0]) }, []];
  try {
    return await measure(await Game.probe({ after: (end) => endings.unshift(end) }, kind, part, options));
  } finally {
    for (const end of endings) {
      await end();
    }
    await kind.browser.close();
  }
}

async function voices(game) {
  await game.page.keyboard.press("t");
  const times = [];
  while (times.length < 41) {
    times.push(Number((await game.says(/callback (.+)/))[1]));
  }
  await game.says(/voices 256$/);
  return median(times);
}

/** Times each frame from its start to the end of its submit. As natively, nothing is drawn: that would take seconds. */
function timeFrames() {
  const [request, { submit, writeBuffer }] = [requestAnimationFrame, GPUQueue.prototype];
  let [start, bytes, drawn] = [0, 0, Promise.resolve()];
  const { draw } = GPURenderPassEncoder.prototype;
  GPURenderPassEncoder.prototype.draw = function (vertices) {
    draw.call(this, vertices, 0);
  };
  globalThis.timed = [];
  globalThis.requestAnimationFrame = (callback) =>
    drawn.then(() => request((now) => (([start, bytes] = [performance.now(), 0]), callback(now))));
  GPUQueue.prototype.writeBuffer = function (buffer, offset, data, from, size) {
    bytes += size ?? data.byteLength;
    writeBuffer.call(this, buffer, offset, data, from, size);
  };
  GPUQueue.prototype.submit = function (commands) {
    submit.call(this, commands);
    globalThis.timed.push({ seconds: (performance.now() - start) / 1000, bytes });
    drawn = this.onSubmittedWorkDone();
  };
}

async function sprites(game) {
  await game.page.waitForFunction(
    (count) => globalThis.timed.length >= count,
    { polling: 1000, timeout: 0 },
    2 * FRAMES,
  );
  const frames = await game.page.evaluate((count) => globalThis.timed.slice(count), FRAMES);
  assert.ok(
    frames.every(({ bytes }) => bytes > 16 * 100_000),
    "each frame must send every sprite",
  );
  return median(frames.map(({ seconds }) => seconds));
}

const rounds = [];
for (let round = 0; round < ROUNDS; round++) {
  const native = execFileSync(process.argv[2], { encoding: "utf8" }).split(" ").map(Number);
  const web = [
    await inProbe("voices", { viewport: { width: 160, height: 90 } }, voices),
    await inProbe("sprites", { prepare: timeFrames }, sprites),
  ];
  rounds.push({ native, web });
}
["voices", "sprites"].forEach((work, index) => {
  const [web, native] = ["web", "native"].map((side) => median(rounds.map((round) => round[side][index])));
  console.error(`${work}: ${(web * 1e3).toFixed(3)} ms in Chromium, ${(native * 1e3).toFixed(3)} ms natively`);
  console.log(`${work}_over_native ${(web / native).toFixed(3)}`);
});
