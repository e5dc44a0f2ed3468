// One view of the board. It sizes the board, and has its parts show what the store holds.

class View {
  pad = make("div", "pw-pad");
  effects = make("div", "pw-effects");
  #marks = new Marks();
  #soundMark = new SoundMark();
  #spoken = make("div", "pw-unseen");
  #caption = make("div", "pw-caption");
  #news = null;
  #flips = new Map();
  #scrolls = true;

  constructor(store, el, signal) {
    this.store = store;
    this.signal = signal;
    this.bar = new Bar(store.words, signal);
    this.items = new Items(this);
    this.pick = new Pick(store);
    this.keys = new Keys(this, signal);
    this.pointer = new Pointer(this, signal);
    this.keyboard = new Keyboard(this, signal);
    this.#spoken.setAttribute("aria-live", "polite");
    this.#caption.setAttribute("aria-live", "polite");
    this.pad.tabIndex = 0;
    this.pad.dataset.lmSuppressShortcuts = "true";
    this.pad.setAttribute("role", "application");
    this.pad.setAttribute("aria-label", store.words.gettext("{game} board", { game: store.title }));
    this.pad.append(this.effects, this.items.element, this.#marks.element);
    this.pad.append(this.#soundMark.element, this.#spoken);
    el.classList.add("pw-layer");
    el.append(this.pad);
    whenInPage(this.pad, signal, () => this.#mount(signal));
  }

  get facts() {
    return this.store.facts;
  }

  // Whether some of the board is out of sight, until it is scrolled to.
  get scrolls() {
    return this.#scrolls || visualViewport.scale > 1.05;
  }

  get canvas() {
    return this.pad.closest(".pw-board")?.querySelector(".pw-canvas");
  }

  #mount(signal) {
    this.stage = this.pad.closest(".pw-stage");
    this.stage.parentElement.append(this.bar.element);
    // Last in the card, so that its coming and going moves no button.
    this.pad.closest(".pw-themed").append(this.#caption);
    this.stage.tabIndex = -1;
    this.store.add(this, signal);
    for (const type of ["click", "touchend", "keydown"]) {
      const unlock = () => this.store.speaker.unlock();
      this.pad.closest(".pw-themed").addEventListener(type, unlock, { capture: true, signal });
    }
    if (this.facts) this.#update({ changed: this.facts, announcements: [] });

    let timer = null;
    const onAppearanceChange = () => {
      clearTimeout(timer);
      timer = setTimeout(() => this.#settle(), 60);
    };
    const sizeWatcher = new ResizeObserver(onAppearanceChange);
    sizeWatcher.observe(this.pad);
    sizeWatcher.observe(this.stage);
    const themeWatcher = new MutationObserver(onAppearanceChange);
    themeWatcher.observe(document.body, { attributes: true });
    themeWatcher.observe(document.documentElement, { attributes: true });
    window.addEventListener("resize", onAppearanceChange, { signal }); // zooming changes the pixel ratio
    signal.addEventListener("abort", () => {
      sizeWatcher.disconnect();
      themeWatcher.disconnect();
      clearTimeout(timer);
      [this.bar.element, this.#caption].forEach((element) => element.remove());
    });
  }

  #settle() {
    if (!this.pad.isConnected) return;
    if (this.canvas) this.canvas.inert = true;
    this.store.report();
    if (!this.facts) return;
    const { scrollWidth, clientWidth, scrollHeight, clientHeight } = this.stage;
    this.#scrolls = scrollWidth > clientWidth || scrollHeight > clientHeight;
    this.items.refit();
    this.showCaption();
  }

  appearance() {
    const scale = Math.round(this.pixelsAPoint() * 100 * devicePixelRatio * 1000) / 1000;
    const theme = getComputedStyle(this.pad).getPropertyValue("--pw-theme");
    return { scale, dark: theme.trim() === "dark" };
  }

  // The most pixels that a board of any shape could have here.
  space() {
    const card = this.pad.closest(".pw-card");
    card.dataset.measuring = "";
    const space = [this.stage.offsetWidth, parseInt(getComputedStyle(this.stage).maxHeight)];
    delete card.dataset.measuring;
    return space;
  }

  // A point is a hundredth of a board unit.
  pixelsAPoint() {
    return this.pad.getBoundingClientRect().width / this.facts.size[0];
  }

  pointOf({ clientX, clientY }) {
    const { left, top, width } = this.pad.getBoundingClientRect();
    const scale = this.facts.size[0] / width;
    return { x: (clientX - left) * scale, y: (clientY - top) * scale };
  }

  click(game, target) {
    this.pick.drop();
    this.store.click(game, target);
    this.bar.awaitAnswer();
  }

  // Called before the canvas is painted, so it only notes what the next frame has to show.
  onUpdate(before, changed, isNewPosition) {
    const isNewTurn = changed.game || changed.mode;
    if (isNewTurn || isNewPosition) this.pointer.dropPiece();
    if (isNewTurn || (isNewPosition && this.pick.start?.isPiece)) this.pick.drop();
    this.keys.onUpdate(before);
    if (changed.turned && before) this.#noteFlips(before);
    if (!this.#news) {
      this.#news = { before, changed: {}, announcements: [] };
      const show = () => {
        const news = this.#news;
        this.#news = null;
        if (!this.signal.aborted) this.#update(news);
      };
      if (document.hidden) setTimeout(show);
      else requestAnimationFrame(show);
    }
    Object.assign(this.#news.changed, changed);
    if (this.facts.announcement !== before?.announcement) {
      this.#news.announcements.push(this.facts.announcement);
    }
  }

  #update({ before, changed, announcements }) {
    const { facts } = this;
    const isNewGame = before?.game !== facts.game;
    if (isNewGame) this.keyboard.reset();
    if (isNewGame || changed.size) this.#caption.style.minHeight = "";
    if (changed.letters || changed.hasArrows || changed.hasPieces) this.#describe();
    if (changed.size || changed.unitPixels) this.#resize();
    const items = this.items.sync();
    items.went.forEach(({ element }) => element.remove());
    items.came.forEach(({ entry, element }) => entry.isStandIn && element.classList.add("pw-stand-in"));
    if (facts.won && before?.won === false && mayAnimate()) flourish(this.stage.parentElement);
    if (changed.mode) this.pad.dataset.mode = facts.mode;
    this.bar.show(facts, changed, announcements);
    this.showMarks(items);
    if ("caption" in changed || changed.notes || changed.rating || items.came.length || items.went.length) this.showCaption();
    if (changed.size) this.#settle();
    if (changed.focus?.length) this.reveal(...changed.focus);
    this.keys.playNext();
  }

  #describe() {
    const { hasArrows, hasPieces, letters } = this.facts;
    const { words } = this.store;
    const sentences = [
      hasArrows
        ? words.gettext("The arrow keys play. With Shift they choose, and Enter or Space plays the choice.")
        : words.gettext("Arrow keys choose, and Enter or Space plays."),
      hasPieces && words.gettext("To move a piece, pick it and then its new place, or drag it there. Escape puts it back."),
      letters.length && words.gettext("These keys play too: {keys}.", { keys: words.listed(letters) }),
    ];
    this.pad.setAttribute("aria-description", sentences.filter(Boolean).join(" "));
  }

  #resize() {
    const [width, height] = this.facts.size;
    const [least, most] = this.facts.unitPixels.map((pixels) => (pixels * width) / 100);
    const { style } = this.pad.closest(".pw-themed");
    style.setProperty("--pw-least", `calc(${least}px * var(--pw-shrink, 1))`);
    style.setProperty("--pw-most", `calc(${most}px * var(--pw-grow, 1))`);
    style.setProperty("--pw-aspect", width / height);
    this.pad.style.aspectRatio = `${width} / ${height}`;
    this.#marks.element.setAttribute("viewBox", `0 0 ${width} ${height}`);
  }

  #noteFlips(before) {
    const { size, turned } = this.facts;
    if (String(before.size) !== String(size)) return;
    const [was, is] = [before.turned, turned].map((cards) => new Set(cards.map(String)));
    for (const card of [...before.turned, ...turned]) {
      if (was.has(String(card)) !== is.has(String(card))) this.#flipOf(card);
    }
  }

  #flipOf(card) {
    if (!this.#flips.has(String(card)) && this.canvas?.width && mayAnimate()) {
      this.#flips.set(String(card), new Flip(this, card));
    }
    return this.#flips.get(String(card));
  }

