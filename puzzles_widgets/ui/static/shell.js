// Roles, focus and keys for the menus and dialogs, which are plain ipywidgets.

const ROLES = {
  ".pw-menu": "group",
  ".pw-dialog": "dialog",
  ".widget-radio": "radiogroup",
  ".pw-notice": "alert",
  ".pw-problem": "alert",
  ".pw-verdict": "status",
  ".pw-ladder:has(p)": "status",
};

const ONCE = "button:not(.pw-repeats)";

// Python refuses far less, but a huge message would cut the connection before it could say so.
const LONGEST_PASTE = 1_000_000;

class Shell {
  #focused = null;
  #isByTouch = false;
  #dialog = null;
  #halt = make("p", "pw-halt");

  constructor(link, uploads, words, el, signal) {
    Object.assign(this, { link, uploads, words, root: el.closest(".pw-card") });
    words.mark(this.root);
    el.append(textSizeButton(words));
    followTextSize(signal);
    this.presses = new Presses(this.root, signal);
    this.root.tabIndex = -1; // or a click on its background would give the keys to the notebook
    const on = (type, handle, capture = true) =>
      this.root.addEventListener(type, handle, { capture, signal });

    // JupyterLab looks for this mark on the focused element itself.
    on("focusin", ({ target }) => {
      this.#focused = target;
      target.dataset.lmSuppressShortcuts = "true";
    });
    on("pointerdown", (event) => {
      this.#focused = event.target;
      this.#isByTouch = event.pointerType === "touch";
    });
    on("keydown", (event) => this.#key(event));
    const keepFromNotebook = (event) => {
      if (event.key !== "Tab") event.stopPropagation();
    };
    on("keydown", keepFromNotebook, false);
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
      const leave = ({ target }) => {
        if (!this.root.contains(target)) this.#focused = null;
      };
      document.addEventListener(type, leave, { capture: true, signal });
    }

    const watcher = new MutationObserver((changes) => {
      if (changes.some(({ target }) => !target.closest(".pw-surface"))) this.#refresh();
    });
    const attributeFilter = ["class", "style", "disabled"];
    watcher.observe(this.root, { subtree: true, childList: true, attributeFilter });
    signal.addEventListener("abort", () => watcher.disconnect());
    this.#refresh();

    this.#halt.setAttribute("role", "alert");
    if (!this.root.parentElement.closest(".pw-card")) {
      link.on("state", () => this.#showState(), signal);
      this.#showState();
    }
  }

  // Without its kernel, a board must not look as if it could be played.
  #showState() {
    const { state } = this.link;
    this.#halt.remove();
    this.root.dataset.link = state;
    for (const part of this.root.children) part.inert = state !== "live";
    if (state === "live") return;
    this.#halt.textContent = this.#adviceFor(state);
    this.root.append(this.#halt);
  }

  #adviceFor(state) {
    const { words } = this;
    if (state === "cut") {
      return words.gettext("The connection to the kernel is lost. If it does not come back, reload the page.");
    }
    return /voila/i.test(window.jupyterapp?.name)
      ? words.gettext("The kernel has stopped. Reload the page.")
      : words.gettext("The kernel has stopped. Run the cell again.");
  }

