// One view of the board: its size, highlights, status bar and caption.

const SVG = "http://www.w3.org/2000/svg";
const A_MOMENT = 200;
const PATIENCE = 3000;
const SILENCE = "No answer from the kernel. It is busy, or the connection is lost.";

class View {
  pad = make("div", "pw-pad");
  effects = make("div", "pw-effects");
  #marks = document.createElementNS(SVG, "svg");
  #hover = document.createElementNS(SVG, "path");
  #cursor = document.createElementNS(SVG, "path");
  #spoken = make("div", "pw-unseen");
  #announcement = make("span", "pw-unseen");
  #chips = make("div", "pw-chips");
  #status = make("div", "pw-status");
  #bar = make("div", "pw-bar", this.#announcement, this.#chips, this.#status);
  #caption = make("div", "pw-caption");
  #later = null;
  #news = null;
  #flips = new Map();

  constructor(store, el, signal) {
    this.store = store;
    this.items = new Items(this);
    this.pointer = new Pointer(this, signal);
    this.keyboard = new Keyboard(this, signal);
    this.#hover.classList.add("pw-hover");
    this.#cursor.classList.add("pw-cursor");
    this.#marks.append(this.#hover, this.#cursor);
    this.#marks.setAttribute("aria-hidden", "true");
    this.#spoken.setAttribute("aria-live", "polite");
    this.#bar.setAttribute("role", "status");
    this.#caption.setAttribute("aria-live", "polite");
    this.pad.tabIndex = 0;
    this.pad.dataset.lmSuppressShortcuts = "true";
    this.pad.setAttribute("role", "application");
    this.pad.setAttribute("aria-label", `${store.model.get("title")} board`);
    this.pad.setAttribute("aria-description", "Arrow keys choose, and Enter or Space plays.");
    this.pad.append(this.effects, this.items.element, this.#marks, this.#spoken);
    el.classList.add("pw-layer");
    el.append(this.pad);
    whenInPage(this.pad, signal, () => this.#mount(signal));
  }

  get facts() {
    return this.store.facts;
  }

  get canvas() {
    return this.pad.closest(".pw-board")?.querySelector(".pw-canvas");
  }

  #mount(signal) {
    this.stage = this.pad.closest(".pw-stage");
    this.stage.parentElement.append(this.#bar);
    // Last in the card, so that its coming and going moves no button.
    this.pad.closest(".pw-themed").append(this.#caption);
    this.stage.tabIndex = -1;
    this.store.views.add(this);
    if (this.facts) this.#update(null, this.facts);

    let timer = null;
    const onLook = () => {
      clearTimeout(timer);
      timer = setTimeout(() => this.#settle(), 60);
    };
    const watchers = [new ResizeObserver(onLook), new MutationObserver(onLook)];
    watchers[0].observe(this.pad);
    watchers[1].observe(document.body, { attributes: true });
    watchers[1].observe(document.documentElement, { attributes: true });
    window.addEventListener("resize", onLook, { signal }); // zooming changes the pixel ratio
    signal.addEventListener("abort", () => {
      watchers.forEach((watcher) => watcher.disconnect());
      [timer, this.#later].forEach(clearTimeout);
      this.store.views.delete(this);
    });
  }

  #settle() {
    if (!this.facts || !this.pad.isConnected) return;
    if (this.canvas) this.canvas.inert = true;
    this.store.reportLook();
    this.items.refit();
    this.showCaption();
  }

  look() {
    const scale = Math.round(this.pixelsAPoint() * 100 * devicePixelRatio * 1000) / 1000;
    const theme = getComputedStyle(this.pad).getPropertyValue("--pw-theme");
    return { scale, dark: theme.trim() === "dark" };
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
    this.store.model.send({ kind: "click", game, move: target?.move ?? null });
    this.#sayLater(SILENCE, PATIENCE);
  }

  // Unless the kernel speaks first.
  #sayLater(text, delay) {
    this.#later ??= setTimeout(() => {
      setText(this.#status, text);
      this.#status.classList.add("pw-waiting");
    }, delay);
  }

  // Called before the canvas is painted, so it only notes what the next frame has to show.
  hear(before, changed) {
    if (changed.turned && before) this.#noteFlips(before);
    if (!this.#news) {
      this.#news = { before, changed: {} };
      const show = () => {
        const news = this.#news;
        this.#news = null;
        if (this.store.views.has(this)) this.#update(news.before, news.changed);
      };
      document.hidden ? setTimeout(show) : requestAnimationFrame(show);
    }
    Object.assign(this.#news.changed, changed);
  }

  #update(before, changed) {
    const { facts } = this;
    clearTimeout(this.#later);
    this.#later = null;
    if (before?.game !== facts.game) {
      this.keyboard.reset();
      this.#caption.style.minHeight = "";
    }
    if (changed.size || changed.unitPixels) this.#resize();
    const items = this.items.sync();
    items.went.forEach(({ element }) => element.remove());
    for (const [card, side] of this.#flips.values()) flip(this, card, side, items);
    this.#flips.clear();
    if (facts.won && before?.won === false && mayMove()) flourish(this.stage.parentElement);
    this.pad.dataset.mode = facts.mode;
    this.#showBar(changed);
    this.showMarks();
    if ("caption" in changed || items.came.length || items.went.length) this.showCaption();
    if (changed.size) this.#settle();
    if (changed.focus?.length) this.reveal(...changed.focus);
  }

  #resize() {
    const [width, height] = this.facts.size;
    const [least, most] = this.facts.unitPixels.map((pixels) => (pixels * width) / 100);
    const natural = `clamp(${least}px, var(--pw-room) * ${width / height}, ${most}px)`;
    const { style } = this.pad.closest(".pw-themed");
    style.setProperty("--pw-least", `${least}px`);
    style.setProperty("--pw-natural", natural);
    this.pad.style.aspectRatio = `${width} / ${height}`;
    this.#marks.setAttribute("viewBox", `0 0 ${width} ${height}`);
  }

  #noteFlips(before) {
    const { size, turned } = this.facts;
    if (String(before.size) !== String(size) || !this.canvas?.width || !mayMove()) return;
    const [was, is] = [before.turned, turned].map((cards) => new Set(cards.map(String)));
    for (const card of [...before.turned, ...turned]) {
      const name = String(card);
      if (was.has(name) !== is.has(name) && !this.#flips.has(name)) {
        this.#flips.set(name, [card, copySide(this, card)]);
      }
    }
  }

  #showBar(changed) {
    const { seats, scores, active, status, announcement, thinking } = this.facts;
    if (changed.seats) {
      this.#chips.replaceChildren(...seats.map((seat) => chipFor(...seat)));
    }
    [...this.#chips.children].forEach((chip, seat) => {
      chip.classList.toggle("pw-active", active.includes(seat));
      setText(chip.lastChild, scores[seat]);
    });
    setText(this.#announcement, announcement);
    setText(this.#status, status);
    this.#status.classList.remove("pw-waiting");
    if (thinking) this.#sayLater(thinking, A_MOMENT);
  }

  showMarks() {
    if (!this.facts) return;
    const hovered = this.pointer.target;
    const focused = this.keyboard.isInUse ? this.keyboard.target : null;
    this.pad.classList.toggle("pw-pointing", Boolean(hovered));
    trace(this.#hover, hovered);
    trace(this.#cursor, focused);
    setText(this.#spoken, focused?.label ?? "");
  }

  showCaption() {
    const sentence = this.facts.caption ? [make("p", "", this.facts.caption)] : [];
    const caption = this.#caption;
    const before = caption.textContent + caption.childElementCount;
    caption.replaceChildren(...sentence, ...this.items.overflowing().reverse());
    if (!caption.firstChild || before === caption.textContent + caption.childElementCount) return;
    // It never shrinks within a game, so that a page scrolled down to it holds still.
    caption.style.minHeight = `${caption.offsetHeight}px`;
    if (caption.parentElement?.matches(":focus-within")) {
      caption.firstChild.scrollIntoView({ block: "nearest" });
    }
  }

  // Scrolls the board's own frame, and never the page.
  reveal(x, y) {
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

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function chipFor(name, mark, colour) {
  const symbol = make("span", `pw-mark pw-mark-${mark}`);
  const chip = make("span", "pw-chip", symbol, make("bdi", "", name), " ", make("b", ""));
  chip.style.setProperty("--pw-own", `var(--pw-${colour})`);
  chip.style.setProperty("--pw-own-soft", `var(--pw-${colour}-soft)`);
  return chip;
}

function trace(path, target) {
  if (path.target === target) return;
  path.target = target;
  const tint = [target?.outline ?? "", "color-mix(in srgb, var(--pw-accent) 22%, transparent)", "", 0];
  const [outline, fill, stroke, width] = target?.highlight ?? tint;
  path.setAttribute("d", outline);
  Object.assign(path.style, { fill: cssColour(fill), stroke: cssColour(stroke), strokeWidth: width });
}

export default () => {
  let store = null;
  return {
    initialize({ model }) {
      store = new Store(model);
    },
    render({ el }) {
      const life = new AbortController();
      new View(store, el, life.signal);
      return () => life.abort();
    },
  };
};
