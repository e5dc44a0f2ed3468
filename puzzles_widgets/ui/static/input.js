// Pointer and keyboard. Only a finished click leaves the browser.

const SLACK_PIXELS = 6;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

class Pointer {
  #point = null;
  #press = null;

  constructor(view, signal) {
    this.view = view;
    const on = (type, handle) => view.pad.addEventListener(type, handle, { signal });
    on("pointerdown", (event) => this.#down(event));
    on("pointermove", (event) => this.#move(event));
    on("pointerup", (event) => this.#up(event));
    on("pointercancel", () => this.#forget());
    on("pointerleave", () => this.#forget());
  }

  // The target to highlight.
  get target() {
    if (!this.#point || this.view.facts.mode !== "play") return null;
    if (this.#press) return this.#press.isOn ? this.#press.target : null;
    return this.#enabledAt(this.#point);
  }

  #enabledAt(point) {
    const target = this.view.store.targets.at(point);
    return target?.enabled ? target : null;
  }

  #down(event) {
    if (event.button !== 0 || !event.isPrimary || !this.view.facts) return;
    const { game, mode } = this.view.facts;
    this.view.pad.setPointerCapture(event.pointerId);
    this.view.keyboard.isInUse = false;
    this.#point = this.view.pointOf(event);
    const target = mode === "idle" ? null : this.#enabledAt(this.#point);
    this.#press = { game, mode, target, isOn: Boolean(target), pointer: event.pointerId };
    this.view.showMarks();
  }

  #move(event) {
    if (!event.isPrimary || !this.view.facts) return;
    const press = this.#press;
    this.#point = event.buttons && !press ? null : this.view.pointOf(event);
    if (press?.target) {
      press.isOn = press.target.holds(this.#point, SLACK_PIXELS / this.view.pixelsAPoint());
      if (!press.isOn && this.view.facts.leavingCancels) press.target = null;
    }
    this.view.showMarks();
  }

  #up(event) {
    const press = this.#press;
    if (press?.pointer !== event.pointerId) return;
    this.#move(event);
    this.#press = null;
    if (press.isOn || press.mode === "dismiss") {
      this.view.click(press.game, press.isOn ? press.target : null);
    }
    if (press.isOn) this.view.keyboard.moveTo(press.target);
    if (event.pointerType === "touch") this.#point = null;
    this.view.showMarks();
  }

  #forget() {
    this.#point = this.#press = null;
    this.view.showMarks();
  }
}

class Keyboard {
  isInUse = false;
  #place = null; // a point and not a target, as targets come and go
  #column = 0;

  constructor(view, signal) {
    this.view = view;
    const on = (type, handle) => view.pad.addEventListener(type, handle, { signal });
    on("keydown", (event) => this.#key(event));
    on("focus", () => this.#show(view.pad.matches(":focus-visible")));
    on("blur", () => this.#show(false));
  }

  get target() {
    const { targets } = this.view.store;
    return this.#place ? targets.nearest(this.#place) : targets.first();
  }

  moveTo(target, column = target.x) {
    this.#place = { x: target.x, y: target.y };
    this.#column = column;
  }

  reset() {
    this.#place = null;
  }

  #show(isInUse) {
    this.isInUse = isInUse;
    this.view.showMarks();
  }

  #key(event) {
    const arrow = ARROWS[event.key];
    const plays = event.key === "Enter" || event.key === " ";
    if (!(arrow || plays) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    const { facts, store } = this.view;
    let target = this.target;
    if (target && !this.#place) this.moveTo(target);
    if (arrow && target) {
      target = store.targets.next(target, arrow, this.#column) ?? target;
      this.moveTo(target, arrow[0] ? target.x : this.#column);
    } else if (plays && !event.repeat && facts) {
      const chosen = target?.enabled ? target : null;
      if (facts.mode === "dismiss" || (facts.mode === "play" && chosen)) {
        this.view.click(facts.game, chosen);
      }
    }
    if (target) this.view.reveal(target.x, target.y);
    this.#show(true);
  }
}
