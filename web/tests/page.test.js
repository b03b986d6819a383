import assert from "node:assert/strict";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { inEachBrowser } from "./support/browsers.js";
import { Game, serve, withArguments } from "./support/game.js";
import { xdotool } from "./support/processes.js";
import { eventually, sleep } from "./support/waiting.js";

const viewport = { width: 400, height: 300 };

inEachBrowser((kind) => {
  test("the canvas has the screen's own pixels, and follows the page's size", async (t) => {
    const game = await Game.probe(t, kind, "controls", { viewport: { ...viewport, deviceScaleFactor: 2 } });
    await game.says(/window \[400, 300\] at 2$/);
    await game.hasBrightness([798, 598, 800, 600], 255, 255);
    await game.hasBrightness([790, 590, 798, 600], 0, 0);
    await game.page.setViewport({ width: 500, height: 200, deviceScaleFactor: 1.5 });
    await game.says(/window \[500, 200\] at 1.5$/);
    assert.deepEqual(await game.page.$eval("canvas", ({ width, height }) => [width, height]), [750, 300]);
    await game.page.setViewport({ width: 500, height: 45, deviceScaleFactor: 1 });
    await game.says(/window \[1000, 90\] at 0.5$/);
  });

  test("in a frame of another site's page, a game fits the frame and takes keys after a click", async (t) => {
    const inner = await serve(t, "probe", withArguments("controls"));
    const outer = await serve(t, "hello", (_, folder) =>
      writeFileSync(join(folder, "outer.html"), `<iframe src="${inner}" width="300" height="200"></iframe>`),
    );
    const game = await Game.visit(t, kind, `${outer.replace("127.0.0.1", "localhost")}outer.html`, { viewport });
    await game.says(/window \[300, 200\] at 1$/);
    await game.page.mouse.click(100, 100);
    await game.says(/MouseLeft Released/);
    xdotool("key q");
    await game.says(/Q Pressed/);
  });

  test("a key gives fullscreen and pointer lock", async (t) => {
    const game = await Game.probe(t, kind, "controls", { viewport: null });
    xdotool("key F2");
    await game.says(/fullscreen true/);
    await eventually(async () =>
      assert.deepEqual(await game.page.$eval("canvas", (it) => [it.width, it.height]), [1280, 720]),
    );
    xdotool("mousemove 600 400 key F3");
    await eventually(async () => assert.ok(await game.page.evaluate(() => document.pointerLockElement !== null)));
    await eventually(() => {
      xdotool("mousemove_relative 7 0");
      assert.ok(game.lines.some((line) => line.endsWith("motion [7, 0]")));
    });
    xdotool("key F2");
    await game.says(/fullscreen false/);
    xdotool("key x");
    await eventually(async () => assert.ok(await game.page.evaluate(() => document.pointerLockElement !== null)));
    xdotool("key Escape");
    await game.says(/Escape Pressed/);
  });

  test("a hidden tab lets go of its keys, and its clock stands still", async (t) => {
    const game = await Game.probe(t, kind, "controls", { viewport });
    const time = async () => (await game.page.keyboard.press("F4"), Number((await game.says(/time (.+)/))[1]));
    await game.page.keyboard.down("q");
    const [before, began] = [await time(), Date.now()];
    const other = await kind.browser.newPage();
    await other.bringToFront();
    await eventually(async () => assert.ok(await game.page.evaluate(() => document.hidden)));
    await sleep(2000);
    await other.close();
    await game.page.bringToFront();
    await game.says(/Q Released/);
    assert.ok((await time()) - before < (Date.now() - began) / 1000 - 1.9);
  });

  for (const [key, notice] of [
    ["p", /^The game has panicked at .*failing.rs:\d+:\d+:\nthe <b>bridge<\/b> is out$/],
    ["e", /the dragon has won/],
    ["s", /:2:\d+.*nowhere/],
    ["q", /^The game has ended.$/],
  ]) {
    test(`the page shows ${notice}`, async (t) => {
      const game = await Game.probe(t, kind, "failing", { viewport });
      await game.page.keyboard.press(key);
      await game.shows(notice);
    });
  }

  test("the page shows the error that `main` ends with", async (t) => {
    const game = await Game.visit(t, kind, await serve(t, "probe", withArguments("attic")));
    await game.shows(/^there is no part `attic`$/);
  });

  test("the page names an asset that its host has lost", async (t) => {
    const url = await serve(t, "platformer", (_, folder) => rmSync(join(folder, "assets/platformer/level.tmx")));
    await (await Game.visit(t, kind, url)).shows(/assets\/platformer\/level.tmx.* could not be fetched: 404/);
  });

  test("the page says so if its host has lost the code", async (t) => {
    const url = await serve(t, "hello", (_, folder) => {
      const code = readdirSync(folder).find((name) => name.startsWith("code"));
      rmSync(join(folder, code), { recursive: true });
    });
    await (await Game.visit(t, kind, url)).shows(/could not be fetched/);
  });

  test("the config, bindings, a login, a slot and one that `exit` writes outlive a reload, and a save that is too large", async (t) => {
    const game = await Game.probe(t, kind, "storage", { viewport });
    await game.page.keyboard.press("r");
    await game.says(/kept 1 Space false \[\]$/);
    await game.page.keyboard.press("k");
    await game.page.keyboard.press("o");
    await game.says(/too much: Err.*storage for this site is full/);
    await game.page.reload();
    await game.begins();
    await game.page.keyboard.press("r");
    await game.says(/kept 0.5 J true \[last=leftÆrø 1=🐉\]$/);
  });

  test("Lua waits, fails and meets its limits as on a desktop, whose save goes on here", async (t) => {
    const game = await Game.probe(t, kind, "kit", { viewport });
    for (const line of [
      /waits: .*it.lua:1.* waited 1.41/,
      /catches: .*caught thrown/,
      /asks: .*it.lua:1.*nothing/,
      /loops: .*instructions/,
      /hoards: .*memory/,
      /recurses: .*it.lua:1/,
      /nests: .*nest 200 deep/,
      /restored \(3, true, 2, 255, 4\) 18446744073709551615 false \[\[\], \[\]\]$/,
    ]) {
      await game.says(line);
    }
  });
});
