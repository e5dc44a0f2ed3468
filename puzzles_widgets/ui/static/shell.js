// Roles, focus and keys for the menus and dialogs, which are plain ipywidgets.

const ROLES = {
  ".pw-menu": "group",
  ".pw-dialog": "dialog",
  ".pw-notice": "alert",
  ".pw-problem": "alert",
};

class Shell {
  #focused = null;
  #isByTouch = false;
  #dialog = null;

  constructor(model, el, signal) {
    this.model = model;
    this.root = el.closest(".pw-card");
    this.root.tabIndex = -1; // or a click on its background would give the keys to the notebook
    const on = (type, handle, capture = true) =>
      this.root.addEventListener(type, handle, { capture, signal });

    // JupyterLab looks for this mark on the focused element itself.
    on("focusin", ({ target }) => ((this.#focused = target).dataset.lmSuppressShortcuts = "true"));
    on("pointerdown", (event) => {
      [this.#focused, this.#isByTouch] = [event.target, event.pointerType === "touch"];
    });
    on("keydown", (event) => this.#key(event));
    on("keydown", (event) => event.key === "Tab" || event.stopPropagation(), false);
    on("click", (event) => this.#click(event, el));
    // A spinner would clamp what is typed, or strip its decimal point, before it could be checked.
    for (const type of ["input", "change", "keypress", "keyup"]) {
      on(type, (event) => {
        const { target } = event;
        if (!target.matches(".pw-form [type=number]")) return;
        if (type !== "change" || !target.value || !target.checkValidity()) event.stopPropagation();
      });
    }
    for (const type of ["focusin", "pointerdown"]) {
      const leave = ({ target }) => this.root.contains(target) || (this.#focused = null);
      document.addEventListener(type, leave, { capture: true, signal });
    }

    const watcher = new MutationObserver((changes) => {
      if (changes.some(({ target }) => !target.closest(".pw-surface"))) this.#tend();
    });
    const attributeFilter = ["class", "style", "disabled"];
    watcher.observe(this.root, { subtree: true, childList: true, attributeFilter });
    signal.addEventListener("abort", () => watcher.disconnect());
    this.#tend();
  }

  #all(selector) {
    return [...this.root.querySelectorAll(selector)];
  }

  #tend() {
    for (const [selector, role] of Object.entries(ROLES)) {
      for (const element of this.#all(selector)) {
        element.setAttribute("role", role);
        const title = element.querySelector(":scope > .pw-title")?.textContent.trim();
        if (title) element.setAttribute("aria-label", title);
      }
    }
    for (const button of this.#all(".pw-switch")) {
      button.setAttribute("aria-pressed", button.matches(".pw-on"));
    }
    for (const handle of this.#all(".noUi-handle")) handle.setAttribute("aria-label", "Move");
    this.#tendFocus();
  }

  #tendFocus() {
    const dialog = this.root.querySelector(".pw-dialog");
    const board = this.root.querySelector(".pw-surface");
    if (board) board.inert = Boolean(dialog);
    const isReady = dialog?.querySelector(":scope > .pw-row button") && dialog.offsetParent;
    if (isReady && dialog !== this.#dialog && dialog.querySelector(".pw-form input, p, button")) {
      this.#dialog = dialog;
      dialog.tabIndex = -1;
      if (this.#focused) this.#enter(dialog);
    } else if (this.#focused && !dialog && (!this.#focused.offsetParent || this.#focused.disabled)) {
      this.root.querySelector(".pw-pad")?.focus({ preventScroll: true });
    }
  }

  #enter(dialog) {
    // On a phone, a field would raise the keyboard.
    const field = !this.#isByTouch && dialog.querySelector(".pw-form :is(input, select)");
    (field || dialog).focus();
    field?.select?.();
  }

  #key(event) {
    const { key, target } = event;
    this.#isByTouch = false;
    const dialog = this.root.querySelector(".pw-dialog");
    if (!dialog || event.isComposing) return;
    const isOnDialog = target === dialog || target === this.root;
    const isInForm = dialog.matches(".pw-form") && (isOnDialog || dialog.contains(target));
    const needsEnter = target.matches("textarea, .pw-upload") && !event.ctrlKey && !event.metaKey;
    if (key === "Escape" || (key === "Enter" && isOnDialog && !isInForm)) {
      if (!event.repeat) this.model.send({ kind: "cancel" });
    } else if (key === "Enter" && isInForm && !needsEnter) {
      if (!event.repeat) this.#confirm(dialog);
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  #click(event, el) {
    const button = event.target.closest("button");
    if (button?.matches(".pw-confirm")) this.#confirm(button.closest(".pw-dialog"));
    else if (button?.matches(".pw-upload")) askForFiles(this.model, button, el);
    else return;
    event.stopPropagation();
  }

  // Python's own copy of a value just typed may be stale, so the values go with the request.
  #confirm(dialog) {
    const typed = {};
    for (const control of dialog.querySelectorAll("input, select, textarea")) {
      const value = control.type === "checkbox" ? control.checked : control.value;
      typed[modelIdOf(control)] = control.selectedIndex ?? value;
    }
    this.model.send({ kind: "confirm", typed });
  }

  leaveLine(text) {
    const line = make("p", "pw-themed pw-closed", text);
    line.setAttribute("role", "status");
    // JupyterLab hides an output when its widget closes.
    const parent = this.root.parentElement;
    (parent.matches(".jp-OutputArea-output") ? parent : this.root).after(line);
  }
}

export default () => {
  const shells = new Set();
  return {
    initialize({ model }) {
      model.on("msg:custom", ({ kind, name, text }, buffers) => {
        if (kind === "download") download(name, buffers[0]);
        if (kind === "farewell") shells.forEach((shell) => shell.leaveLine(text));
      });
    },
    render({ model, el }) {
      const life = new AbortController();
      el.classList.add("pw-shell");
      whenInPage(el, life.signal, () => {
        const shell = new Shell(model, el, life.signal);
        shells.add(shell);
        life.signal.addEventListener("abort", () => shells.delete(shell));
      });
      return () => life.abort();
    },
  };
};
