import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { inEachBrowser } from "./support/browsers.js";
import { Game, serve, withArguments } from "./support/game.js";
import { Picture } from "./support/picture.js";
import { firstLine, start, xdotool } from "./support/processes.js";
import { eventually, sleep } from "./support/waiting.js";

const ONLINE = join(dirname(process.env.PATCHLIGHT), "online");
const SERVER = "ws://127.0.0.1:7350";
/** The coats of the characters. */
const [KNIGHT, SAILOR, WITCH] = [0xff6b57, 0x5cc8ff, 0xc792ff];

inEachBrowser((kind) => {
  test("a player in the browser and one on the desktop see each other move", async (t) => {
    const home = mkdtempSync(join(tmpdir(), "patchlight-online-"));
    const options = { cwd: home, env: { ...process.env, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home } };
    const url = await serve(t, "online", withArguments(SERVER));
    assert.match(await firstLine(start(t, ONLINE, ["serve", new URL(url).origin], options)), /Listening/);

    const game = await Game.visit(t, kind, url, { viewport: { width: 800, height: 500 } });
    await game.begins();
    const browser = {
      picture: () => game.picture(),
      press: (key) =>
        game.page.keyboard.press(key.replace(/Left|Right/, "Arrow$&").replace("Space", " "), { delay: 150 }),
    };
    await enter(browser, []);

    start(t, ONLINE, [SERVER, "--frame-rate", "10"], options);
    t.after(() => rmSync(home, { recursive: true }));
    const window = xdotool("search --sync --onlyvisible --class online").trim();
    const desktop = {
      picture: async () => Picture.ofDisplay(),
      press: async (key) =>
        xdotool(
          `windowactivate --sync ${window} key --delay 300 ${key.replace("Enter", "Return").replace("Space", "space")}`,
        ),
    };
    await enter(desktop, ["Tab"]);

    await seesMove(browser, desktop, SAILOR);
    await seesMove(desktop, browser, KNIGHT);
  });
});

/** As a guest. `toCharacter` are the keys that lead from the first character to this player's. */
async function enter(player, toCharacter) {
  const isChoosing = async () => (await player.picture()).shows(WITCH);
  await sleep(2000);
  for (const key of ["Tab", "Tab", "Enter"]) {
    await player.press(key);
  }
  await eventually(async () => assert.ok(await isChoosing(), "the characters are not on offer"));
  for (const key of [...toCharacter, "Space"]) {
    await player.press(key);
  }
  await eventually(async () => assert.ok(!(await isChoosing())));
}

async function seesMove(watcher, walker, coat) {
  const column = async () => (await watcher.picture()).columnOf(coat);
  for (const [key, sign] of [
    ["Left", -1],
    ["Right", 1],
  ]) {
    const before = await eventually(async () => {
      // They start in one place, where one hides the other.
      await walker.press(key);
      const seen = await column();
      assert.ok(Number.isFinite(seen), "the other player is not in sight");
      return seen;
    });
    await eventually(async () => {
      await walker.press(key);
      assert.ok(sign * ((await column()) - before) > 30);
    });
  }
}
