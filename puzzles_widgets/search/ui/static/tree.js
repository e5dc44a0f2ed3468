// One view of a search tree. Python says which branches are on show, and in which row and column.

const ANSWER_WAIT_MS = 1500;

class TreeView {
  #model;
  #link;
  #grid = make("div", "pw-tree-grid");
  #scroller = make("div", "pw-tree", this.#grid);
  #frontier = make("div", "pw-tree-frontier");
  #legend = make("div", "pw-tree-legend");
  #prefix = `pw-branch-${Math.random().toString(36).slice(2)}`;
  #branches = [];
  #chips = new Map();
  #selected = "";
  // The latest choice, until Python answers it. An older answer must not move the selection back.
  #awaited = null;

  constructor(model, link, el, signal) {
    this.#model = model;
    this.#link = link;
    this.#scroller.tabIndex = 0;
    this.#scroller.dataset.lmSuppressShortcuts = "true";
    this.#scroller.setAttribute("role", "tree");
    this.#scroller.setAttribute("aria-label", model.get("title"));
    this.#grid.setAttribute("role", "none");
    this.#legend.setAttribute("aria-hidden", "true");
    el.append(this.#scroller, this.#frontier, this.#legend);
    this.#scroller.addEventListener("keydown", (event) => this.#onKey(event), { signal });

    const show = () => this.#show(model.get("shown"));
    model.on("change:shown", show);
    signal.addEventListener("abort", () => model.off("change:shown", show));
    whenInPage(this.#scroller, signal, show);

    const resizes = new ResizeObserver(() => this.#select(this.#selected));
    resizes.observe(this.#scroller);
    signal.addEventListener("abort", () => resizes.disconnect());
  }

  #show({ branches, selected, frontier, waiting, legend, answered }) {
    this.#branches = branches;
    this.#chips.clear();
    this.#grid.replaceChildren(...branches.flatMap((branch) => this.#cellsFor(branch)));
    this.#legend.replaceChildren(...legend.map((sample) => chipFor(sample, "span")));
    this.#showFrontier(frontier, waiting);

    const awaited = this.#awaited;
    if (awaited && (awaited.id === answered || Date.now() > awaited.until)) this.#awaited = null;
    const isAhead = this.#awaited && this.#chips.has(this.#selected);
    this.#select(isAhead ? this.#selected : selected);
  }

  #cellsFor(branch) {
    const { key, column, row, lastChildsRow, isOpen } = branch;
    const chip = chipFor(branch, "div");
    chip.id = `${this.#prefix}-${key}`;
    chip.style.gridArea = `${row + 1} / ${column + 1}`;
    chip.classList.toggle("pw-has-parent", column > 0);
    chip.setAttribute("role", "treeitem");
    chip.setAttribute("aria-level", column + 1);
    chip.setAttribute("aria-label", branch.spoken);
    if (isOpen !== null) chip.setAttribute("aria-expanded", isOpen);
    const toggle = make("span", "pw-toggle", isOpen ? "−" : "+");
    if (isOpen !== null) chip.append(toggle);
    // Not "click", which is lost if the chip is replaced between the press and the release.
    chip.addEventListener("pointerup", ({ target, button }) => {
      if (button !== 0) return;
      const isToggled = target === toggle || key === this.#selected;
      this.#choose(key, isOpen === null ? null : !(isToggled && isOpen));
    });
    this.#chips.set(key, chip);
    if (!isOpen) return [chip];

    const fork = make("div", "pw-fork");
    fork.style.gridArea = `${row + 1} / ${column + 1} / ${lastChildsRow + 2}`;
    fork.setAttribute("role", "none");
    return [fork, chip];
  }

  #showFrontier(words, waiting) {
    const hadFocus = this.#frontier.contains(document.activeElement);
    const buttons = waiting.map((branch) => {
      const button = chipFor(branch, "button");
      button.addEventListener("click", () => this.#choose(branch.key, null));
      return button;
    });
    this.#frontier.replaceChildren(...(words ? [make("b", "", words), ...buttons] : []));
    if (hadFocus) this.#scroller.focus({ preventScroll: true });
  }

  #onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const branches = this.#branches;
    const index = branches.findIndex(({ key }) => key === this.#selected);
    const { key, column, isOpen } = branches[Math.max(index, 0)];
    const before = branches.slice(0, index).reverse();
    const after = branches.slice(index + 1);
    const inColumn = (branch) => branch.column === column;
    const moveTo = (branch) => branch && this.#choose(branch.key, null);
    const actions = {
      ArrowUp: () => moveTo(before.find(inColumn)),
      ArrowDown: () => moveTo(after.find(inColumn) ?? after.find((next) => next.column < column)),
      ArrowLeft: () => moveTo(before.find((branch) => branch.column < column)),
      ArrowRight: () => (isOpen ? moveTo(after[0]) : isOpen === false && this.#choose(key, true)),
      Home: () => moveTo(branches[0]),
      End: () => moveTo(after.filter(inColumn).pop()),
      Enter: () => isOpen !== null && this.#choose(key, !isOpen),
    };
    const action = actions[event.key === " " ? "Enter" : event.key];
    if (!action || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  #choose(key, isOpen) {
    const id = Math.random().toString(36).slice(2);
    this.#awaited = { id, until: Date.now() + ANSWER_WAIT_MS };
    this.#select(key);
    this.#link.send({ kind: "branch", key, open: isOpen, id });
  }

  #select(key) {
    const chip = this.#chips.get(key);
    if (!chip) return;
    this.#chips.get(this.#selected)?.removeAttribute("aria-selected");
    this.#selected = key;
    chip.setAttribute("aria-selected", "true");
    this.#scroller.setAttribute("aria-activedescendant", chip.id);
    this.#reveal(chip);
  }

  // scrollIntoView would move the whole notebook too.
  #reveal(chip) {
    const scroller = this.#scroller;
    const room = scroller.getBoundingClientRect();
    const box = chip.getBoundingClientRect();
    const forChildren = chip.getAttribute("aria-expanded") === "true" ? room.width / 3 : 0;
    const by = (start, end, low, high) => (start < low ? start - low : Math.max(0, end - high));
    const right = room.left + scroller.clientWidth - 16;
    const bottom = room.top + scroller.clientHeight - 32;
    scroller.scrollLeft += by(box.left, box.right + forChildren, room.left + 24, right);
    scroller.scrollTop += by(box.top, box.bottom, room.top + 32, bottom);
  }
}

function chipFor({ sign, label, detail, classes }, tag) {
  const parts = [make("span", "pw-sign", sign), make("span", "pw-label", label)];
  const chip = make(tag, "pw-branch", ...parts, make("span", "pw-detail", detail));
  chip.classList.add(...classes.map((name) => `pw-is-${name}`));
  return chip;
}

export default () => {
  let link;
  return {
    initialize({ model }) {
      link = new Link(model);
      return () => link.close();
    },
    render({ model, el }) {
      const life = new AbortController();
      new TreeView(model, link, el, life.signal);
      return () => life.abort();
    },
  };
};
