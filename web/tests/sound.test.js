import assert from "node:assert/strict";
import { test } from "node:test";

import { inEachBrowser } from "./support/browsers.js";
import { Game } from "./support/game.js";
import { xdotool } from "./support/processes.js";
import { RATE, Recording, amplitude, longestSilence, peak, sharpestBend } from "./support/recording.js";
import { eventually } from "./support/waiting.js";

/** Those of the probe: of its patch, its file, its stream and its closure. */
const TONES = [440, 660, 880, 1100];
const LEVEL = 0.2;

async function open(t, kind) {
  const recording = new Recording(t);
  const game = await Game.probe(t, kind, "sound", { viewport: { width: 160, height: 90 } });
  /** Waits for a recording with just the first `count` tones and no flaw, also through `action`. */
  const plays = (count, action) =>
    eventually(async () => {
      const sound = await recording.take(0.5, action);
      const levels = TONES.map((tone) => amplitude(sound, tone));
      assert.ok(
        levels.every((level, index) => Math.abs(level - (index < count ? LEVEL : 0)) < 0.01),
        `${levels}`,
      );
      const smooth = TONES.slice(0, count).reduce((sum, tone) => sum + LEVEL * ((2 * Math.PI * tone) / RATE) ** 2, 0);
      assert.ok(sharpestBend(sound) < smooth + 0.001, `a bend of ${sharpestBend(sound)}`);
    });
  return { recording, game, plays };
}

inEachBrowser((kind) => {
  test("sound starts at the first key, and a patch that is being edited, a file and a stream play through stalls", async (t) => {
    const { game, plays } = await open(t, kind);
    xdotool("key x");
    await plays(2, () => game.stall());
    xdotool("key s");
    await plays(3, () => game.stall());
    xdotool("key r");
    t.diagnostic((await game.says(/latency.*/))[0]);
  });

  test("a closure plays too, but on the page, where a stall does leave a gap", async (t) => {
    const { recording, game, plays } = await open(t, kind);
    xdotool("key s c");
    await game.says(/The sound is made on the page from now on/);
    await plays(4);
    assert.ok(longestSilence(await recording.take(0.5, () => game.stall())) > 0.03 * RATE);
    await plays(4);
  });

  test("a hidden tab is silent, and plays again when it is back", async (t) => {
    const { recording, game, plays } = await open(t, kind);
    xdotool("key x");
    await plays(2);
    const other = await kind.browser.newPage();
    await other.bringToFront();
    await eventually(async () => assert.equal(peak(await recording.take(0.3)), 0));
    await other.close();
    await game.page.bringToFront();
    await plays(2);
  });
});
