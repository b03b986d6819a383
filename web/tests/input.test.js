import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { inEachBrowser } from "./support/browsers.js";
import { Game } from "./support/game.js";
import { xdotool } from "./support/processes.js";
import { eventually } from "./support/waiting.js";

const viewport = { width: 400, height: 300 };

inEachBrowser((kind) => {
  test("real keys and chords reach the game, and not the browser", async (t) => {
    const game = await Game.probe(t, kind, "controls", { viewport });
    xdotool("key Tab ctrl+k z q");
    for (const line of [/Tab Pressed/, /Ctrl\+K Pressed/, /Key:z Pressed/, /Q Pressed/, /Q Released/]) {
      await game.says(line);
    }
  });

  test("text is typed, pasted and composed", async (t) => {
    const game = await Game.probe(t, kind, "controls", { viewport });
    xdotool("key F1");
    await game.says(/listening true/);
    xdotool("key shift+q");
    await game.says(/insert Q$/);

    await game.page.evaluate(() => {
      addEventListener(
        "copy",
        (event) => (event.clipboardData.setData("text/plain", "from afar"), event.preventDefault()),
      );
      document.execCommand("copy");
    });
    xdotool("key ctrl+v");
    await game.says(/clipboard from afar$/);

    // Only Chromium lets a test be the input method. Both have dead keys.
    if (kind.isChromium) {
      const session = await game.page.createCDPSession();
      await session.send("Input.imeSetComposition", { text: "にほ", selectionStart: 2, selectionEnd: 2 });
      await game.says(/compose にほ$/);
      await session.send("Input.insertText", { text: "日本" });
      await game.says(/insert 日本$/);
    }
    t.after(() => execFileSync("setxkbmap", ["us"]));
    execFileSync("setxkbmap", ["us", "intl"]);
    xdotool("key --delay 200 dead_acute e");
    await game.says(/insert é$/);
  });

  test("the mouse points, clicks with two buttons at once, and scrolls", async (t) => {
    const game = await Game.probe(t, kind, "controls", { viewport });
    const { mouse } = game.page;
    await mouse.move(120, 80);
    await game.says(/pointer Some\(\[120.0, 80.0\]\)/);
    await mouse.down();
    await mouse.click(120, 80, { button: "right" });
    await mouse.up();
    for (const line of [/MouseLeft Pressed/, /MouseRight Pressed/, /MouseRight Released/, /MouseLeft Released/]) {
      await game.says(line);
    }
    await mouse.wheel({ deltaY: 200 });
    await game.says(/wheel \[0, 2\]/);
  });

  test("two fingers touch at once, and the first is the pointer", async (t) => {
    const game = await Game.probe(t, kind, "controls", { viewport: { ...viewport, hasTouch: kind.isChromium } });
    const first = await game.page.touchscreen.touchStart(50, 60);
    await game.says(/MouseLeft Pressed/);
    const second = await game.page.touchscreen.touchStart(200, 100);
    await second.move(250, 120);
    await game.says(/touches \[\[50.0, 60.0\], \[250.0, 120.0\]\]/);
    await first.end();
    await second.end();
    await game.says(/touches \[\]/);
  });

  test("a stand-in for a gamepad comes, steers, presses, rumbles and goes", async (t) => {
    const game = await Game.probe(t, kind, "controls", { viewport });
    await game.page.evaluate(() => {
      const vibrationActuator = { playEffect: async (_, effect) => (globalThis.effect = effect) };
      const buttons = Array.from({ length: 17 }, (_, index) => ({ value: Number(index === 0 || index === 7) }));
      const pad = {
        index: 1,
        id: "Pad",
        connected: true,
        mapping: "standard",
        axes: [-1, 0, 0, 0],
        buttons,
        vibrationActuator,
      };
      navigator.getGamepads = () => [null, pad];
    });
    for (const line of [/PadSouth Pressed/, /PadRightTrigger Pressed/, /pads \["Pad"\]/, /movement \[-1, 0\]/]) {
      await game.says(line);
    }
    const effect = { strongMagnitude: 1, weakMagnitude: 0.5, duration: 100 };
    await eventually(async () => assert.deepEqual(await game.page.evaluate(() => globalThis.effect), effect));
    await game.page.evaluate(() => void (navigator.getGamepads = () => []));
    await game.says(/PadSouth Released/);
    await game.says(/pads \[\]/);
  });
});
