// The page's line to its worker, where Python runs.

const PATIENCE_MS = 10000;

// Calls `hear` with each message from Python, and with "stuck" while one of ours goes unanswered.
class Kernel {
  #worker;
  #hear;
  #waiting = new Map();
  #tickets = 0;
  #watchdog = null;
  #backlog = [];
  #snapshot = null;

  constructor(hear) {
    this.#hear = hear;
  }

  async start(parts) {
    // Chromium refuses a blob: module in a page from file:// and in a sandboxed frame.
    const source = `data:text/javascript;charset=utf-8,${encodeURIComponent(exported.worker)}`;
    const worker = new Worker(source, { type: "module" });
    worker.onmessage = ({ data }) => this.#receive(data);
    worker.onerror = ({ message }) => this.#hear({ kind: "failed", problem: message });
    const { wasm, loader, python, lesson } = parts;
    const snapshot = await keptSnapshot();
    const start = { parts: { wasm, loader, python, lesson }, snapshot };
    worker.postMessage({ start }, snapshot ? [snapshot.buffer] : []);
    for (const message of this.#backlog.splice(0)) worker.postMessage(message);
    this.#worker = worker;
  }

  send(message) {
    this.#post({ text: JSON.stringify(message) });
  }

  // Calls `done` once Python has dealt with the message.
  ask(message, buffers, done) {
    this.#waiting.set(++this.#tickets, done);
    this.#post({ text: JSON.stringify(message), buffers, ticket: this.#tickets });
    if (this.#waiting.size === 1) this.#watch();
    return String(this.#tickets);
  }

  // Left until the game can be played, as it is some tens of megabytes.
  keepSnapshot() {
    if (this.#snapshot) keepSnapshot(this.#snapshot);
    this.#snapshot = null;
  }

  #post(message) {
    this.#worker ? this.#worker.postMessage(message) : this.#backlog.push(message);
  }

  #watch() {
    clearTimeout(this.#watchdog);
    if (!this.#waiting.size) return;
    this.#watchdog = setTimeout(() => this.#hear({ kind: "stuck", isStuck: true }), PATIENCE_MS);
  }

  #receive({ text, buffers = [], snapshot }) {
    if (snapshot) return void (this.#snapshot = snapshot);
    const message = JSON.parse(text);
    if (message.kind !== "done") return this.#hear(message, buffers);
    const done = this.#waiting.get(message.ticket);
    this.#waiting.delete(message.ticket);
    this.#watch();
    this.#hear({ kind: "stuck", isStuck: false, done });
  }
}
