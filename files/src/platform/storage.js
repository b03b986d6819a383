// The files of a game in a browser. What it writes goes into `localStorage`, which replaces an entry whole or not at
// all, and says at once if it cannot. An entry is the time in milliseconds, a letter for the encoding, and the content.

const TEXT = "t";
const BASE64 = "b";

/** @type {Map<string, Set<string>> | undefined} The names in each folder of the fetched files. */
let fetchedFolders;

function prefix() {
  return `patchlight/${globalThis.patchlight?.name ?? ""}/`;
}

/** A browser may deny its storage to a page, which then has saved nothing. */
function storedPaths() {
  try {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(prefix()))
      .map((key) => key.slice(prefix().length));
  } catch {
    return [];
  }
}

/** @param {string} path */
function find(path) {
  let entry = null;
  try {
    entry = localStorage.getItem(prefix() + path);
  } catch {
    // As above.
  }
  const head = entry?.match(/^(\d+)([tb])/);
  if (!entry || !head) {
    const bytes = globalThis.patchlight?.files.get(path);
    return bytes && { bytes, time: 0 };
  }
  const content = entry.slice(head[0].length);
  const bytes =
    head[2] === TEXT ? new TextEncoder().encode(content) : Uint8Array.from(atob(content), (it) => it.charCodeAt(0));
  return { bytes, time: Number(head[1]) };
}

/** @param {Iterable<string>} paths */
function foldersOf(paths) {
  /** @type {Map<string, Set<string>>} */
  const folders = new Map();
  for (const path of paths) {
    path.split("/").forEach((name, depth, names) => {
      const folder = names.slice(0, depth).join("/");
      folders.set(folder, (folders.get(folder) ?? new Set()).add(name));
    });
  }
  return folders;
}

/** @param {Uint8Array} bytes */
function encode(bytes) {
  try {
    return TEXT + new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return BASE64 + btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  }
}

/** @param {string} path */
export function sizeAndTime(path) {
  const file = find(path);
  return file && Float64Array.of(file.bytes.length, file.time);
}

/** @param {string} path */
export function readFile(path) {
  return find(path)?.bytes;
}

/** @param {string} folder */
export function namesIn(folder) {
  fetchedFolders ??= foldersOf(globalThis.patchlight?.files.keys() ?? []);
  return [
    ...new Set([fetchedFolders, foldersOf(storedPaths())].flatMap((folders) => [...(folders.get(folder) ?? [])])),
  ];
}

/**
 * @param {string} path
 * @param {Uint8Array} bytes
 */
export function writeFile(path, bytes) {
  try {
    localStorage.setItem(prefix() + path, Date.now() + encode(bytes));
    return undefined;
  } catch (error) {
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    return isFull ? "the browser's storage for this site is full" : "the browser denies this page its storage";
  }
}

/** @param {string} path */
export function removeFile(path) {
  const isStored = storedPaths().includes(path);
  if (isStored) {
    localStorage.removeItem(prefix() + path);
  }
  return isStored;
}
