// A widget manager for the stock front ends of ipywidgets, ipycanvas and anywidget.
// Served pages and exported ones both use it.

const BASE = "@jupyter-widgets/base";

// Runs the front ends, which were built for the classic notebook, and returns them by name.
// Each comes as its name, and a function of `define`.
function loadFrontEnds(scripts) {
  const modules = new Map([["module", { uri: "" }]]);
  // They expect to talk to that notebook as they load. This takes any call, and does nothing.
  const stub = new Proxy(() => {}, {
    get(_, name) {
      if (name === "kernel") return null;
      return name === "version" ? "6.5.0" : stub;
    },
    apply: () => stub,
  });
  window.Jupyter = stub;
  window.requirejs = Object.assign((names, use) => use(...names.map(() => stub)), { config() {} });
  for (const [name, run] of scripts) {
    const define = (needs, make) => modules.set(name, make(...needs.map((need) => modules.get(need))));
    run(define);
  }
  modules.get(BASE).load_ipython_extension(); // which adds the style sheets
  return modules.set("@jupyter-widgets/controls", modules.get(BASE));
}

class WidgetManager {
  #modules;
  #kernel;
  #models = new Map();
  #listeners = new Map();
  #views = 0;

  constructor(modules, kernel) {
    this.#modules = modules;
    this.#kernel = kernel;
  }

  // Takes a comm's message from Python. The next must wait until this has resolved.
  async receive({ kind, id, data }, bytes) {
    const buffers = bytes.map((array) => new DataView(array.buffer, array.byteOffset, array.length));
    if (kind === "comm_open") return this.#open(id, data, buffers);
    this.#listeners.get(id)?.[kind]({ content: { comm_id: id, data }, buffers });
    if (kind === "comm_close") {
      this.#models.delete(id);
      this.#listeners.delete(id);
    }
  }

  async show(id, parent) {
    const view = await this.create_view(await this.get_model(id));
    view.luminoWidget.constructor.attach(view.luminoWidget, parent);
  }

  // Removes every model and view, and tells Python nothing.
  close() {
    return Promise.allSettled([...this.#models.values()].map((model) => model.close(true)));
  }

  async #open(id, { state, buffer_paths }, buffers) {
    this.#modules.get(BASE).put_buffers(state, buffer_paths, buffers);
    const Model = this.#modules.get(state._model_module)[state._model_name];
    const attributes = await Model._deserialize_state(state, this);
    const options = { widget_manager: this, model_id: id, comm: this.#commFor(id) };
    this.#models.set(id, new Model(attributes, options));
  }

  #commFor(id) {
    const listeners = {};
    this.#listeners.set(id, listeners);
    return {
      comm_id: id,
      on_msg: (listener) => (listeners.comm_msg = listener),
      on_close: (listener) => (listeners.comm_close = listener),
      close() {},
      // A model sends no more changes until it hears that the kernel is idle again.
      send: (data, callbacks, _, buffers) =>
        this.#kernel.ask({ kind: "comm_msg", id, data }, buffers, () =>
          callbacks?.iopub?.status?.({ content: { execution_state: "idle" } }),
        ),
    };
  }

  // The rest is what models and views ask of a manager.

  has_model(id) {
    return this.#models.has(id);
  }

  async get_model(id) {
    if (!this.has_model(id)) throw new Error(`There is no widget ${id}.`);
    return this.#models.get(id);
  }

  create_view(model, options = {}) {
    const key = ++this.#views;
    const render = async () => {
      const View = this.#modules.get(model.get("_view_module"))[model.get("_view_name")];
      const view = new View({ model, options });
      view.listenTo(model, "destroy", view.remove);
      view.once("remove", () => delete model.views?.[key]);
      await view.render();
      return view;
    };
    const view = model.state_change.then(render);
    model.state_change = view.catch(console.error);
    if (model.views) model.views[key] = view;
    return view;
  }

  callbacks() {
    return {};
  }

  async resolveUrl(url) {
    return url;
  }
}
