// What the kernel has said about the board. All the views of one widget share it.

class Store {
  facts = null;
  targets = new Targets();
  items = new Map();
  pictures = new Map();
  views = new Set();
  #revision = null;
  #lastLook = "";

  constructor(model) {
    this.model = model;
    model.on("msg:custom", (update) => this.#receive(update));
    // The canvas paints a moment after its message comes, so a card can be seen before it flips.
    model.widget_manager.get_model(model.get("channel")).then((channel) => {
      channel.on("msg:custom", ({ rider }) => rider && this.#receive(rider));
      model.send({ kind: "hello" });
    });
  }

  #receive({ revision, whole, gone = [], targets = {}, items = {}, pictures = {}, ...facts }) {
    if (!whole && this.#revision === null) return;
    if (!whole && revision !== this.#revision + 1) {
      this.#revision = null;
      this.model.send({ kind: "missed" });
      return;
    }
    this.#revision = revision;
    const before = this.facts;
    this.facts = { ...before, ...facts };
    if (whole) [this.targets, this.items, this.pictures].forEach((part) => part.clear());
    for (const key of gone) this.targets.delete(key) || this.items.delete(key);
    for (const [key, entry] of Object.entries(targets)) this.targets.add(key, entry);
    for (const [key, entry] of Object.entries(items)) this.items.set(key, entry);
    for (const [name, url] of Object.entries(pictures)) this.pictures.set(name, url);
    for (const view of this.views) view.hear(before, facts);
  }

  // The views share one canvas, so it is painted for the widest.
  reportLook() {
    const looks = [...this.views].map((view) => view.look()).filter(({ scale }) => scale > 0);
    if (!looks.length) return;
    const look = { scale: Math.max(...looks.map(({ scale }) => scale)), dark: looks[0].dark };
    if (JSON.stringify(look) === this.#lastLook) return;
    this.#lastLook = JSON.stringify(look);
    this.model.send({ kind: "look", ...look });
  }
}
