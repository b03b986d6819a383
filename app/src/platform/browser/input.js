// Gathers keys, text, the pointer, touches and gamepads for the next frame.

/**
 * Places are in logical pixels. A pad's button or axis has its number in `x` and its value in `y`.
 * @typedef {{ kind: string, time: number, id: number, x: number, y: number, code: string, text: string }} PageEvent
 */

/** What the browser keeps for itself: reloading, its own fullscreen, its tools, the address bar, and zooming. */
const BROWSERS_KEYS = ["F5", "F11", "F12"];
const BROWSERS_SHORTCUTS = ["r", "l", "+", "=", "-", "0"];

/** By `WheelEvent.deltaMode`: the pixels, lines or pages in one notch. */
const NOTCH = [100, 3, 1];

/** The bits of `PointerEvent.buttons`, in the order of `PointerEvent.button`. */
const BUTTON_BITS = [1, 4, 2, 8, 16];

export class Input {
  clipboard = "";
  /** @type {PageEvent[]} */
  #events = [];
  /** @type {Map<string, string>} The code that each key that is down has been given as. */
  #keys = new Map();
  #buttons = 0;
  /** @type {Map<number, { padbutton: number[], padaxis: number[] }>} */
  #pads = new Map();
  #isTyping = false;
  #screen;
  /** Text and input methods need something that can be edited. This is out of sight, where the game's caret is. */
  #field = document.createElement("textarea");

  /** @param {import("./screen.js").Screen} screen */
  constructor(screen) {
    this.#screen = screen;
    this.#listenToKeys();
    this.#listenToText();
    this.#listenToPointer();
    const blur = () => {
      this.#keys.clear();
      this.#buttons = 0;
      this.#add("blur", performance.now());
    };
    addEventListener("blur", blur);
    document.addEventListener("visibilitychange", () => document.hidden && blur());
    screen.canvas.focus({ preventScroll: true });
  }

  takeEvents() {
    this.#pollPads();
    return this.#events.splice(0);
  }

  /**
   * @param {boolean} isTyping
   * @param {number} x
   * @param {number} y
   * @param {number} height
   */
  setTyping(isTyping, x, y, height) {
    const { canvas, zoom } = this.#screen;
    if (isTyping) {
      const { left, top } = canvas.getBoundingClientRect();
      const place = { left: `${left + x / zoom}px`, top: `${top + y / zoom}px`, height: `${height / zoom}px` };
      Object.assign(this.#field.style, place);
    }
    if (isTyping !== this.#isTyping) {
      this.#isTyping = isTyping;
      this.#focus();
    }
  }

  /**
   * @param {number} pad
   * @param {number} strongMagnitude
   * @param {number} weakMagnitude
   * @param {number} duration
   */
  rumble(pad, strongMagnitude, weakMagnitude, duration) {
    const effect = { strongMagnitude, weakMagnitude, duration: Math.min(duration, 5000) };
    const motors = gamepads()[pad]?.vibrationActuator;
    // Many pads have none, which is nothing to report.
    motors?.playEffect("dual-rumble", effect).catch(() => {});
  }

  /** @param {string} text */
  copy(text) {
    this.clipboard = text;
    // The newer way is denied to a page in another site's frame.
    const fill = (/** @type {ClipboardEvent} */ event) => {
      event.preventDefault();
      event.clipboardData?.setData("text/plain", text);
    };
    document.addEventListener("copy", fill);
    if (!document.execCommand("copy")) {
      navigator.clipboard?.writeText(text).catch((error) => console.warn(`cannot use the clipboard: ${error}`));
    }
    document.removeEventListener("copy", fill);
  }

  /**
   * @param {string} kind
   * @param {number} stamp
   * @param {Partial<PageEvent>} details
   */
  #add(kind, stamp, details = {}) {
    this.#events.push({ kind, time: this.#screen.date(stamp), id: 0, x: 0, y: 0, code: "", text: "", ...details });
  }

  #focus() {
    (this.#isTyping ? this.#field : this.#screen.canvas).focus({ preventScroll: true });
  }

