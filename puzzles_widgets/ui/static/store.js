// What the kernel has said about the board. All the views of one widget share it.

class Store {
  facts = null;
  targets = new Targets();
  items = new Map();
  pictures = new Map();
  recordings = new Map();
  speaker = new Speaker(this);
  // The targets that were clicked and of which the kernel has yet to speak, by the click's id.
  clicked = new Map();
  #views = new Set();
  #lastClick = Math.floor(Math.random() * 9e5); // Another page may be clicking too.
  #revision = null;
  #channel;
  #reported = {};

  constructor(model) {
    this.title = model.get("title");
    this.words = new Words(model.get("words"));
    this.link = new Link(model);
    this.link.on("message", (update) => this.#receive(update));
    this.link.on("leave", () => this.#views.size && this.link.send({ kind: "gone" }));
    this.link.on("state", (state) => (state === "live" ? this.#catchUp() : this.#takeBack()));
    // The canvas paints a moment after its message comes, so a card can be seen before it flips.
    this.#channel = model.widget_manager.get_model(model.get("channel")).then((channel) => {
      channel.on("msg:custom", ({ rider }) => rider && this.#receive(rider));
    });
  }

  add(view, signal) {
    this.#views.add(view);
    this.report();
    if (this.#revision === null) this.#channel.then(() => this.link.send({ kind: "hello" }));
    signal.addEventListener("abort", () => {
      this.#views.delete(view);
      if (this.#views.size) return;
      this.#reported = {};
      this.speaker.stop();
      this.link.send({ kind: "gone" });
    });
  }

  click(game, target) {
    const id = ++this.#lastClick;
    if (target) this.clicked.set(id, target);
    this.link.send({ kind: "click", game, move: target?.move ?? null, id });
  }

  // The views share one canvas, so it is painted for the widest.
  report() {
    const views = [...this.#views].filter((view) => view.pad.clientWidth > 0);
    if (!views.length) return;
    this.#sendIfNew({ kind: "seen", space: spaceToLayOut(views[0].space()) });
    if (!this.facts) return;
    const appearances = views.map((view) => view.appearance());
    const scale = Math.max(...appearances.map(({ scale }) => scale));
    this.#sendIfNew({ kind: "look", scale, dark: appearances[0].dark });
  }

  // The speaker has news. Words that it cannot say are shown as if the kernel had sent them.
  showSounds(hasNewNote) {
    for (const [key, entry] of this.items) if (entry.isStandIn) this.items.delete(key);
    for (const entry of this.speaker.standIns()) this.items.set(entry, entry);
    for (const view of this.#views) {
      if (hasNewNote) view.onUpdate(this.facts, { caption: this.facts.caption });
      view.showSound();
    }
  }

  #sendIfNew(message) {
    const text = JSON.stringify(message);
    if (this.#reported[message.kind] !== text) this.link.send(message);
    this.#reported[message.kind] = text;
  }

  #catchUp() {
    this.#revision = null;
    this.link.send({ kind: "missed" });
  }

  #takeBack() {
    this.clicked.clear();
    for (const view of this.#views) {
      view.keys.forget();
      view.showMarks();
    }
  }

  // An update, as ui/board/layer.py writes it. A roll call asks who still shows the board.
  #receive({ revision, whole, rollCall, answered = [], recordings = {}, ...update }) {
    if (rollCall) {
      this.#reported = {};
      this.report();
    }
    if (!whole && this.#revision === null) return;
    if (!whole && revision !== this.#revision + 1) return this.#catchUp();
    this.#revision = revision;
    const { gone = [], targets = {}, spots = {}, items = {}, pictures = {}, ...facts } = update;
    const before = this.facts;
    this.facts = { ...before, ...facts };
    const isNewGame = before?.game !== this.facts.game;
    const isNewPosition =
      ["targets", "active", "announcement"].some((name) => name in update) ||
      gone.some((key) => this.targets.has(key));
    if (whole) {
      for (const held of [this.targets, this.items, this.pictures, this.clicked]) held.clear();
    }
    if (isNewGame) this.recordings.clear();
    for (const id of answered) this.clicked.delete(id);
    for (const key of gone) {
      this.targets.delete(key);
      this.items.delete(key);
    }
    this.targets.add(targets, spots);
    for (const [key, entry] of Object.entries(items)) this.items.set(key, entry);
    for (const [name, url] of Object.entries(pictures)) this.pictures.set(name, url);
    for (const [name, url] of Object.entries(recordings)) this.recordings.set(name, url);
    for (const view of this.#views) view.onUpdate(before, facts, isNewPosition);
    // Another tab may be showing the same game.
    this.speaker.onUpdate({ isNewGame, isAudible: this.#views.size > 0 && !document.hidden });
  }
}
