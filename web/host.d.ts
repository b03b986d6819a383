/** What the loader offers a game, as `globalThis.patchlight`. A worker has none. */
interface Host {
  name: string;
  canvas: HTMLCanvasElement;
  /** The address of the script that binds the module. */
  script: string;
  /** The fetched assets, by their paths. */
  files: Map<string, Uint8Array>;
  module: WebAssembly.Module | undefined;
  hasFailed: boolean;
  getArguments(): string[];
  /** Takes the loading bar away. */
  begin(): void;
  end(): void;
  fail(message: string): void;
  /** What to show if `main` fails. */
  noteError(message: string): void;
  leaveMain(): never;
  log(line: string): void;
}

declare var patchlight: Host | undefined;

interface Navigator {
  keyboard?: { getLayoutMap(): Promise<Map<string, string>> };
}
