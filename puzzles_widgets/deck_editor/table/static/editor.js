// A row while it is being edited, with a box for each cell of its two sides.

class RowEditor {
  element = withRole("row", make("div", "pw-deck-row pw-is-edited"));
  #boxes = new Map();
  #onEnd;
  #life = new AbortController();

  // `onEnd` gets the cells that have changed, each as a column and its words.
  constructor({ number, faces }, nameOf, onEnd, signal) {
    this.#onEnd = onEnd;
    this.element.append(withRole("rowheader", make("div", "pw-deck-number", number)));
    faces.forEach(({ fields, picture, sound }, side) => {
      const cell = withRole("gridcell", make("div", "pw-deck-fields"));
      for (const [column, words] of fields) {
        if (!this.#boxes.has(column)) cell.append(this.#box(column, words, nameOf(side, column)));
      }
      for (const box of cell.children) box.required = !picture && !sound;
      this.element.append(cell);
    });
    this.#listen(AbortSignal.any([signal, this.#life.signal]));
  }

  // Takes over a row's pictures, which she may be naming, and its height, so that nothing moves.
  cover(row) {
    this.element.style.minHeight = `${row.offsetHeight}px`;
    row.querySelectorAll(".pw-deck-face").forEach((face, side) => {
      const picture = face.querySelector(".pw-deck-picture");
      if (picture) this.#cell(side).prepend(picture);
    });
  }

  focus(side) {
    const boxes = [...this.#boxes.values()];
    boxes.forEach(fitHeight);
    const box = this.#cell(side).querySelector("textarea:last-child") ?? boxes[0];
    box.focus();
    box.setSelectionRange(box.value.length, box.value.length);
  }

  save() {
    const changed = [...this.#boxes].filter(([, box]) => box.value !== box.defaultValue);
    this.#end(changed.map(([column, box]) => [column, box.value]));
  }

  #cell(side) {
    return this.element.querySelectorAll(".pw-deck-fields")[side];
  }

  #box(column, words, name) {
    const box = make("textarea", "", words);
    Object.assign(box, { rows: 1, dir: "auto", placeholder: name, enterKeyHint: "done", spellcheck: false });
    box.setAttribute("aria-label", name);
    box.setAttribute("autocapitalize", "none");
    box.dataset.keys = "Enter Escape"; // See Shell.
    this.#boxes.set(column, box);
    return box;
  }

  #listen(signal) {
    const on = (target, type, handle) => target.addEventListener(type, handle, { capture: true, signal });
    on(this.element, "input", ({ target }) => fitHeight(target));
    on(this.element, "keydown", (event) => this.#key(event));
    // She may go to another window for a word, and come back.
    on(this.element, "focusout", ({ relatedTarget }) => {
      if (!this.element.contains(relatedTarget) && document.hasFocus()) this.save();
    });
    // The edit must be on its way before a dialog is confirmed, and Safari's buttons take no focus.
    on(document, "click", ({ target }) => target.closest(".pw-deck") || this.save());
    on(document, "keydown", ({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && this.save());
  }

  #key(event) {
    const { key, target } = event;
    if (event.isComposing || event.shiftKey || !["Enter", "Escape"].includes(key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat) return;
    const boxes = [...this.#boxes.values()];
    const nextEmpty = boxes.slice(boxes.indexOf(target) + 1).find((box) => box.required && !box.value);
    if (key === "Escape") this.#end([]);
    else if (nextEmpty) nextEmpty.focus();
    else this.save();
  }

  #end(changed) {
    this.#life.abort();
    for (const box of this.#boxes.values()) box.readOnly = true;
    this.#onEnd(changed);
  }
}

function fitHeight(box) {
  box.style.height = "0";
  box.style.height = `${box.scrollHeight + 2}px`;
}
