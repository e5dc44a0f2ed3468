// Pointer and keyboard. Only a finished move leaves the browser.

const SLACK_PIXELS = 6;
const SWIPE_PIXELS = 24;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
// How near to a route's end counts as there, as a share of the route's length.
const CLICK_REACH = 0.4;
const DRAG_REACH = 0.7;

class Pointer {
  #point = null;
  #press = null;
  #hasDismissed = false;
  #isFinger = false;

  constructor(view, signal) {
    this.view = view;
    this.presses = new Presses(document, signal);
    const on = (type, handle) => view.pad.addEventListener(type, handle, { signal, passive: false });
    on("pointerdown", (event) => this.#down(event));
    on("pointermove", (event) => this.#move(event));
    on("pointerup", (event) => this.#up(event));
    on("pointercancel", () => this.#forget());
    on("pointerleave", () => this.#forget());
    on("touchstart", (event) => this.#touch(event));
  }

  // The target to highlight, the start to mark with the ends that it can reach, and how far a
  // piece has been dragged.
  get marks() {
    const { facts, store } = this.view;
    if (facts.mode !== "play") return { hovered: null, start: null, ends: [] };
    const aim = this.#press ?? (this.#point && this.#aimAt(this.#point));
    const held = this.#press?.start ?? this.view.pick.start;
    const ends = store.targets.routesFrom(held).map(({ end }) => end);
    const start = (ends.length ? held : aim?.start) ?? null;
    const carried = this.#press?.start?.isPiece ? this.#travel(this.#press, SLACK_PIXELS) : null;
    return { hovered: aim?.isOn && !this.#press ? aim.target : null, start, ends, carried };
  }

  // The target that letting go would play.
  get pressed() {
    return this.#press?.isOn && this.view.facts.mode === "play" ? this.#press.target : null;
  }

  // The target under the pointer, if a click would play its sound again.
  get audible() {
    const target = this.#point && this.view.store.targets.at(this.#point);
    return target?.replays ? target : null;
  }

  // Ends a press that was about to move a piece.
  dropPiece() {
    if (this.#press?.start?.isPiece || this.#press?.target?.origin) this.#press = null;
  }

  // A point means the end of a route from the picked start, or another start, or a target.
  #aimAt(point) {
    const { targets } = this.view.store;
    // A finger has no hover to warn it that a start covers the end of the line that it is on.
    const touched = this.#isFinger && targets.onTheWayAt(point);
    if (touched) return { target: touched, isOn: true };
    const route = this.#routeTo(point, this.view.pick.start, CLICK_REACH);
    if (route) return { target: route.target, route, isOn: true };
    const start = targets.startAt(point);
    const target = start ? null : targets.at(point);
    return target?.enabled ? { target, isOn: true } : { start, isOn: false };
  }

  #routeTo(point, from, reach) {
    const routes = this.view.store.targets
      .routesFrom(from)
      .sort((a, b) => a.end.distanceTo(point) - b.end.distanceTo(point));
    const [route] = routes;
    if (!route) return null;
    // Near is not enough for a piece: the next square may be another piece's, or nobody's.
    if (from.isPiece) return from.holds(point) ? null : routes.find(({ end }) => end.holds(point));
    const most = Math.min(reach * route.end.distanceTo(from), from.distanceTo(point));
    return route.end.holds(point) || route.end.distanceTo(point) < most ? route : null;
  }

  #down(event) {
    if (!event.isPrimary) return this.#forget(); // Two fingers zoom.
    if (event.button !== 0 || !this.view.facts) return;
    this.#isFinger = event.pointerType === "touch";
    const { game, mode } = this.view.facts;
    this.view.pad.setPointerCapture(event.pointerId);
    this.view.keyboard.isInUse = false;
    this.#point = this.view.pointOf(event);
    const aim = mode === "idle" ? {} : this.#aimAt(this.#point);
    const { audible } = this;
    this.#press = { game, mode, pointer: event.pointerId, from: this.#point, audible, ...aim };
    // A press that would play a target may yet turn into a drag from a start under it.
    if (aim.target) this.#press.next = this.view.store.targets.startAt(this.#point);
    this.view.showMarks();
  }

  // A finger on a start drags from it, unless the board scrolls. Anywhere else it scrolls.
  #touch(event) {
    if (!event.cancelable) return this.#forget(); // This touch only stops a board that is gliding.
    if ((this.#press?.start || this.#press?.next) && !this.view.scrolls) event.preventDefault();
  }

  #move(event) {
    if (!event.isPrimary || !this.view.facts) return;
    this.#isFinger = event.pointerType === "touch";
    const press = this.#press;
    const isPressedElsewhere = event.buttons && !press;
    const point = isPressedElsewhere ? null : this.view.pointOf(event);
    this.#point = point;
    if (press?.target && !press.start && this.#hasLeft(press, point)) {
      Object.assign(press, { start: press.next, route: null, target: null, isOn: false });
    }
    if (press?.start) {
      press.target = this.#routeTo(point, press.start, DRAG_REACH)?.target;
      press.isOn = Boolean(press.target);
    } else if (press?.target && !press.route) {
      press.isOn = press.target.holds(point, this.#slack);
      if (!press.isOn && this.view.facts.leavingCancels) press.target = null;
    }
    this.view.showMarks();
  }

  // Whether a press on the end of a route, or on a start that it did not mean, has moved off.
  #hasLeft({ route, next, target }, point) {
    if (route) return this.#routeTo(point, route.start, CLICK_REACH) !== route;
    return Boolean(next) && !target.holds(point, this.#slack);
  }

  #up(event) {
    const press = this.#press;
    if (press?.pointer !== event.pointerId) return;
    this.#move(event);
    this.#press = null;
    const swipe = event.pointerType !== "mouse" && this.#swipeOf(press);
    if (swipe) this.view.keys.press(swipe);
    else if (press.audible) this.#playAgain(press.audible);
    else if (!this.#isStray(press)) this.#finish(press);
    if (press.isOn || event.pointerType === "touch") this.#point = null;
    this.view.showMarks();
  }

  // The way from a press to the pointer, if that is longer than `pixels`.
  #travel({ from }, pixels) {
    const way = [this.#point.x - from.x, this.#point.y - from.y];
    return Math.hypot(...way) * this.view.pixelsAPoint() > pixels ? way : null;
  }

  // The arrow key that a press stands for, if any.
  #swipeOf(press) {
    const way = this.view.keys.takesSwipes && !press.start && this.#travel(press, SWIPE_PIXELS);
    if (!way) return null;
    const along = (key) => ARROWS[key][0] * way[0] + ARROWS[key][1] * way[1];
    return Object.keys(ARROWS).sort((a, b) => along(b) - along(a))[0];
  }

  #playAgain(target) {
    if (this.audible?.move === target.move) this.view.store.speaker.playAgain(target);
  }

  // The second half of a double click that closed a dialog, or that showed or ended a pause.
  #isStray({ mode }) {
    const { first } = this.presses;
    return first && (first !== this.view.pad || mode === "dismiss" || this.#hasDismissed);
  }

  #finish({ game, mode, start, target, isOn }) {
    const isPick = mode === "play" && start?.holds(this.#point, this.#slack);
    if (!isOn) this.view.pick.toggle(isPick ? start : null);
    this.#hasDismissed = mode === "dismiss";
    if (mode === "dismiss") this.view.click(game, null);
    else if (isOn) this.view.click(game, target);
    if (isOn || start?.isPiece) this.view.keyboard.moveTo(isOn ? target : start);
  }

  get #slack() {
    return SLACK_PIXELS / this.view.pixelsAPoint();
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
    return this.#place ? this.#stops.nearest(this.#place) : this.#stops.first();
  }

  get #stops() {
    return this.view.store.targets.stops(this.view.pick.start);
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
    const { facts, keys, pick, pointer, store } = this.view;
    if (!pick.start?.isPiece) pick.drop(); // Other routes are for the pointer alone.
    if (event.key === "Escape") {
      store.speaker.stop();
      pointer.dropPiece();
      pick.toggle(null);
      this.view.showMarks();
    }
    const isOwn = keys.owns(event);
    const arrow = ARROWS[event.key];
    const plays = event.key === "Enter" || event.key === " ";
    if (!(isOwn || arrow || plays) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (isOwn) {
      if (!event.repeat) keys.press(arrow ? event.key : event.key.toLowerCase());
      return this.#show(false);
    }
    let target = this.target;
    if (target && !this.#place) this.moveTo(target);
    if (arrow && target) {
      target = this.#stops.next(target, arrow, this.#column) ?? target;
      this.moveTo(target, arrow[0] ? target.x : this.#column);
      pick.news = "";
    } else if (plays && !event.repeat && facts) {
      // A pause leaves the focus on what was just heard, so Space is the way to go on from there.
      const replays = target?.replays && (event.key === "Enter" || facts.mode !== "dismiss");
      if (replays) store.speaker.playAgain(target);
      else if (facts.mode === "dismiss") this.view.click(facts.game, null);
      else if (facts.mode === "play") this.#choose(target);
    }
    if (target) this.view.reveal(target.x, target.y);
    this.#show(true);
  }

  #choose(stop) {
    const { facts, pick } = this.view;
    if (stop?.isPiece) pick.toggle(stop);
    else if (stop?.enabled) this.view.click(facts.game, stop);
    else pick.toggle(null);
  }
}
