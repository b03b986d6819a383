import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { Picture } from "./picture.js";
import { firstLine, start } from "./processes.js";
import { eventually } from "./waiting.js";

/** Serves a copy of a pack. `change` may edit the copy's manifest and its folder. */
export async function serve(t, name, change = () => {}) {
  const folder = mkdtempSync(join(tmpdir(), "patchlight-page-"));
  t.after(() => rmSync(folder, { recursive: true }));
  cpSync(join(process.env.PAGES, name), folder, { recursive: true });
  const page = join(folder, "index.html");
  const edit = (text) => {
    const manifest = JSON.parse(text);
    change(manifest, folder);
    return JSON.stringify(manifest);
  };
  writeFileSync(page, readFileSync(page, "utf8").replace(/(?<=application\/json">).*(?=<\/script>)/, edit));
  return firstLine(
    start(t, process.env.PATCHLIGHT, ["serve", folder, "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] }),
  );
}

/** For `serve`. */
export const withArguments =
  (...words) =>
  (manifest) =>
    (manifest.arguments = words);

/** A tab with a game in it. */
export class Game {
  /** What it has logged and `says` has not passed yet. */
  lines = [];

  /** It does not wait for the game. `prepare` runs in the page before its scripts. */
  static async visit(t, kind, url, { viewport = { width: 1280, height: 720 }, prepare } = {}) {
    const game = new Game();
    game.page = await kind.browser.newPage();
    t.after(() => game.page.close());
    game.page.on("console", (message) => game.lines.push(message.text()));
    await game.page.setViewport(viewport);
    if (prepare) {
      await game.page.evaluateOnNewDocument(prepare);
    }
    await game.page.goto(url);
    await game.page.bringToFront();
    return game;
  }

  static async open(t, kind, name, change, options) {
    const game = await Game.visit(t, kind, await serve(t, name, change), options);
    await game.begins();
    return game;
  }

  static probe(t, kind, part, options) {
    return Game.open(t, kind, "probe", withArguments(part), options);
  }

  /** Nothing while the game runs. */
  notice() {
    return this.page.$eval("#notice", (notice) =>
      notice.hidden ? undefined : notice.querySelector("pre").textContent,
    );
  }

  async begins() {
    const hasLoaded = () =>
      this.page.$eval("#notice", (notice) => notice.hidden || notice.querySelector("progress").hidden);
    await eventually(async () => assert.ok(await hasLoaded(), "it is still loading"));
    assert.equal(await this.notice(), undefined);
  }

  async shows(pattern) {
    await eventually(async () => assert.match((await this.notice()) ?? "", pattern));
  }

  /** Waits for a line after the last one that was waited for, and gives the match. */
  says(pattern) {
    return eventually(() => {
      const index = this.lines.findIndex((line) => pattern.test(line));
      assert.ok(index >= 0, `${pattern} is not among:\n${this.lines.slice(-30).join("\n")}`);
      return this.lines.splice(0, index + 1)[index].match(pattern);
    }, 30);
  }

  async picture() {
    return Picture.fromPng(await this.page.screenshot());
  }

  /** Waits until an area, as left, top, right and bottom, has a brightness in a range. */
  async hasBrightness(area, low, high) {
    await eventually(async () => {
      const brightness = (await this.picture()).brightness(area);
      assert.ok(low <= brightness && brightness <= high, `${brightness} at ${area}; ${await this.notice()}`);
    });
  }

  /** Keeps the page's thread busy for 200 ms, three times. */
  stall() {
    return this.page.evaluate(async () => {
      for (let turn = 0; turn < 3; turn++) {
        for (const end = performance.now() + 200; performance.now() < end;);
        await new Promise((resolve) => setTimeout(resolve, 150));
      }
    });
  }
}
