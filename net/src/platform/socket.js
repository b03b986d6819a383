/** A desktop's socket takes about this many bytes before it holds a writer back. */
const SEND_BUFFER = 64 << 10;

/** A WebSocket that is polled. */
export class Socket {
  hasOpened = false;
  /** @type {string | undefined} */
  ending;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Uint8Array<ArrayBuffer>[]} */
  #unsent = [];
  /** @type {Uint8Array[]} */
  #received = [];
  #unreadBytes = 0;

  /**
   * @param {string} url
   * @param {number} timeout for connecting, in milliseconds
   * @param {number} limit the bytes of the largest message
   */
  constructor(url, timeout, limit) {
    try {
      this.#socket = new WebSocket(url);
    } catch (error) {
      this.ending = String(error);
      return;
    }
    const socket = this.#socket;
    const timer = setTimeout(() => this.close("it did not answer in time"), Math.min(timeout, 2 ** 31 - 1));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      clearTimeout(timer);
      this.hasOpened = true;
      this.#unsent.splice(0).forEach((message) => socket.send(message));
    };
    socket.onmessage = ({ data }) => {
      if (!(data instanceof ArrayBuffer) || data.byteLength > limit) {
        this.close("a message is text, or too large");
      } else if (this.#unreadBytes > 4 * limit) {
        // Nothing reads while the tab is hidden, and a page cannot hold the server back.
        this.close("too much has come unread");
      } else {
        this.#unreadBytes += data.byteLength;
        this.#received.push(new Uint8Array(data));
      }
    };
    // A browser keeps the reason for a refusal from the page.
    const refusal = `there is no server, its certificate is bad, or its \`origins\` lack ${location.origin}`;
    socket.onclose = () => this.close(this.hasOpened ? "the connection was closed" : refusal);
  }

  get isBackedUp() {
    return (this.#socket?.bufferedAmount ?? 0) > SEND_BUFFER;
  }

  /** @param {Uint8Array<ArrayBuffer>} message a view of the program's memory */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) {
      this.#socket.send(message);
    } else if (this.ending === undefined) {
      this.#unsent.push(message.slice());
    }
  }

  next() {
    const message = this.#received.shift();
    this.#unreadBytes -= message?.length ?? 0;
    return message;
  }

  close(why = "it was closed") {
    this.ending ??= why;
    this.#socket?.close(1000);
  }
}
