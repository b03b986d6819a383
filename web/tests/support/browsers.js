import { execFileSync } from "node:child_process";
import { after, before, describe } from "node:test";

import puppeteer from "puppeteer-core";

import { start } from "./processes.js";

const which = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();

/** The first alone loses the device. */
const SOFTWARE_WEBGPU = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-webgpu-adapter=swiftshader",
];

function chromium(flags) {
  const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const quiet = ["--disable-component-update", "--disable-quic", "--test-type"];
  return {
    executablePath: process.env.CHROMIUM ?? which("chromium"),
    args: [...flags, "--use-angle=swiftshader", "--enable-unsafe-swiftshader", ...quiet, ...sandbox],
    ignoreDefaultArgs: ["--mute-audio", "--enable-automation"],
  };
}

function firefox(hasWebGpu) {
  return {
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? which("firefox-esr"),
    extraPrefsFirefox: {
      "dom.webgpu.enabled": hasWebGpu,
      // Puppeteer's make-believe focus leaves a field with no input method, and so with no dead keys.
      "focusmanager.testmode": false,
      "gfx.webgpu.ignore-blocklist": true,
      "webgl.force-enabled": true,
      "media.volume_scale": "1.0",
      "media.autoplay.default": 1,
    },
  };
}

export const BROWSERS = [
  { name: "Chromium with WebGPU", isChromium: true, context: "webgpu", options: () => chromium(SOFTWARE_WEBGPU) },
  { name: "Chromium with WebGL2", isChromium: true, context: "webgl2", options: () => chromium([]) },
  { name: "Firefox with WebGPU", isChromium: false, context: "webgpu", options: () => firefox(true) },
  { name: "Firefox with WebGL2", isChromium: false, context: "webgl2", options: () => firefox(false) },
];

/** With a window of its own on the display. */
export function launch(kind) {
  return puppeteer.launch({ headless: false, defaultViewport: null, ...kind.options() });
}

/** Declares the same tests for each browser, or for those whose names match `BROWSER`. `kind.browser` is the running one. */
export function inEachBrowser(declare) {
  for (const kind of BROWSERS.filter(({ name }) => name.match(process.env.BROWSER ?? ""))) {
    describe(kind.name, () => {
      const endings = [];
      before(async () => {
        // A window gets the focus and fullscreen from its manager.
        start({ after: (end) => endings.push(end) }, "openbox", [], { stdio: "ignore" });
        kind.browser = await launch(kind);
        endings.unshift(() => kind.browser.close());
      });
      after(async () => {
        for (const end of endings) {
          await end();
        }
      });
      declare(kind);
    });
  }
}