  #all(selector) {
    return [...this.root.querySelectorAll(selector)];
  }

  #refresh() {
    for (const [selector, role] of Object.entries(ROLES)) {
      for (const element of this.#all(selector)) {
        element.setAttribute("role", role);
        const title = element.querySelector(":scope > :is(.pw-title, .widget-label)")?.textContent.trim();
        if (title) element.setAttribute("aria-label", title);
      }
    }
    for (const button of this.#all(".pw-switch")) {
      button.setAttribute("aria-pressed", button.matches(".pw-on"));
    }
    for (const handle of this.#all(".noUi-handle")) {
      handle.setAttribute("aria-label", this.words.gettext("Move"));
    }
    for (const box of this.#all(".pw-move-list textarea")) box.maxLength = LONGEST_PASTE;
    this.#manageFocus();
  }

  #manageFocus() {
    const dialog = this.root.querySelector(".pw-dialog");
    const board = this.root.querySelector(".pw-surface");
    if (board?.parentElement.matches(".pw-body")) board.inert = Boolean(dialog);
    const isReady = dialog?.querySelector(":scope > .pw-row button") && dialog.offsetParent;
    if (isReady && dialog !== this.#dialog && dialog.querySelector(".pw-form input, p, button")) {
      this.#dialog = dialog;
      dialog.tabIndex = -1;
      if (this.#focused) this.#enter(dialog);
    } else if (this.#focused && !dialog && (!this.#focused.offsetParent || this.#focused.disabled)) {
      this.root.querySelector(".pw-pad")?.focus({ preventScroll: true });
      // She may have scrolled down a dialog that was taller than the board.
      if (this.#dialog) requestAnimationFrame(() => this.root.scrollIntoView({ block: "nearest" }));
      this.#dialog = null;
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
    // A key that is held down presses a button once.
    if (event.repeat && key === "Enter" && target.matches(ONCE)) event.preventDefault();
    const dialog = this.root.querySelector(".pw-dialog");
    if (!dialog || event.isComposing) return;
    // A part of a dialog, such as a table's cell, may have its own use for Enter or Escape.
    if (target.dataset.keys?.split(" ").includes(key) && !event.ctrlKey && !event.metaKey) return;
    const isOnDialog = target === dialog || target === this.root;
    const isInForm = dialog.matches(".pw-form") && (isOnDialog || dialog.contains(target));
    const needsEnter = target.matches("textarea, button") && !event.ctrlKey && !event.metaKey;
    if (key === "Escape" || (key === "Enter" && isOnDialog && !isInForm)) {
      if (!event.repeat) this.link.send({ kind: "cancel" });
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
    if (!button) return;
    if (event.detail && this.presses.first && button.matches(ONCE)) {
      event.preventDefault(); // A double click is one press.
    } else if (button.matches(".pw-confirm")) {
      this.#confirm(button.closest(".pw-dialog"));
    } else if (button.matches(".pw-submit")) {
      this.#confirm(button.closest(".pw-dialog"), modelIdOf(button));
    } else if (button.matches(".pw-copy button")) {
      this.#copy(button);
    } else if (button.matches(".pw-upload")) {
      this.uploads.askForFiles(button, el);
    } else if (button.matches(".pw-cautious")) {
      this.link.send({ kind: "ask", button: modelIdOf(button) });
    } else {
      return;
    }
    event.stopPropagation();
  }

  // Python's own copy of a value just typed may be stale, so the values go with the request.
  #confirm(dialog, button) {
    const typed = {};
    for (const control of dialog.querySelectorAll("input, select, textarea")) {
      if (!control.offsetParent) continue; // Python may be about to show it, with a value of its own.
      const value = control.type === "checkbox" ? control.checked : control.value;
      typed[modelIdOf(control)] = control.selectedIndex ?? value;
    }
    this.link.send({ kind: "confirm", typed, button });
  }

  async #copy(button) {
    const field = button.closest(".pw-copy").querySelector("textarea");
    field.select();
    // Only a page on HTTPS has the clipboard.
    const copying = navigator.clipboard?.writeText(field.value).then(() => true, () => false);
    if (!(await copying) && !document.execCommand("copy")) return;
    for (const each of this.#all(".pw-copy button")) {
      setText(each, each === button ? this.words.gettext("Copied") : this.words.gettext("Copy"));
    }
  }

  leaveLine(text) {
    const line = make("p", "pw-themed pw-closed", text);
    line.setAttribute("role", "status");
    this.words.mark(line);
    // JupyterLab hides an output when its widget closes.
    const parent = this.root.parentElement;
    (parent.matches(".jp-OutputArea-output") ? parent : this.root).after(line);
    // A box knows nothing of the line, and would keep it beside whatever it shows next.
    const box = new MutationObserver((changes) => {
      if (changes.some(({ addedNodes }) => addedNodes.length)) line.remove();
    });
    if (parent.matches(".widget-box")) box.observe(parent, { childList: true });
  }
}

function textSizeButton(words) {
  const button = make("button", "pw-text-size pw-icon-letters");
  button.title = words.gettext("Larger text");
  button.setAttribute("aria-label", button.title);
  button.onclick = toggleTextSize;
  return button;
}

export default () => {
  const shells = new Set();
  let link, uploads, words;
  return {
    initialize({ model }) {
      link = new Link(model);
      words = new Words(model.get("words"));
      uploads = new Uploads(link, words, model.get("limits"));
      link.on("message", ({ kind, name, text }, buffers) => {
        if (kind === "download") download(name, buffers[0]);
        if (kind === "farewell") shells.forEach((shell) => shell.leaveLine(text));
      });
      const life = new AbortController();
      if (model.get("ladder")) keepRung(link, model.get("ladder"), life.signal);
      return () => {
        life.abort();
        link.close();
      };
    },
    render({ el }) {
      const life = new AbortController();
      el.classList.add("pw-shell");
      whenInPage(el, life.signal, () => {
        const shell = new Shell(link, uploads, words, el, life.signal);
        shells.add(shell);
        life.signal.addEventListener("abort", () => shells.delete(shell));
      });
      return () => life.abort();
    },
  };
};