  #listenToKeys() {
    /**
     * @param {string} key
     * @param {number} stamp
     */
    const release = (key, stamp) => {
      const code = this.#keys.get(key);
      if (this.#keys.delete(key)) {
        this.#add("keyup", stamp, { code });
      }
    };
    addEventListener("keydown", (event) => {
      // The input method has taken it.
      if (event.isComposing || event.keyCode === 229) {
        return;
      }
      const isAltGr = event.key === "AltGraph";
      if (isAltGr) {
        // Windows sends a false Ctrl before it.
        release("ControlLeft", event.timeStamp);
      }
      const code = isAltGr ? event.key : event.code;
      const isAltered = event.shiftKey || event.altKey || event.getModifierState("AltGraph");
      this.#keys.set(event.code, code);
      const text = isAltered ? "" : event.key.toLowerCase();
      this.#add(event.repeat ? "keyrepeat" : "keydown", event.timeStamp, { code, text });

      const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
      const types = this.#isTyping && !isShortcut && ([...event.key].length === 1 || event.key === "Dead");
      const isBrowsers = isShortcut
        ? BROWSERS_SHORTCUTS.includes(event.key.toLowerCase())
        : BROWSERS_KEYS.includes(event.key);
      // Only by letting these through does a page get the clipboard. With no Latin letters, V goes by its place.
      const isV = /^[ -~]$/.test(event.key) ? event.key.toLowerCase() === "v" : event.code === "KeyV";
      const pastes = isShortcut ? isV : event.shiftKey && event.key === "Insert";
      if (!types && !isBrowsers && !pastes) {
        event.preventDefault();
      }
    });
    addEventListener("keyup", (event) => {
      // macOS sends no release for a key that goes up while Command is down.
      const lost =
        event.key === "Meta" ? [...this.#keys.keys()].filter((key) => !/^(Shift|Control|Alt)/.test(key)) : [];
      [event.code, ...lost].forEach((key) => release(key, event.timeStamp));
    });
    // The browser keeps the Escape that frees the pointer, and games open their menu with it.
    document.addEventListener("pointerlockchange", ({ timeStamp }) => {
      if (!document.pointerLockElement && this.#screen.wantsLock && document.hasFocus()) {
        ["keydown", "keyup"].forEach((kind) => this.#add(kind, timeStamp, { code: "Escape" }));
      }
    });
    // Only Chromium tells the labels of keys that have not been pressed yet, and not inside a frame.
    navigator.keyboard
      ?.getLayoutMap()
      .then((labels) => {
        this.#add("layout", 0, { code: [...labels.keys()].join("\n"), text: [...labels.values()].join("\n") });
      })
      .catch(() => {});
  }

  #listenToText() {
    const field = this.#field;
    field.style.cssText = "position: fixed; width: 1px; padding: 0; border: 0; opacity: 0; pointer-events: none";
    Object.assign(field, { tabIndex: -1, autocomplete: "off", autocapitalize: "off", spellcheck: false });
    this.#screen.frame.append(field);
    /** @param {Event} event */
    const commit = (event) => {
      const text = field.value.replace(/[\n\t]/g, "");
      field.value = "";
      if (text) {
        this.#add("text", event.timeStamp, { text });
      }
    };
    field.addEventListener("compositionupdate", (event) => this.#add("compose", event.timeStamp, { text: event.data }));
    field.addEventListener("compositionend", (event) => {
      this.#add("compose", event.timeStamp);
      commit(event);
    });
    field.addEventListener("input", (event) => event instanceof InputEvent && !event.isComposing && commit(event));
    // The keyboard of a phone names no keys, and only says what they do.
    field.addEventListener("beforeinput", ({ inputType, timeStamp }) => {
      const code = { deleteContentBackward: "Backspace", insertLineBreak: "Enter" }[inputType];
      if (code) {
        ["keydown", "keyup"].forEach((kind) => this.#add(kind, timeStamp, { code }));
      }
    });
    addEventListener("paste", (event) => {
      event.preventDefault();
      this.clipboard = event.clipboardData?.getData("text/plain") ?? "";
    });
  }

  #listenToPointer() {
    const { canvas } = this.#screen;
    /** @param {PointerEvent} event */
    const follow = (event) => {
      const [{ left, top }, { zoom }] = [canvas.getBoundingClientRect(), this.#screen];
      const at = { x: (event.clientX - left) * zoom, y: (event.clientY - top) * zoom };
      if (event.pointerType === "touch") {
        const phases = { pointerdown: "touchstart", pointermove: "touchmove", pointerup: "touchend" };
        const kind = phases[/** @type {keyof phases} */ (event.type)] ?? "touchcancel";
        return this.#add(kind, event.timeStamp, { id: event.pointerId, ...at });
      }
      this.#add("pointer", event.timeStamp, at);
      if (event.movementX || event.movementY) {
        this.#add("motion", event.timeStamp, { x: event.movementX * zoom, y: event.movementY * zoom });
      }
      // Only the first button to go down and the last to go up have events of their own.
      BUTTON_BITS.forEach((bit, id) => {
        if ((event.buttons ^ this.#buttons) & bit) {
          this.#add(event.buttons & bit ? "mousedown" : "mouseup", event.timeStamp, { id });
        }
      });
      this.#buttons = event.buttons;
    };
    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
      canvas.addEventListener(type, follow);
    }
    canvas.addEventListener("pointerdown", (event) => {
      this.#focus();
      if (!document.pointerLockElement) {
        canvas.setPointerCapture(event.pointerId);
      }
    });
    canvas.addEventListener(
      "pointerleave",
      (event) => event.pointerType !== "touch" && this.#add("leave", event.timeStamp),
    );
    // These would take the focus from the text field, open a menu, or go back a page.
    for (const type of ["mousedown", "mouseup", "contextmenu"]) {
      canvas.addEventListener(type, (event) => event.preventDefault());
    }
    /** @param {WheelEvent} event */
    const turn = (event) => {
      event.preventDefault();
      const notch = NOTCH[event.deltaMode];
      this.#add("wheel", event.timeStamp, { x: event.deltaX / notch, y: event.deltaY / notch });
    };
    canvas.addEventListener("wheel", turn, { passive: false });
  }

  #pollPads() {
    const [pads, stamp] = [gamepads(), performance.now()];
    for (const id of this.#pads.keys()) {
      if (!pads[id]?.connected) {
        this.#pads.delete(id);
        this.#add("paddisconnected", stamp, { id });
      }
    }
    for (const pad of pads.filter((pad) => pad !== null).filter((pad) => pad.connected)) {
      const before = this.#pads.get(pad.index);
      if (!before) {
        this.#add("padconnected", stamp, { id: pad.index, text: pad.id });
        if (pad.mapping !== "standard") {
          console.warn(`The browser does not know the layout of ${pad.id}, so its buttons may be mixed up.`);
        }
      }
      const now = { padbutton: pad.buttons.map((button) => button.value), padaxis: [...pad.axes] };
      for (const kind of /** @type {const} */ (["padbutton", "padaxis"])) {
        now[kind].forEach((y, x) => y !== (before?.[kind][x] ?? 0) && this.#add(kind, stamp, { id: pad.index, x, y }));
      }
      this.#pads.set(pad.index, now);
    }
  }
}

function gamepads() {
  try {
    return navigator.getGamepads();
  } catch {
    // A frame may be denied them.
    return [];
  }
}
