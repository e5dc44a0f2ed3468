// A list of rows, in pages. Only the pages near the window hold their rows. The rest are empty
// boxes of the right height, so a list of any length scrolls.

const PAGE_ROWS = 20;
const ROW_PIXELS = 37;
const MARGIN_PIXELS = 200;
const MOST_DRAWINGS = 400;
const MS_BETWEEN_REQUESTS = 25; // The server cuts off a page that sends 50 a second.

class Pages {
  element = withRole("rowgroup", make("div", ""));
  length = 0;
  #pages = [];
  #drawings = new Map();
  #isAsking = false;
  #overview;
  #scroller;
  #requests;
  #words;
  #aroundPaint;
  #observer;

  // `aroundPaint` is given each function that changes rows, and calls it.
  constructor(scroller, requests, words, aroundPaint, signal) {
    this.#scroller = scroller;
    this.#requests = requests;
    this.#words = words;
    this.#aroundPaint = aroundPaint;
    const near = { root: scroller, rootMargin: `${MARGIN_PIXELS}px 0px` };
    this.#observer = new IntersectionObserver((changes) => this.#onNearness(changes), near);
    scroller.addEventListener("scroll", () => this.#askForMore(), { signal });
    signal.addEventListener("abort", () => this.#observer.disconnect());
  }

  // Lists the rows at these places in the draft. Those on show stay until their new form has come.
  list(indices, overview) {
    this.#overview = overview;
    this.length = indices.length;
    const count = Math.ceil(indices.length / PAGE_ROWS);
    for (const { element } of this.#pages.splice(count)) {
      this.#observer.unobserve(element);
      element.remove();
    }
    while (this.#pages.length < count) this.#addPage();
    this.#pages.forEach((page, number) => {
      const lengthBefore = page.indices.length;
      page.indices = indices.slice(number * PAGE_ROWS, (number + 1) * PAGE_ROWS);
      page.isFresh = false;
      if (!page.slots.length && page.indices.length !== lengthBefore) {
        page.element.style.height = `${page.indices.length * ROW_PIXELS}px`;
      }
    });
    this.#askForMore();
  }

  // A slot has a row's data and its element. One that `isHeld` is left to its editor.
  slotAt(position) {
    return this.#pages[Math.floor(position / PAGE_ROWS)]?.slots[position % PAGE_ROWS];
  }

  slotOf(element) {
    return this.#pages.flatMap(({ slots }) => slots).find((slot) => slot.element.contains(element));
  }

  // A row's element, or else its empty page's.
  elementNear(position) {
    return (this.slotAt(position) ?? this.#pages[Math.floor(position / PAGE_ROWS)])?.element;
  }

  hold(slot, element) {
    this.#replace(slot, element);
    slot.isHeld = true;
  }

  release(slot) {
    Object.assign(slot, { isHeld: false, painted: "" });
    if (this.#pages[Math.floor(slot.position / PAGE_ROWS)]?.isFresh) this.#paint([slot]);
  }

  #addPage() {
    const element = make("div", "pw-deck-page");
    element.dataset.number = this.#pages.length;
    this.#pages.push({ element, indices: [], slots: [], isNear: false, isFresh: false });
    this.element.append(element);
    this.#observer.observe(element);
  }

  #onNearness(changes) {
    for (const { target, isIntersecting } of changes) {
      const page = this.#pages[target.dataset.number];
      if (page?.element !== target) continue;
      page.isNear = isIntersecting;
      const canEmpty = page.slots.length && target.offsetHeight && !page.slots.some((slot) => slot.isHeld);
      if (!isIntersecting && canEmpty) {
        target.style.height = `${target.offsetHeight}px`;
        target.replaceChildren();
        Object.assign(page, { slots: [], isFresh: false });
      }
    }
    this.#askForMore();
  }

  // One request at a time, so that what she has scrolled past is never asked for.
  #askForMore() {
    if (this.#isAsking) return;
    const near = this.#pages.filter(({ isNear }) => isNear);
    const stale = near.find(({ isFresh }) => !isFresh);
    if (stale) return this.#ask("rows", stale.indices, (rows) => this.#fill(stale, rows));
    const slots = this.#undrawnInSight(near.flatMap((page) => page.slots));
    const indices = slots.map(({ row }) => row.index);
    if (slots.length) this.#ask("drawings", indices, (drawn) => this.#draw(slots, drawn));
  }

  #ask(kind, indices, use) {
    const listed = this.#pages[0].indices;
    const rested = new Promise((resolve) => setTimeout(resolve, MS_BETWEEN_REQUESTS));
    this.#isAsking = true;
    this.#requests.ask({ kind, indices }, async (value, isAnswered) => {
      const isSameList = listed === this.#pages[0]?.indices;
      if (isAnswered && isSameList) use(value);
      await rested;
      this.#isAsking = false;
      if (isAnswered) this.#askForMore(); // Otherwise the next scroll tries again.
    });
  }

  #fill(page, rows) {
    if (!page.isNear) return;
    const first = page.element.dataset.number * PAGE_ROWS;
    for (const { element } of page.slots.splice(rows.length)) element.remove();
    rows.forEach((row, place) => {
      page.slots[place] ??= { position: first + place, element: page.element.appendChild(make("div", "")) };
      Object.assign(page.slots[place], { row, reading: this.#overview.reading });
    });
    page.isFresh = true;
    this.#aroundPaint(() => {
      page.slots.forEach((slot) => this.#paintRow(slot));
      page.element.style.height = "";
    });
  }

  #paint(slots) {
    this.#aroundPaint(() => slots.forEach((slot) => this.#paintRow(slot)));
  }

  #paintRow(slot) {
    const keys = drawingKeys(slot);
    const drawings = keys.map((key) => this.#drawings.get(key));
    const painted = JSON.stringify([slot.row, keys, drawings.map(Boolean)]);
    if (slot.isHeld || painted === slot.painted) return;
    this.#replace(slot, rowElement(slot.row, drawings, this.#words, this.#overview.isEditable));
    slot.painted = painted;
    slot.isDrawn = keys.every((key) => !key || this.#drawings.has(key));
  }

  #replace(slot, element) {
    element.setAttribute("aria-rowindex", slot.position + 2);
    slot.element.replaceWith(element);
    slot.element = element;
  }

  // From the top of the window down, and then those just above it.
  #undrawnInSight(slots) {
    const { top, bottom } = this.#scroller.getBoundingClientRect();
    const inSight = [];
    const above = [];
    for (const slot of slots.filter(({ isDrawn, isHeld }) => !isDrawn && !isHeld)) {
      const box = slot.element.getBoundingClientRect();
      if (box.top > bottom + MARGIN_PIXELS || box.bottom < top - MARGIN_PIXELS) continue;
      (box.bottom > top ? inSight : above).push(slot);
    }
    return [...inSight, ...above];
  }

  #draw(slots, drawn) {
    drawn.forEach((faces, place) => {
      drawingKeys(slots[place]).forEach((key, side) => key && this.#drawings.set(key, faces[side]));
    });
    this.#paint(slots.slice(0, drawn.length));
    for (const oldest of [...this.#drawings.keys()].slice(0, -MOST_DRAWINGS)) this.#drawings.delete(oldest);
  }
}

// What each face's drawing is remembered by, if it needs one. Two pictures may have one name.
function drawingKeys({ row, reading }) {
  return row.faces.map(({ text, hasMaths, picture }) => {
    if (picture !== null) return JSON.stringify([text, picture, reading, row.index]);
    return hasMaths ? text : "";
  });
}
