// The scrolling part of the table, with its keys, clicks and sounds. The focus stays on the grid
// itself, as rows come and go, and one cell is marked as the current one.

const ROWS_A_JUMP = 10;
const SCROLL_SETTLES_MS = 100;

class Grid {
  element = withRole("grid", make("div", "pw-deck-grid"));
  #head = withRole("row", make("div", "pw-deck-row pw-deck-head"));
  #audio = new Audio();
  #cursor = { position: 0, cell: 0, isToBeShown: false };
  #cursorId = `pw-cell-${Math.random().toString(36).slice(2)}`;
  #scrolledAt = 0;
  #isStoppingAScroll = false;
  #overview;
  #pages;

  // `correct` sends a correction, and calls back when it has been dealt with.
  constructor(requests, words, correct, signal) {
    Object.assign(this, { requests, words, correct, signal });
    this.#pages = new Pages(this.element, requests, words, (paint) => this.#keepingCursor(paint), signal);
    this.element.append(this.#head, this.#pages.element);
    this.element.tabIndex = 0;
    this.element.dataset.keys = "Enter"; // See Shell.
    this.element.setAttribute("aria-label", words.gettext("Cards"));
    this.#head.setAttribute("aria-rowindex", 1);
    const on = (type, handle) => this.element.addEventListener(type, handle, { signal });
    on("keydown", (event) => this.#key(event));
    on("keyup", () => this.element.classList.add("pw-is-keyed")); // After a click, Safari shows no focus.
    on("click", (event) => this.#click(event));
    on("scroll", ({ timeStamp }) => (this.#scrolledAt = timeStamp));
    // Chromium sends the touch that stops a scroll as a tap.
    on("pointerdown", ({ pointerType, timeStamp }) => {
      this.element.classList.remove("pw-is-keyed");
      this.#isStoppingAScroll = pointerType === "touch" && timeStamp - this.#scrolledAt < SCROLL_SETTLES_MS;
    });
    // A button would take the focus, and lose it when its row is painted again.
    on("mousedown", (event) => {
      if (!event.target.closest("button")) return;
      event.preventDefault();
      this.element.focus({ preventScroll: true });
    });
    signal.addEventListener("abort", () => this.#audio.pause());
  }

  show(indices, overview) {
    this.#overview = overview;
    const headings = overview.sides.map((columns, side) => {
      const isPlain = overview.columns.length <= 2 && !overview.columns.some(({ heading }) => heading);
      const names = isPlain ? [] : columns.map((number) => columnName(number, overview, this.words));
      const source = make("span", "pw-deck-aside", names.map((name) => this.words.isolated(name)).join(" + "));
      return withRole("columnheader", make("div", "", overview.sideNames[side], " ", source));
    });
    this.#head.replaceChildren(withRole("columnheader", make("div", "pw-deck-number", "#")), ...headings);
    this.element.setAttribute("aria-rowcount", indices.length + 1);
    this.element.setAttribute("aria-readonly", !overview.isEditable);
    this.#pages.list(indices, overview);
    this.#cursor.position = Math.max(0, Math.min(this.#cursor.position, indices.length - 1));
  }

  goTo(position, cell = 0) {
    position = Math.max(0, Math.min(position, this.#pages.length - 1));
    this.#cursor = { position, cell, isToBeShown: true };
    this.#showCursor();
  }

  addRow() {
    const { sides, reading } = this.#overview;
    const faces = sides.map(([first]) => ({ fields: [[first, ""]] }));
    const editor = this.#editor({ number: "+", faces }, (words) => {
      const done = () => {
        editor.element.remove();
        if (document.activeElement === this.element) this.goTo(Infinity);
      };
      if (words.length) this.correct({ kind: "add", reading, words }, done);
      else done();
    });
    this.element.append(editor.element);
    editor.focus(0);
    this.element.scrollTop = this.element.scrollHeight;
  }

  #edit(slot, side) {
    const { row, reading } = slot;
    if (!this.#overview.isEditable || !row.faces.some(({ fields }) => fields.length)) return;
    const editor = this.#editor(row, (words) => {
      const done = () => this.#pages.release(slot);
      if (words.length) this.correct({ kind: "edit", reading, index: row.index, words }, done);
      else done();
    });
    editor.cover(slot.element);
    this.#pages.hold(slot, editor.element);
    editor.focus(side);
  }

  #editor(row, onEnd) {
    const { sides, sideNames } = this.#overview;
    const nameOf = (side, column) =>
      sides[side].length > 1 ? `${sideNames[side]}: ${columnName(column, this.#overview, this.words)}` : sideNames[side];
    const end = (words) => {
      if (editor.element.contains(document.activeElement)) this.element.focus({ preventScroll: true });
      onEnd(words);
    };
    const editor = new RowEditor(row, nameOf, end, this.signal);
    return editor;
  }

  #play({ row }, side) {
    this.#audio.load(); // Safari lets it play later only if it is touched during the press.
    this.requests.ask({ kind: "sound", index: row.index, side }, (address) => {
      if (!address) return;
      this.#audio.src = address;
      this.#audio.play().catch(() => {}); // The next sound may have taken its place.
    });
  }

  // Does what a button is for or, with none, edits a face.
  #press(slot, cell, button) {
    if (!slot || slot.isHeld || !cell) return;
    const kind = button?.dataset.action;
    if (kind === "play") this.#play(slot, Number(cell.dataset.side));
    else if (kind) this.correct({ kind, reading: slot.reading, index: slot.row.index });
    else if (cell.dataset.side) this.#edit(slot, Number(cell.dataset.side));
  }

  #click({ target }) {
    const slot = this.#pages.slotOf(target);
    const cell = target.closest("[role=gridcell]");
    if (!slot || !cell || slot.isHeld || this.#isStoppingAScroll) return;
    this.#cursor = { position: slot.position, cell: cellsOf(slot).indexOf(cell), isToBeShown: false };
    this.#showCursor();
    this.#press(slot, cell, target.closest("button"));
  }

  #key(event) {
    if (event.target !== this.element || event.altKey) return;
    const { position, cell: column } = this.#cursor;
    const slot = this.#pages.slotAt(position);
    const cell = this.#currentCell();
    const button = cell?.querySelector("button");
    const place = cell ? cellsOf(slot).indexOf(cell) : column;
    const rightwards = this.words.direction === "rtl" ? -1 : 1;
    const drop = slot?.element.querySelector(".pw-deck-drop");
    const isFace = cell?.dataset.side && this.#overview.isEditable;
    const actions = {
      ArrowUp: () => this.goTo(position - 1, column),
      ArrowDown: () => this.goTo(position + 1, column),
      ArrowLeft: () => this.goTo(position, Math.max(0, place - rightwards)),
      ArrowRight: () => this.goTo(position, Math.max(0, place + rightwards)),
      PageUp: () => this.goTo(position - ROWS_A_JUMP, column),
      PageDown: () => this.goTo(position + ROWS_A_JUMP, column),
      Home: () => this.goTo(0, column),
      End: () => this.goTo(Infinity, column),
      Enter: () => event.repeat || this.#press(slot, cell, isFace ? null : button),
      " ": () => event.repeat || this.#press(slot, cell, button),
      Delete: () => drop && this.#press(slot, cell, drop),
    };
    if (!actions[event.key] || (event.key === "Enter" && (event.ctrlKey || event.metaKey))) return;
    event.preventDefault();
    actions[event.key]();
  }

