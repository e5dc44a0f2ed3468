// What the table asks of Python. table/messages.py reads the requests.

class Requests {
  #link;
  #onProblem;
  #waiting = new Map();

  constructor(link, onProblem, signal) {
    this.#link = link;
    this.#onProblem = onProblem;
    link.on("message", (message) => this.#receive(message), signal);
    // An answer may be lost with a connection.
    link.on("state", () => [...this.#waiting.keys()].forEach((id) => this.#end(id)), signal);
  }

  // `then` gets the answer's value, and whether there was one.
  ask(request, then = () => {}) {
    const id = Math.random().toString(36).slice(2); // Every view of the table hears every answer.
    this.#waiting.set(id, then);
    this.#link.send({ ...request, id });
  }

  #receive({ kind, id, value, problem }) {
    if (kind !== "answer" || !this.#waiting.has(id)) return;
    if (problem) this.#onProblem(problem);
    this.#end(id, value, !problem);
  }

  #end(id, value, isAnswered = false) {
    const then = this.#waiting.get(id);
    this.#waiting.delete(id);
    then(value, isAnswered);
  }
}
