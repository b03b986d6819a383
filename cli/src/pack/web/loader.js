// Fetches a game and its assets, runs its `main`, and shows how that ends.

/** @typedef {{ name: string, arguments: string[], size: number, assets: { path: string, size: number, checksum: number }[] }} Manifest */
/** @typedef {{ memory: WebAssembly.Memory, resize(length: number): number, unpack(): number }} Unpacker */

const PARALLEL_FETCHES = 8;

/** Thrown to leave the game's `main` while the game goes on. */
const LEAVING = Symbol("leaving main");

/** @type {Manifest} */
const manifest = JSON.parse(find("#manifest", HTMLScriptElement).text);
const notice = find("#notice", HTMLElement);
const bar = find("#notice progress", HTMLProgressElement);
const again = find("#notice button", HTMLButtonElement);
let lastError = "The game has ended with an error.";

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 */
function find(selector, type) {
  const element = document.querySelector(selector);
  if (!(element instanceof type)) {
    throw new Error(`the page has no ${selector}`);
  }
  return element;
}

/** @param {string} text */
function showEnd(text) {
  find("#notice pre", HTMLPreElement).textContent = text;
  [notice.hidden, bar.hidden, again.hidden] = [false, true, false];
  again.onclick = () => location.reload();
  document.exitPointerLock?.();
  dispatchEvent(new Event("patchlightend"));
}

/** @type {Host} */
const host = {
  name: manifest.name,
  canvas: find("#game canvas", HTMLCanvasElement),
  script: new URL("game.js", import.meta.url).href,
  files: new Map(),
  module: undefined,
  hasFailed: false,
  getArguments: () => manifest.arguments,
  begin: () => (notice.hidden = true),
  end: () => showEnd("The game has ended."),
  fail(message) {
    // What follows the first failure only comes of it.
    if (!host.hasFailed) {
      host.hasFailed = true;
      console.error(message);
      showEnd(message);
    }
  },
  noteError: (message) => (lastError = message),
  leaveMain() {
    throw LEAVING;
  },
  log(line) {
    const level = line.match(/^\S*\s*(ERROR|WARN)/)?.[1];
    (level === "ERROR" ? console.error : level === "WARN" ? console.warn : console.info)(line);
  },
};
globalThis.patchlight = host;

/**
 * It moves the bar as it goes.
 * @param {string} url
 */
async function download(url) {
  const response = await fetch(url).catch((error) => {
    throw new Error(`${url} could not be fetched: ${error.message}`);
  });
  if (!response.ok || !response.body) {
    throw new Error(`${url} could not be fetched: ${response.status} ${response.statusText}`);
  }
  /** @type {Transformer<Uint8Array, BufferSource>} */
  const counter = {
    transform(chunk, controller) {
      bar.value += chunk.length;
      controller.enqueue(/** @type {BufferSource} */ (chunk));
    },
  };
  return new Uint8Array(await new Response(response.body.pipeThrough(new TransformStream(counter))).arrayBuffer());
}

async function fetchModule() {
  const [packed, unpackerBytes] = await Promise.all(
    ["game.lz", "unpacker.wasm"].map((name) => download(new URL(name, import.meta.url).href)),
  );
  const { memory, resize, unpack } = /** @type {Unpacker} */ (
    (await WebAssembly.instantiate(unpackerBytes)).instance.exports
  );
  const resized = (/** @type {number} */ length) => {
    const start = resize(length) >>> 0;
    return new Uint8Array(memory.buffer, start, length);
  };
  resized(packed.length).set(packed);
  const module = resized(unpack());
  if (module.length === 0) {
    throw new Error("its program has come damaged");
  }
  return WebAssembly.compile(module);
}

async function fetchAssets() {
  const waiting = [...manifest.assets];
  const work = async () => {
    for (let asset = waiting.pop(); asset; asset = waiting.pop()) {
      const url = `${asset.path.split("/").map(encodeURIComponent).join("/")}?${asset.checksum}`;
      const bytes = await download(url);
      if (bytes.length !== asset.size) {
        throw new Error(`${asset.path} has come with ${bytes.length} bytes, and was packed with ${asset.size}`);
      }
      host.files.set(asset.path, bytes);
    }
  };
  await Promise.all(Array.from({ length: PARALLEL_FETCHES }, work));
}

async function start() {
  bar.max = manifest.assets.reduce((sum, asset) => sum + asset.size, manifest.size);
  bar.value = 0;
  const [module, program] = await Promise.all([fetchModule(), import(host.script), fetchAssets()]);
  host.module = module;
  const exports = await program.default({ module_or_path: module });
  exports.__wasm_call_ctors?.();
  program.showPanics?.();
  if (exports.gameMain(0, 0) === 0) {
    host.end();
  } else {
    host.fail(lastError);
  }
}

// A trap that is no panic, such as running out of memory, comes this way. The page's other scripts are not our business.
const failIfTrap = (/** @type {unknown} */ error) => {
  if (error instanceof WebAssembly.RuntimeError || (error instanceof Error && error.stack?.includes("wasm"))) {
    host.fail(`The game has crashed: ${error.message}`);
  }
};
addEventListener("error", (event) => failIfTrap(event.error));
addEventListener("unhandledrejection", (event) => failIfTrap(event.reason));

start().catch((error) => error === LEAVING || host.fail(`The game could not start: ${error.message ?? error}`));
