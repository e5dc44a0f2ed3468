// A session with the server: one websocket, and the widgets that come over it.
// server/messages.py describes the frames.

// The server sends a heartbeat every five seconds.
const FIRST_TIMEOUT_MS = 20000;
const LAST_TIMEOUT_MS = 80000;
const ASLEEP_MS = 12000;
const LENGTH_BYTES = 4;

// The stock front ends are a script of their own, which loads while the server makes the widget.
const frontEnds = new Promise((resolve) => {
  window.addFrontEnds = ({ scripts, texts }) => resolve({ modules: loadFrontEnds(scripts), texts });
});
// It grows each time that it runs out, as a slow network may be busy with one big frame.
let timeoutMs = FIRST_TIMEOUT_MS;

function writeFrame(message, buffers) {
  const sizes = buffers.map((buffer) => buffer.byteLength);
  const text = new TextEncoder().encode(JSON.stringify([{ ...message, sizes }]));
  const bufferBytes = sizes.reduce((total, size) => total + size, 0);
  const frame = new Uint8Array(LENGTH_BYTES + text.length + bufferBytes);
  new DataView(frame.buffer).setUint32(0, text.length);
  let at = LENGTH_BYTES;
  for (const part of [text, ...buffers]) {
    frame.set(new Uint8Array(part.buffer ?? part, part.byteOffset, part.byteLength), at);
    at += part.byteLength;
  }
  return frame;
}

// Each message, with its buffers.
function readFrame(frame) {
  let at = LENGTH_BYTES;
  const take = (size) => {
    const bytes = new Uint8Array(frame.slice(at, at + size));
    at += size;
    return bytes;
  };
  const textLength = new DataView(frame).getUint32(0);
  const messages = JSON.parse(new TextDecoder().decode(take(textLength)));
  return messages.map((message) => [message, (message.sizes ?? []).map(take)]);
}

// Calls `onMessage` with each message that is for the page itself, and last of all with "Lost".
class Connection {
  hasOpened = false;
  #socket;
  #onMessage;
  #manager = null;
  #queue = Promise.resolve();
  #waiting = new Map();
  #tickets = 0;
  #watchdog;
  #lastReceived;

  // A phone that has slept may hold a socket that leads nowhere.
  #onVisibility = () => {
    if (!document.hidden && Date.now() - this.#lastReceived > ASLEEP_MS) this.#lose();
    else this.send({ kind: "Visibility", is_visible: !document.hidden });
  };

  constructor(query, onMessage) {
    const address = new URL(`socket?${query}`, location.href);
    address.searchParams.set("version", document.getElementById("scripts").dataset.version);
    this.#onMessage = onMessage;
    this.#socket = new WebSocket(address.href.replace(/^http/, "ws"));
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onopen = () => this.#begin();
    this.#socket.onmessage = ({ data }) => this.#receive(data);
    this.#socket.onclose = () => this.#lose();
    this.#restartWatchdog();
  }

  send(message, buffers = []) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(writeFrame(message, buffers));
  }

  // For the widget manager. A control sends no more input until its last has been dealt with.
  ask(message, buffers, done) {
    const ticket = ++this.#tickets;
    const isInput = message.data.method === "update";
    if (isInput) this.#waiting.set(ticket, done);
    this.send(isInput ? { ...message, ticket } : message, buffers);
    return String(ticket);
  }

  show(id, parent) {
    return this.#manager.show(id, parent);
  }

  // The widgets stay on show, but do nothing.
  disconnect() {
    clearTimeout(this.#watchdog);
    document.removeEventListener("visibilitychange", this.#onVisibility);
    this.#socket.onmessage = null;
    this.#socket.onclose = null;
    this.#socket.close();
  }

  removeWidgets() {
    return this.#manager?.close();
  }

  #begin() {
    this.hasOpened = true;
    document.addEventListener("visibilitychange", this.#onVisibility);
    if (document.hidden) this.#onVisibility();
  }

  #receive(frame) {
    this.#restartWatchdog();
    for (const [message, buffers] of readFrame(frame)) {
      if (message.kind === "Heartbeat") this.send(message);
      else this.#enqueue(() => this.#handle(message, buffers));
    }
  }

  async #handle(message, buffers) {
    if (message.kind.startsWith("comm_")) {
      const { modules, texts } = await frontEnds;
      const state = message.data?.state ?? {};
      for (const name of ["_esm", "_css"]) {
        if (Number.isInteger(state[name])) state[name] = texts[state[name]];
      }
      this.#manager ??= new WidgetManager(modules, this);
      await this.#manager.receive(message, buffers);
    } else if (message.kind === "Done") {
      this.#waiting.get(message.ticket)?.();
      this.#waiting.delete(message.ticket);
    } else {
      this.#onMessage(message);
    }
  }

  #enqueue(work) {
    this.#queue = this.#queue.then(work).catch(console.error);
  }

  // A network that has gone away closes no socket.
  #restartWatchdog() {
    clearTimeout(this.#watchdog);
    this.#lastReceived = Date.now();
    this.#watchdog = setTimeout(() => {
      timeoutMs = Math.min(2 * timeoutMs, LAST_TIMEOUT_MS);
      this.#lose();
    }, timeoutMs);
  }

  #lose() {
    this.disconnect();
    this.#enqueue(() => this.#onMessage({ kind: "Lost" }));
  }
}

// Resolves once something inside `parent` matches.
function appearanceOf(selector, parent) {
  return new Promise((resolve) => {
    const check = () => {
      if (!parent.querySelector(selector)) return;
      observer.disconnect();
      resolve();
    };
    const observer = new MutationObserver(check);
    observer.observe(parent, { childList: true, subtree: true, attributeFilter: ["data-mode"] });
    check();
  });
}