  #currentCell() {
    const slot = this.#pages.slotAt(this.#cursor.position);
    const cells = slot ? cellsOf(slot) : [];
    return cells[this.#cursor.cell] ?? cells.at(-1);
  }

  // Rows grow as they are drawn, which must not push the current row out of sight.
  #keepingCursor(paint) {
    const cell = this.element.matches(":focus") && this.#currentCell();
    if (cell && Math.abs(this.#distanceTo(cell)) < 2) this.#cursor.isToBeShown = true;
    paint();
    this.#showCursor();
  }

  #showCursor() {
    const cell = this.#currentCell();
    const last = this.element.querySelector(".pw-is-current");
    last?.removeAttribute("id");
    last?.classList.remove("pw-is-current");
    if (cell) {
      cell.id = `${this.#cursorId}-${this.#cursor.position}-${this.#cursor.cell}`;
      cell.classList.add("pw-is-current");
      this.element.setAttribute("aria-activedescendant", cell.id);
    }
    const row = this.#cursor.isToBeShown && this.#pages.elementNear(this.#cursor.position);
    if (row) this.element.scrollTop += this.#distanceTo(row); // scrollIntoView would move the page too
    if (cell) this.#cursor.isToBeShown = false;
  }

  // How far to scroll to bring an element into sight.
  #distanceTo(element) {
    const top = this.#head.getBoundingClientRect().bottom;
    const bottom = this.element.getBoundingClientRect().top + this.element.clientHeight;
    const box = element.getBoundingClientRect();
    return box.top < top ? box.top - top : Math.max(0, box.bottom - bottom);
  }
}

function cellsOf({ element }) {
  return [...element.querySelectorAll("[role=gridcell]")];
}