  // `items` are the text and pictures that have just come and gone.
  showMarks(items = { came: [], went: [] }) {
    if (!this.facts) return;
    const { marks } = this.pointer;
    const focused = this.keyboard.isInUse ? this.keyboard.target : null;
    const isPointing = marks.hovered ?? marks.start ?? this.pointer.audible ?? this.store.clicked.size;
    this.pad.classList.toggle("pw-pointing", Boolean(this.pointer.pressed ?? isPointing));
    this.#marks.show({ ...marks, focused }, this.facts);
    setText(this.#spoken, this.pick.news || (focused ? this.#labelOf(focused) : ""));
    if (!this.#news) this.#showClicks(items); // An answered click stays until its frame is shown.
  }

  #labelOf(stop) {
    return stop.isPiece ? this.pick.labelOf(stop) : this.store.speaker.labelOf(stop);
  }

  showSound() {
    this.#soundMark.show(this.store.speaker.target, this.facts?.size);
  }

  #showClicks(items) {
    const clicked = [...new Set(this.store.clicked.values())];
    // From the press on: a frame spent on the release would hold up the kernel's by a whole one.
    const { pressed } = this.pointer;
    const previewed = new Set(pressed ? [...clicked, pressed] : clicked);
    this.#marks.preview([...previewed], this.facts);
    const cards = this.facts.preview === "flip" ? clicked.map(({ box }) => box) : [];
    const waiting = cards.map((card) => this.#flipOf(card));
    for (const [name, flip] of this.#flips) {
      if (waiting.includes(flip)) {
        flip.begin();
      } else {
        this.#flips.delete(name);
        flip.finish(items);
      }
    }
  }

  showCaption() {
    const sentences = [
      make("p", "pw-sound-note", this.store.speaker.note),
      make("p", "", this.facts.caption),
      make("ul", "pw-notes", ...this.facts.notes.map((note) => noteItem(note, this.store))),
    ].filter(({ textContent }) => textContent);
    const stars = this.facts.rating.map((share) => showShare(make("div", "pw-stars"), share));
    const caption = this.#caption;
    const before = caption.textContent + caption.childElementCount;
    caption.replaceChildren(...stars, ...sentences, ...this.items.overflowing().reverse());
    if (!caption.firstChild || before === caption.textContent + caption.childElementCount) return;
    // It never shrinks within a game, so that a page scrolled down to it holds still.
    caption.style.minHeight = `${caption.offsetHeight}px`;
    if (caption.parentElement?.matches(":focus-within")) {
      caption.firstChild.scrollIntoView({ block: "nearest" });
    }
  }

  // Scrolls the board's own frame, and never the page.
  reveal(x, y) {
    if (!this.#scrolls) return; // Measuring would lay the page out a second time for each move.
    const [frame, board] = [this.stage, this.pad].map((part) => part.getBoundingClientRect());
    const scale = this.pixelsAPoint();
    const shift = (at, start, length) =>
      Math.abs(at - start - length / 2) > length / 2 - 30 * scale ? at - start - length / 2 : 0;
    this.stage.scrollBy(
      shift(board.left + x * scale, frame.left, this.stage.clientWidth),
      shift(board.top + y * scale, frame.top, this.stage.clientHeight),
    );
  }
}

export default () => {
  let store = null;
  return {
    initialize({ model }) {
      store = new Store(model);
      return () => store.link.close();
    },
    render({ el }) {
      const life = new AbortController();
      new View(store, el, life.signal);
      return () => life.abort();
    },
  };
};
