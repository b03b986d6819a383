import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { inEachBrowser } from "./support/browsers.js";
import { Game, serve } from "./support/game.js";
import { xdotool } from "./support/processes.js";
import { Recording, amplitude, hz, isLoudest, longestSilence, peak } from "./support/recording.js";
import { eventually } from "./support/waiting.js";

/** Half of what the samples ask for, since the GPU is software. */
const viewport = { width: 640, height: 360 };

/** The note of the key S. */
const D4 = 62;
const KEY_S = [150, 288, 167, 300];
const TITLE = [280, 131, 360, 141];
/** Sky that the light of the key S reaches only through the kaleidoscope. */
const FAR_SKY = [415, 108, 450, 165];

inEachBrowser((kind) => {
  test("an arrow key moves the sprite of hello, on the back end that the browser has", async (t) => {
    const game = await Game.open(t, kind, "hello");
    await game.hasBrightness([635, 355, 645, 365], 200, 255);
    assert.ok(await game.page.$eval("canvas", (canvas, name) => canvas.getContext(name) !== null, kind.context));
    await eventually(async () => {
      xdotool("key --delay 100 Right");
      const picture = await game.picture();
      assert.ok(picture.brightness([0, 360, 640, 370]) === 0 && picture.brightness([640, 360, 1280, 370]) > 0);
    });
  });

  test("real keys play, light and rewire the demo, and stalls leave no gap in its sound", async (t) => {
    const [recording, game] = [new Recording(t), await Game.open(t, kind, "synth", undefined, { viewport })];
    // A saw has nothing at 2.5 times its pitch, and the bell has.
    const plays = (lowClang, highClang) =>
      eventually(async () => {
        const sound = await recording.take(0.4);
        const clang = amplitude(sound, 2.5 * hz(D4)) / amplitude(sound, hz(D4));
        assert.ok(isLoudest(sound, D4) && lowClang <= clang && clang < highClang, `${peak(sound)}, ${clang}`);
      });
    await game.hasBrightness(TITLE, 30, 255);
    await game.hasBrightness(KEY_S, 1, 90);
    assert.equal(peak(await recording.take(0.2)), 0);

    t.after(() => xdotool("keyup s"));
    xdotool("keydown s");
    await game.hasBrightness(KEY_S, 180, 255);
    await plays(0, 0.03);
    await game.hasBrightness(FAR_SKY, 0, 48);
    await eventually(async () => assert.ok(longestSilence(await recording.take(0.3, () => game.stall())) < 24));

    await eventually(async () => {
      xdotool("key Up Up Down Down Left Right Left Right b a");
      await plays(0.25, 1);
    }, 100);
    await game.hasBrightness(FAR_SKY, 58, 255);

    xdotool("keyup s");
    await game.hasBrightness(KEY_S, 1, 90);
    await eventually(async () => assert.ok(peak(await recording.take(0.2)) < 1e-4));
  });

  test("the platformer's recorded run finishes", async (t) => {
    const run = readFileSync(new URL("../../samples/src/bin/platformer/run.txt", import.meta.url), "utf8");
    const replaying = (manifest, folder) => {
      writeFileSync(join(folder, "assets/run.txt"), run);
      manifest.assets.push({ path: "assets/run.txt", size: run.length, checksum: 0 });
      manifest.arguments = ["--replay", "assets/run.txt"];
    };
    const game = await Game.open(t, kind, "platformer", replaying, { viewport });
    const [, coins, falls] = await eventually(() => game.says(/home with (\d+) coins and (\d+) falls/), 200);
    assert.ok(coins >= 8 && falls === "0", `${coins} coins, ${falls} falls`);
  });

  test("a game saved in the platformer's menu is loaded after a reload", async (t) => {
    const game = await Game.open(t, kind, "platformer", undefined, { viewport });
    const press = async (...keys) => {
      for (const key of keys) {
        await game.page.keyboard.press(key);
        await game.page.evaluate(async () => [
          await new Promise(requestAnimationFrame),
          await new Promise(requestAnimationFrame),
        ]);
      }
    };
    const slots = () =>
      game.page.evaluate(() =>
        Object.entries(localStorage)
          .filter(([key]) => key.includes("Slot"))
          .sort(),
      );
    const coinsIn = ([, text]) => Number(text.match(/coins"? = (\d+)/)?.[1] ?? 0);

    const coins = await eventually(async () => {
      await game.page.keyboard.press("ArrowRight", { delay: 500 });
      await press("Escape", "Tab", "Enter", "Escape");
      const [saved] = await slots();
      assert.ok(coinsIn(saved) > 0, saved[1].slice(0, 600));
      return coinsIn(saved);
    });

    await game.page.reload();
    await game.begins();
    // Loads the first slot, and saves to the second.
    await press("Escape", "Tab", "Tab", "Enter", "Escape", "Tab", "Tab", "Tab", "Enter");
    await eventually(async () => assert.ok(coinsIn((await slots())[1]) >= coins));
  });

  test("a game that needs compute runs on WebGPU, and says so on WebGL2", async (t) => {
    const game = await Game.visit(t, kind, await serve(t, "particles"), { viewport: { width: 320, height: 180 } });
    if (kind.context === "webgl2") {
      await game.shows(/sparks` needs compute shaders.*WebGPU/);
    } else {
      await game.begins();
      await game.hasBrightness([100, 50, 220, 130], 45, 255);
      assert.equal(await game.notice(), undefined);
    }
  });
});
