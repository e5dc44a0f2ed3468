// The page's connection to its worker, where Python runs.
//
// messages.py defines what Python sends and takes. The scripts add five kinds of their own:
// Progress { share }, Failed { problem }, TooOld, Done { ticket } and Waiting { isStuck, done }.

const PATIENCE_MS = 10000;

// Calls `onMessage` with each message from the worker, and with Waiting when one of ours is answered
// or has gone unanswered for too long.
class Kernel {
  #worker;
  #onMessage;
  #waiting = new Map();
  #tickets = 0;
  #watchdog = null;
  #backlog = [];
  #snapshot = null;

  constructor(onMessage) {
    this.#onMessage = onMessage;
  }

  async start(parts) {
    // Chromium refuses a blob: module in a page from file:// and in a sandboxed frame.
    const source = `data:text/javascript;charset=utf-8,${encodeURIComponent(exported.worker)}`;
    const worker = new Worker(source, { type: "module" });
    worker.onmessage = ({ data }) => this.#receive(data);
    worker.onerror = ({ message }) => this.#onMessage({ kind: "Failed", problem: message });
    const { wasm, loader, python, contents } = parts;
    const snapshot = await storedSnapshot();
    const start = { parts: { wasm, loader, python, contents }, snapshot };
    worker.postMessage({ start }, snapshot ? [snapshot.buffer] : []);
    for (const message of this.#backlog.splice(0)) worker.postMessage(message);
    this.#worker = worker;
  }

  send(message) {
    this.#post({ text: JSON.stringify(message) });
  }

  // Calls `done` once Python has dealt with the message.
  ask(message, buffers, done) {
    this.#tickets += 1;
    const ticket = this.#tickets;
    this.#waiting.set(ticket, done);
    this.#post({ text: JSON.stringify(message), buffers, ticket });
    if (this.#waiting.size === 1) this.#watch();
    return String(ticket);
  }

  // Left until the game can be played, as it is some tens of megabytes.
  storeSnapshot() {
    if (this.#snapshot) storeSnapshot(this.#snapshot);
    this.#snapshot = null;
  }

  #post(message) {
    if (this.#worker) this.#worker.postMessage(message);
    else this.#backlog.push(message);
  }

  #watch() {
    clearTimeout(this.#watchdog);
    if (!this.#waiting.size) return;
    this.#watchdog = setTimeout(() => this.#onMessage({ kind: "Waiting", isStuck: true }), PATIENCE_MS);
  }

  #receive({ text, buffers = [], snapshot }) {
    if (snapshot) {
      this.#snapshot = snapshot;
      return;
    }
    const message = JSON.parse(text);
    if (message.kind !== "Done") return this.#onMessage(message, buffers);
    const done = this.#waiting.get(message.ticket);
    this.#waiting.delete(message.ticket);
    this.#watch();
    this.#onMessage({ kind: "Waiting", isStuck: false, done });
  }
}
