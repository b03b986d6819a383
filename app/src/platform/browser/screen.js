// The canvas: its size, fullscreen and pointer lock, and the clock of its frames.

/** Every WebGPU device can draw on a canvas with sides this long, as can all but a few with WebGL2. */
const LONGEST_SIDE = 8192;
/** It keeps the scale factor among those that a game can have. */
const MOST_ZOOM = 8;

export class Screen {
  /** In the screen's pixels. */
  width = 1;
  height = 1;
  /** The screen's pixels to a logical one. */
  scale = 1;
  /** Logical pixels to one of CSS. */
  zoom = 1;
  #size;
  #isResizable;
  #isHighDpi;
  #wantsFullscreen = false;
  #wantsLock = false;
  #start = 0;
  #nextFrame = 0;
  #isLeaving = false;
  /** @type {(now: number) => void} Ends the wait for a frame. */
  #wake = () => {};

  /**
   * @param {number} handle
   * @param {number} width
   * @param {number} height
   * @param {boolean} isResizable if not, it keeps its logical size, and is scaled to fit
   * @param {boolean} isHighDpi
   */
  constructor(handle, width, height, isResizable, isHighDpi) {
    const host = /** @type {Host} */ (globalThis.patchlight);
    this.canvas = host.canvas;
    this.frame = host.canvas.parentElement ?? document.body;
    this.canvas.dataset.rawHandle = String(handle);
    this.#size = [width, height];
    this.#isResizable = isResizable;
    this.#isHighDpi = isHighDpi;
    this.#fit();

    // A browser grants these only just after a click or a key.
    for (const gesture of ["pointerup", "keydown"]) {
      addEventListener(gesture, (event) => {
        if (!(event instanceof KeyboardEvent && event.key === "Escape")) {
          this.#ask();
        }
      });
    }
    document.addEventListener("fullscreenchange", () => (this.#wantsFullscreen = false));
    this.canvas.addEventListener("webglcontextlost", () => host.fail("The GPU was lost. Reload the page."));

    // No frame comes after this, and the game still has to save. It is over then, also for a page that is kept for Back.
    addEventListener("pagehide", () => {
      this.#isLeaving = true;
      this.#wake(Infinity);
    });
    addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

    let hiddenAt = performance.now();
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) {
        hiddenAt = performance.now();
      } else {
        this.#start += performance.now() - Math.max(hiddenAt, this.#start);
      }
    });
  }

  get isFullscreen() {
    return document.fullscreenElement !== null;
  }

  get wantsLock() {
    return this.#wantsLock;
  }

  get isFocused() {
    return document.hasFocus();
  }

  /** @param {string} title */
  setTitle(title) {
    document.title = title;
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  setSize(width, height) {
    this.#size = [width, height];
    // The page has the last word on the canvas, so the only way to give the game this size is to scale it.
    this.#isResizable = false;
  }

  /** @param {boolean} isFullscreen */
  setFullscreen(isFullscreen) {
    this.#wantsFullscreen = isFullscreen && !this.isFullscreen;
    if (!isFullscreen && this.isFullscreen) {
      void document.exitFullscreen();
    }
    this.#ask();
  }

  /**
   * @param {boolean} isShown
   * @param {boolean} isLocked
   */
  setCursor(isShown, isLocked) {
    this.canvas.style.cursor = isShown ? "" : "none";
    if (isLocked !== this.#wantsLock) {
      this.#wantsLock = isLocked;
      if (isLocked) {
        this.#ask();
      } else {
        document.exitPointerLock?.();
      }
    }
  }

  startClock() {
    this.#start = performance.now();
    globalThis.patchlight?.begin();
  }

  /**
   * The milliseconds on the game's clock.
   * @param {number} stamp of an event
   */
  date(stamp) {
    return stamp - this.#start;
  }

  /**
   * The time on the game's clock, or nothing if the player is leaving the page.
   * @param {number} cap the most frames a second, or 0
   */
  async nextFrame(cap) {
    // A frame that is a hair early is taken, or a cap at the display's own rate would halve it.
    const SLACK = 2;
    let now;
    do {
      now = await new Promise((resolve) => requestAnimationFrame((this.#wake = resolve)));
    } while (now < this.#nextFrame - SLACK || globalThis.patchlight?.hasFailed);
    if (this.#isLeaving) {
      return undefined;
    }
    this.#nextFrame = cap > 0 ? Math.max(this.#nextFrame + 1000 / cap, now) : 0;
    this.#fit();
    return this.date(performance.now());
  }

  #ask() {
    // A refusal is asked again at the next click or key.
    const ignore = () => {};
    if (!(navigator.userActivation?.isActive ?? true)) {
      return;
    }
    if (this.#wantsLock && document.pointerLockElement !== this.canvas) {
      this.canvas.requestPointerLock?.()?.catch(ignore);
    }
    if (this.#wantsFullscreen) {
      this.frame.requestFullscreen?.().catch(ignore);
    }
  }

  /** The canvas gets a whole number of the screen's pixels, so that none is resampled. */
  #fit() {
    const room = this.frame.getBoundingClientRect();
    const [wantedWidth, wantedHeight] = this.#size;
    // As on a small screen, a game that has less room than it wants is drawn smaller, and keeps its layout.
    const fitting = Math.min(Math.max(wantedWidth / room.width, wantedHeight / room.height), MOST_ZOOM);
    this.zoom = this.#isResizable ? Math.max(1, fitting) : fitting;
    const [width, height] = this.#isResizable ? [room.width, room.height] : this.#size.map((side) => side / this.zoom);
    const density = Math.min(this.#isHighDpi ? devicePixelRatio : 1, LONGEST_SIDE / Math.max(width, height, 1));
    [this.width, this.height] = [width, height].map((side) => Math.max(1, Math.round(side * density)));
    this.scale = this.#isResizable ? density / this.zoom : this.width / wantedWidth;
    this.canvas.style.width = `${this.width / density}px`;
    this.canvas.style.height = `${this.height / density}px`;
  }
}
