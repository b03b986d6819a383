import assert from "node:assert/strict";
import { test } from "node:test";

import { inEachBrowser } from "./support/browsers.js";
import { Game } from "./support/game.js";
import { xdotool } from "./support/processes.js";
import { Recording, amplitude } from "./support/recording.js";
import { eventually } from "./support/waiting.js";

inEachBrowser((kind) => {
  test("a frame's patch is heard and metered, and repeats, mips, includes, histories and sheets read back right", async (t) => {
    const recording = new Recording(t);
    const game = await Game.probe(t, kind, "graph", { viewport: { width: 160, height: 90 } });
    xdotool("key x");
    await eventually(async () => assert.ok(Math.abs(amplitude(await recording.take(0.5), 660) - 0.2) < 0.01));
    // The level; -14 dB of 60; 0 + 1 + 2 + 3 + 4; the history's end; a quarter is white; red, blue and red.
    await eventually(() => game.says(/reads 0.20 0.7[67] 10.00 0.80 0.25 1.00 0.00 1.00/), 100);
  });
});
