// The script's line to the kernel: messages both ways, and whether anyone is still there.

// anywidget needs this for every view. Safari has had it only since 17.4.
function anySignal(signals) {
  const any = new AbortController();
  for (const signal of signals) {
    if (signal.aborted) any.abort(signal.reason);
    signal.addEventListener("abort", () => any.abort(signal.reason), { signal: any.signal });
  }
  return any.signal;
}
AbortSignal.any ??= Object.assign(anySignal, { isStandIn: true });

// Tells its listeners of each "message", of each new "state" (live, cut or stopped), and when the
// page or its notebook is about to "leave".
class Link extends EventTarget {
  state = "live";
  #model;
  #mailbox;
  #life = new AbortController();

  constructor(model) {
    super();
    this.#model = model;
    this.#mailbox = model.get("layout"); // See BrowserWidget.post.
    this.#mailbox.on("msg:custom", (message, buffers) => this.#emit("message", message, buffers));
    this.#mailbox.on("comm_live_update", () => {
      if (!this.#mailbox.comm_live) this.#enter("stopped");
    });
    this.#watch(model.widget_manager ?? {});
    if (this.#mailbox.comm_live === false) this.#enter("stopped");
    if (AbortSignal.any.isStandIn) this.send({ kind: "render-again" });
  }

  on(type, handle, signal) {
    this.addEventListener(type, ({ detail }) => handle(...detail), { signal });
  }

  send(message, buffers) {
    if (this.state === "stopped") return;
    try {
      this.#model.send(message, undefined, buffers);
    } catch {
      this.#enter("stopped");
    }
  }

  close() {
    this.#life.abort();
  }

  #emit(type, ...detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  #enter(state) {
    if (this.state === state || this.state === "stopped") return;
    this.state = state;
    this.#emit("state", state);
  }

  // Not every front end shows its kernel.
  #watch({ kernel, context }) {
    const on = (signal, handle) => {
      const slot = (_, news) => handle(news);
      signal?.connect(slot);
      this.#life.signal.addEventListener("abort", () => signal?.disconnect(slot));
    };
    addEventListener("pagehide", () => this.#emit("leave"), { signal: this.#life.signal });
    on(context?.sessionContext?.disposed, () => this.#emit("leave"));
    on(kernel?.disposed, () => this.#enter("stopped"));
    on(kernel?.statusChanged, (status) => {
      if (/restarting|terminating|dead/.test(status)) this.#enter("stopped");
      if (status === "starting") this.#check(kernel);
    });
    on(kernel?.iopubMessage, ({ header, content }) => {
      if (header.msg_type === "shutdown_reply" && content.status === "ok") this.#enter("stopped");
    });
    on(kernel?.connectionStatusChanged, (status) => {
      this.#enter(status === "connected" ? "live" : "cut");
      if (status === "connected") this.#check(kernel);
    });
  }

  // The kernel may have been restarted out of our sight.
  async #check(kernel) {
    const reply = await kernel.requestCommInfo({ target_name: "jupyter.widget" }).catch(() => null);
    const comms = reply?.content.comms;
    if (comms && !(this.#mailbox.model_id in comms)) this.#enter("stopped");
  }
}
